import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.errors import SetupError
from knowledge.models.cross_encoder import (
    DIGESTS,
    FOLDER,
    NETWORK,
    NO,
    SILENT,
    TOKENIZER,
    YES,
    CrossEncoder,
    keeping_negations,
)
from tests.fakes.errors import raises_saying

QUESTION = "does this site record my phone calls?"
PASSAGES = [
    "We record your phone calls.",
    "We never record your phone calls.",
    "We store your delivery address.",
]


@pytest.fixture(scope="module")
def model():
    return CrossEncoder.load(threads=2)


def test_tells_yes_from_no_from_silence(model):
    scores = model.scores(QUESTION, PASSAGES)
    assert scores.argmax(axis=1).tolist() == [YES, NO, SILENT]
    assert np.exp(scores).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_a_score_does_not_depend_on_the_other_passages(model):
    alone = [model.scores(QUESTION, [passage])[0].tolist() for passage in PASSAGES]
    assert model.scores(QUESTION, PASSAGES).tolist() == alone


def test_no_passages_have_no_scores(model):
    assert model.scores(QUESTION, []).shape == (0, 3)


@pytest.mark.parametrize(("before", "after"), [(80, 0), (40, 40), (0, 80)])
def test_a_denial_survives_anywhere_in_an_overlong_passage(model, before, after):
    filler = "Our kettles come in many colours. "
    passage = f"{filler * before}{PASSAGES[1]} {filler * after}"
    scores = model.scores(QUESTION, [passage])[0]
    assert scores[NO] > scores[YES]


def test_cutting_keeps_negations_their_neighbours_and_both_ends():
    words = ["first", *["x"] * 50, "we", "don’t", "sell", "it", *["x"] * 50, "last"]
    kept = keeping_negations(words, 12)
    assert len(kept) == 12
    assert [word for word in kept if word != "x"] == ["first", "we", "don’t", "sell", "it", "last"]


@settings(max_examples=20, deadline=None)
@given(st.text(st.characters(), max_size=600), st.sampled_from([1, 30]))
def test_any_text_gets_a_score(model, text, times):
    assert np.isfinite(model.scores(text * times, [text * times])).all()


@pytest.mark.parametrize("name", [NETWORK, TOKENIZER, DIGESTS])
@pytest.mark.parametrize("content", [None, b"damaged"])
def test_a_missing_or_damaged_file_names_the_remedy(tmp_path, name, content):
    folder = shutil.copytree(FOLDER, tmp_path / "reader", ignore=shutil.ignore_patterns(name))
    if content:
        (folder / name).write_bytes(content)
    with raises_saying(SetupError, "missing or damaged. Install Fineprint again"):
        CrossEncoder.load(folder)
