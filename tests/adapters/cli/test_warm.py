import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.acquire.site_lists import read_site_list
from tests.fakes.storing import DENIES, SELLS, age, write
from tests.fakes.website import Response, shop


def test_a_list_is_read_once_and_failures_are_named(fineprint, sells, website, tmp_path):
    good, bare = website(shop(f"<p>{SELLS}</p>")), website({"/": "<p>Teapots</p>"})
    sites = write(tmp_path, "sites.txt", f"# shops\n{bare.name}\nnonsense\n{good.url}/about\n")
    run = fineprint("warm", sites)
    assert run.code == 1 and f"[2/2] {good.name}" in run.err
    for words in ("line 3: “nonsense”", f"Couldn't read {bare.name}", "1 read", "2 failed"):
        assert words in run.out
    assert sells(good.name)["sell"] == "sells"
    good.requests.clear()
    run = fineprint("warm", write(tmp_path, "sites.txt", good.name))
    assert run.code == 0 and "1 already stored" in run.out and good.requests == []


def test_robots_txt_stops_warming_but_not_a_question(fineprint, sells, website, tmp_path):
    rules = Response(b"User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"})
    site = website({**shop(f"<p>{SELLS}</p>"), "/robots.txt": rules})
    assert "robots.txt" in fineprint("warm", write(tmp_path, "sites.txt", site.name)).out
    assert set(site.requests) == {"/robots.txt"}
    assert sells(site.name, offline=False)["sell"] == "sells"


@pytest.mark.parametrize("again", [[], ["--force"]])
def test_a_much_shorter_policy_needs_force_or_a_second_reading(
    fineprint, sells, website, tmp_path, home, again
):
    site = website(shop(f"<p>{SELLS}</p>" * 40))
    sites = write(tmp_path, "sites.txt", site.name)
    fineprint("warm", sites)
    age(home, 8)
    site.pages.update(shop(f"<p>{DENIES}</p>"))
    assert "Its stored copy stays" in fineprint("warm", sites).out
    assert fineprint("warm", sites, *again).code == 0
    assert sells(site.name)["sell"] == "does_not_sell"


def test_sites_lists_what_is_stored(fineprint, archive, tmp_path):
    empty = fineprint("sites", "--json")
    assert (empty.code, empty.out) == (0, "") and "Nothing is stored" in empty.err
    archive.service("Kettle", "https://kettle.example/privacy")
    fineprint("import", *archive.folders)
    fineprint("add", write(tmp_path, "a.example.md"))
    added, imported = fineprint("sites", "--json").rows
    assert (added["origin"], added["analysed"], added["stale"]) == ("added", True, False)
    assert imported == {
        "site": "kettle.example",
        "name": "Kettle",
        "origin": "imported",
        "fetched_at": "2024-03-05T12:00:00+00:00",
        "archived_at": None,
        "documents": ["https://kettle.example/privacy"],
        "analysed": False,
        "stale": True,
        "refresh_failure": None,
        "falls_back_to": None,
    }
    last = fineprint("sites").out.splitlines()[-1]
    assert last == "kettle.example  imported  2024-03-05  Kettle; stale; not analysed yet"


@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    delimiter=st.sampled_from(",;\t"),
    title=st.sampled_from([[], ["Our sites"], ["Sites, 2026", "", ""], ["From rank.example"]]),
    header=st.sampled_from([[], ["#", "Name", " URL", "Contact"]]),
    address=st.sampled_from(["cafe.example", " HTTPS://WWW.Cafe.example/a?b=1,2#c"]),
)
def test_spreadsheet_forms_read_alike(
    tmp_path_factory, encoding, delimiter, title, header, address
):
    text = io.StringIO()
    rows = [[1, "Café, Nord", address, "ann@mail.example"], ["", ""], [2, "B", "b.example", ""]]
    csv.writer(text, delimiter=delimiter).writerows([title, header, *rows])
    path = write(tmp_path_factory.mktemp("lists"), "sites.csv", text.getvalue().encode(encoding))
    found = read_site_list(path)
    assert (found.sites, found.skipped) == (["cafe.example", "b.example"], [])


@pytest.mark.parametrize(
    "text",
    [
        "a.example, b.example",
        "a.example b.example\rwww.a.example",
        "#N/A,a.example\n2,b.example",
        "- a.example\n- b.example",
        "a.example  # ours, or c.example\n#d.example\nb.example",
        "name,site\nA.com,a.example\nB.com,b.example",
    ],
)
def test_typed_lists_read_alike(tmp_path, text):
    found = read_site_list(write(tmp_path, "sites.txt", text))
    assert (found.sites, found.skipped) == (["a.example", "b.example"], [])


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "can't be read"), ("", "no site"), ("Kettle", "no site"), (b"PK\3\4\0\0", "as CSV")],
)
def test_a_useless_list_is_explained(fineprint, tmp_path, content, words):
    if content is not None:
        write(tmp_path, "sites.csv", content)
    run = fineprint("warm", tmp_path / "sites.csv")
    assert run.code == 1 and "sites.csv" in run.err and words in run.err
