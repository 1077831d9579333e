from pathlib import Path

from knowledge.analysis.gdpr.coverage import gdpr_coverage
from knowledge.analysis.topics.coverage import load_weights, topic_coverage

EXAMPLE = Path(__file__).parents[2] / "examples" / "shop.example.md"


def test_the_example_policy_has_a_grade_and_all_concepts(library, home):
    policy = library.read_file(EXAMPLE, "shop.example")
    assert topic_coverage(policy, load_weights(home)).topics["Sharing"]
    assert len(gdpr_coverage(policy)) == 96
