import pytest
from markdown_it import MarkdownIt

from knowledge.acquire.site.footer import footer_choices, kind_of
from knowledge.errors import Status
from tests.fakes.languages import SALES, policy_in
from tests.fakes.website import link, paths, policy

GERMAN, FRENCH = (MarkdownIt().render(policy_in(language)) for language in ("de", "fr"))


def home(language, *links):
    footer = "".join(link(*pair) for pair in links)
    return f'<html lang="{language}"><h1>Tee</h1><footer>{footer}</footer>'


@pytest.mark.parametrize(
    ("language", "label", "decoy"),
    [
        ("de", "Datenschutz", "Datenschutz für Bewerber"),
        ("de", "Datenschutzerklärung", "Datenschutz-Einstellungen"),
        ("fr", "Données personnelles", "Données personnelles des candidats"),
        ("fr", "Politique de confidentialité", "Paramètres de confidentialité"),
        ("fr", "Vie privée", "Mentions légales"),
    ],
)
def test_the_policy_is_found_by_its_own_name(find, language, label, decoy):
    text = GERMAN if language == "de" else FRENCH
    [page] = find({"/": home(language, ("/p", label), ("/x", decoy)), "/p": text, "/x": text})
    assert page.page.url.endswith("/p") and page.language == page.edition.language == language


def test_it_is_found_through_the_imprint_or_at_its_usual_path(find):
    imprint = f"<h1>Impressum</h1>{link('/p', 'Hinweise zum Datenschutz')}"
    assert find({"/": home("de", ("/i", "Impressum")), "/i": imprint, "/p": GERMAN})
    assert find({"/": home("fr-FR"), "/politique-de-confidentialite": FRENCH})


@pytest.mark.parametrize(
    "pointer", ['<link rel="alternate" hreflang="en" href="/en">', link("/en", "English")]
)
def test_english_stays_the_default_where_a_site_has_both(find, pointer):
    pages = {"/": home("de", ("/p", "Datenschutz")), "/p": pointer + GERMAN, "/en": policy()}
    assert find(pages)[0].language == "en"


def test_a_german_site_with_no_policy_is_not_refused_for_its_language(failure):
    assert failure({"/": home("de")}).status is Status.NO_POLICY
    assert failure({"/": home("hu")}).cause.values == {"language": "hu"}


def test_a_footer_offers_its_opt_outs(find):
    links = ("/p", "Données personnelles"), ("/c", "Gérer mes cookies")
    [page] = find({"/": home("fr", *links), "/p": FRENCH})
    assert [kind_of(choice) for choice in footer_choices(page.home)] == [("first", "cookies")]


@pytest.mark.parametrize(
    ("language", "in_text", "in_footer"),
    [
        ("de", f"Es gelten auch die {link('/n', 'Datenschutzhinweise für Kalifornien')}.", ()),
        ("de", f"Einwohner Kaliforniens finden ihre Rechte {link('/n', 'hier')}.", ()),
        ("de", "", [("/n", "Datenschutz in Kalifornien")]),
        ("fr", f"Lisez aussi notre {link('/n', 'avis aux résidents de Californie')}.", ()),
        ("fr", f"Voyez {link('/n', 'avec qui nous partageons vos données')}.", ()),
    ],
)
def test_a_notice_that_may_admit_a_sale_is_read_too(find, language, in_text, in_footer):
    name, main = ("Datenschutz", GERMAN) if language == "de" else ("Vie privée", FRENCH)
    front, notice = home(language, ("/p", name), *in_footer), f"<p>{SALES[language]}</p>" * 4
    pages = find({"/": front, "/p": f"{main}<p>{in_text}</p>", "/n": notice})
    assert paths(pages) == ["/p", "/n"]
