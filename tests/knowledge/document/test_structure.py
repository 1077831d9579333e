import pytest

from knowledge.document.formats import Format
from knowledge.document.sentences import Kind, Row
from knowledge.document.splitting import LONGEST_QUOTE
from tests.fakes.documents import read, texts


@pytest.mark.parametrize(
    ("source", "format"),
    [
        ("<p>We never:</p><ul><li>sell data;</li><li>read mail.</li></ul>", Format.HTML),
        ("<p>We never:<ul><li>sell data;</ul><ul><li>read mail.</ul>", Format.HTML),
        ("We never:<br>• sell data;<br>• read mail.", Format.HTML),
        ("We never:\n\n* sell data;\n* read mail.", Format.MARKDOWN),
        ("We never:\n- sell data;\n- read mail.", Format.TEXT),
        ("We never:\nsell data;\nread mail.", Format.TEXT),
    ],
)
def test_each_item_brings_its_lead_in(source, format):
    assert [(s.kind, s.in_context) for s in read(source, format)[1:]] == [
        (Kind.ITEM, "We never: sell data;"),
        (Kind.ITEM, "We never: read mail."),
    ]


def test_a_lead_in_ends_with_its_list():
    assert read("<p>We never:<ul><li>read mail.</ul><p>We sell lists.")[-1].lead_in == ""


def test_a_short_answer_leans_on_its_question():
    assert read("<h2>Do we sell data?</h2><p>No.")[1].in_context == "Do we sell data? No."


@pytest.mark.parametrize("cell", ["th", "td"])
def test_a_cell_brings_its_header_and_its_row(cell):
    answer = read(f"<table><tr><{cell}>Category<{cell}>Sold?<tr><td>Location<td><b>Yes</b>")[-1]
    assert (answer.text, answer.lead_in) == ("Yes", "Sold?")
    assert answer.row == Row("Location | Yes", "Category | Sold?")


def test_columns_line_up_under_a_spanning_cell():
    rows = "<tr><td rowspan=2>Device<td>Model<td>No<tr><td>Location<td>Yes"
    assert read(f"<table><tr><th>Group<th>Data<th>Sold?{rows}")[-1].in_context == "Sold? Yes"


def test_a_list_in_a_cell_keeps_its_items_and_header():
    items = [f"{who} that pay us for the records which our apps gather about you" for who in "ABC"]
    cell = "<ul><li>" + "<li>".join(items) + "</ul>"
    found = read(f"<table><tr><th>Data<th>Sold to<tr><td>Location<td>{cell}")[1:]
    assert [(s.lead_in, s.text) for s in found] == [("Sold to", item) for item in items]


def test_a_table_that_only_lays_out_the_page_is_prose():
    found = read("<table><tr><td><h1>Privacy</h1><p>We keep your address for a year or two.")
    assert [s.kind for s in found] == [Kind.HEADING, Kind.PROSE]


@pytest.mark.parametrize(
    "heading",
    [
        "<h3>2. Who gets your data</h3>",
        "<p>2. <b>Who gets your data</b></p>",
        '<p><span style="font-weight: 700">2. Who gets your data</span></p>',
        "<p>2. Who gets your data</p>",
    ],
)
def test_headings_come_from_tags_bold_text_or_numbering(heading):
    assert read(f"{heading}<p>Couriers do.</p>")[-1].section == "2. Who gets your data"


def test_a_numbered_sentence_is_no_heading():
    assert {s.kind for s in read("<p>1. We sell your data.<p>2. We keep it.")} == {Kind.PROSE}


def test_a_link_belongs_to_its_sentence_and_an_anchor_to_its_section():
    _, first, second = read('<h2 id="ads">Ads</h2>We show ads. <a href="/x">Opt <b>out</b></a>.')
    assert (first.links, second.links, second.anchor) == ((), (("Opt out", "/x"),), "ads")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Inc. shares data, e.g. your name, in the U.S. and abroad.", "It stays there."],
        ["We are Acme Inc.", "We sell lists."],
        ["4.2. We keep logs.", "Do we read them?", "Never!"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert texts(" ".join(sentences)) == sentences


def test_an_overlong_sentence_is_cut_and_leans_on_its_opening():
    sentence = "We do not sell " + "your address, " * 80 + "or your name."
    first, *rest = read(sentence)
    assert " ".join(s.text for s in [first, *rest]) == sentence
    assert len(first.text) <= LONGEST_QUOTE and rest[0].lead_in == first.text


def test_a_paragraph_of_many_pages_is_split_like_any_other():
    assert texts("We keep your data. " * 3000) == ["We keep your data."] * 3000


def test_colour_codes_leave_no_trace():
    assert texts("\x1b[1;32mWe keep logs.\x1b[0m", Format.TEXT) == ["We keep logs."]


def test_a_line_cut_by_a_margin_is_joined():
    assert texts("We do not\nsell your data.", Format.TEXT) == ["We do not sell your data."]


def test_escape_codes_and_invisible_characters_never_reach_a_quote():
    assert texts("We\x1b[2J se\u200bll\u202e da&shy;ta.\x9b\x07") == ["We [2J sell data."]
