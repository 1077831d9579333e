"""A page's text is what a browser shows, and what the site itself says."""

import html
import json

import pytest

from knowledge.document.formats import Format, parse
from knowledge.document.unread import PartKind, UnreadPart
from tests.fakes.documents import read, texts
from tests.fakes.website import ROUTINE

SALE = "We sell your data to brokers."
POLICY = f"<h1>Privacy policy</h1>{ROUTINE}"


@pytest.mark.parametrize(
    ("style", "words"),
    [
        ("", "<del>do not</del>"),
        ("", "<s>do not</s>"),
        ("", "<strike><b>do</b> <s>not</s></strike>"),
        ("", '<span style="color:red; text-decoration: red line-through">do not</span>'),
        ("", '<span class="text-red-500 line-through">do not</span>'),
        ("", '<span class="policy-deleted">do not</span>'),
        ("", '<span class="diff-removed">do not</span>'),
        (".old{display:none}", "<span class=old>do not</span>"),
        ("@media screen{p .c4,.x{text-decoration-line:line-through}}", "<i class=c4>do not</i>"),
        ("", "".join(f"{letter}\u0336" for letter in "do not")),
    ],
)
def test_struck_out_words_are_not_text(style, words):
    assert texts(f"<style>{style}</style><p>We {words} sell your data to brokers.") == [SALE]


def test_markdown_strikes_words_out_too():
    assert texts("We ~~do not~~ sell your data to brokers.", Format.MARKDOWN) == [SALE]


@pytest.mark.parametrize(
    "page",
    [
        '<p class="hover:line-through">{}',
        '<p><s style="text-decoration:none">{}</s>',
        "<style>p:hover,{{text-decoration:line-through}}</style><p>{}",
        "<style>/* p{{text-decoration:line-through}} */</style><p>{}",
        "<style>p::after{{text-decoration:line-through}}</style><p>{}",
    ],
)
def test_words_that_only_might_be_struck_out_stay(page):
    assert texts(page.format(SALE)) == [SALE]


@pytest.mark.parametrize(
    "word",
    [
        "<button>sell</button>",
        "<x-term>sell</x-term>",
        "<x-term><button>sell</button></x-term>",
        "<div style='display: inline'>sell</div>",
        "sell<sup>1</sup>",
        "sell<sup><a href='#n'>[12]</a></sup>",
        "sell<a href='#note-2'>2</a>",
        "sell<span class='footnote-ref'>a</span>",
        "sell<span style='vertical-align:super'>*</span>",
        "sell²",
        "<div role=button>sell</div>",
        "<div class=d-inline>sell<div class=tooltip-text>For money</div></div>",
        "<button>sell<i class=material-icons>info</i><i class=sr-only>(a term)</i></button>",
        "sell<span class=sidenote>Since May.</span>",
        "<span hidden>do not</span> sell",
    ],
)
def test_a_control_or_a_mark_does_not_break_its_sentence(word):
    assert texts(f"<div>We {word} your data to brokers.</div>") == [SALE]


@pytest.mark.parametrize("mark", ["role=tooltip", "class=shut"])
def test_a_tooltip_follows_its_sentence(mark):
    tip = f"<span {mark}>To give away for money.</span>"
    assert texts(
        f"<style>.shut{{visibility:hidden}}</style><p>We <a>sell{tip}</a> your data to brokers."
    ) == [
        SALE,
        "To give away for money.",
    ]


def test_what_only_looks_like_a_mark_or_an_aside_stays():
    page = "<p>See part <a href='#3'>3</a> by 1<sup>st</sup> May<span hidden>, or write.</span>"
    assert texts(page) == ["See part 3 by 1st May, or write."]


