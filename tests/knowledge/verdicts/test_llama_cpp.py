"""LlmReader against a real llama.cpp server, which .ci/llm-check sets up.

This tests the protocol alone. The model is too small to read a policy, so any verdict passes.
"""

import json
import os
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from knowledge.errors import SetupError
from knowledge.models import llm_server
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.llm_reader import LlmReader, check_llm
from tests.fakes.errors import raises_saying
from tests.fakes.llm import FROM_FALLBACK, ChatCompletions, MadeUpReader
from tests.fakes.policies import policy_of
from tests.fakes.processes import free_port
from tests.fakes.website import Response

SERVER, MODEL = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_MODEL")
KEY = "a-key"
PATIENCE_SECONDS = 300
POLICY = "We collect your email address. We keep invoices for seven years. We never sell data."

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (SERVER and MODEL), reason="LLAMA_SERVER or LLAMA_MODEL is not set"),
]


@pytest.fixture
def llama(monkeypatch):
    """The address of a server that has loaded its model."""
    monkeypatch.setattr(llm_server, "SECONDS", PATIENCE_SECONDS)
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --threads 1 --ctx-size 2048"
    command = [SERVER, "--model", MODEL, *options.split(), "--parallel", "1", "--offline"]
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(command) as process:
        try:
            while not is_ready(url):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
    return False


def test_the_reading_is_the_models_own_reply(llama, website, encoder):
    contents = []

    def relay(request):
        """Pass the request on as it is, and note what the model says."""
        reply = httpx.post(
            llama + request.path,
            json=chat.bodies[-1],
            headers={"Authorization": request.headers["Authorization"]},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        contents.append(reply.json()["choices"][0]["message"]["content"])
        return Response(reply.content, reply.status_code)

    chat = ChatCompletions(relay)
    reader = LlmReader(website({"*": chat}).url, "smollm2", KEY, encoder, MadeUpReader())
    reading = reader.read(policy_of(encoder, POLICY), "Does this site collect my email address?")

    (said,) = map(json.loads, contents)
    cited = [chat.asked["passages"][str(number)] for number in dict.fromkeys(said["passages"])]
    assert reading is not FROM_FALLBACK
    assert reading.answer == {answer.value: answer for answer in Answer}.get(said["verdict"])
    assert reading.sure == (said["verdict"] != "unsure")
    assert [passage.sentence.text for passage in reading.passages[: len(cited)]] == cited

    # With no relay between them, and no model's name, it keeps to the protocol too.
    check_llm(f"{llama}/v1", "", KEY)
    with raises_saying(SetupError, "FINEPRINT_LLM_KEY"):
        check_llm(llama, "", "another-key")
