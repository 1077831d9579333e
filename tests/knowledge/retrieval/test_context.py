import pytest

from knowledge.retrieval.context import in_context
from tests.fakes.policies import policy_of


@pytest.fixture
def shown(encoder):
    def shown(markdown, words):
        policy = policy_of(encoder, markdown)
        return in_context(policy, next(x for x in policy.passages if words in x.sentence.text))

    return shown


def test_an_item_follows_its_heading_and_lead_in(shown):
    markdown = "## 4. SENSORS\n\nWe never record:\n\n- your voice\n- your face"
    assert shown(markdown, "face") == "Sensors: We never record: your face"


def test_a_cell_follows_its_row_and_header(shown):
    markdown = "| Data | Sold |\n|---|---|\n| Location | No |"
    assert shown(markdown, "No") == "Location | Sold: No"


def test_a_sentence_that_points_back_brings_the_one_before(shown):
    text = "We record calls. They are erased after a week."
    assert shown(text, "erased") == text
    assert shown("We record calls. We erase logs daily.", "erase") == "We erase logs daily."


def test_an_exception_in_the_same_paragraph_follows(shown):
    rule, exception = "We share nothing.", "However, couriers get your address."
    assert shown(f"{rule} {exception}", "nothing") == f"{rule} {exception}"
    assert shown(f"{rule}\n\n{exception}", "nothing") == rule


def test_a_long_lead_in_is_cut_but_keeps_its_negation(shown):
    padding = "as the law and our own rules require, " * 4
    text = shown(f"Always, {padding}we do not collect, {padding}these:\n\n- your face", "face")
    assert "do not collect" in text
    assert len(text.split()) < 40
