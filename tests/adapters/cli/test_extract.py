import json
from xml.etree.ElementTree import fromstring

import pytest
from typer.testing import CliRunner

from adapters.cli.commands import app
from tests.fakes.website import policy


@pytest.fixture
def extract(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    extra = "<p>Last updated: 3 March 2026</p><p>We never:</p><ul><li>sell &lt;data&gt;.</li></ul>"
    (tmp_path / "policy.html").write_text(policy(extra) + "<nav>Basket</nav>")
    (tmp_path / "shop.txt").write_text("Hand-made teapots, on sale all this week.")
    (tmp_path / "numbered.txt").write_text(
        "1. Sharing\n1.1 With couriers\nThey get it.\n2. Rights\nAsk."
    )
    return lambda *arguments: CliRunner().invoke(app, ["extract", *arguments])


def test_every_file_gets_its_line_of_json(extract, home):
    result = extract("--json", "missing.html", "policy.html", "shop.txt", ".")
    missing, found, shop, folder = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0 and not home.exists()
    assert [x["is_policy"] for x in (missing, found, shop, folder)] == [False, True, False, False]
    assert (missing["text"], missing["cause"]) == ("", "there is no such file")
    assert (found["effective_date"], found["language"]) == ("2026-03-03", "en")
    assert (shop["status"], shop["text"][:9]) == ("no_policy", "Hand-made")


def test_a_bad_file_does_not_lose_the_text_of_the_others(extract):
    result = extract("missing.html", "policy.html")
    assert result.exit_code == 1 and "missing.html: there is no such file" in result.stderr
    assert result.stdout.endswith("We never:\n- sell <data>.\n")


def test_text_that_is_no_policy_comes_with_a_warning(extract):
    result = extract("shop.txt")
    assert result.exit_code == 0 and "teapots" in result.stdout
    assert "doesn't read like a privacy policy" in result.stderr


def test_xml_puts_a_list_in_the_paragraph_that_leads_into_it(extract):
    root = fromstring(extract("--xml", "policy.html").stdout)
    paragraph = root.find("segment/segment/paragraph[list]")
    assert (paragraph.text, paragraph.findtext("list/item")) == ("We never:", "sell <data>.")


def test_xml_nests_sections_by_their_numbers(extract):
    root = fromstring(extract("--xml", "numbered.txt").stdout)
    assert [title.text for title in root.findall("segment/title")] == ["1. Sharing", "2. Rights"]
    assert root.findtext("segment/segment/title") == "1.1 With couriers"


def test_two_formats_at_once_are_refused(extract):
    assert extract("--json", "--xml", "policy.html").exit_code == 2
