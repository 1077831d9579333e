import re
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples/shop.example.md"


@pytest.fixture(autouse=True)
def shop(library):
    library.add(EXAMPLE, "shop.example")


def test_json_has_the_address_subject_and_body(fineprint):
    run = fineprint("letter", "Delete", "shop.example", "--region", "us-ca", "--json", "--offline")
    [letter] = run.rows
    assert (letter["to"], letter["form"]) == ("privacy@shop.example", None)
    assert "shop.example" in letter["subject"] and "45 days" in letter["body"]


def test_the_operator_s_region_is_the_default_and_the_letter_is_saved(fineprint, monkeypatch):
    monkeypatch.setenv("FINEPRINT_REGION", "GB")
    out = fineprint("letter", "access", "shop.example", "--offline").out
    saved = Path(re.search(r"file://(\S+\.eml)", out)[1])
    assert "UK GDPR" in out and b"To: privacy@shop.example" in saved.read_bytes()


def test_a_site_that_was_not_read_gets_no_letter(fineprint):
    [letter] = fineprint("letter", "delete", "tea.example", "--json", "--offline").rows
    assert (letter["status"], letter["to"], letter["body"]) == ("not_cached", None, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["delete", "shop.example", "--region", "Irland-x"], "IE (Ireland)"),
        (["delete", "shop.example", "--region", "???"], "such as IE"),
        (["shred", "shop.example"], "'optout'"),
    ],
)
def test_bad_input_is_named(fineprint, arguments, words):
    run = fineprint("letter", *arguments, "--offline")
    assert run.code == 2 and words in run.err
