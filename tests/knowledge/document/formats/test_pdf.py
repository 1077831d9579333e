"""A PDF's layout. The converter runs in this process, which is quicker than starting its own."""

import textwrap

import pytest

from knowledge.document.formats.pdf.converter import pdf_markup
from knowledge.document.unread import PartKind, UnreadPart
from tests.fakes.documents import line, pdf, read

STORY = (
    "We collect your name and the address that you give us when you order. Our servers log the "
    "pages that you open, and we keep those logs for thirty days. Whatever anyone may offer us, "
    "and whoever they are, we will not sell your personal information to Google or to anyone "
    "else. You can ask for a copy of your data at any time, and have it corrected or erased. We "
    "answer within a month, and we never charge you for that. Write to us with any question."
)
TABLE = [
    ["Category", "Who gets it", "Sold?"],
    ["Contact details", "Couriers", "No"],
    ["Purchase history and Saved Baskets", "Data brokers and other Partner Companies", "Yes"],
    ["Biometric data", "Nobody", "No"],
]
TYPED = "".join(line(text, 700 - 12 * n) for n, text in enumerate(textwrap.wrap(STORY, 90)))


def sentences(*pages, **options):
    return read(pdf_markup(pdf(*pages, **options), "PDF").markup)


def in_context(*pages):
    return [sentence.in_context for sentence in sentences(*pages)]


def as_html(rows):
    markup = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return [sentence.in_context for sentence in read(f"<table>{markup}</table>")]


