import html
import re
import sys
import zlib
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.wording import explain
from knowledge.document.export import as_text, as_xml
from knowledge.document.formats import Format, parse
from knowledge.document.splitting import LONGEST_QUOTE
from knowledge.errors import ReadError, Status
from tests.fakes.documents import line, pdf, read, texts

SAVED = {
    Format.HTML: "<h1>Privacy</h1>\n<p>Café Ré doesn’t sell:</p>\n<ul><li>names</li></ul>\n",
    Format.MARKDOWN: "# Privacy\n\nCafé Ré doesn’t sell:\n\n* names\n",
    Format.TEXT: "Privacy\n\nCafé Ré doesn’t sell:\n- names\n",
}


@pytest.mark.parametrize("format", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_windows_reads_the_same(format, encoding):
    found = read(SAVED[format].replace("\n", "\r\n").encode(encoding), format)
    assert found == read(SAVED[format], format)
    assert found[-1].in_context == "Café Ré doesn’t sell: names"


def failure(content, format=Format.HTML):
    with pytest.raises(ReadError) as caught:
        parse(content, format)
    return caught.value.status, explain(caught.value.cause)


@pytest.mark.parametrize(
    ("content", "format", "status", "cause"),
    [
        (b" \r\n", Format.TEXT, Status.UNREADABLE, "empty"),
        (b"\7\0\0\0word/", Format.TEXT, Status.UNREADABLE, "binary"),
        (b"<div>" * 200_000, Format.HTML, Status.REFUSED, "nested tags"),
        (b"<ul><li>" * 10_000, Format.MARKDOWN, Status.REFUSED, "nested tags"),
        (b"<p>a" * 200_000, Format.HTML, Status.REFUSED, "150,000 tags"),
        (b"a\n" * 200_000, Format.TEXT, Status.REFUSED, "lines"),
        (b"*a* " * 100_000, Format.MARKDOWN, Status.REFUSED, "Markdown marks"),
        (b"Go on. " * 200_000, Format.HTML, Status.REFUSED, "characters"),
        (b"Go on. " * 30_000, Format.TEXT, Status.REFUSED, "full stops"),
        (b"<p>" + b"<b>" * 1000 + b"<p>a" * 1000, Format.HTML, Status.REFUSED, "unclosed"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_named(content, format, status, cause):
    found, said = failure(content, format)
    assert found is status and cause in said


@pytest.mark.parametrize("tags", ["<div>", "<b>", "<ul><li>", "<table><tr><td>", "<h2><span>"])
def test_deep_nesting_within_the_limit_is_read(tags):
    assert texts(tags * 900 + "We keep logs.") == ["We keep logs."]


HEAD = line("Acme privacy notice, 2026", 780)
FIRST = (
    HEAD
    + line("Sharing", 700, size=16)
    + line("Our couriers and our payment firm get your address. We do not", 680)
    + line("rent it out, and we tell them to delete it. Whatever the price, we never", 668)
    + line("Page 1 of 2", 20)
)
SECOND = (
    HEAD
    + line("sell it to brokers.", 700)
    + line("Your choices", 670, bold=True)
    + line("Opt out of our newsletter at any time, by following this very link.", 650)
    + line("Page 2 of 2", 20)
)


def test_a_pdf_is_known_by_its_bytes_and_keeps_sentences_headings_and_links():
    link = "/Annots[<</Subtype/Link/Rect[48 645 85 660]/A<</URI(https://a.example/x)>>>>]"
    found = read(pdf(FIRST, SECOND, page_entries=link), Format.TEXT)
    assert [(s.section, s.text) for s in found[2:4]] == [
        ("Sharing", "We do not rent it out, and we tell them to delete it."),
        ("Sharing", "Whatever the price, we never sell it to brokers."),
    ]
    assert found[-1].section == "Your choices"
    assert found[-1].links == (("Opt out", "https://a.example/x"),)


PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("scanned", pdf(PICTURE)),
        ("scanned", pdf(FIRST, PICTURE, PICTURE)),
        ("encrypted", pdf(FIRST, trailer=LOCK)),
        ("damaged", pdf(FIRST)[:60]),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_pdf_without_text_is_unreadable(cause, content):
    status, said = failure(content)
    assert status is Status.UNREADABLE and cause in said


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the reader's memory")
@pytest.mark.slow
def test_a_pdf_that_inflates_without_end_is_refused():
    packer = zlib.compressobj()
    first, more = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    assert failure(pdf(first + more * 1000))[0] is Status.REFUSED


WORDS = st.sampled_from(
    ["We", "do not", "sell", "data.", "e.g.", "Yes", "to:", "1.", "•", "Why?", "é", "<", "&", "\n"]
)
PROSE = st.builds(
    lambda words, times: html.escape(" ".join(words * times)),
    st.lists(WORDS, max_size=12),
    st.sampled_from([1, 1, 1, 30]),
)
TAGS = st.sampled_from(["p", "div", "h2", "b", "span", "a href=/x", "ul", "li", "pre", "details"])


def element(tag, children, closed):
    return f"<{tag}>{''.join(children)}" + (f"</{tag.split()[0]}>" if closed else "")


def table(rows):
    return "<table><tr><td>" + "<tr><td>".join(map("<td>".join, rows)) + "</table>"


FLOW = st.recursive(
    PROSE, lambda inner: st.builds(element, TAGS, st.lists(inner, max_size=4), st.booleans())
)
TABLES = st.lists(st.lists(FLOW, min_size=1, max_size=3), min_size=1, max_size=3).map(table)
PAGES = st.lists(FLOW | TABLES, max_size=5).map(lambda parts: "<body>" + "".join(parts))


def letters(text):
    return re.sub(r"[\W_]+", "", text)


def shown(page):
    return letters(html.unescape(re.sub("<[^>]*>", "", page)))


@given(PAGES)
def test_every_quote_is_a_passage_of_the_source(page):
    source = shown(page)
    for sentence in read(page):
        for passage in (sentence.text, sentence.lead_in, sentence.row.text if sentence.row else ""):
            assert letters(passage) in source and len(passage) <= LONGEST_QUOTE


@given(PAGES)
def test_both_exports_hold_all_the_text_in_order(page):
    document = parse(page.encode(), Format.HTML)
    assert letters(as_text(document)) == shown(page)
    assert letters("".join(fromstring(as_xml(document)).itertext())) == shown(page)


@given(st.binary(max_size=200) | st.text().map(str.encode), st.sampled_from(Format))
def test_any_bytes_give_printable_text_or_a_named_failure(content, format):
    try:
        document = parse(content, format)
    except ReadError as error:
        assert error.status is Status.UNREADABLE
    else:
        assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", as_text(document))
        assert fromstring(as_xml(document)).tag == "policy"
