import pytest

from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.age import judge_age
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.verdict import Question
from tests.fakes.storing import markdown, write

ADULTS = "You must be at least 18 years old to use the service."
COPPA = "We do not knowingly collect personal information from children under the age of 13."
PARENT = "Children under 16 may not use the service without the consent of a parent or guardian."


@pytest.fixture
def verdict(library, tmp_path):
    def on(text, age):
        library.add(write(tmp_path, "shop.example.md", markdown(text)), "shop.example")
        policy = library.cached_site("shop.example", offline=True)
        question = Question("children", practice=shipped_practices()["children"], age=age)
        return judge_age(policy, question, judge_shipped(policy, "children"))

    return on


@pytest.mark.parametrize(
    ("text", "age", "answer", "claim", "risk"),
    [
        (ADULTS, 12, "no", "too_young", "high"),
        (ADULTS, 17, "no", "too_young", "high"),
        (ADULTS, 18, "yes", "old_enough", None),
        (COPPA, 12, "no", "too_young", "high"),
        (COPPA, 13, "yes", "old_enough", None),
        ("Our app is only for people aged sixteen or older.", 14, "no", "too_young", "high"),
        ("The minimum age to open an account is 16.", 14, "no", "too_young", "high"),
        (PARENT, 12, None, "needs_parent", "medium"),
        (f"{COPPA} {ADULTS}", 15, None, "age_varies", None),
    ],
)
def test_the_age_is_compared_with_the_minimum(verdict, text, age, answer, claim, risk):
    found = verdict(text, age)
    assert (found.answer, found.claim, found.risk) == (answer, claim, risk)
    assert all(passage.sentence.text in text for passage in found.passages) and found.passages


@pytest.mark.parametrize(
    "text",
    [
        "We do not knowingly sell the personal information of minors under 16.",
        "We do not use your orders for longer than we need, which is under 12 months.",
        "We care about children.",
    ],
)
def test_other_numbers_are_no_minimum_age(verdict, text):
    found = verdict(text, 12)
    assert (found.answer, found.claim, found.risk) == ("not_stated", "no_age", None)
