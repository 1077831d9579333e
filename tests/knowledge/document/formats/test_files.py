"""Files as people save them."""

import base64
import io
import plistlib
import re
import textwrap
import zipfile
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import default
from pathlib import PurePath

import pytest

from bot.wording import explain
from knowledge.acquire.files import page_of_file, site_named_by
from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.site.finder import find_policy
from knowledge.document.formats import Format, child
from knowledge.document.sentences import sentences_of
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status
from knowledge.ingest.analysing import analyse_page
from tests.fakes import office
from tests.fakes.documents import read, texts
from tests.fakes.website import HOME, ROUTINE, Response, text, titled

PAGE = """<html><head><meta charset="utf-8"></head><body><h1>Privacy policy</h1><h2>Sharing</h2>
<p>We sell café orders to “partners” &amp; &lt;brokers&gt;.</p>
<p>You may <a href="https://shop.example/out">opt out</a> at any time.</p>
<h2>Collection</h2><p>We collect:</p><ul><li>your name</li><li>your address</li></ul>
<table><tr><th>Category</th><th>Sold?</th></tr><tr><td>Purchases</td><td>Yes</td></tr>
<tr><td>Biometrics</td><td>No</td></tr></table></body></html>"""
RELATIVE = PAGE.replace("https://shop.example", "")


def mhtml(*documents):
    """The first document is the page, and the others are its frames, by their numbers."""
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.make_related()
    for number, markup in enumerate(documents):
        location = [f"Content-Location: https://shop.example/{number}"]
        message.add_related(
            markup, "html", cte="quoted-printable", cid=f"<{number}@b>", headers=location
        )
    return message.as_bytes()


def archive(*documents):
    page, *frames = (
        {
            "WebMainResource": {
                "WebResourceData": markup.encode(),
                "WebResourceMIMEType": "text/html",
                "WebResourceTextEncodingName": "UTF-8",
                "WebResourceURL": f"https://shop.example/{number}",
            }
        }
        for number, markup in enumerate(documents)
    )
    return plistlib.dumps(page | {"WebSubframeArchives": frames}, fmt=plistlib.FMT_BINARY)


def with_picture(markup):
    picture = base64.b64encode(bytes(range(256)) * 20_000).decode()
    return markup.replace("<h2>", f'<img src="data:image/png;base64,{picture}"><h2>', 1).encode()


SAVED = {
    "mhtml": mhtml(RELATIVE),
    "webarchive": archive(RELATIVE),
    "docx": office.docx(),
    "odt": office.odt(),
    "rtf": office.rtf(),
}


def refusal(name, content):
    with pytest.raises(ReadError) as caught:
        page_of_file(PurePath(name), content).parse()
    return caught.value.status, explain(caught.value.cause)


def shape(sentences):
    return [(s.kind, s.section, s.in_context, s.links) for s in sentences]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [*SAVED, "html"])
def test_each_format_gives_the_web_pages_quotes_and_verdict(suffix, encoder):
    """The office files also have "do not", struck out and deleted, before "sell"."""
    content = SAVED.get(suffix) or with_picture(PAGE)
    web, saved = (
        PolicyPage.from_page(page_of_file(PurePath(name), data))
        for name, data in [("a.html", PAGE.encode()), (f"a.{suffix.upper()}", content)]
    )
    assert shape(saved.sentences) == shape(web.sentences)
    expected = analyse_page(web, None, encoder).analysis.findings
    assert analyse_page(saved, None, encoder).analysis.findings == expected != []
    assert site_named_by(PurePath(f"shop.example.{suffix}")) == "shop.example"


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "name"), [("rtf", "a.doc"), ("docx", "a.txt"), ("mhtml", "a")])
def test_a_file_is_known_by_its_bytes(suffix, name):
    document = page_of_file(PurePath(name), SAVED[suffix]).parse()
    assert shape(sentences_of(document)) == shape(read(PAGE))


