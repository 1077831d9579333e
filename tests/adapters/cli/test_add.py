import pytest

from tests.fakes.storing import DENIES, RECIPE, SELLS, dump, markdown, write
from tests.fakes.website import shop


def documents(fineprint):
    return {row["site"]: row["documents"] for row in fineprint("sites", "--json").rows}


def test_an_added_file_answers_for_the_site_in_its_name(fineprint, sells, tmp_path):
    run = fineprint("add", write(tmp_path, "kettle.example.md"))
    assert run.code == 0 and "as the policy of kettle.example" in run.out
    reply = sells("kettle")
    assert (reply["site"], reply["sell"]) == ("kettle.example", "sells")
    assert "from the file kettle.example.md" in reply["text"] and str(tmp_path) not in str(reply)


def test_bad_files_are_named_and_every_good_one_is_stored(fineprint, tmp_path):
    bad = {
        tmp_path / "gone.example.md": "no such file",
        write(tmp_path, "empty.example.md", ""): "empty",
        write(tmp_path, "binary.example.md", bytes(range(256)) * 9): "binary",
        write(tmp_path, "soup.example.md", RECIPE): "privacy policy",
        write(tmp_path, "policy.md"): "--site",
    }
    run = fineprint("add", write(tmp_path, "a.example.md"), *bad, write(tmp_path, "z.example.md"))
    assert run.code == 1
    for line, (path, cause) in zip(run.err.splitlines(), bad.items(), strict=True):
        assert line.startswith(f"Skipped {path}") and cause in line
    assert list(documents(fineprint)) == ["a.example", "z.example"]


def test_a_bad_file_replaces_nothing(fineprint, tmp_path, home):
    fineprint("add", write(tmp_path, "kettle.example.md"))
    before = dump(home)
    assert fineprint("add", write(tmp_path, "kettle.example.md", RECIPE), "--replace").code == 1
    assert dump(home) == before


def test_a_file_with_a_new_name_replaces_the_policy_and_says_so(fineprint, sells, tmp_path):
    fineprint("add", write(tmp_path, "2023.md"), "--site", "kettle.example")
    run = fineprint("add", write(tmp_path, "2024.md", markdown(DENIES)), "--site", "kettle.example")
    assert "takes the place of 2023.md" in run.out and "--beside" in run.out
    assert sells("kettle.example")["sell"] == "does_not_sell"


def test_files_given_together_or_beside_form_one_policy(fineprint, sells, tmp_path):
    site = ["--site", "kettle.example"]
    main, extra = write(tmp_path, "main.md", markdown(DENIES)), write(tmp_path, "extra.md")
    fineprint("add", main, write(tmp_path, "cookies.md", markdown("")), *site)
    assert "main.md, cookies.md and extra.md" in fineprint("add", extra, "--beside", *site).out
    assert SELLS in sells("kettle.example")["text"]
    fineprint("add", write(tmp_path, "main.md", markdown("")), *site)
    assert documents(fineprint) == {
        "kettle.example": ["file:main.md", "file:cookies.md", "file:extra.md"]
    }
    fineprint("add", main, "--replace", *site)
    assert documents(fineprint) == {"kettle.example": ["file:main.md"]}


def test_two_files_of_one_name_never_overwrite_each_other(fineprint, sells, tmp_path):
    first, second = write(tmp_path, "a/p.md"), write(tmp_path, "b/p.md", markdown(DENIES))
    run = fineprint("add", first, second, "--site", "kettle.example")
    assert run.code == 1 and "same name" in run.err
    assert sells("kettle.example")["sell"] == "sells"


def test_a_file_takes_the_place_of_a_fetched_policy(fineprint, sells, website, tmp_path):
    site = website(shop(f"<p>{DENIES}</p>"))
    sells(site.name, offline=False)
    run = fineprint("add", write(tmp_path, "saved.md"), "--site", site.name)
    assert f"takes the place of {site.url}/privacy" in run.out
    assert sells(site.name)["sell"] == "sells"


def test_a_site_that_is_no_address_is_a_usage_error(fineprint, tmp_path):
    run = fineprint("add", write(tmp_path, "p.md"), "--site", "my shop")
    assert run.code == 2 and "shop.example" in run.err


@pytest.mark.parametrize("fault", ["garbage", "no folder"])
@pytest.mark.parametrize("command", [["sites"], ["ask", "does a.example sell my data?"]])
def test_an_unusable_database_is_named_and_left_alone(fineprint, home, fault, command):
    path = home / "fineprint.db" if fault == "garbage" else home
    write(path.parent, path.name, "not a database " * 100)
    run = fineprint(*command)
    assert run.code == 1 and str(home) in run.err and "FINEPRINT_HOME" in run.err
    assert path.read_text() == "not a database " * 100
