import tempfile

import pytest

from knowledge.taxonomy.categories import Category
from tests.fakes.website import policy


@pytest.fixture(autouse=True)
def stored(fineprint, tmp_path):
    path = tmp_path / "kettle.example.html"
    path.write_text(policy("<p>We sell your personal information to cafés.</p>"), "utf-8")
    fineprint("add", path)


def test_json_by_name(fineprint):
    [report] = fineprint("report", "--json", "--offline", "kettle").rows
    assert (report["status"], report["site"]) == ("answered", "kettle.example")
    assert list(report["risk"]) == list(Category)
    assert report["risk"][Category.THIRD_PARTY] == report["overall_risk"] == "high"
    assert 60 <= report["risk_score"] <= 100 and "cafés" in report["reasons"][0]["quote"]
    assert 0 < report["grade"] < 10 and len(report["topics"]) == 16
    assert report["topics"]["Security"] and not report["topics"]["Children"]
    assert len(report["gdpr"]) == 96 and report["gdpr"][0].keys() == {"id", "name", "found"}
    assert {concept["found"] for concept in report["gdpr"]} == {True, False}


def test_plain_text_and_the_page(fineprint):
    plain = fineprint("report", "--offline", "kettle.example")
    assert "• It sells or may sell" in plain.out and "--html" in plain.err
    page = fineprint("report", "--html", "--offline", "kettle.example").out
    assert page.startswith("<!doctype html>") and "cafés" in page


def test_a_site_that_was_not_read_has_no_grade_or_risk(fineprint):
    run = fineprint("report", "--json", "--offline", "unread.example")
    [report] = run.rows
    assert (run.code, report["status"], report["grade"]) == (0, "not_cached", None)
    assert (report["risk_score"], report["reasons"]) == (None, [])
    assert (report["risk"], report["topics"], report["gdpr"]) == ({}, {}, [])
    run = fineprint("report", "--html", "--offline", "unread.example")
    assert "<h1>Nothing to show</h1>" in run.out and "I'm offline" in run.err


@pytest.mark.parametrize("more", ["--html", "teapot.example"])
def test_two_formats_or_two_sites_are_wrong_arguments(fineprint, more):
    run = fineprint("report", "--json", "--offline", "kettle.example", more)
    assert (run.code, run.out) == (2, "")


def test_a_question_saves_its_page_only_for_a_person(fineprint, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    fineprint("ask", "--json", "--offline", "/report kettle.example")
    said = fineprint("ask", "--offline", "/report kettle.example").out
    [page] = tmp_path.glob("fineprint-*/*")
    assert page.as_uri() in said and "cafés" in page.read_text("utf-8")