@pytest.mark.slow
@pytest.mark.parametrize(("save", "source"), [(mhtml, "cid:1@b"), (archive, "/1")])
def test_a_saved_frame_is_read_in_its_place(save, source):
    frame = f'<iframe src="{source}"></iframe>'
    content = save(f"<p>We keep logs.</p>{frame}<p>Write to us.</p>", f"<p>We sell it.</p>{frame}")
    assert texts(content) == ["We keep logs.", "We sell it.", "Write to us."]


@pytest.mark.slow
def test_a_site_may_link_its_policy_as_an_office_file(website):
    stub = titled("Privacy policy", '<a href="/files/7.rtf">Download</a>')
    routine = re.sub("<[^>]*>", " ", ROUTINE.replace("\n", " ")).encode()
    content = office.rtf()[:-1] + rb"\pard " + routine + rb"\par}"
    file = Response(content, headers={"Content-Type": "application/octet-stream"})
    site = website({"/": HOME, "/privacy": stub, "/files/7.rtf": file})
    visit = Fetcher({"127.0.0.1"}, use_browser=False).visit()
    assert "We sell café orders" in text(find_policy(site.name, visit))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "DOC format"),
        ("a.pages", office.package({"Index/Document.iwa": "x"}), "PAGES format"),
        ("a", office.package({"mimetype": "application/epub+zip"}), "EPUB format"),
        ("a.xlsx", office.package({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "XLSX f"),
        ("a.zip", office.package({"policy.txt": "We sell it."}), "ZIP format"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "PNG format"),
        ("a.json", b'{"privacy": "We do not sell it."}', "JSON format"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.docx", bytes(range(256)), "damaged DOCX"),
        ("a.mhtml", b"We do not se=\nll it.", "damaged MHTML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_format_is_refused_by_name(name, content, said):
    status, reason = refusal(name, content)
    assert status is Status.UNREADABLE and said in reason


def test_text_that_starts_like_a_signature_is_text():
    assert texts("BMW keeps logs.", Format.TEXT) == ["BMW keeps logs."]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SAVED)
def test_a_file_cut_short_is_never_read_as_if_whole(suffix):
    content = SAVED[suffix]
    status, reason = refusal(f"a.{suffix}", content[: len(content) * 3 // 4])
    assert (status, reason) == (Status.UNREADABLE, f"it is a damaged {suffix.upper()} file")


def bomb(filling, megabytes):
    packed = io.BytesIO(office.package(office.DOCX_PARTS))
    with (
        zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as package,
        package.open("word/document.xml", "w") as part,
    ):
        part.write(f"<w:document {office.WORD}><w:body>".encode())
        for _ in range(megabytes):
            part.write(filling * (10**6 // len(filling)))
        part.write(b"</w:body></w:document>")
    return packed.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(("filling", "megabytes"), [(b" ", 110), (b"<w:p/>", 60)])
def test_a_zip_bomb_is_refused(filling, megabytes):
    status, reason = refusal("a.docx", bomb(filling, megabytes))
    assert (status, reason) == (Status.REFUSED, "this DOCX file unpacks to more than I can hold")


@pytest.mark.slow
def test_a_zip_bomb_that_lies_about_its_size_is_refused():
    content = bomb(b" ", 110)
    true_size = zipfile.ZipFile(io.BytesIO(content)).getinfo("word/document.xml").file_size
    lying = content.replace(true_size.to_bytes(4, "little"), (900).to_bytes(4, "little"))
    assert "damaged DOCX" in refusal("a.docx", lying)[1]


@pytest.mark.slow
def test_a_converter_is_given_up_in_time(monkeypatch):
    monkeypatch.setattr(child, "LONGEST_WAIT", 0)
    assert "takes over my limit" in refusal("a.odt", SAVED["odt"])[1]


def test_a_file_has_a_limit_with_its_pictures_and_one_without():
    assert "20 MB" in refusal("a.html", bytes(20_000_001))[1]
    assert "5 MB" in refusal("a.md", b"a" * 5_000_001)[1]


PARAGRAPHS = [
    "Privacy Policy",
    "How We Use Your Data",
    "Acme does not use Customer Content or anything else that you upload through Acme Cloud "
    "Services to train its models. We keep logs in the U.S. for thirty days, and then erase them.",
    "We give these to third-party couriers, who may never use them for their own ends:",
    "- your name, as you typed it when you opened your Acme Account on the Web or in the App",
    "- your address",
    "THE COMPANY DOES NOT AND NEVER WILL RENT YOUR NAME OR YOUR ADDRESS TO ANYONE AT ALL.",
    "We will not, whatever the price that anyone may offer us and whoever asks, Google and Meta "
    "included, sell your personal information. Ask us about it at any time.",
]


@pytest.mark.parametrize("between", ["\n\n", "\r\n"])
@pytest.mark.parametrize("indent", ["", "   "])
def test_text_reads_the_same_wrapped_at_any_width(between, indent):
    expected = shape(read(between.join(PARAGRAPHS), Format.TEXT))
    for width in range(25, 125):
        margins = {"initial_indent": indent, "subsequent_indent": indent}
        wrapped = between.join(textwrap.fill(text, width, **margins) for text in PARAGRAPHS)
        assert shape(read(wrapped, Format.TEXT)) == expected, width


@pytest.mark.parametrize("row", ["{}\t{}", "  {:14}{}", "| {} | {} |"])
def test_a_table_in_text_keeps_its_header(row):
    header, *rows = (row.format(*cells) for cells in office.TABLE)
    rule = [] if "\t" in row else [row.format("-" * 9, "-" * 5)]
    typed = "\n".join(["We keep logs.", "", header, *rule, *rows])
    expected = [sentence.in_context for sentence in read(PAGE) if sentence.row]
    assert [
        sentence.in_context for sentence in read(typed, Format.TEXT) if sentence.row
    ] == expected


def test_a_wrapped_table_that_reads_as_a_jumble_is_owned_up_to():
    rows = [
        ("we never give", "we sell these"),
        ("these away", "to brokers and"),
        ("any other", "to others"),
    ]
    typed = "\n".join(f"{left:20}{right}" for left, right in rows)
    (part,) = page_of_file(PurePath("a.txt"), typed.encode()).parse().unread
    assert part.what == "garbled_page"


def test_text_folded_inside_its_words_reads_the_same():
    folded = ("\n".join(text[n : n + 40] for n in range(0, len(text), 40)) for text in PARAGRAPHS)
    expected = texts("\n\n".join(PARAGRAPHS), Format.TEXT)
    assert texts("\n\n".join(folded), Format.TEXT) == expected


def test_wrapped_text_reads_the_same_inside_a_page():
    wrapped = "\n\n".join(textwrap.fill(text, 45) for text in PARAGRAPHS)
    assert texts(f"<pre>{wrapped}</pre>") == texts("\n\n".join(PARAGRAPHS), Format.TEXT)


@pytest.mark.slow
def test_a_saved_style_sheet_strikes_words_out():
    page = '<link rel=stylesheet href="{}"><p>We <span class=c4>do not</span> sell it.'
    rule = ".c4{text-decoration:line-through}"
    message = message_from_bytes(mhtml(page.format("cid:css-1@b")), policy=default)
    message.add_related(rule, "css", headers=["Content-Location: cid:css-1@b"])
    sheet = {
        "WebResourceData": rule.encode(),
        "WebResourceMIMEType": "text/css",
        "WebResourceURL": "https://shop.example/a.css",
    }
    saved = plistlib.loads(archive(page.format("/a.css"))) | {"WebSubresources": [sheet]}
    assert texts(message.as_bytes()) == texts(plistlib.dumps(saved)) == ["We sell it."]
