"""A stand-in for an OpenAI-compatible server, and what else a test of LlmReader needs."""

import json

from knowledge.verdicts.reader import Reading
from tests.fakes.website import Response

FROM_FALLBACK = Reading(None, sure=False, passages=[])


class MadeUpReader:
    def read(self, policy, question, language="en"):
        return FROM_FALLBACK


def completion(content):
    body = {"choices": [{"index": 0, "message": {"role": "assistant", "content": content}}]}
    return Response(json.dumps(body).encode(), headers={"Content-Type": "application/json"})


def verdict(name, *passages):
    return completion(json.dumps({"verdict": name, "passages": passages}))


class ChatCompletions:
    """A page for Website. It keeps each request's JSON in `bodies`, and answers with `reply`.

    That is a Response, or a function of the request handler, as Website's pages are.
    """

    def __init__(self, reply):
        self.reply, self.bodies = reply, []

    def __call__(self, request):
        self.bodies.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        return self.reply(request) if callable(self.reply) else self.reply

    @property
    def asked(self):
        """The last request's `question` and numbered `passages`."""
        return json.loads(self.bodies[-1]["messages"][-1]["content"])
