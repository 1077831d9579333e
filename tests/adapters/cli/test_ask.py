import io
import json
import shlex
import socket
import sys
from pathlib import Path

import pytest

from tests.fakes.website import HOME, policy, shop

ROOT = Path(__file__).parents[3]
QUESTION = "does shop.example sell my data?"
SALE = "We sell your personal information to data brokers."


@pytest.fixture
def typed(monkeypatch):
    def into_standard_input(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content), "utf-8"))

    return into_standard_input


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "shop.example.html"
    path.write_text(policy(f"<h2>Selling</h2><p>{SALE}</p>"), "utf-8")
    return path


def test_the_readme_shows_the_reply_that_its_command_gives(fineprint, monkeypatch):
    readme = (ROOT / "README.md").read_text("utf-8")
    command = next(line for line in readme.splitlines() if line.startswith("./run ask"))
    monkeypatch.chdir(ROOT)
    run = fineprint(*shlex.split(command)[1:])
    assert run.code == 0
    assert run.out.split() == readme.split("```text")[1].split("```")[0].split()


def test_the_json_of_a_site_read_from_the_web(fineprint, website):
    site = website(shop(f'<p>Effective 3 March 2026</p><h2 id="s">Selling</h2><p>{SALE}</p>'))
    run = fineprint("ask", "--json", f"does {site.name} sell my data?")
    (reply,) = run.rows
    assert run.code == 0 and "Reading" in run.err
    assert SALE in reply.pop("text") and reply["source"].pop("fetched_at")
    fragment = "#s:~:text=We%20sell%20your%20personal%20information%20to%20data%20brokers."
    url = f"{site.url}/privacy"
    assert reply == {
        "status": "answered",
        "intent": "sell",
        "site": site.name,
        "answer": "yes",
        "sell": "sells",
        "share_statement": {"class": "sellshare", "polarity": "negative"},
        "risk": "high",
        "quotes": [{"text": SALE, "lead_in": None, "section": "Selling", "url": url + fragment}],
        "links": [],
        "source": {
            "url": url,
            "effective_date": "2026-03-03",
            "region": None,
            "archived_at": None,
            "language": "en",
        },
        "unread": [],
        "language": "en",
    }


def test_a_file_is_asked_about_but_not_stored(fineprint, sells, saved):
    assert (
        fineprint("ask", "--json", "--file", saved, "do they sell my data").rows[0]["sell"]
        == "sells"
    )
    assert sells("shop.example")["status"] == "not_cached"


@pytest.mark.parametrize("flags", [["--json"], []])
def test_each_line_gets_one_line_and_stands_on_its_own(fineprint, saved, typed, flags):
    fineprint("add", saved)
    typed(f"\ufeff{QUESTION}\r\n\nand cookies?\n".encode() + b"\xff\xfe\n")
    lines = fineprint("ask", *flags, "--offline", "-").out.splitlines()
    assert len(lines) == 4 and SALE in lines[0] and "Which site" in lines[2]


def test_chat_remembers_the_site(fineprint, saved, typed):
    fineprint("add", saved)
    typed(f"{QUESTION}\nhow long do they keep it?\nquit\nunread\n".encode())
    run = fineprint("chat", "--offline")
    assert run.code == 0 and SALE in run.out and "seven years" in run.out


def test_chat_as_json_has_a_line_for_each_message(fineprint, saved, typed):
    fineprint("add", saved)
    typed(f"{QUESTION}\nhow long do they keep it?\nwhy?\n".encode())
    replies = map(json.loads, fineprint("chat", "--json", "--offline").out.splitlines())
    assert [(reply["site"], reply["intent"]) for reply in replies] == [
        ("shop.example", intent) for intent in ("sell", "retention", "retention")
    ]


def test_parse(fineprint, typed):
    typed(b"is insta selling my info\n")
    assert json.loads(fineprint("parse", "-").out) == {
        "intent": "sell",
        "sites": ["instagram.com"],
        "categories": ["Third Party Sharing/Collection"],
        "specific": False,
        "language": "en",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "PNG format"),
        (
            b"Warm the pot, add the leaves and let them steep for four minutes.\n" * 20,
            "privacy policy",
        ),
    ],
)
def test_a_bad_file_gets_its_cause_and_no_verdict(fineprint, tmp_path, content, cause):
    path = tmp_path / "shop.example.txt"
    if content is not None:
        path.write_bytes(content)
    run = fineprint("ask", "--json", "--file", path, QUESTION)
    (reply,) = run.rows
    assert run.code == 0 and reply["status"] != "answered" and cause in reply["text"]
    assert (reply["sell"], reply["answer"], reply["risk"]) == (None, None, None)


def test_a_site_that_gives_no_policy_gets_no_verdict(sells, website):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        names = {
            "unreachable": f"127.0.0.1:{closed.getsockname()[1]}",
            "no_policy": website({"/": HOME}).name,
            "refused": website(shop()).name.replace("127.0.0.1", "http://localhost"),
            "needs_site": "it",
        }
        for status, name in names.items():
            reply = sells(name, offline=False)
            assert (reply["status"], reply["sell"], reply["risk"]) == (status, None, None)


def test_escape_codes_in_a_policy_or_a_file_name_stay_text(fineprint, tmp_path):
    path = tmp_path / "\x1b[2Jshop.html"
    path.write_text(policy(f"<p>\x1b]0;owned\x07 &#27;[31m<b>&lt;b&gt;</b> {SALE}</p>"), "utf-8")
    run = fineprint("ask", "--file", path, "do they sell my data?")
    assert f"<b> {SALE}" in run.out
    assert not {"\x1b", "\x07"} & set(run.out + run.err)
