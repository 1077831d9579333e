from pathlib import Path

import pytest

from bot.messages import plain
from bot.report import Reporter, compare
from bot.settings import load_settings
from bot.skills.comparison import comparison_parts
from bot.skills.report import answer_report
from bot.skills.routing import Skills
from bot.startup import open_interpreter
from knowledge.taxonomy.categories import Category

EXAMPLE = Path(__file__).parents[2] / "examples/shop.example.md"
SELLS = "<p>We sell your personal information to data brokers.</p>"
DENIES = "<p>We never sell your personal information.</p>"


@pytest.fixture
def report_on(library, home):
    interpreter = open_interpreter(load_settings(), library)
    reporter = Reporter(Skills(interpreter.practices, library.encoder), interpreter, home)
    return lambda site="shop.example": reporter.report(library.ready(site, offline=True))


def test_a_sale_makes_the_site_high_risk(store, report_on):
    store(SELLS)
    report = report_on()
    assert (report.sell, report.risk) == ("sells", "high")
    assert [x.category for x in report.categories] == list(Category)
    assert "data brokers" in answer_report(report).quotes[0].text


def test_a_site_that_was_not_read_cannot_win(store, report_on):
    store(SELLS, "a.example")
    store(DENIES, "b.example")
    sites = [("gone.example", None), *((x, report_on(x)) for x in ("a.example", "b.example"))]
    assert compare(sites).best == "b.example"
    assert compare(sites[:2]).best is None
    text = "\n".join(map(plain, comparison_parts(compare(sites))))
    assert "gone.example: I couldn't read" in text and text.count("gone.example") == 1
