import pytest

from knowledge.analysis.findings import Finding
from knowledge.analysis.selling_roles import MODELS, TOPIC
from tests.fakes.website import HOME, shop

DENIAL = "We do not sell your personal information to anyone."
MONEY_DENIAL = "We don't exchange or sell your personal data for money."
SALE = "We sell customer names and email addresses to data brokers and other marketers."
LEGAL = "Our use of advertising cookies may be considered a “sale” under California law."
TABLE = """<table><tr><th>Category</th><th>Do we sell it?</th></tr>
<tr><td>Identifiers</td><td>{}</td></tr><tr><td>Purchase history</td><td>No</td></tr></table>"""


@pytest.fixture
def verdict(store, ask):
    def about(*paragraphs, question="does shop.example sell my data?"):
        store("<h2>Others</h2>" + "".join(x if "<" in x else f"<p>{x}</p>" for x in paragraphs))
        return ask(question)

    return about


@pytest.mark.parametrize(
    ("text", "sell", "answer", "risks"),
    [
        (SALE, "sells", "yes", ["high"]),
        (LEGAL, "legal_sale_only", "yes", ["medium", "high"]),
        (DENIAL, "does_not_sell", "no", ["low"]),
        (
            "We will not sell your personal data without your explicit consent.",
            "with_consent",
            "yes",
            ["medium"],
        ),
    ],
)
def test_a_verdict_comes_with_its_quote_risk_and_share_statement(
    verdict, text, sell, answer, risks
):
    reply = verdict(text)
    assert (reply.status, reply.sell, reply.answer) == ("answered", sell, answer)
    assert reply.risk in risks and f"Risk: {reply.risk}." in reply.text
    assert (reply.quotes[0].text, reply.quotes[0].section) == (text, "Others")
    assert text in reply.text and reply.share_statement


@pytest.mark.parametrize(
    "text",
    [
        "We ship to most countries.",
        "If we sell our business, your data will pass to the buyer as part of its assets.",
        "We use your address to deliver the goods that we sell to you.",
        "We do not knowingly sell the personal information of minors under 16.",
        "We do not sell your biometric data.",
        "California law gives you the right to know whether your personal information is sold.",
    ],
)
def test_what_is_no_statement_on_selling_is_silence_and_never_low_risk(verdict, text):
    reply = verdict(text)
    assert (reply.sell, reply.answer, reply.risk) == ("not_stated", "not_stated", "medium")
    assert "doesn't say" in reply.parts[0].text


@pytest.mark.parametrize(
    ("admission", "sell"),
    [
        (SALE, "sells"),
        ("We sell your reading habits to publishers.", "sells"),
        (LEGAL, "legal_sale_only"),
    ],
)
def test_an_admission_outranks_a_denial_and_both_are_shown(verdict, admission, sell):
    reply = verdict(DENIAL, admission)
    assert reply.sell == sell
    assert admission in reply.text and DENIAL in reply.text


def test_for_money_is_said_only_beside_a_quoted_denial_of_that(verdict):
    assert "for money" not in verdict(LEGAL).text
    reply = verdict(MONEY_DENIAL, LEGAL)
    assert "for money" in reply.parts[0].text and MONEY_DENIAL in reply.text


@pytest.mark.parametrize(("cell", "sell"), [("Yes", "sells"), ("No", "does_not_sell")])
def test_a_table_of_sales_is_quoted_with_its_header(verdict, cell, sell):
    reply = verdict(TABLE.format(cell))
    assert reply.sell == sell
    assert "Do we sell it?" in reply.quotes[0].lead_in and reply.quotes[0].text.endswith(cell)


def test_a_list_of_data_sold_is_quoted_with_its_lead_in(verdict):
    lead_in = "In the past 12 months, we have sold these categories of personal information:"
    reply = verdict(lead_in, "<ul><li>Identifiers</li><li>Browsing history</li></ul>")
    assert reply.sell == "sells"
    assert reply.quotes[0].lead_in == lead_in and "Identifiers" in reply.quotes[0].text


def test_a_denial_keeps_the_exception_that_follows_it(verdict):
    exception = "However, we may pass it to a company that takes over the shop."
    reply = verdict(f"{DENIAL} {exception}")
    assert reply.quotes[0].text == f"{DENIAL} {exception}"
    assert "within the limits" in reply.parts[0].text


def test_a_quote_that_points_back_brings_the_sentence_before_it(verdict):
    text = "We let ad networks set cookies. This may be considered a “sale” under state law."
    assert verdict(text).quotes[0].text == text


def test_a_denial_is_no_comfort_where_marketers_get_the_data(verdict):
    gift = "We share your name and address with other companies for their own marketing purposes."
    reply = verdict(DENIAL, gift)
    assert (reply.sell, reply.risk) == ("does_not_sell", "medium") and gift in reply.text


