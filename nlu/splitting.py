"""Separates a message's command, and a policy pasted into it, from the rest of its words."""

import re
from pathlib import PurePosixPath

from knowledge.acquire.files import page_of_file
from knowledge.document.formats.plain_text import parse_text
from knowledge.document.page import Page
from knowledge.document.refusals import require_policy
from knowledge.document.sentences import sentences_of
from knowledge.errors import ReadError
from nlu.languages.phrases import MESSAGE_LANGUAGES, patterns

COMMAND = re.compile(r"(?s)/(\w+)(?:@\w+)?(?:\s+(.*))?")
TAKE_A_COPY = ("", "ask", "report", "optout")  # commands; the first is none
SHORTEST_PASTE = 500  # characters
SURELY_PASTED = 4097  # more than one message holds, so no question
LONGEST_QUESTION = 200


def split_command(text: str) -> tuple[str, str]:
    """Return a leading command's name, in lower case, and the rest. With none, the name is ""."""
    found = COMMAND.fullmatch(text.strip())
    return (found[1].lower(), found[2] or "") if found else ("", text.strip())


def is_erasure(text: str) -> bool:
    """Return whether it is /forget, with no word that could mean less than everything."""
    name, words = split_command(text)
    forms = (patterns("other", language)["forget_all"] for language in MESSAGE_LANGUAGES)
    return name == "forget" and any(form.fullmatch(words) for form in forms)


def split_paste(text: str) -> tuple[str, str]:
    """Return the person's own words, and the policy that they pasted, which may be ""."""
    name, rest = split_command(text)
    if len(text) < SHORTEST_PASTE or name not in TAKE_A_COPY:
        return text, ""
    question, pasted = _split_question(rest)
    if len(pasted) < SURELY_PASTED and not _is_policy(pasted):
        return text, ""
    return f"/{name or 'ask'} {question}", pasted


def pasted_page(text: str) -> Page:
    return page_of_file(PurePosixPath("pasted.txt"), text.encode("utf-8", "replace"))


def _split_question(text: str) -> tuple[str, str]:
    """A question may open or close a paste."""
    lines = text.split("\n")
    for end in (0, -1):
        line = lines[end].strip()
        is_question = line.endswith("?") and len(line) <= LONGEST_QUESTION
        if len(lines) > 1 and is_question and not patterns("other")["policy_voice"].search(line):
            return lines.pop(end), "\n".join(lines)
    return "", text


def _is_policy(text: str) -> bool:
    try:
        document = parse_text(text)  # as bare lines, since only a worker may parse markup
        require_policy(document.title, sentences_of(document), strict=True)
    except ReadError:
        return False
    return True
