"""Reads the form with which a visitor asks, and pastes or uploads a policy."""

from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import PureWindowsPath

from aiohttp import BodyPartReader, web
from aiohttp.http_exceptions import HttpProcessingError

from adapters.web import incoming
from adapters.web.incoming import LARGEST_BODY, Refusal, bad_request
from knowledge.api.documents import LARGEST_FILE
from knowledge.errors import cause

PLAIN, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
TEXTS = ("question", "pasted", "site", "earlier")
MEGABYTES = LARGEST_FILE // 10**6


@dataclass
class AskForm:
    """`site` is that of the page that the form is on, and `earlier` the question asked there."""

    question: str = ""
    pasted: str = field(default="", repr=False)
    site: str = ""
    earlier: str = ""
    file_name: str = ""
    file: bytes = field(default=b"", repr=False)

    async def read(self, request: web.Request) -> None:
        """Fill the fields. Raises Refusal, and then holds what came before the fault."""
        if request.content_type == MULTIPART:
            await self._read_parts(request)
        else:
            for name, value in (await plain_fields(request)).items():
                if name in TEXTS:
                    setattr(self, name, value)
        self._check()

    def _check(self) -> None:
        if self.file_name and self.pasted.strip():
            raise bad_request(cause("web.two_copies"))
        if self.question.strip():
            incoming.question(self.question, "question")
        elif not (self.file_name or self.pasted.strip()):
            raise bad_request(cause("web.no_question"))
        self.site = self.site and incoming.site(self.site)
        self.earlier = self.earlier and incoming.question(self.earlier, "earlier")

    async def _read_parts(self, request: web.Request) -> None:
        unread = {*TEXTS, "file"}
        try:
            async for part in await request.multipart():
                if not isinstance(part, BodyPartReader) or part.name not in unread:
                    raise bad_request(cause("web.bad_form"))
                unread.remove(part.name)
                if part.name == "file":
                    self.file_name = PureWindowsPath(part.filename or "").name[-100:]
                    self.file = await _content(part)
                else:
                    setattr(self, part.name, (await _content(part)).decode())
        except (ValueError, AssertionError, RuntimeError, HttpProcessingError):
            raise bad_request(cause("web.bad_form")) from None


async def plain_fields(request: web.Request) -> dict[str, str]:
    """Return the fields of a form that has no file."""
    if request.content_type != PLAIN:
        raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, cause("web.not_a_form", kind=PLAIN))
    try:
        return {name: str(value) for name, value in (await request.post()).items()}
    except (ValueError, LookupError):
        raise bad_request(cause("web.bad_form")) from None


async def _content(part: BodyPartReader) -> bytes:
    content = bytearray()
    while chunk := await part.read_chunk(LARGEST_BODY):
        content += chunk
        if len(content) > LARGEST_FILE:
            too_large = cause("web.large_copy", megabytes=MEGABYTES)
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
    return bytes(content)