@pytest.mark.parametrize(
    "posts",
    [
        "<div id=comments><div class=comment>{}</div></div>",
        "<h2>3 thoughts on “Privacy”</h2><ol><li>{}</ol>",
        "<section><h3>Reader comments</h3><p>Ann wrote:<p>{}</section>",
        "<ul class=review-list><li><time>May</time><p>{}</ul>",
        "<div itemscope itemtype='https://schema.org/Comment'>{}</div>",
        "<h2>What visitors say</h2><blockquote>{}</blockquote>",
        "<h2>Comments</h2><div><b>ann</b><p>{}</div><div><b>Bo K.</b><p>Nice.</div>",
        "<h2>Comments (1)</h2><div>{} <a href=#r>Reply</a></div>",
        "<ul><li><img class=avatar><time>Jan 4</time><p>{}</ul>",
        "<div id=reviews><div><b>Sam</b> ★★★★★<p>{}</div></div>",
        "<section id=comments><article><h4>Piet</h4><p>{}</article></section>",
        "<h2>Comments</h2><dl><dt>Piet, 12 March 2025<dd>{}</dl>",
        "<aside><h2>From our community</h2><blockquote>{}</blockquote></aside>",
        "<aside><h2>More from the blog</h2><article>{}</article></aside>",
    ],
)
def test_visitors_comments_are_not_policy(posts):
    assert texts(POLICY + posts.format("We never sell your data.")) == texts(POLICY)


@pytest.mark.parametrize(
    "section",
    [
        "<section id=comments><h2>Comments</h2><p>{}</section>",
        "<h2>7 Comments</h2><p>{}",
        "<div class=comment>{}</div>",
        "<div class='post has-comments'><time>May</time><p>{}</div>",
        "<h2>2 comments</h2><ol><li>Nice</ol><h2>Selling</h2><p>{}",
    ],
)
def test_a_policys_own_words_on_comments_stay(section):
    assert SALE in texts(POLICY + section.format(SALE))


def root(inner, light=""):
    return f"<x-box><template shadowrootmode=open>{inner}</template>{light}</x-box>"


@pytest.mark.parametrize(
    "part",
    [
        root(f"<p>{SALE}</p>"),
        root(root(f"<p>{SALE}</p>")),
        root(
            "<p>We <slot name=v>keep</slot> your <slot></slot>.",
            "data to brokers<b slot=v>sell</b>",
        ),
        f'<iframe srcdoc="{html.escape(f"<p>{SALE}</p>")}"></iframe>',
    ],
)
def test_a_shadow_root_or_an_inline_frame_is_read(part):
    assert texts(POLICY + part)[-1] == SALE


@pytest.mark.parametrize(
    "script",
    [
        json.dumps({"tabs": [{"title": "All", "html": ROUTINE}, {"title": "Texas", "html": SALE}]}),
        json.dumps({"panels": {"tx": f"<p>{SALE}</p>"}}),
        json.dumps([{"title": 1, "body": 2}, "Texas", SALE]),
        json.dumps({"label": "Texas", "body": {"children": [{"text": SALE}]}}),
        f'window.__NUXT__=(function(){{return {{label:\'\', t:"Texas",b:"{SALE}"}}}})()',
    ],
)
def test_a_closed_tab_is_read_from_the_pages_json(script):
    tabs = "<button role=tab>All</button><button role=tab aria-controls=tx>Texas</button>"
    shown = f"<main>{tabs}<div role=tabpanel>{POLICY}</div></main>"
    found = read(f"{shown}<script>{script}</script>")
    assert [x.text for x in found] == [*texts(shown), "Texas", SALE]


@pytest.mark.parametrize(
    "store",
    [
        f"<template>{SALE}</template>",
        f'<template x-if="tab > 0">{SALE}</template>',
        f"<script type=text/x-template><p>{SALE}</p></script>",
        f"<script>{json.dumps({'a': [SALE]})}</script>",
        f"<script>const tabs = {{us: `<p>{SALE}</p>`}}</script>",
        f"<script>var tabs = [{{id: 2, body: '{SALE}'}}]</script>",
        f"<div data-props='{json.dumps({'a': SALE})}'></div>",
        f'<i data-bs-content="{SALE}"></i>',
    ],
)
def test_a_statement_on_selling_is_read_though_nothing_names_its_tab(store):
    assert texts(f"<div>{POLICY}<button>US residents</button>{store}</div>")[-1] == SALE


