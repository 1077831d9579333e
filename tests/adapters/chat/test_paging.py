import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.discord.markup import render as discord_pages
from adapters.telegram.markup import render as telegram_pages
from bot.messages import Line, Quote
from tests.fakes import discord_markdown as discord
from tests.fakes import telegram
from tests.fakes.core import HOSTILE
from tests.fakes.platform import utf16

URL = "https://shop.example/privacy?a=1&b=2#:%7E:text=We%20sell"


def on_telegram(parts):
    return [telegram.parse(page) for page in telegram_pages(parts)]


def on_discord(parts):
    pages = discord_pages(parts)
    assert all(0 < utf16(page) <= 4096 for page in pages)
    return [discord.parse(page) for page in pages]


both = pytest.mark.parametrize("draw", [on_telegram, on_discord])
scraps = st.one_of(st.sampled_from([*HOSTILE.split(" "), " ", "\n", "😀"]), st.text(max_size=4))
texts = st.builds(
    lambda s, n: "".join(s) * n, st.lists(scraps, max_size=8), st.sampled_from([1, 90])
)
urls = st.one_of(st.just(""), texts.map("https://shop.example/".__add__), texts)
quotes = st.builds(Quote, texts, texts, texts, urls)


@given(st.lists(st.one_of(quotes, st.builds(Line, texts, st.booleans(), urls)), max_size=3))
def test_any_text_makes_valid_messages(parts):
    on_telegram(parts)
    for shown in on_discord(parts):
        assert {kind for kind, _ in shown.marks} <= {"quote", "bold", "link"}


@given(quotes)
def test_nothing_in_a_quote_is_tappable_on_telegram(quote):
    assert not any(shown.live for shown in on_telegram([quote]))


@both
@pytest.mark.parametrize("word", ["buzz ", "😀", "<&*", "@ab "])
def test_splitting_loses_no_word(draw, word):
    pages = draw([Line(word * 2500, strong=True), Quote(word * 2500, word * 2500, "End", URL)])
    assert len(pages) > 1
    assert sum(page.text.count(word[0]) for page in pages) == 7500
    assert [link for page in pages for link in page.links] == [URL]


@both
@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "tg://user?id=1",
        "file:///srv/policies/shop.md",
        "mailto:a@shop.example",
        "https://",
        "https://bank.example@evil.example/",
        "https://shop.example/" + "x" * 5000,
    ],
    ids=lambda url: url[:30],
)
def test_only_plain_web_addresses_become_links(draw, url):
    pages = draw([Quote("Words.", section="Sharing", url=url), Line("See", url=url)])
    assert not any(page.links for page in pages)
    assert "§ Sharing" in pages[0].text
    assert "/srv" not in pages[0].text


@both
def test_an_address_cannot_break_out_of_its_link(draw):
    [page] = draw([Quote("Words.", url='https://shop.example/a)[x](y "><b>')])
    assert page.links == ["https://shop.example/a%29%5Bx%5D%28y%20%22%3E%3Cb%3E"]


@both
def test_an_overlong_fragment_is_dropped_and_the_page_still_linked(draw):
    [page] = draw([Quote("Words.", url="https://shop.example/p#:~:text=" + "x" * 3000)])
    assert page.links == ["https://shop.example/p"]


@both
def test_control_codes_are_left_out(draw):
    [page] = draw([Quote("We \x1b[31m\u202esell\x00\ud800.")])
    assert page.text == "“We [31msell.”"


def test_only_our_own_commands_are_tappable_in_our_own_words():
    [page] = on_telegram([Line("Try /ask, not /ban or @durov, and/or /help.", strong=True)])
    assert page.live == ["/ask", "/help"]


@pytest.mark.parametrize(
    "markup", ["a < b", "AT&T", "<p>x</p>", "<b>x", "<b><i>x</b></i>", " ", "😀" * 2049]
)
def test_the_telegram_stand_in_refuses_bad_messages(markup):
    with pytest.raises(ValueError):
        telegram.parse(markup)


def test_the_stand_ins_notice_live_text():
    assert telegram.parse("@durov /ban <code>@safe</code>").live == ["@durov", "/ban"]
    kinds = {kind for kind, _ in discord.parse(HOSTILE.replace("\\", "")).marks}
    assert kinds == {kind for kind, _ in discord.RULES} - {"escape"}
