import csv
import io
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.errors import SetupError
from knowledge.sites import site_of
from nlu.languages.keys import key_of
from nlu.sites.directory import Directory, Name
from tests.fakes.errors import raises_saying


def test_built_in_sites_are_valid_and_no_name_is_listed_twice():
    lines = (files("nlu.sites") / "services.csv").read_text("utf-8").splitlines()
    rows = list(csv.reader(lines[1:]))
    keys = [key_of(n) for _, name, more in rows for n in (name, *more.split("|")) if n]
    assert len({site for site, _, _ in rows}) == len(rows) >= 900
    assert [site for site, _, _ in rows if site_of(site) != site] == []
    assert [key for key in set(keys) if keys.count(key) > 1] == []


def test_the_dictionary_is_sorted_as_its_search_needs():
    words = (files("nlu.languages.en") / "data" / "english.txt").read_text("utf-8").split()
    assert words == sorted(words)


@pytest.mark.parametrize("content", [None, b"", b"\xef\xbb\xbf", b"site,name\r\n"])
def test_a_missing_or_empty_file_adds_nothing(tmp_path, content):
    path = tmp_path / "services.csv"
    if content is not None:
        path.write_bytes(content)
    assert Directory.load(path).names == Directory.load(None).names


@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    delimiter=st.sampled_from(",;\t"),
    title=st.sampled_from([[], ["Our services"], ["Services, 2026", "", ""]]),
    header=st.sampled_from([[], ["site", "name", "nicknames"], [" SITE", "Name ", "Nicknames"]]),
    address=st.sampled_from(["cafe.example", "https://WWW.cafe.example/privacy"]),
)
def test_spreadsheet_forms_read_alike(
    tmp_path_factory, encoding, delimiter, title, header, address
):
    text = io.StringIO()
    rows = [title, header, ["", ""], [address, "Café Nord", "cn, beans*"], ["a.example", "Amazon"]]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.mktemp("operator") / "services.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    names = Directory.load(path).names
    assert names["cafenord"] == Name("cafe.example", "Café Nord", False)
    assert names["beans"] == Name("cafe.example", "beans", True)
    assert names["amazon"].site == "a.example"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("shop,Shop", "is not a web address"),
        ("b.example,", "has no name"),
        ("b.example,Alpha", "already names a.example"),
        ("b.example,???", "can't be a name"),
    ],
)
def test_a_bad_row_names_its_file_and_line(tmp_path, row, message):
    path = tmp_path / "mine.csv"
    path.write_text(f"site,name\na.example,Alpha\n\n{row}\n")
    with raises_saying(SetupError, rf"mine\.csv, line 4: .*{message}"):
        Directory.load(path)


def test_a_workbook_is_refused(tmp_path):
    path = tmp_path / "services.csv"
    path.write_bytes(b"PK\x03\x04\0\0\0\0")
    with raises_saying(SetupError, "save it as CSV"):
        Directory.load(path)
