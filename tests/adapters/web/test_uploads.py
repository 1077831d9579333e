"""A policy in each saved format, sent through each front end that takes files."""

import html
import io
import re
import zipfile

import aiohttp
import pytest

from tests.fakes import office
from tests.fakes.people import InDiscord, InTelegram
from tests.fakes.storing import SELLS, dump
from tests.fakes.website import policy
from tests.knowledge.document.formats.test_files import archive, mhtml

PAGE = policy(f"<h2>Selling</h2><p>{SELLS}</p>")
QUESTION = "do they sell my data?"


def office_files():
    """Return the page's paragraphs as DOCX, ODT and RTF."""
    lines = [" ".join(x.split()) for x in re.findall(r"<(?:h\d|p)>([^<]+)", PAGE)]
    word = "".join(f"<w:p><w:r><w:t>{x}</w:t></w:r></w:p>" for x in lines)
    word = f"<w:document {office.WORD}><w:body>{word}</w:body></w:document>"
    with zipfile.ZipFile(io.BytesIO(office.odt())) as file:
        parts = {name: file.read(name).decode() for name in file.namelist()}
    text = "".join(f"<text:p>{x}</text:p>" for x in lines)
    parts["content.xml"] = re.sub(
        "(?s)(?<=<office:text>).*(?=</office:text>)", text, parts["content.xml"]
    )
    return {
        "docx": office.package(office.DOCX_PARTS | {"word/document.xml": word}),
        "odt": office.package(parts),
        "rtf": (r"{\rtf1\ansi " + r"\par ".join(lines) + "}").encode(),
    }


@pytest.mark.slow
async def test_each_format_is_answered_and_not_stored(visit, assistant, telegram, discord, home):
    files = {"mhtml": mhtml(PAGE), "webarchive": archive(PAGE), **office_files()}
    client = await visit(assistant.begin, telegram, discord)
    before = dump(home)
    for suffix, content in files.items():
        name, form = f"policy.{suffix}", aiohttp.FormData({"question": QUESTION})
        form.add_field("file", content, filename=name)
        page = html.unescape(await (await client.post("/ask", data=form)).text())
        for shown in (
            page.rpartition(QUESTION)[2],
            await InTelegram(telegram).send(content, name, QUESTION),
            await InDiscord(discord).send(content, name, QUESTION),
        ):
            assert SELLS in shown and name in shown, suffix
    assert dump(home) == before