def test_a_tab_for_an_old_edition_is_not_read():
    script = json.dumps({"title": "Previous version", "html": SALE})
    assert SALE not in texts(f"{POLICY}<button>Previous version</button><script>{script}</script>")


NAMES = ["Category", "Collected?", "Sold?"]


def cells(tag, row, attributes=""):
    return "".join(f"<{tag} {attributes}>{cell}</{tag}>" for cell in row)


HEADER = f"<tr>{cells('th', NAMES)}"


def table(yes="Yes", no="No", header=HEADER):
    rows = (["Email", yes, no], ["Orders", yes, yes])
    return f"<table>{header}{''.join('<tr>' + cells('td', row) for row in rows)}</table>"


def sold(page):
    return [x.text for x in read(page) if x.lead_in.endswith("Sold?")]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("✅", "❌"),
        ("✔️", "✖️"),
        ("Y", "N"),
        ("<font face=Wingdings>ü</font>", "<font face=Wingdings>û</font>"),
        ("<img alt=Sold>", "<img alt='Not sold'>"),
        ("<img alt='green check mark'>", "<img alt='red cross'>"),
        ("<img src=/i/tick.svg alt=''>", "<img src=/i/cross.svg alt=''>"),
        ("<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"),
        ("<svg><use href='#icon-check'/></svg>", "<svg class='lucide lucide-x'></svg>"),
        (
            "<span class=material-icons>check_circle</span>",
            "<span class=material-icons>close</span>",
        ),
        ("<input type=checkbox checked>", "<input type=checkbox>"),
        ("<b class=p></b>", "<b class=q></b>"),
    ],
)
def test_an_icon_is_a_tick_or_a_cross(yes, no):
    style = '<style>.p::before{content:"\\2713"} .q:after{content:"✗"}</style>'
    assert sold(style + table(yes, no)) == ["✗", "✓"]


@pytest.mark.parametrize(
    "icon", ["<img alt={}>", "<svg><title>{}</title></svg>", "<span aria-label={}>🟢</span>"]
)
def test_an_icon_with_a_label_is_its_label(icon):
    assert sold(table(icon.format("Yes"), icon.format("No"))) == ["No", "Yes"]


@pytest.mark.parametrize(
    "header",
    [
        f"<tr><th rowspan=2>Category<th colspan=2>Last year<tr>{cells('th', NAMES[1:])}",
        f"<tr><td><td colspan=2>Last year<tr>{cells('td', NAMES)}",
        f"<tr><td>Category<td>Last year<td><tr><td>{cells('td', NAMES[1:])}",
        f"<tr><th colspan=3>Last year<tr>{cells('th', NAMES)}",
        f"<tr><td>Last year<td><td><tr>{cells('td', NAMES)}",
        f"<caption>Last year</caption><thead><tr>{cells('td', NAMES)}</thead>",
    ],
)
def test_a_column_keeps_its_name_under_a_title_or_a_group(header):
    assert sold(table(header=header)) == ["No", "Yes"]
    assert any("Last year" in sentence.in_context for sentence in read(table(header=header)))


ROWS = [NAMES, ["Email", "Yes", "No"], ["Orders", "Yes", "Yes"]]
ARIA_ROWS = [cells("span", row, "role=gridcell") for row in ROWS]
DIVS = [f"<div>{cells('div', row)}</div>" for row in ROWS]


@pytest.mark.parametrize(
    "grid",
    [
        f"<div role=grid>{cells('div', ARIA_ROWS, 'role=row')}",
        f"<h2>Categories</h2>{''.join(DIVS)}<p>That is all.",
        f"<div><div>{DIVS[0]}</div><div>{DIVS[1]}{DIVS[2]}</div></div>",
        f"<ul>{cells('li', [cells('span', row) for row in ROWS])}</ul>",
        f"<div class=grid>{''.join(cells('div', row) for row in ROWS)}</div>",
        "<table><tr><th>Category<th>Email<th>Orders<tr><th>Sold?<td>No<td>Yes</table>",
        f"<table>{HEADER}</table>{table(header='')}",
        cells(
            "div",
            [f"<b data-label=Kind>Email</b><b data-label=Sold?>{x}</b>" for x in ("No", "Yes")],
        ),
    ],
)
def test_a_table_is_read_however_it_is_built(grid):
    assert sold(grid) == ["No", "Yes"]