@pytest.mark.parametrize(
    "text",
    [
        "This year we may have “sold” (as the CCPA broadly defines it) cookie IDs to ad firms.",
        "As state law uses the word, we “shared” these categories last year: identifiers.",
        "We sell device data to marketing partners. Nobody pays us, and it is a sale only in "
        "the broad legal sense.",
        "<p>Although no money is involved, we sell personal data for targeted advertising to:</p>"
        "<ul><li>Social networks</li><li>Measurement firms</li></ul>",
    ],
)
def test_a_sale_only_in_the_legal_sense_is_not_called_a_sale(verdict, text):
    assert verdict(text).sell == "legal_sale_only"


def test_unless_you_agree_is_no_denial(verdict):
    text = "The shop does not sell or trade customer details to other firms unless customers agree."
    assert verdict(text).sell == "with_consent"


def test_a_recited_right_does_not_outrank_a_denial(verdict):
    right = "Some states let you opt out of cross-context behavioral advertising."
    assert verdict(DENIAL, right).sell == "does_not_sell"


def test_the_items_under_a_denial_admit_nothing(verdict):
    items = "<ul><li>Brokers and other third parties</li><li>Our marketing partners</li></ul>"
    assert verdict("We do not sell your personal data to any of these:", items).answer == "no"


@pytest.mark.parametrize(
    ("text", "risk"),
    [
        ("We don't sell personal information, including as Nevada law defines “sale”.", "low"),
        ("We don't sell personal information, except as this notice describes.", "medium"),
    ],
)
def test_only_a_limit_narrows_a_denial(verdict, text, risk):
    reply = verdict(text)
    assert (reply.sell, reply.risk) == ("does_not_sell", risk)


@pytest.mark.parametrize(("may", "risk"), [("may", "medium"), ("may not", "low")])
def test_a_denial_is_no_comfort_where_others_use_the_data_for_their_own_ends(verdict, may, risk):
    gift = f"We send your uploads to other labs, which {may} use them for their own purposes."
    reply = verdict(DENIAL, gift)
    assert (reply.sell, reply.risk, gift in reply.text) == ("does_not_sell", risk, risk != "low")


@pytest.mark.parametrize(
    ("second_opinion", "sell"),
    [({"legal_sale": 0.6, "other": 0.4}, "does_not_sell"), ({"sale": 1.0}, "sells")],
)
def test_where_the_models_disagree_it_is_unclear_and_both_passages_are_shown(
    verdict, monkeypatch, second_opinion, sell
):
    vague = "Audience segments are sold on."

    def find_roles(sentences, vectors):
        texts = [sentence.text for sentence in sentences]
        denial, other = texts.index(DENIAL), texts.index(vague)
        return [
            *(Finding(TOPIC, denial, "denial", 1.0, model) for model in MODELS),
            Finding(TOPIC, other, "other", 1.0, MODELS[0]),
            *(Finding(TOPIC, other, *role, MODELS[1]) for role in second_opinion.items()),
        ]

    monkeypatch.setattr("knowledge.analysis.pipeline.find_roles", find_roles)
    reply = verdict(DENIAL, vague)
    assert reply.sell == sell and reply.risk != "low"
    assert "unclear" in reply.parts[0].text and DENIAL in reply.text and vague in reply.text


def test_a_negative_question_gets_the_same_answer(verdict):
    assert verdict(SALE, question="shop.example doesn't sell my data, right?").answer == "yes"


def test_sharing_names_the_recipients(verdict):
    text = "We share your personal data with advertising partners so that they can show you ads."
    reply = verdict(text, question="who does shop.example share my data with?")
    assert (reply.intent, reply.answer, reply.risk) == ("share", "yes", "high")
    assert "advertisers" in reply.parts[0].text and text in reply.text


def test_a_do_not_sell_link_in_the_footer_tells_against_a_denial(website, ask):
    label = "Do Not Sell or Share My Personal Information"
    pages = shop(f"<p>{DENIAL}</p>")
    pages["/"] = HOME.replace("</footer>", f'<a href="/stop">{label}</a></footer>')
    site = website(pages)
    reply = ask(f"does {site.name} sell my data?")
    assert (reply.sell, reply.risk) == ("does_not_sell", "medium")
    assert label in reply.text and f"Opt out: {site.url}/stop" in reply.text


def test_a_pasted_page_that_is_no_policy_stands_for_its_site(website, ask):
    goods = "".join(
        f"<p>Teapot {n} holds six cups and pours without a drip.</p>" for n in range(30)
    )
    site = website({**shop(f"<p>{SALE}</p>"), "/teapots": goods})
    reply = ask(f"does {site.url}/teapots sell my data?")
    assert reply.sell == "sells" and f"the policy of {site.name} itself" in reply.text
    assert ask(f"does {site.url}/app/privacy sell my data?").status == "no_policy"
