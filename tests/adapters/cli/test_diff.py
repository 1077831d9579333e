import hashlib

import pytest

from tests.fakes.storing import DENIES, RECIPE, SELLS, markdown, write

URL = "https://kettle.example/privacy"
KEEPS = "We keep your order history for {} months."


def version(statement=DENIES, months=12, tail=""):
    return markdown(f"{statement}\n\n{KEEPS.format(months)}\n\n{tail}")


@pytest.fixture
def diff(fineprint, tmp_path):
    def run(old, new, *flags):
        return fineprint(
            "diff", *flags, write(tmp_path, "old.md", old), write(tmp_path, "new.md", new)
        )

    return run


@pytest.fixture
def imported(fineprint, archive):
    """Call with (text, day) or (text, day, subject) for each recording."""

    def run(first, *later):
        archive.service("Kettle", URL, *first)
        for recording in later:
            archive.record("Kettle", *recording)
        assert fineprint("import", *archive.folders, "--history").code == 0

    return run


def test_json_has_the_sentences_their_phrases_and_the_changed_verdict(diff):
    (found,) = diff(version(), version(SELLS, 36), "--json").rows
    assert found["material"]
    assert found["practices"][0] == {
        "practice": "sell",
        "old": {"answer": "does_not_sell", "risk": None},
        "new": {"answer": "sells", "risk": None},
        "effect": "worse",
    }
    selling, keeping = found["changes"]
    assert (selling["old"], selling["new"]) == (DENIES, SELLS)
    assert keeping["added"] == [{"text": "36 months", "verb": "keep"}]
    assert (keeping["effect"], keeping["categories"][0]) == ("worse", "Data Retention")


def test_the_terminal_shows_every_material_change_and_counts_the_rest(diff):
    out = diff(version(tail="Updated 1 May 2025"), version(SELLS, 36, "Updated 2 June 2026")).out
    assert "now says it sells" in out.splitlines()[0]
    assert "Added: “36 months” (verb: keep)" in out
    assert "don't seem to matter: 1." in out
    assert "June" not in out


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# Just a moment\n\nChecking your browser before you continue.", "blocked"),
        ("", "unreadable"),
        (RECIPE, "no_policy"),
        (
            "Wij geven uw gegevens niet door, en uw gegevens zijn veilig. " * 30,
            "unsupported_language",
        ),
    ],
)
def test_what_is_no_policy_is_no_change_and_says_why(diff, text, status):
    run = diff(version(), text, "--json")
    (found,) = run.rows
    assert (run.code, found["status"], found["material"]) == (0, status, False)
    assert "new.md" in found["text"]


def test_two_short_excerpts_are_compared(diff):
    assert diff(KEEPS.format(12), KEEPS.format(24), "--json").rows[0]["material"]


def test_a_file_saved_another_way_is_the_same(diff):
    saved = version().replace("\n", "\r\n").encode("utf-16")
    assert diff(version(), saved, "--json").rows[0]["changes"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diff", "gone.md", "lost.md"], "no file gone.md"),
        (["diff", "kettle.example"], "not stored"),
        (["history", "kettle.example"], "not stored"),
    ],
)
def test_a_wrong_argument_is_named(fineprint, arguments, cause):
    run = fineprint(*arguments)
    assert run.code == 2
    assert cause in run.err


def test_history_lists_hashes_that_diff_takes(fineprint, imported):
    imported((version(), "2024-01-05"), (version(months=24), "2024-06-07"))
    new, old = fineprint("history", "--json", "kettle.example").rows
    assert new["sha256"] == hashlib.sha256(version(months=24).encode()).hexdigest()
    assert (old["first_fetched_at"][:10], old["current"], new["current"]) == (
        "2024-01-05",
        False,
        True,
    )
    assert fineprint("history", "Kettle").out.startswith(
        f"2024-06-07  {new['sha256'][:12]}  imported"
    )
    names = [f"kettle.example@{x['sha256'][:8]}" for x in (old, new)]
    assert fineprint("diff", "--json", *names).rows[0]["changes"][0]["new"] == KEEPS.format(24)
    assert "no version" in fineprint("diff", names[0], "kettle.example@000000000").err


def test_the_latest_change_passes_over_broken_technical_and_harmless_versions(fineprint, imported):
    extra = "We share your location with advertisers."
    imported(
        (version(), "2024-01-05"),
        (RECIPE, "2024-02-01"),
        ("Access denied", "2024-02-02"),
        (version(months=24), "2024-03-01"),
        (version(months=24, tail=extra), "2024-04-01", "Apply technical or declaration upgrade on"),
        (version(months=24, tail=f"{extra}\n\nUpdated 1 May 2024"), "2024-05-01"),
    )
    (found,) = fineprint("diff", "--json", "kettle.example").rows
    assert [x["new"] for x in found["changes"]] == [KEEPS.format(24)]
    assert (
        "recorded on 1 March 2024, and is compared with the version of 5 January 2024"
        in found["text"]
    )


def test_the_page_marks_the_changed_phrase_or_says_why_it_cannot(fineprint, tmp_path):
    old, new, empty = (tmp_path / name for name in ("old.md", "new.md", "empty.md"))
    for path, text in ((old, version()), (new, version(months=36)), (empty, "Just a moment...")):
        path.write_text(text, "utf-8")
    assert ">36 months</ins>" in fineprint("diff", "--html", str(old), str(new)).out
    assert "not a change" in fineprint("diff", "--html", str(old), str(empty)).out
    assert fineprint("diff", "--html", "--json", str(old), str(new)).code == 2


@pytest.mark.parametrize("flags", [(), ("--json",), ("--html",)])
def test_a_part_of_either_file_that_was_not_read_is_named(diff, flags):
    framed = version(tail='## US residents\n\n<iframe src="/us-notice"></iframe>')
    assert "in a frame" in diff(version(), framed, *flags).out
    assert "in a frame" in diff(framed, version(), *flags).out
    assert "incomplete" not in diff(version(), version(), *flags).out
