from pathlib import Path

import pytest

from knowledge.errors import SetupError
from knowledge.models.linear import arrays_in
from tests.fakes.errors import raises_saying
from tests.fakes.storing import dump, sql, write


@pytest.fixture
def copy(fineprint, tmp_path):
    fineprint("add", write(tmp_path, "shop.example.md"))
    (folder := tmp_path / "backups").mkdir()
    assert fineprint("backup", folder / "fineprint.db").code == 0
    return folder / "fineprint.db"


def test_a_restore_brings_everything_back_and_keeps_what_it_replaced(
    fineprint, copy, home, tmp_path
):
    before = sorted(dump(home))
    fineprint("add", write(tmp_path, "tea.example.md"))
    assert fineprint("restore", copy).code == 0 and sorted(dump(home)) == before
    [kept] = home.glob("before-restore-*.db")
    fineprint("restore", kept)
    assert "tea.example" in fineprint("sites").out


def test_a_backup_overwrites_nothing_and_leaves_nothing_behind(fineprint, copy):
    content, run = copy.read_bytes(), fineprint("backup", copy)
    assert run.code == 1 and "exists already" in run.err and copy.read_bytes() == content
    assert "No backup was made" in fineprint("backup", copy.parent / "no/such.db").err
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda x: x.write_bytes(x.read_bytes()[:20_000]), "damaged"),
        (lambda x: x.write_bytes(x.read_bytes()[:8192].ljust(x.stat().st_size, b"x")), "damaged"),
        (lambda x: x.write_text("site,name\n" * 100), "no database"),
        (lambda x: x.write_bytes(b""), "not a Fineprint database"),
        (Path.unlink, "no such file"),
        (
            lambda x: sql(
                x.parent,
                "insert into _sqlite_migrations (migration_set, name) values ('fineprint', 'm999')",
            ),
            "later release",
        ),
    ],
    ids=["cut short", "overwritten", "text", "empty", "missing", "newer"],
)
def test_a_bad_backup_is_named_and_changes_nothing(fineprint, copy, home, harm, cause):
    before = dump(home)
    harm(copy)
    run = fineprint("restore", copy)
    assert run.code == 1 and cause in run.err and dump(home) == before


def test_a_damaged_database_is_reported_and_then_set_aside(fineprint, copy, tmp_path, monkeypatch):
    damaged = write(tmp_path, "other/fineprint.db", b"damaged " * 1000)
    monkeypatch.setenv("FINEPRINT_HOME", str(damaged.parent))
    assert "is damaged" in fineprint("sites").err
    assert fineprint("backup", tmp_path / "new.db").code == 1 and not (tmp_path / "new.db").exists()
    assert fineprint("restore", copy).code == 0 and "shop.example" in fineprint("sites").out
    assert next(damaged.parent.glob("before-restore-*.db")).read_bytes() == b"damaged " * 1000


def test_damaged_weights_are_named(tmp_path):
    with raises_saying(SetupError, r"selling\.npz are missing or damaged"):
        arrays_in(write(tmp_path, "selling.npz", b"PK\x03\x04 cut short"))
