"""Every language's folder is whole, and agrees with the code that reads it."""

import re

import pytest

from knowledge.analysis.multilingual.features import lexicon
from knowledge.languages.detect import UNKNOWN, language_chances, language_of
from knowledge.languages.pack import POLICY_LANGUAGES, page_pattern, table, text_pattern
from knowledge.taxonomy.practice import shipped_in, shipped_practices

OTHERS = POLICY_LANGUAGES[1:]


@pytest.mark.parametrize("language", OTHERS)
def test_a_language_has_every_entry_that_english_has(language):
    for file in ("text", "page"):
        assert table(language, file).keys() >= table("en", file).keys()
    for part in ("clauses", "kinds"):
        assert table(language, "words")[part].keys() == table("en", "words")[part].keys()
    assert table(language, "page").keys() == table("en", "page").keys()
    assert len(table(language, "text")["months"].split()) == 12
    assert text_pattern(language, "age_limit").groups == 2


@pytest.mark.parametrize("language", OTHERS)
def test_its_variants_and_details_are_those_of_the_practices(language):
    declared = table(language, "practices")
    assert declared.keys() == shipped_practices().keys()
    for name, practice in shipped_practices().items():
        assert declared[name].get("variants", {}).keys() <= {x.code for x in practice.variants}
        terms = {term for specific in practice.specifics for term in specific.terms}
        assert declared[name].get("terms", {}).keys() <= terms
        assert shipped_in(language, name).outcomes.keys() == practice.outcomes.keys()


def test_no_pattern_for_pages_matches_just_anything():
    for name, entry in table("en", "page").items():
        if name not in ("usual_paths", "policy_words"):
            assert entry and not page_pattern(name).search("Teapots")
            assert isinstance(page_pattern(name), re.Pattern)


@pytest.mark.parametrize(
    ("language", "text", "denied"),
    [
        ("de", "Wir verkaufen die Daten, die Sie uns geben, nicht.", True),
        ("de", "Wenn Sie nicht widersprechen, verkaufen wir Ihre Daten.", False),
        ("de", "Wir verkaufen Daten an nicht verbundene Unternehmen.", False),
        ("fr", "Aucune donnée n’est VENDUE.", True),
        ("fr", "Nous ne vendons vos données qu'à nos partenaires.", False),
        ("fr", "Nous vendons vos données, mais pas vos mots de passe.", False),
    ],
)
def test_a_negation_reaches_its_own_clause_and_no_other(language, text, denied):
    [selling] = [token for token in lexicon(language).tokens(text) if "SELL" in token.kinds]
    assert selling.denied is denied


def test_a_language_is_told_whatever_the_capitals_and_line_breaks():
    assert language_of("WIR VERKAUFEN\nIHRE DATEN NICHT \ud83d") == "de"
    assert language_of("Nous ne vendons pas vos données.") == "fr"
    assert (language_of("12 345 😀"), language_chances("")) == (UNKNOWN, {})
