import json
import shutil

import pytest

from adapters.cli import importing
from bot.messages import Message
from tests.fakes.platform import until
from tests.fakes.storing import DENIES, RECIPE, SELLS, age, dump, git, markdown, sql, write
from tests.fakes.website import policy, shop

KETTLE = "https://legal.kettle.example/privacy"


def test_a_policy_is_stored_unanalysed_and_answers_with_credit(fineprint, sells, archive, home):
    archive.service("Kettle", KETTLE)
    run = fineprint("import", *archive.folders)
    assert run.code == 0 and "1 stored" in run.out and "[1/1] Kettle" in run.err
    assert sql(home, "select count(*) from analyses") == [(0,)]
    reply = sells("Kettle")
    assert (reply["site"], reply["sell"]) == ("kettle.example", "sells")
    assert reply["source"]["url"] == KETTLE
    assert reply["source"]["fetched_at"] == "2024-03-05T12:00:00+00:00"
    for words in ("recorded on 5 March 2024 (", "Open Terms Archive", "ODC-BY 1.0"):
        assert words in reply["text"]
    assert "today" not in reply["text"]


def test_a_policy_on_anothers_host_is_never_the_hosts(fineprint, sells, archive):
    archive.service("Zorbly Block", "https://gist.forge.example/ann/1")
    archive.service("Quuxly", "https://gist.forge.example/ann/1", markdown(DENIES))
    fineprint("import", *archive.folders)
    assert sells("forge.example")["status"] == sells("gist.forge.example")["status"] == "not_cached"
    assert sells("quuxly")["sell"] == "does_not_sell"
    text = sells("zorbly block")["text"]
    assert "Zorbly Block says" in text and "published on gist.forge.example" in text
    assert ".invalid" not in text


def test_a_running_bot_learns_the_names(fineprint, archive, assistant, tmp_path):
    question = Message("does Kettle Payments sell my data?")
    fineprint("add", write(tmp_path, "kettlepay.example.md"))
    assert assistant.answer(question).status == "needs_site"
    archive.service("Kettle Payments", "https://kettlepay.example/privacy")
    fineprint("import", *archive.folders)
    assert assistant.answer(question).site == "kettlepay.example"


def test_what_is_skipped_is_reported_and_gives_no_verdict(fineprint, sells, archive):
    archive.service("Kettle", KETTLE)
    archive.service("Stub", "https://stub.example/p", f"# Privacy\n\n{DENIES}")
    archive.service("Soup", "https://soup.example/p", RECIPE)
    archive.record("Orphan")
    for name, declaration in {
        "Torn": '{"name":',
        "Odd": '{"terms": {"Privacy Policy": 3}}',
    }.items():
        archive.record(name)
        write(archive.declarations, f"declarations/{name}.json", declaration)
    write(archive.declarations, "declarations/Kettle.history.json", "{}")
    write(archive.declarations, "declarations/Kettle.filters.js", "export {}")
    run = fineprint("import", *archive.folders, "--history")
    causes = dict(x[8:].split(": ", 1) for x in run.out.splitlines() if x.startswith("Skipped "))
    expected = {"Odd": "address", "Orphan": "declaration", "Soup": "policy", "Stub": "bytes"}
    assert causes.keys() == {*expected, "Torn"} and "JSON" in causes["Torn"]
    assert all(word in causes[name] for name, word in expected.items())
    assert run.code == 0 and "1 stored" in run.out and "5 skipped" in run.out
    assert sells("stub.example")["status"] == sells("soup.example")["status"] == "not_cached"


@pytest.mark.parametrize("broken", ["Access denied", RECIPE * 4, markdown(DENIES)])
def test_a_broken_last_recording_gives_way_to_an_earlier(fineprint, sells, archive, broken):
    archive.service("Kettle", KETTLE, markdown() * 5)
    archive.record("Kettle", broken, "2024-06-01")
    assert "the recording of 5 March 2024" in fineprint("import", *archive.folders, "--history").out
    assert sells("kettle")["sell"] == "sells"


def test_importing_again_changes_only_what_is_new(fineprint, sells, archive, home):
    archive.service("Kettle", KETTLE)
    fineprint("import", *archive.folders, "--history")
    sells("kettle")
    before = dump(home)
    assert "0 stored, 1 unchanged" in fineprint("import", *archive.folders, "--history").out
    assert dump(home) == before
    archive.record("Kettle", markdown(DENIES), "2024-06-01")
    fineprint("import", *archive.folders)
    assert sells("kettle")["sell"] == "does_not_sell"
    git(archive.versions, "reset", "--quiet", "--hard", "HEAD~")
    assert "1 kept" in fineprint("import", *archive.folders).out
    assert sells("kettle")["sell"] == "does_not_sell"


