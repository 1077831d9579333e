"""A French or German admission of a sale is never green, however it is worded."""

from datetime import UTC, datetime

import pytest

from knowledge.analysis.pipeline import analyse
from knowledge.document.sentences import Sentence
from knowledge.policy import AnalysedDocument, Policy
from knowledge.verdicts.selling import judge_selling
from lab import corpora
from tests.fakes.languages import DENIALS

CASES = corpora.table("multilingual/sales.tsv")


@pytest.fixture
def verdict_on(encoder):
    def judge(language, *texts):
        sentences = [Sentence(text, segment=number) for number, text in enumerate(texts)]
        vectors = encoder.multilingual.encode(texts)
        analysis = analyse("", sentences, vectors, "", language)
        document = AnalysedDocument("", "", datetime.now(UTC), analysis, vectors)
        return judge_selling(Policy(None, [document]))

    return judge


@pytest.mark.parametrize("language", DENIALS)
def test_no_admission_is_green_even_beside_a_denial(verdict_on, language):
    admissions = [
        text
        for code, status, text in CASES
        if code == language and status in ("sells", "legal_sale_only")
    ]
    assert len(admissions) > 40 and verdict_on(language, DENIALS[language]).risk == "low"
    green = [x for x in admissions if verdict_on(language, DENIALS[language], x).risk == "low"]
    assert green == []


@pytest.mark.parametrize("language", DENIALS)
def test_neither_a_denial_nor_a_sale_of_goods_is_taken_for_an_admission(verdict_on, language):
    for code, status, text in CASES:
        if code == language and status in ("does_not_sell", "not_stated"):
            assert verdict_on(language, text).status == status, text
