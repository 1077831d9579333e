import subprocess

import pytest

from lab import corpora, floors

FLOORS = """
[suites.sell]
cases = 10
at_least = { accuracy = 0.9 }
at_most = { false_comfort = 1 }
"""


@pytest.fixture
def floors_file(tmp_path, monkeypatch):
    path = tmp_path / "floors.toml"
    path.write_text(FLOORS)
    monkeypatch.setattr(floors, "FLOORS", path)
    return path


@pytest.fixture
def check(tmp_path, monkeypatch, floors_file):
    """Call with the scorer's output. Returns the check's complaint, or None if it passed."""
    monkeypatch.setattr(corpora, "ROOT", tmp_path / "corpora")

    def run(output):
        (tmp_path / "score").write_text(f"print({output!r}); raise SystemExit(1)")
        try:
            floors.main("suites")
        except SystemExit as failure:
            return failure.code
        return None

    return run


def commit(path):
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@a.example", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", path.name], ["commit", "-m", "Set floors"]):
        subprocess.run([*git, *arguments], cwd=path.parent, check=True, capture_output=True)


def test_a_figure_within_the_tolerance_passes_though_it_misses_the_scorers_target(check, capsys):
    assert check("cases=10 accuracy=0.89<0.95 false_comfort=1>0") is None
    assert "tightened" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("output", "complaint"),
    [
        ("accuracy=0.889 false_comfort=1", "sell accuracy is 0.889, against a floor of 0.9"),
        ("accuracy=0.9 false_comfort=2>0", "sell false_comfort is 2.000, against a ceiling of 1"),
        ("accuracy=0.9", "sell false_comfort was not measured"),
        ("", "sell crashed"),
    ],
)
def test_a_failure_is_named(check, output, complaint):
    assert check(output).splitlines()[1:] == [f"  {complaint}"]


def test_a_beaten_floor_is_pointed_out(check, capsys):
    assert check("accuracy=0.95 false_comfort=1") is None
    advice = capsys.readouterr().out.partition("tightened")[2]
    assert "sell accuracy is 0.950" in advice
    assert "false_comfort" not in advice


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.9", "0.8"), ("= 1 ", "= 2 "), ("accuracy = 0.9", ""), ("suites.sell", "suites.web")],
)
def test_a_floor_may_not_fall_or_vanish_even_if_that_is_committed(check, floors_file, old, new):
    commit(floors_file)
    floors_file.write_text(FLOORS.replace(old, new))
    commit(floors_file)
    assert "must stay" in check("accuracy=1.0 false_comfort=0")


@pytest.mark.parametrize(
    "changed", [FLOORS.replace("0.9", "0.95"), FLOORS.replace("0.9", "0.5").replace("10", "20")]
)
def test_a_floor_may_rise_or_be_set_afresh_for_other_cases(check, floors_file, changed):
    commit(floors_file)
    floors_file.write_text(changed)
    assert check("accuracy=1.0 false_comfort=0") is None