def test_an_interrupted_import_resumes(fineprint, archive, monkeypatch):
    archive.service("Kettle", KETTLE)
    archive.service("Zorbly", "https://zorbly.example/privacy")
    store_one = importing.import_service

    def interrupted(store, site, *rest, **options):
        if site == "zorbly.example":
            raise KeyboardInterrupt
        return store_one(store, site, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(importing, "import_service", interrupted)
        assert fineprint("import", *archive.folders).code != 0
    assert "1 stored, 1 unchanged" in fineprint("import", *archive.folders).out


def test_history_can_come_later_and_keeps_its_order(fineprint, archive, library):
    archive.service("Kettle", KETTLE, markdown("First."), "2022-01-01")
    archive.record("Kettle", "Not found", "2023-01-01")
    archive.record("Kettle", markdown("Third."), "2024-01-01")
    archive.record("Kettle", markdown(), "2024-01-01", "Apply technical or declaration upgrade on")
    fineprint("import", *archive.folders)
    assert len(library.store.history("kettle.example")) == 1
    fineprint("import", *archive.folders, "--history")
    history = [entry.version for entry in reversed(library.store.history("kettle.example"))]
    texts = [library.store.page(version).content.decode() for version in history]
    assert texts == [markdown("First."), "Not found", markdown("Third."), markdown()]
    assert [x.technical for x in history] == [x.screened for x in history] == [0, 0, 0, 1]
    assert library.store.current("kettle.example") == (history[-1],)


def test_an_added_file_is_never_replaced(fineprint, sells, archive, tmp_path, home):
    fineprint("add", write(tmp_path, "kettle.example.md"))
    age(home, 5000)
    archive.service("Kettle", KETTLE, markdown(DENIES))
    assert "Kettle: kept" in fineprint("import", *archive.folders).out
    assert sells("kettle")["sell"] == "sells"


@pytest.mark.parametrize(
    ("days", "path", "copies", "verdict"),
    [
        (0, "/privacy", 1, "sells"),
        (5000, "/privacy-eu", 1, "sells"),
        (5000, "/privacy", 40, "sells"),
        (5000, "/privacy", 1, "does_not_sell"),
    ],
)
def test_only_an_older_copy_of_the_same_page_is_replaced(
    fineprint, sells, archive, website, home, days, path, copies, verdict
):
    site = website(shop(f"<p>{SELLS}</p>" * copies))
    sells(site.name, offline=False)
    age(home, days)
    write(home, "services.csv", f"{site.name},Teapots")
    archive.service("Teapots", site.url + path, markdown(DENIES))
    fineprint("import", *archive.folders)
    assert sells("teapots")["sell"] == verdict


def test_a_stale_recording_is_refreshed_from_all_its_addresses(fineprint, sells, archive, website):
    site = website({"/one": policy(f"<p>{DENIES}</p>"), "/two": policy(f"<p>{SELLS}</p>")})
    archive.declare("Zorbly", f"{site.url}/one", f"{site.url}/two")
    archive.record("Zorbly", markdown(DENIES))
    fineprint("import", *archive.folders)
    assert sells("zorbly")["sell"] == "does_not_sell" and site.requests == []
    reply = sells("zorbly", offline=False)
    assert reply["sell"] == "sells" and site.requests == ["/one", "/two"]
    assert "read today" in reply["text"] and "Open Terms Archive" not in reply["text"]
    assert sells(site.name)["status"] == "not_cached"


def test_a_recording_answers_when_its_site_is_gone(fineprint, sells, archive):
    archive.service("Kettle", KETTLE)
    fineprint("import", *archive.folders)
    reply = sells("kettle", offline=False)
    assert reply["sell"] == "sells" and "couldn't get a newer copy" in reply["text"]


@pytest.mark.parametrize("form", ["address", "bare"])
def test_git_addresses_are_cloned(fineprint, sells, archive, tmp_path, form):
    archive.service("Café Zorbly", KETTLE)
    archive.record("Other", day="2025-01-01")
    archive.commit(archive.declarations)
    sources = [folder.as_uri() for folder in archive.folders]
    if form == "bare":
        git(tmp_path, "clone", "--quiet", "--bare", sources[0], "bare.git")
        sources[0] = tmp_path / "bare.git"
    assert fineprint("import", *sources).code == 0
    assert "recorded on 5 March 2024" in sells("cafe zorbly")["text"]


@pytest.mark.parametrize("form", ["download", "shallow"])
def test_without_history_no_date_is_claimed(fineprint, sells, archive, tmp_path, form):
    archive.service("Kettle", KETTLE)
    archive.record("Other", day="2025-01-01")
    git(tmp_path, "clone", "--quiet", "--depth=1", archive.versions.as_uri(), "copy")
    if form == "download":
        shutil.rmtree(tmp_path / "copy" / ".git")
    assert "dates are unknown" in fineprint("import", tmp_path / "copy", archive.declarations).out
    assert "recorded at some time up to" in sells("kettle")["text"]
    fineprint("import", *archive.folders)
    assert "recorded on 5 March 2024" in sells("kettle")["text"]


def test_a_declaration_in_its_former_layout_saved_by_windows(fineprint, sells, archive):
    archive.record("Kettle")
    declaration = {"name": "Kettle", "documents": {"Privacy Policy": {"fetch": KETTLE}}}
    write(archive.declarations, "Kettle.json", json.dumps(declaration).encode("utf-16"))
    fineprint("import", *archive.folders)
    assert sells("kettle")["sell"] == "sells"


def test_wrong_sources_are_explained(fineprint, archive, tmp_path):
    archive.service("Kettle", KETTLE)
    for sources, words in [
        (reversed(archive.folders), "versions first"),
        ((archive.versions, archive.versions), "declarations/Kettle.json"),
        ((tmp_path / "typo", archive.declarations), "not a folder or a git address"),
        (((tmp_path / "typo").as_uri(), archive.declarations), "git could not read"),
    ]:
        run = fineprint("import", *sources)
        assert run.code == 1 and words in run.err


@pytest.mark.slow
def test_serve_analyses_what_was_imported(fineprint, archive, library, monkeypatch):
    async def bots(*_):
        await until(lambda: library.cached_site("kettle.example", offline=True))

    archive.service("Kettle", KETTLE)
    fineprint("import", *archive.folders)
    monkeypatch.setenv("FINEPRINT_TELEGRAM_TOKEN", "unused")
    monkeypatch.setattr("adapters.service.serve.run_bots", bots)
    monkeypatch.setattr("bot.jobs.backlog.FIRST_LOOK_SECONDS", 0)
    assert "Analysing 1 stored" in fineprint("serve").err
    assert fineprint("sites", "--json").rows[0]["analysed"]
