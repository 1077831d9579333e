"""An answer's own address, which anyone can open, and the request that such an address makes."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, urlencode

from bot.conversation.dialogue import Task
from bot.conversation.targets import Site, readable, target_of
from bot.messages import Message
from bot.wording import current_language
from knowledge.api.languages import ENGLISH
from knowledge.api.verdicts import SELL, Question
from knowledge.regions import Region
from knowledge.sites import NO_HOST, site_of
from nlu.questions import THIS_SITE
from nlu.request import Request
from nlu.sites.mentions import Mention
from nlu.understanding import Interpreter

BAD_LINK = Request([Question("bad_link")])
LONGEST_QUESTION = 400  # characters: escaped, a longer one could overflow a request's first line


def linked_request(site: str, text: str, interpreter: Interpreter) -> Request:
    """Return `text` as a request about `site`, or BAD_LINK if it names another site or a page.

    Anyone can write an address, and what it shows must be about the site that it names.
    A topic after a slash, such as "/retention", asks its usual question in no language.
    """
    own = [Mention(0, len(site), site, site)]
    if site_of(site) != site:
        own = interpreter.understand(f"/report {site}").subjects[:1]
    usual = text.startswith("/") and interpreter.questions.for_a_report.get(text[1:])
    request = Request([usual]) if usual else interpreter.understand(text)
    named = {target_of(mention) for mention in request.subjects if mention.site}
    misspelt = any(mention.suggestions for mention in request.subjects if not mention.site)
    if not own or misspelt or named - {target_of(own[0])}:
        return BAD_LINK
    residence = request.residence and replace(request.residence, lasting=False)
    return replace(request, mentions=own, choice=None, residence=residence)


def answer_link(
    task: Task, message: Message, region: Region | None, interpreter: Interpreter
) -> str:
    """Return the address at which anyone gets this answer, or "" if there is none.

    A copy or a page that someone gave is theirs alone, so only a site's own policy has one.
    """
    request, target = task.request, task.targets[0] if len(task.targets) == 1 else None
    if not isinstance(target, Site) or message.page == "none":
        return ""
    if request.explain or request.intent == "report":  # which has a page of its own
        return ""
    wanted = list(map(_gist, request.questions))
    for text in _wordings(request, message, target.site, interpreter):
        if len(text) > LONGEST_QUESTION:
            continue
        again = linked_request(target.site, text, interpreter)
        if not again.rival and list(map(_gist, again.questions)) == wanted:
            return answer_url(message.home, target.site, text, region)
    return ""


def answer_url(home: str, site: str, question: str, region: Region | None) -> str:
    query = {"q": question, "region": region.code} if region else {"q": question}
    return f"{home}answer/{quote(site, safe=':')}?{urlencode(query)}"


def _wordings(
    request: Request, message: Message, site: str, interpreter: Interpreter
) -> Iterator[str]:
    """Yield ways to ask the request with no conversation behind it, the asker's own first."""
    is_question = not (message.pressed or message.text.startswith("/"))
    topic, is_english = request.questions[0].topic, current_language() == ENGLISH
    if is_question and (request.subjects or not is_english):
        yield " ".join(message.text.split())
    name = THIS_SITE if site.endswith(NO_HOST) else readable(site)
    if is_english or any(question.needs_reader for question in request.questions):
        yield " ".join(question.text for question in request.questions).replace(THIS_SITE, name)
    if usual := interpreter.questions.for_a_report.get(topic):
        if is_english:
            yield usual.text.replace(THIS_SITE, name)
        yield f"/{topic}"


def _gist(question: Question) -> tuple[object, ...]:
    """Return all of a question that decides its verdict."""
    words = (question.text.split(), question.form) if question.needs_reader else None
    how_to = question.form == "how_to" or question.intent == "opt_out"
    purposes = question.purposes if how_to or question.topic != SELL else ()
    return question.topic, question.recipient, purposes, question.age, how_to, words
