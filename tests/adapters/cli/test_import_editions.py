"""Collections for different regions, and `import` with no arguments."""

import pytest

from knowledge.acquire.archives.collections import RECOMMENDED, collection_regions
from tests.fakes.storing import DENIES, Archive, dump, markdown, sql, write

CLIP = "https://clip.example/privacy"
IN_LONDON = """
jurisdictions: [EU, US]
trackingPeriods:
  - startDate: 2021-11-14
    serverLocation: London, GB
"""


@pytest.fixture
def european(tmp_path):
    archive = Archive(tmp_path / "contrib")
    write(archive.declarations, "metadata.yml", IN_LONDON)
    archive.service("Clip", CLIP, markdown(DENIES), "2024-06-01")
    archive.service("Kettle", "https://kettle.example/privacy", markdown(DENIES))
    return archive


@pytest.fixture
def american(tmp_path):
    archive = Archive(tmp_path / "vlopses-us")
    write(archive.declarations, "metadata.yml", "jurisdictions: [US]")
    archive.service("Clip", CLIP)
    return archive


@pytest.fixture
def sells_in(sells, monkeypatch):
    def ask(region, name="clip.example"):
        monkeypatch.setenv("FINEPRINT_REGION", region)
        return sells(name)

    return ask


@pytest.fixture
def published(tmp_path, monkeypatch, european, american):
    """Git takes the published addresses for local repositories, and may open no other kind."""
    for archive in (european, american):
        archive.commit(archive.declarations)
        for folder in archive.folders:
            (tmp_path / f"{folder.parent.name}-{folder.name}.git").symlink_to(folder)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/OpenTermsArchive/")


def test_no_arguments_take_the_recommended_collections(fineprint, published, sells_in, home):
    run = fineprint("import")
    assert "3 stored" in run.out and run.code == 1
    assert run.out.count("Skipped the collection") == len(RECOMMENDED) - 2
    assert (sells_in("")["sell"], sells_in("DE")["sell"]) == ("sells", "does_not_sell")
    before = dump(home)
    assert "0 stored, 3 unchanged" in fineprint("import").out and dump(home) == before
    assert [row["site"] for row in fineprint("sites", "--json").rows] == [
        "clip.example",
        "kettle.example",
    ]


def test_one_argument_is_refused(fineprint, european):
    run = fineprint("import", european.versions)
    assert run.code == 2 and "declarations" in run.err


@pytest.mark.parametrize("order", [1, -1])
def test_both_editions_are_kept_and_never_compared(fineprint, european, american, sells_in, order):
    for archive in [european, american][::order]:
        fineprint("import", *archive.folders, "--history")
    assert sells_in("")["source"]["region"] == sells_in("US-CA")["source"]["region"] == "US"
    for region in ("FR", "GB", ""):
        assert sells_in(region)["sell"] == ("does_not_sell" if region else "sells")
        assert not fineprint("ask", "--json", "--offline", "/changes clip").rows[0]["quotes"]
        [version] = fineprint("history", "clip.example", "--json").rows
        assert version["regions"] == (["EU", "GB"] if region else ["US"])


def test_a_lone_european_copy_says_what_it_is(fineprint, european, sells_in):
    fineprint("import", *european.folders)
    reply = sells_in("")
    assert "Recorded for: European Union and United Kingdom." in reply["text"]
    assert reply["source"]["archived_at"] == "2024-06-01T12:00:00+00:00"
    assert "recorded for another region" in sells_in("US-CA")["text"].split("\n\n")[1]


def test_what_an_earlier_release_imported_gets_its_region(
    fineprint, european, american, sells_in, home
):
    fineprint("import", *european.folders)
    sql(home, "update versions set edition = null")
    for archive in (american, european):
        fineprint("import", *archive.folders)
    assert (sells_in("")["sell"], sells_in("DE")["sell"]) == ("sells", "does_not_sell")


def test_damaged_metadata_stops_the_import(fineprint, european):
    write(european.declarations, "metadata.yml", "jurisdictions: [")
    run = fineprint("import", *european.folders)
    assert run.code == 1 and "metadata.yml" in run.err


def test_an_ended_service_is_skipped_as_such(fineprint, european):
    write(european.declarations, "declarations/Kettle.json", '{"name": "Kettle", "terms": {}}')
    run = fineprint("import", *european.folders)
    assert "Skipped Kettle: the archive marks the service as ended." in run.out


@pytest.mark.parametrize(
    ("metadata", "codes"),
    [
        (IN_LONDON, ["EU", "GB"]),
        (IN_LONDON.replace("London, GB", "Dublin, IE"), ["EU"]),
        ("jurisdictions:\n  - NO\n  - CH", ["NO", "CH"]),
        ("\ufeffjurisdictions: FR\r\n", ["FR"]),
        ("", []),
    ],
)
def test_a_collections_region_is_where_it_records_from(tmp_path, metadata, codes):
    write(tmp_path, "metadata.yml", metadata)
    assert [region.code for region in collection_regions(tmp_path)] == codes
