from datetime import date

import pytest

from knowledge.analysis.scope import effective_date, name_of
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.sentences import prose_of
from knowledge.document.text import PolicyPage
from knowledge.document.unread import PartKind
from knowledge.errors import Status
from tests.fakes.languages import policy_in

ENGLISH = """# Privacy policy

When you order from us, we collect your name, your address and your email address. With your
permission, the app also collects your precise location, for example to show shops near you.

We give your address to the carriers that deliver on our behalf. We hand data to the police under a
court order. Our advertising partners set cookies to show you ads that match your interests.

We keep your order data for six years. All data is sent encrypted with TLS. You can ask at any time
for access to your data, and for its deletion. Our shop is not meant for children under 16. You can
unsubscribe from the newsletter at any time, and you can complain to the supervisory authority.

We will tell you by email before we change this policy in any way that matters to you or your data.
"""
TERMS = {
    "de": "# AGB\n\nDer Vertrag kommt zustande, wenn wir Ihre Bestellung annehmen. Die Ware bleibt "
    "bis zur Bezahlung unser Eigentum. Wir liefern innerhalb von fünf Werktagen. " * 6,
    "fr": "# CGV\n\nLe contrat est conclu lorsque nous acceptons votre commande. Les produits "
    "restent notre propriété jusqu'au paiement. Nous livrons sous cinq jours ouvrés. " * 6,
}


def page_of(text):
    return PolicyPage.from_page(Page("https://shop.example/p", text.encode(), Format.MARKDOWN))


@pytest.mark.parametrize(
    ("language", "name", "day", "ending"),
    [
        ("de", "Datenschutzerklärung", date(2026, 3, 3), "(Art. 6 Abs. 1 S. 1 lit. b DSGVO)."),
        ("fr", "Politique de confidentialité", date(2026, 2, 3), "(cf. art. 6 du RGPD)."),
    ],
)
def test_a_policy_is_split_named_and_dated_in_its_language(language, name, day, ending):
    page = page_of(policy_in(language)).screened()
    assert page.language == language and not page.also_in
    assert sum(sentence.text.endswith(ending) for sentence in page.sentences) == 1
    assert not any(x.text.endswith(("z.", "B.", "p.", "ex.", "3.")) for x in page.sentences)
    assert name_of("", page.sentences, language) == name
    assert effective_date(page.sentences, language) == day


@pytest.mark.parametrize("language", TERMS)
def test_terms_are_no_policy(language):
    assert page_of(TERMS[language]).refusal().status is Status.NO_POLICY


@pytest.mark.parametrize(
    ("sentence", "times", "is_policy"),
    [
        ("Der Betreiber speichert die Daten der Nutzer für {} Tage in Wien. ", 10, True),
        ("La société conserve les données de l'utilisateur pendant {} jours en France. ", 10, True),
        ("Die Laden GmbH speichert die Daten der Käufer für {} Tage auf Servern. ", 30, True),
        ("Viele Firmen speichern die Daten von Käufern mehr als {} Tage lang. ", 10, False),
    ],
)  # fmt: skip
def test_a_policy_may_have_no_title_and_speak_in_the_third_person(sentence, times, is_policy):
    text = "".join(sentence.format(days) for days in range(40, 40 + times))
    assert (page_of(text).refusal() is None) is is_policy


def test_a_page_in_two_languages_is_read_in_english_if_it_can_be():
    page = page_of(f"{policy_in('de')}\n\n{ENGLISH}")
    assert (page.language, page.also_in, page.skipped) == ("en", ("de",), ())
    assert not any("Ihre " in sentence.text for sentence in prose_of(page.sentences))
    assert page.sentences[-1].segment == len({x.segment for x in page.sentences}) - 1


def test_a_page_in_french_and_german_is_read_in_one():
    page = page_of(f"{policy_in('fr')}\n\n{policy_in('de')}")
    assert {page.language, *page.also_in} == {"de", "fr"}


def test_a_part_that_is_no_translation_is_named_as_unread():
    page = page_of(f"{ENGLISH * 4}\n\n{policy_in('fr')}")
    assert page.language == "en" and not page.also_in
    assert [part.what for part in page.skipped] == [PartKind.OTHER_LANGUAGE]
