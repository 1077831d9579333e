"""Tell when a message brings a policy of its own, as a file or as pasted text."""

from functools import partial
from pathlib import PurePosixPath

from bot.conversation.commands import command_in
from bot.conversation.targets import OwnCopy
from bot.messages import Message, Upload
from bot.wording import say
from knowledge.acquire.files import page_of_file, site_named_by
from knowledge.document.page import Page, check_size
from knowledge.document.refusals import require_policy
from knowledge.document.sentences import sentences_of
from knowledge.errors import ReadError, Status
from knowledge.policy import Policy
from knowledge.recent import Recent

COPY_SECONDS = 3600
MOST_COPIES = 24
SHORTEST_PASTE = 500  # characters
SURELY_PASTED = 4097  # more than one message holds, so no question
LONGEST_QUESTION = 200
TAKE_A_COPY = ("", "ask", "report", "optout")  # commands; the first is none
PASTE = PurePosixPath("pasted.txt")


class Copies:
    """They stay in memory, and nothing about them is written down."""

    def __init__(self) -> None:
        self._shelf = Recent[Policy](MOST_COPIES, COPY_SECONDS)

    def brought_by(self, message: Message) -> tuple[str, OwnCopy] | None:
        """The words that came with the copy, and the copy."""
        if upload := message.upload:
            path = PurePosixPath(upload.name[-100:] or "file")
            load = partial(_download, upload, path)
            return message.text, OwnCopy(site_named_by(path), load, self._shelf)
        if not message.chat or len(message.text) < SHORTEST_PASTE:
            return None
        name, rest = command_in(message.text)
        if name not in TAKE_A_COPY:
            return None
        question, text = _question_apart(rest if name else message.text)
        load_text = partial(page_of_file, PASTE, text.encode("utf-8", "replace"))
        if len(text) < SURELY_PASTED and not _is_policy(load_text()):
            return None
        return f"/{name or 'ask'} {question}", OwnCopy(None, load_text, self._shelf, pasted=True)


def _download(upload: Upload, path: PurePosixPath) -> Page:
    check_size(upload.size)
    try:
        return page_of_file(path, upload.read())
    except OSError:
        raise ReadError(Status.UNREACHABLE, say("copy.not_downloaded")) from None


def _question_apart(text: str) -> tuple[str, str]:
    """A question may open or close a paste. One with "we" or "your" is the policy's heading."""
    lines = text.strip().split("\n")
    for end in (0, -1):
        line = lines[end].strip()
        theirs = {"we", "our", "your", "us"} & set(line.lower().rstrip("?").split())
        if len(lines) > 1 and line.endswith("?") and len(line) <= LONGEST_QUESTION and not theirs:
            return lines.pop(end), "\n".join(lines)
    return "", text


def _is_policy(page: Page) -> bool:
    try:
        document = page.parse()
        require_policy(document.title, sentences_of(document), strict=True)
    except ReadError:
        return False
    return True
