"""/watch, /unwatch and /watching, as a chat sends them."""

import csv
import io

import pytest

from bot.messages import Alerting, Message, Upload
from bot.skills import watch as requests
from bot.skills.watch.listing import export
from bot.storage.watches import Watch
from knowledge.errors import cause
from tests.fakes.website import shop

CHAT = "telegram:7"
MANAGER, MEMBER = Alerting(lambda: True), Alerting(lambda: False)
MANY = [f"shop{number}.example" for number in range(7)]


@pytest.fixture
def send(assistant):
    def send(text, file=None, alerting=MANAGER, chat=CHAT):
        upload = None if file is None else Upload(len(file), lambda: file)
        return assistant.answer(Message(text, chat, "ana", alerting=alerting, upload=upload))

    return send


@pytest.fixture
def watched(library):
    return lambda chat=CHAT: [watch.site for watch in library.store.watches.of(chat)]


@pytest.fixture
def site(website):
    return website(shop()).name


@pytest.mark.parametrize("text", ["/watch {}", "tell me when {} changes its policy", "/WATCH {}"])
def test_a_site_is_read_and_then_watched(send, site, watched, text):
    reply = send(text.format(site))
    assert reply.text.startswith(f"Watching {site}.") and reply.intent == "watch"
    assert watched() == [site] and watched("telegram:8") == []
    assert f"{site}: read on" in send("what am I watching?").text


def test_watch_alone_takes_the_last_site_or_asks(send, site, watched):
    assert send("/watch").status == "needs_site"
    send(site)
    assert watched() == [site]
    send(f"does {site} sell my data?", chat="telegram:8")
    send("/watch", chat="telegram:8")
    assert watched("telegram:8") == [site]


def test_a_site_named_afterwards_is_asked_about_and_not_watched(send, site, website, watched):
    send(f"/watch {site}")
    assert send(website(shop()).name).intent == "report"
    assert watched() == [site]


def test_what_cannot_be_checked_is_not_watched(send, site, store, website, watched):
    store(site="file.example")
    empty = website({"/": "<p>Teapots.</p>"}).name
    text = send(f"/watch file.example {empty} http://{site}/privacy").text
    assert "as a file" in text and f"not watching {empty}" in text and "not one page" in text
    assert watched() == []


def test_many_sites_wait_for_their_first_check(send, library, watched):
    reply = send(f"/watch {' '.join(MANY)} zoom")
    assert watched() == [*MANY, "zoom.us"] and "I have yet to read" in reply.text
    assert library.store.watches.overdue() > 0


@pytest.mark.parametrize(
    "file",
    [
        b"a.example\nb.example\n",
        "My sites\r\n\r\nName;Website\r\nA;https://www.A.example/\r\n;\r\nB;b.example".encode(
            "utf-16"
        ),
    ],
)
def test_a_file_of_sites(send, watched, file):
    assert "only addresses" in send("/watch c.example, spotify", file).text
    assert watched() == ["a.example", "b.example", "c.example"]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "names no site"),
        (b"PK\x03\x04\0\0\0\0\x01", "not a text file"),
        (b"a.example\n" * 20_000, "100 kB"),
    ],
    ids=["empty", "binary", "large"],
)
def test_a_file_that_is_no_list_names_the_cause(send, watched, file, cause):
    assert cause in send("/watch", file).text and watched() == []


def test_skipped_lines_and_sites_over_the_limit_are_named(send, watched, monkeypatch):
    monkeypatch.setattr(requests, "MOST_WATCHES", 2)
    text = send("/watch", b"a.example\n???\nb.example\nc.example").text
    assert "left out c.example" in text and "on these lines: 2." in text
    assert watched() == ["a.example", "b.example"]


def test_the_pace_is_set_alone_or_with_sites(send, site, library):
    assert "watches nothing yet" in send("/watch weekly").text
    send("/watch", b"weekly.example")
    assert not library.store.outbox.digest_at(CHAT)
    text = send(f"/watch {site} weekly").text
    assert "one digest a week if" in text and "don't know" not in text
    assert "next digest" in send("/watching").text
    send("/watch Instant")
    assert not library.store.outbox.digest_at(CHAT)


def test_unwatching_one_site_or_all(send, watched):
    send("/watch", "\n".join(MANY).encode())
    text = send("/unwatch shop0.example other.example").text
    assert "Stopped watching shop0.example." in text and "isn't watching other.example" in text
    send("stop watching shop1.example")
    assert "/unwatch all" in send("stop all alerts").text
    assert watched() == MANY[2:]
    send("/unwatch all")
    assert watched() == [] and "nothing to stop" in send("/unwatch").text


def test_only_a_manager_changes_the_watches(send, site, watched):
    send("/watch", b"a.example")
    for text in (f"/watch {site}", "/watch weekly", "/unwatch a.example", "/unwatch all"):
        assert send(text, alerting=MEMBER).status == "refused"
    assert send("/watch", b"b.example", MEMBER).status == "refused"
    assert watched() == ["a.example"] and "a.example" in send("/watching", alerting=MEMBER).text


def test_where_no_alert_can_arrive_nothing_is_watched(send, site, watched):
    assert "only in Telegram and Discord" in send(f"/watch {site}", alerting=None).text
    assert "not allowed to post" in send(f"/watch {site}", None, Alerting(lambda: True, False)).text
    assert watched() == []


def test_an_export_can_be_watched_elsewhere(send, watched):
    send("/watch", "\n".join(MANY).encode())
    [file] = send("/watching csv").files
    send("/watch", file.content, chat="discord:1")
    assert watched("discord:1") == MANY


@pytest.mark.parametrize("name", ["=1+1", "\t@SUM(A1)", "-2+3", "+1", "x;=1+1", "x\r=1+1"])
def test_no_exported_cell_is_a_formula(name):
    file = export(
        [Watch("a.example", None, cause("store.as_recorded", text=name))], {"a.example": name}
    )
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(file.content.decode("utf-8-sig")), delimiter=delimiter)
        assert not any(x.lstrip().startswith(tuple("=+-@")) for row in rows for x in row)