def test_a_title_on_sales_reaches_the_cells_if_no_column_names_them():
    rows = "<tr><th>Kind<th>Buyers<tr><td>Email<td>Brokers"
    assert (
        read(f"<table><caption>What we sell</caption>{rows}")[-1].lead_in == "What we sell Buyers"
    )
    assert read(f"<table><caption>Collected or sold</caption>{rows}")[-1].lead_in == "Buyers"


def test_an_x_among_blanks_marks_what_applies_and_among_ticks_what_does_not():
    assert sold(table("X", "")) == ["✓"] and sold(table("✓", "X")) == ["X", "✓"]


def test_named_rows_are_a_table_but_a_layout_is_not():
    def rows(*lines):
        return cells("div", [cells("div", line, "class=col") for line in lines], "class=row")

    assert sold(rows(["Kind", "Sold?"], ["Email", "To brokers"], ["Orders", "Never"]))[1] == "Never"
    assert not any(x.lead_in == SALE for x in read(rows(*[["<h3>Selling</h3>", SALE]] * 3)))


def test_a_closed_tab_is_read_from_the_json_in_an_attribute():
    props = html.escape(json.dumps({"items": [{"title": "Texas", "content": SALE}]}))
    assert SALE in texts(f'{POLICY}<div data-props="{props}"><button>Texas</button></div>')


def test_the_answer_to_a_closed_question_is_read_whatever_its_key():
    stored = json.dumps([{"q": "Who gets my data?", "a": SALE}])
    assert SALE in texts(f"{POLICY}<button>Who gets my data?</button><script>{stored}</script>")


def test_links_are_relative_to_the_base():
    page = '<base href="/legal/"><p>See <a href="ads">ads</a> and <a href="#top">the top</a>.'
    assert read(page)[0].links == (("ads", "/legal/ads"), ("the top", "#top"))


def test_an_emoji_means_what_the_pages_key_says():
    assert sold("<p>🔴 = yes, 🟢 = no</p>" + table("🔴", "🟢")) == ["✗", "✓"]


@pytest.mark.parametrize(
    ("control", "stored"),
    [
        ("<select><option>All<option>California</select>", {"a": SALE}),
        (
            "<nav><button>All</button><button>Regional terms</button></nav>",
            {"Regional terms": SALE},
        ),
        ("<a>Overview</a> <a>Buyers</a>", [{"h": "Buyers", "t": SALE}]),
    ],
)
def test_a_menu_or_a_bare_link_opens_a_tab_too(control, stored):
    assert SALE in texts(f"{control}{POLICY}<script>{json.dumps(stored)}</script>")


@pytest.mark.parametrize(
    ("shown", "stored"),
    [
        (
            "Wir erheben Ihren Namen und Ihre Anschrift, wenn Sie bei uns bestellen.",
            "Wir verkaufen Ihre Daten an Adresshändler.",
        ),
        (
            "Nous collectons votre nom et votre adresse lorsque vous passez une commande.",
            "Nous vendons vos données à des courtiers.",
        ),
    ],
)
def test_an_unshown_sale_counts_in_the_pages_language_and_not_as_a_translation(shown, stored):
    def unread(page):
        script = f"<script>{json.dumps({'a': stored})}</script>"
        return parse((page + script).encode(), Format.HTML).unread

    assert unread(f"<p>{shown}</p>" * 20) == [UnreadPart(PartKind.SCRIPT)]
    assert not unread(f"<p>{shown}</p>" * 20 + f"<p>{stored}</p>") and not unread(POLICY * 2)


@pytest.mark.parametrize("format", [Format.MARKDOWN, Format.TEXT])
def test_markdown_reads_the_same_with_no_break_spaces(format):
    text = "# Privacy\n\n## Sales\n\nWe never:\n\n- sell your data\n- read your mail"
    assert read(text.replace(" ", "\xa0"), format) == read(text, Format.MARKDOWN)