@pytest.mark.parametrize("by_row", [False, True])
@pytest.mark.parametrize(("count", "offset"), [(2, 0), (2, 5), (3, 0)])
def test_columns_are_read_one_after_another(count, offset, by_row):
    lines = textwrap.wrap(STORY, 90 // count)
    height = -(-len(lines) // count)
    placed = [(n % height, n // height, text) for n, text in enumerate(lines)]
    body = "".join(
        line(text, 700 - 12 * row - offset * column, x=50 + column * 500 // count)
        for row, column, text in (sorted(placed) if by_row else placed)
    )
    title = "The Privacy Policy of Acme and of Its Many Subsidiary Companies"
    found = sentences(line(title, 740, size=16) + body)
    assert [s.text for s in found] == [title, *(s.text for s in read(STORY))]


def table(rows, top=700, *, ruled=False, by_line=False):
    drawn, y = "", top
    for row in rows:
        cells = [textwrap.wrap(text, 22) for text in row]
        placed = [(n, at, text) for at, cell in enumerate(cells) for n, text in enumerate(cell)]
        for n, at, text in sorted(placed) if by_line else placed:
            drawn += line(text, y - 12 * n, x=50 + 150 * at)
        height = 12 * max(map(len, cells)) + 4
        if ruled:
            drawn += "".join(f"{47 + 150 * at} {y + 11} 150 -{height} re S\n" for at in range(3))
        y -= height
    return drawn


@pytest.mark.parametrize("style", [{}, {"ruled": True}, {"by_line": True}])
def test_a_table_keeps_its_rows_and_headers(style):
    after = line("We keep logs.", 600)
    assert in_context(table(TABLE, **style) + after) == [*as_html(TABLE), "We keep logs."]


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("repeated", [[], TABLE[:1]])
def test_a_table_keeps_its_header_on_the_next_page(ruled, repeated):
    pages = table(TABLE[:2], 100, ruled=ruled), table(repeated + TABLE[2:], ruled=ruled)
    assert in_context(*pages) == as_html(TABLE)


def test_a_ruled_row_that_the_page_cuts_is_whole():
    def part(top, bottom, rules, *texts):
        uprights = "".join(f"{x} {top} m {x} {bottom} l S\n" for x in (47, 197, 347))
        levels = "".join(f"47 {y} m 347 {y} l S\n" for y in rules)
        return uprights + levels + "".join(line(text, y, x=x) for text, x, y in texts)

    header = ("Category", 50, 100), ("Sold to", 200, 100)
    first = part(111, 80, (111, 95), *header, ("Purchases", 50, 84), ("Brokers and", 200, 84))
    second = part(711, 695, (695,), ("and baskets", 50, 700), ("advertisers", 200, 700))
    whole = [["Category", "Sold to"], ["Purchases and baskets", "Brokers and advertisers"]]
    assert in_context(first, second) == as_html(whole)


def test_a_drawn_bullet_starts_an_item():
    dots = "".join(f"40 {y + 1} 3 3 re f\n" for y in (688, 676))
    page = line("We collect:", 700) + line("names", 688) + line("addresses", 676) + dots
    assert in_context(page)[-2:] == ["We collect: names", "We collect: addresses"]


def test_two_tables_keep_their_own_headers():
    second = [["Category", "Source", "Collected?"], ["Location", "Your phone", "Yes"]]
    page = table(TABLE) + line("Collection", 610, bold=True) + table(second, 585)
    assert in_context(page) == [*as_html(TABLE), "Collection", *as_html(second)]


def test_hanging_bullets_and_numbers_are_no_table():
    items = [("1.", "We collect:"), ("-", "your name"), ("-", "your address")]
    page = "".join(
        line(marker, 700 - 14 * n) + line(text, 700 - 14 * n, x=80)
        for n, (marker, text) in enumerate(items)
    )
    assert in_context(page)[-1].endswith("We collect: your address")


def test_text_drawn_twice_is_bold_and_is_read_once():
    twice = "".join(line("Selling all data", 700, x=x) for x in (50, 50.4))
    (_, sentence) = sentences(twice + line("We sell it.", 680))
    assert (sentence.section, sentence.text) == ("Selling all data", "We sell it.")


def test_struck_words_and_watermarks_go_and_underlined_words_stay():
    rules = "66.5 703 m 95 703 l S 97 698.5 m 125 698.5 l S\n"
    watermark = "BT /R 40 Tf .7 .7 -.7 .7 60 680 Tm (DRAFT) Tj ET\n"
    assert in_context(line("We do not sell it.", 700) + rules + watermark) == ["We sell it."]


def test_a_word_cut_by_a_hyphen_is_joined_only_if_it_has_none():
    page = line("We sell infor-", 700) + line("mation to third-", 688)
    page += line("party firms. That information is yours.", 676)
    assert in_context(page)[0] == "We sell information to third-party firms."


@pytest.mark.parametrize("box", ["[0 20 600 820]", "[30 -20 630 780]"])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_link_is_kept_wherever_the_page_starts_and_however_it_is_turned(box, rotation):
    matrix, area = {
        0: ("1 0 0 1", "298 395 335 410"),
        90: ("0 1 -1 0", "290 398 305 435"),
        180: ("-1 0 0 -1", "265 390 302 405"),
        270: ("0 -1 1 0", "295 365 310 402"),
    }[rotation]
    link = f"/Annots[<</Subtype/Link/Rect[{area}]/A<</URI(https://a.example/x)>>>>]"
    page = f"BT /R 10 Tf {matrix} 300 400 Tm (Opt out at any time.) Tj ET"
    (found,) = sentences(page, page_entries=f"{link}/Rotate {rotation}", box=box)
    assert found.links == (("Opt out", "https://a.example/x"),)


def picture(height):
    return f"q 600 0 0 {height} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def retyped(change):
    lines = textwrap.wrap(STORY, 60)
    return "".join(line("".join(map(change, text)), 500 - 12 * n) for n, text in enumerate(lines))


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        (picture(800), PartKind.SCANNED_PAGE),
        (picture(800) + line("Scanned by Acme", 20), PartKind.SCANNED_PAGE),
        (picture(300) + retyped(str).replace(" 50 ", " 60 "), PartKind.PICTURE),
        (retyped(lambda letter: f"\\{ord(letter) % 31 + 1:03o}"), PartKind.GARBLED_PAGE),
        (retyped(lambda letter: chr(97 + (ord(letter) + 9) % 26)), PartKind.GARBLED_PAGE),
        (picture(800) + retyped(str), None),
        ("", None),
    ],
    ids=["scan", "stamped", "picture", "unnamed", "misnamed", "background", "blank"],
)
def test_a_page_that_cannot_be_read_is_named(page, kind):
    converted = pdf_markup(pdf(TYPED, page), "PDF")
    assert converted.unread == ([UnreadPart(kind, "#page=2")] if kind else [])
    assert "we will not sell" in converted.markup and "cid:" not in converted.markup


BUYERS = [
    ["Category", "Source", "Sold to"],
    ["Contact details", "You", "Nobody"],
    ["Order history", "Our shop", "Data brokers"],
    ["Health data", "Your watch", "Insurers and other companies like them"],
]


@pytest.mark.parametrize("repeated", [[], BUYERS[:1]])
@pytest.mark.parametrize("cut", [1, 2, 3])
def test_an_unruled_table_is_whole_wherever_the_page_ends(cut, repeated):
    first = TYPED + table(BUYERS[:cut], 100)
    second = table(repeated + BUYERS[cut:]) + line("We keep logs.", 600)
    assert in_context(first, second) == [*in_context(TYPED), *as_html(BUYERS), "We keep logs."]


def test_a_font_that_gives_signs_for_some_letters_is_garbled():
    wrong = STORY.translate(str.maketrans("bcdfghklmpuvwy", "#$%&*+<=>@[]^{"))
    page = "".join(line(text, 700 - 12 * n) for n, text in enumerate(textwrap.wrap(wrong, 80)))
    unread = pdf_markup(pdf(TYPED, page), "PDF").unread
    assert unread == [UnreadPart(PartKind.GARBLED_PAGE, "#page=2")]


def test_a_footnote_mark_leaves_its_word():
    page = (
        "BT /R 10 Tf 50 700 Td (We sell) Tj /R 6 Tf 4 Ts (12) Tj /R 10 Tf 0 Ts ( it to B2.) Tj ET"
    )
    assert in_context(page) == ["We sell it to B2."]
