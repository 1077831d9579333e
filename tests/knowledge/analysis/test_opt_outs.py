import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.analysis.opt_outs.addresses import addresses_in, link_target
from knowledge.analysis.opt_outs.finding import find_opt_outs
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of

BASE = "https://kettle.example/legal/privacy"
SALE = "To opt out of the sale of your personal information, use [this form]({})."


@pytest.fixture
def find(encoder):
    def run(html_or_markdown, base=BASE):
        format = Format.HTML if html_or_markdown.startswith("<") else Format.MARKDOWN
        sentences = sentences_of(parse(html_or_markdown.encode(), format))
        return find_opt_outs(sentences, encoder.encode([x.text for x in sentences]), base)

    return run


@pytest.mark.parametrize(
    ("text", "url", "party", "purpose"),
    [
        (SALE.format("/no-sale"), "https://kettle.example/no-sale", "first", "sharing"),
        (
            "To opt out of interest-based ads, visit www.aboutads.info/choices.",
            "https://www.aboutads.info/choices",
            "third",
            "ads",
        ),
        (
            "You can unsubscribe from our marketing emails by writing to stop@kettle.example.",
            "mailto:stop@kettle.example",
            "first",
            "communications",
        ),
        (
            "Opt out of Google Analytics with [this add-on](https://tools.google.com/dlpage/gaoptout).",
            "https://tools.google.com/dlpage/gaoptout",
            "third",
            "analytics",
        ),
        (
            "To stop our promotional emails, click the unsubscribe link at the bottom of one.",
            None,
            "first",
            "communications",
        ),
        (
            "You can opt out of sales by enabling Global Privacy Control in your browser.",
            None,
            "browser",
            "sharing",
        ),
        ("You can set your browser to refuse all cookies.", None, "browser", "cookies"),
    ],
)
def test_each_kind_of_choice(find, text, url, party, purpose):
    assert [(x.url, x.party, x.purpose) for x in find(text)] == [(url, party, purpose)]


@pytest.mark.parametrize(
    "text",
    [
        "You cannot opt out of the sharing that is described here.",
        "Even if you opt out, we will still send you receipts.",
        "We do not respond to Global Privacy Control signals.",
        "For more about how we use cookies, see our [Cookie Policy](/cookies).",
        "See our [Cookie Policy](/cookies) for the cookies that we use and your choices.",
        "Questions about this policy go to privacy@kettle.example.",
    ],
)
def test_what_is_no_choice(find, text):
    assert find(text) == []


@pytest.mark.parametrize(
    ("text", "purpose"),
    [
        ("Californians have the right to opt out of the sale of their information.", "sharing"),
        ("You have a right to object to our use of your data for marketing.", "communications"),
    ],
)
def test_a_right_with_no_steps_has_no_route(find, text, purpose):
    assert [(x.url, x.purpose, x.has_route) for x in find(text)] == [(None, purpose, False)]


@pytest.mark.parametrize(
    "text",
    [
        "To ask for a copy of your data or have it removed, complete [our request form](/there).",
        "Our [help page](/there) shows how to use privacy settings to limit who sees your profile.",
        "Our emails are sent by [Postwise](https://postwise.example/legal/privacy), and you can "
        "unsubscribe from them.",
    ],
)
def test_a_page_for_another_purpose_is_not_listed(find, text):
    assert [x.url for x in find(text) if x.url] == []


def test_a_link_to_the_policy_s_own_section_is_not_listed_wherever_the_policy_was_read(find):
    page = "https://group.example/notice"
    found = find(
        f"To opt out of targeted ads, see [Ad opt-outs]({page}#ads) and [Contact]({page}#contact)."
        "\n\n## 4. Ad opt-outs\n\nWe show few ads.\n\n## 5. Contact\n\nWe are in Leeds."
    )
    assert [x.url for x in found if x.url] == []


def test_an_address_may_come_in_the_sentence_after_the_offer(find):
    found = find(
        "You may opt out of our marketing emails whenever you like. To do so, send a short "
        "message with your name and customer number to our service desk at desk@kettle.example."
    )
    assert [x.url for x in found if x.url] == ["mailto:desk@kettle.example"]


@pytest.mark.parametrize(
    "text",
    [
        "To learn how to opt out of advertising cookies, read our [Cookie Statement](/there).",
        "If you don't like our promotional emails, just switch them off [on this page](/there).",
        "We measure how the site is used. [Disable analytics](/there)",
        "You can switch personalised ads on or off in your [account settings](/there).",
        "Ask us to stop sending you marketing by using our [contact page](/there).",
        "You may opt out of targeted ads any time. For more information, see [our help](/there).",
    ],
)
def test_any_address_counts_if_it_is_offered_for_stopping(find, text):
    assert [x.url for x in find(text) if x.url] == ["https://kettle.example/there"]


def test_every_link_in_a_run_leans_on_the_sentence_that_opens_it(find):
    urls = [f"https://{name}.example/a" for name in ("kettle", "teapot", "saucer")]
    opening = "You can opt out of the sale of your personal information on each of our sites."
    found = find("\n\n".join([opening, *(f"Shop {n}: {url}." for n, url in enumerate(urls))]))
    assert {x.url for x in found if x.url} == set(urls)


def test_a_list_of_vendors_beside_a_choice_is_no_choice(find):
    names = ("Brightly", "Clickr", "Funnelo", "Metrica", "Tagster")
    vendors = ", ".join(f"[{x}](https://{x.lower()}.example/privacy-policy)" for x in names)
    found = find(f"{SALE.format('/no-sale')} The cookies on our site come from {vendors}.")
    assert [x.url for x in found] == ["https://kettle.example/no-sale"]


def test_links_come_first_and_each_address_once(find):
    parts = ["You can set your browser to refuse all cookies.", SALE.format("/no-sale")]
    found = find("\n\n".join([*parts, SALE.format("http://www.kettle.example/no-sale/")]))
    assert [x.label for x in found] == ["this form", ""]
    assert found[1].sentence == 0


def test_a_relative_link_has_no_address_when_the_base_is_unknown(find):
    (choice,) = find(SALE.format("/no-sale"), base="")
    assert (choice.url, choice.label) == (None, "this form")


def test_a_script_link_is_a_choice_with_a_name_and_no_address(find):
    (choice,) = find(
        '<p>You can reject cookies at any time by clicking <a href="javascript:show()">'
        "Cookie Settings</a> in the footer of our website.</p>"
    )
    assert (choice.url, choice.label) == (None, "Cookie Settings")


def test_an_empty_document(encoder):
    assert find_opt_outs([], encoder.encode([]), "") == []


@pytest.mark.parametrize(
    "href",
    [
        "",
        "#ads",
        "privacy#ads",
        "javascript:a()",
        "tel:555",
        "mailto:",
        "http://[",
        "ftp://a.example",
    ],
)
def test_addresses_that_lead_nowhere(href):
    assert link_target(href, BASE) is None


def test_a_company_name_is_no_address():
    sentence = Sentence("Kettle.com lets you opt out at ads.example/stop, and/or by post.")
    assert [x.href for x in addresses_in(sentence)] == ["https://ads.example/stop"]


@given(st.sampled_from(["", "http://", "//", "www.", "mailto:"]), st.text())
def test_any_address_is_web_or_mail_or_nothing(start, rest):
    url = link_target(start + rest, BASE)
    assert url is None or url.lower().startswith(("http://", "https://", "mailto:"))
