import json

import pytest

from tests.fakes.documents import read, texts
from tests.fakes.website import ROUTINE

POLICY = f"<h1>Privacy policy</h1>{ROUTINE * 2}"
ADMISSION = "We sell your data to brokers."
BANNER = '<div id="cookie-bar"><p>{}</p><button>Accept all</button></div>'
TERMS = "<p>You must pay every invoice within thirty days of the date that it bears.</p>" * 50


@pytest.mark.parametrize(
    "frame",
    [
        "<nav>Teapots</nav>",
        "<footer>Teapots</footer>",
        '<div class="site-header">Teapots</div>',
        '<div><a href="/a">Teapots</a><a href="/b">Cups</a></div>',
        "<form>Teapots by mail <input></form>",
        BANNER.format("Teapots come with cookies, which collect data."),
        '<div role="dialog">Teapots<div class="modal"><a>I agree</a></div><a>Reject</a></div>',
    ],
)
def test_the_frame_of_the_site_is_dropped(frame):
    assert texts(f"{frame}<div>{POLICY}</div>{frame}") == texts(POLICY)


@pytest.mark.parametrize(
    "page",
    [
        "<article>{policy}</article><article>{admission}</article>",
        "<main>{policy}</main><div class='sidebar'>{admission}</div>",
        "<main>{policy}<div aria-hidden='true' style='display:none'>{admission}</div></main>",
        "<main>{policy}<details><summary>More</summary>{admission}</details></main>",
        "<form>{policy}<p>{admission}</form>",
        "<nav><a href='/'>Home</a>{policy}<p>{admission}",
        "<main>{policy}<div id='cookies'>{admission}<button>Reject</button></div></main>",
        "<main>{policy}</main>" + BANNER.format("{admission} Say if you object."),
        "<h1>Terms</h1>" + TERMS + "{admission}{policy}" + ROUTINE * 4,
    ],
)
def test_an_admission_is_never_dropped(page):
    assert ADMISSION in texts(page.format(policy=POLICY, admission=ADMISSION))


def test_a_banner_over_an_empty_page_is_dropped_whatever_it_says():
    assert texts("<h1>Privacy</h1>" + BANNER.format(f"{ADMISSION} Say if you object.")) == [
        "Privacy"
    ]


def test_links_to_chapters_stay():
    links = '<div><a href="/1">Your data</a> <a href="/2">Sharing</a></div>'
    assert read(f"<div>{POLICY}</div>{links}")[-1].links[-1] == ("Sharing", "/2")


@pytest.mark.parametrize(
    "part", ["<h1>{}</h1>{}", "<section><p>{}</p>{}</section>"], ids=["headings", "sections"]
)
def test_terms_beside_the_policy_are_dropped_but_not_its_supplements(part):
    parts = {
        "Terms of Use": TERMS,
        "Privacy Policy": ROUTINE * 5,
        "California privacy terms": f"{ROUTINE * 5}<p>We disclosed identifiers.</p>",
    }
    found = texts("".join(part.format(*each) for each in parts.items()))
    assert (found[0], found[-1]) == ("Privacy Policy", "We disclosed identifiers.")


def test_noscript_does_not_spill_into_the_text():
    head = "<head><noscript>&lt;style&gt;p{}&lt;/style&gt;</noscript></head>"
    assert texts(f"{head}<p>We keep logs.") == ["We keep logs."]


def scrambled(address):
    return bytes([0x5A, *(byte ^ 0x5A for byte in address.encode())]).hex()


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/cdn-cgi/l/email-protection" data-cfemail="{0}">[email protected]</a>',
        '<a href="/cdn-cgi/l/email-protection#{0}"><span data-cfemail="{0}">[email]</span></a>',
    ],
)
def test_a_scrambled_address_is_decoded(link):
    [found] = read(f"Write to {link.format(scrambled('dpo@shop.example'))}.")
    assert found.text == "Write to dpo@shop.example."
    assert found.links == (("dpo@shop.example", "mailto:dpo@shop.example"),)


def test_a_scrambled_address_stays_text_and_a_broken_one_stays_as_it_is():
    page = f'<i data-cfemail="{scrambled("<h1>a")}">x</i> <i data-cfemail="zz">hidden</i>'
    assert texts(page) == ["<h1>a hidden"]


DENIAL = "We do not sell your personal data to anyone."
RUNS = ["We do ", "not", " sell your personal data to anyone."]


def streamed(rows):
    pieces = (rows[:30], rows[30:])
    return "</script><script>".join(f"self.__next_f.push([1,{json.dumps(x)}])" for x in pieces)


@pytest.mark.parametrize(
    "script",
    [
        json.dumps({"id": "a1", "css": "flex mt-2 gap-4", "body": f"<p>{DENIAL}</p>"}),
        json.dumps({"state": json.dumps({"paragraphs": [DENIAL]})}),
        f"window.page = {{slug: 'privacy', body: {json.dumps(DENIAL)}}};",
        json.dumps({"nodeType": "paragraph", "content": [{"value": run} for run in RUNS]}),
        json.dumps([{"_type": "block", "children": [{"text": run} for run in RUNS]}]),
        streamed("1:" + json.dumps(["$", "p", None, {"children": RUNS}]) + "\n"),
        streamed(f"1:T{len(DENIAL):x},{DENIAL}2:null\n"),
    ],
)
def test_an_empty_page_is_read_from_its_json(script):
    assert texts(f'<div id="app"></div><script>{script}</script>') == [DENIAL]


def test_json_keeps_titles_and_lead_ins():
    body = "We never give your data to:\n\n* brokers\n* insurers"
    last = read(f"<script>{json.dumps({'title': 'Sharing', 'body': body})}</script>")[-1]
    assert (last.section, last.in_context) == ("Sharing", "We never give your data to: insurers")


def test_json_is_not_read_beside_a_visible_policy_or_on_other_subjects():
    assert texts(f"{POLICY}<script>{json.dumps([DENIAL * 200])}</script>") == texts(POLICY)
    assert texts('<script>["Our teapots are the finest in the land."]</script>') == []


def test_an_empty_page_is_read_from_its_noscript():
    assert texts(f"<div></div><noscript><p>{DENIAL}</p></noscript>") == [DENIAL]


@pytest.mark.parametrize(
    "page",
    [
        f"{POLICY}<div>Buyers</div><nav class=w-dropdown-list><p>{ADMISSION}</p></nav>",
        f"<section>{POLICY}<footer><p>{ADMISSION}</p></footer></section>",
    ],
)
def test_an_accordion_or_a_footnote_in_a_menus_tag_stays(page):
    assert ADMISSION in texts(page)
