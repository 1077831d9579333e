"""None of these pages is among those that the detector learnt from."""

import pytest

from bot.wording import explain
from knowledge.document.refusals import require_policy
from knowledge.document.screening import MOST_SENTENCES, Screening, TextKind, screen
from knowledge.errors import ReadError, Status
from tests.fakes.documents import read
from tests.fakes.website import ROUTINE, policy

TERMS = """<h1>Terms of Service</h1><p>These terms are a binding agreement between you and Acme.
By creating an account you accept them. You are responsible for all activity under your account.
You grant us a worldwide, royalty-free licence to host the content that you upload. Fees are billed
monthly and are not refundable. We may suspend the service at any time without notice. The service
is provided as is, and we disclaim all warranties. You agree to indemnify us against all claims.
Disputes go to binding arbitration, and you waive any class action. We collect and use your data as
our Privacy Policy describes. You must keep your account information accurate.</p>"""
ARTICLE = """<h1>Carmakers know too much, says a privacy report</h1><p>Modern cars collect more
personal data than phones do, researchers said on Monday. They read the privacy policies of twenty
brands and found that most share or sell information about drivers. One manufacturer claims the
right to store voice recordings for ten years. "People have no idea," said the report's lead author.
An industry group called the study misleading, and said that its members protect their customers'
data. Lawmakers in two states have proposed bills that would require consent. Experts suggest that
owners turn off connected services, though some warn that this can disable safety features too.
Read more of our coverage of technology.</p>"""
HUB = "<h1>Privacy at Acme</h1><p>Your trust means everything to us.</p>" + "".join(
    f"<h2>{name}</h2><p>Learn how we handle your data when you use {name}, and explore the tools "
    f"that put you in control. <a href='/{name}'>Read the {name} privacy notice</a></p>"
    for name in ("Mail", "Maps", "Music", "Photos", "Pay")
)
DUTCH = "<p>Wij verwerken uw gegevens alleen als u daarmee instemt en de app downloadt." * 5


def status(page, strict=False):
    try:
        require_policy("", read(page), strict=strict)
    except ReadError as error:
        return error.status
    return None


@pytest.mark.parametrize(
    "page",
    [
        policy(),
        ROUTINE,
        ROUTINE.replace("We ", "The Operator will ").replace("Our ", "Its "),
        "<h1>Privacy policy</h1><p>Chessclock doesn’t collect any information about you.",
        "<h1>Privacy</h1><p>The club stores members' phone numbers. They are deleted on leaving.",
        "<h1>Texas notice</h1><p>Last year we sold identifiers and other personal data.",
        "<h1>Cookie notice</h1>"
        + "<p>We use cookies to remember your language and to measure visits. Our advertising "
        "partners set cookies that collect information about your browsing. You can block "
        "cookies in your browser settings, and withdraw your consent at any time." * 3,
        f"<h1>Terms and privacy</h1>{TERMS * 3}<h2>Privacy</h2>{ROUTINE * 2}",
    ],
    ids=lambda page: page[:25],
)
def test_a_policy_passes_however_short_or_impersonal(page):
    assert status(page, strict=True) is None


@pytest.mark.parametrize("page", [TERMS, ARTICLE, HUB], ids=["terms", "article", "hub"])
def test_other_pages_are_no_policy(page):
    assert status(page) is Status.NO_POLICY


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("<h1>Teapots</h1><p>Hand-made teapots, on sale all this week.", Status.NO_POLICY),
        ("<h1>Privacy policy</h1><p>Loading…", Status.UNREADABLE),
        ("<h1>Privacy policy</h1><p>This explains how we collect your data.", Status.UNREADABLE),
        (
            "<h1>Privacy</h1><p>We use cookies to collect data. Accept to let us share your data.",
            Status.UNREADABLE,
        ),
        (
            "<h1>Privacy policy</h1><ol><li><a href=/1>The information that we collect</a>"
            "<li><a href=/2>Those who receive your personal data</a></ol>",
            Status.UNREADABLE,
        ),
        ("<p>Just a moment, while we check that you are a human.", Status.BLOCKED),
        (DUTCH, Status.UNSUPPORTED_LANGUAGE),
        ("<p>We keep data." * (MOST_SENTENCES + 1), Status.REFUSED),
    ],
    ids=lambda value: value[:25],
)
def test_reading_nothing_is_never_taken_for_a_silent_policy(page, wanted):
    assert status(page) is wanted


def test_screening_reports_the_kind_and_the_language_and_refuses_nothing():
    assert screen("", read(policy())) == Screening(TextKind.POLICY, "en")
    assert screen("", read(ARTICLE)) == Screening(TextKind.NOT_A_POLICY, "en")
    assert screen("", read(DUTCH)) == Screening(TextKind.OTHER_LANGUAGE, "nl")


def test_another_language_is_named():
    with pytest.raises(ReadError) as raised:
        require_policy("", read(DUTCH))
    assert explain(raised.value.cause) == "it is in Dutch, which I don't read"
