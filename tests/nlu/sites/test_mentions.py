import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.sites import site_of
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder

DIRECTORY = Directory.load(None)
STORED = frozenset(
    {
        "kettle.example",
        "docs.kettle.example",
        "zorbly.example",
        "twin.example",
        "twin.test",
        "paypal.example",
        "cookies.example",
        "127.0.0.1:8000",
    }
)
find = SiteFinder(DIRECTORY, lambda: STORED).find


def cases(table):
    """Lines of "message => sites", where ? is a doubtful name and +site a recipient."""
    rows = [line.strip().rpartition("=>") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "want"), [(t.strip(), w.split()) for t, _, w in rows])


def sites(text):
    return ["+" * m.recipient + (m.site or "?") for m in find(text)]


@cases("""
    is insta selling my info => instagram.com
    WHATSAPP age limit => whatsapp.com
    does Bank of America share data => bankofamerica.com
    mcdonald's app, AT&T, h&m and disney+ => mcdonalds.com att.com hm.com disneyplus.com
    what is in spotifys policy => spotify.com
    apples privacy policy => apple.com
    compare uber eats with uber => ubereats.com uber.com
    twitter, x.com or X? => x.com
    does pokemon go track me => pokemongolive.com
    how do i tell zillow to stop => zillow.com
    does tiktok sell my data and does netflix keep it => tiktok.com netflix.com
""")
def test_names(text, want):
    assert sites(text) == want


@cases("""
    does target sell my data => target.com
    does signal hoard my contacts => signal.org
    is signal safe => signal.org
    signal vs telegram => signal.org telegram.org
    zoom => zoom.us
    and steam? => steampowered.com
    /watch x => x.com
    /compare zoom slack => zoom.us slack.com
    which is better, zoom or teams => zoom.us microsoft.com
    i heard ring gives videos to police => ring.com
    delete my steam account => steampowered.com
    how do i make target delete my data => target.com
    i want target to stop emailing me => target.com
    delete everything match has on me => match.com
    no more discord alerts => discord.com
    what does meta know about me => meta.com
    does my ring doorbell record audio => ring.com
    do they target me with ads =>
    can they target ads at kids =>
    do they honor the GPC signal =>
    is the do not track signal respected =>
    does spotify track and target me => spotify.com
    can netflix match my face => netflix.com
    why is the risk medium =>
    is that clear =>
    i wish they would stop =>
    what's the bottom line =>
    can we chat about cookies =>
    is my data linked in any way =>
    do they keep meta data =>
    i saw a pair of boots on shop.example => shop.example
""")
def test_ordinary_words_count_only_as_names(text, want):
    assert sites(text) == want


@cases("""
    WWW.Shop.Example, please => shop.example
    <https://m.shop.example/a> => shop.example
    [paypal.com](https://evil.example/x) => evil.example
    [the policy](shop.example) => shop.example
    "shop.example's" policy => shop.example
    shop。example？ => shop.example
    https://paypal.com@evil.example => evil.example
    paypal.com@evil.example/login => evil.example
    https://evil.example\\@paypal.com => evil.example
    does paypal.evil.example sell => paypal.evil.example
    does mykettle.example sell => mykettle.example
    does facebok.com sell => facebok.com
    does facebook.con sell => ?
    is bücher.example ok => xn--bcher-kva.example
    127.0.0.1:8000, [::1]:81 and localhost:82 => 127.0.0.1:8000 [::1]:81 localhost:82
    https://a.example,b.example => a.example b.example
    ask.fm sr.ht hide.me zoom.us => ask.fm sr.ht hide.me zoom.us
    does join.me sell my data => join.me
    what about archive.is => archive.is
    ftp://shop.example => ?
    i use spotify.is it safe => spotify.com
    i use shop.example.is it safe => shop.example
    i like netflix.what do they collect => netflix.com
    write to privacy@spotify.com =>
    read policy.pdf and notes.md =>
    e.g. in the U.S. for 3.5 years =>
    they have my data.is it safe =>
""")
def test_addresses(text, want):
    assert sites(text) == want


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://shop.example/", None),
        ("see shop.example/Privacy.", "https://shop.example/Privacy"),
        ("(http://shop.example)", "http://shop.example"),
        ("(https://shop.example/a_(b)?x=1)!", "https://shop.example/a_(b)?x=1"),
        ("shop.example, at shop.example/p", "https://shop.example/p"),
    ],
)
def test_a_url_is_kept_only_if_it_says_more_than_the_site(text, url):
    assert [m.url for m in find(text)] == [url]


@cases("""
    does facebok sell => facebook.com
    instagarm cookies => instagram.com
    tik tok vs tictok => tiktok.com
    i use spotfy a lot => spotify.com
    does kinder sell my data => ?
    does zinder sell my data => ?
    does paypa1 sell my data => ?
    does p\u0430ypal sell my data => ?
    does paypal-support sell my data => ?
    does blorptech sell my data => ?
    does acme widgets sell my data => ?
    does delta dental share my data => ?
    what about blorptech => ?
    compare spotify and blorptech => spotify.com ?
    does this app sell my data =>
    does the company sell my data =>
    do thye sell my data =>
    do advertisers get my data =>
    can police see it =>
    can landlords see it =>
    does deleting remove everything =>
    is encryption used =>
    what about cookeis =>
    what about retenton =>
    what about canada =>
    and location? =>
""")
def test_typos_and_unknown_names(text, want):
    assert sites(text) == want


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("does kinder sell", {"tinder.com"}),
        ("facebook.con", {"facebook.com"}),
        ("does twin sell", {"twin.example", "twin.test"}),
        ("does zorbli sell", {"zorbly.example"}),
    ],
)
def test_a_doubtful_name_gets_suggestions(text, suggested):
    (mention,) = find(text)
    assert mention.site is None
    assert suggested <= set(mention.suggestions)


@cases("""
    does kettle sell my data => kettle.example
    i bought a kettle =>
    i like zorbly a lot => zorbly.example
    does paypal sell my data => paypal.com
    what about cookies =>
""")
def test_stored_sites(text, want):
    assert sites(text) == want


def test_a_newly_stored_site_is_found():
    stored = [frozenset()]
    finder = SiteFinder(DIRECTORY, lambda: stored[0])
    assert finder.find("does zorbly sell")[0].site is None
    stored[0] = STORED
    assert finder.find("does zorbly sell")[0].site == "zorbly.example"


@cases("""
    does spotify share my data with facebook or google => spotify.com +facebook.com +google.com
    i added you to our discord server =>
    do they sell it to meta => +meta.com
    is it safe to give my number to tinder => tinder.com
    going in circles with roblox => roblox.com
    on my android phone, does spotify track me => spotify.com
    do they track me on my android phone =>
    if i sign in with google what does canva get => canva.com
    does reddit use google analytics => reddit.com
    i use spotify, do they sell my data => spotify.com
    saw it on reddit: does temu sell my data => temu.com
""")
def test_the_subject_comes_first(text, want):
    assert sites(text) == want


PIECES = [*".:/@[]()<>'?#\\ 。\u200b", "https://", "does ", "zoom", "paypal", "com", " sell", "é"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_ordered_distinct_valid_mentions(text):
    mentions, position = find(text), 0
    for mention in mentions:
        assert position <= mention.start < mention.end
        assert mention.typed == text[mention.start : mention.end]
        assert mention.site is None or site_of(mention.site)
        position = mention.end
    named = [mention.site for mention in mentions if mention.site]
    assert len(named) == len(set(named))


@given(
    st.from_regex(r"[a-z]{2}[.-]?", fullmatch=True),
    st.sampled_from(["paypal", "kettle", "facebok", "zoom"]),
    st.sampled_from(["", "https://", "HTTP://WWW.", "www.", "https://google.com@"]),
    st.sampled_from(["{}", "<{}>", "({})", '"{}"', "{}'s", "{}?!", "**{}**", "[ebay]({})"]),
)
def test_a_typed_domain_is_never_changed(prefix, name, scheme, wrapping):
    host = f"{prefix}{name}.example"
    assert sites(f"tell me about {wrapping.format(scheme + host)}") == [host]


def test_every_listed_name_is_found():
    wrong = [n for n in DIRECTORY.names.values() if sites(f"does {n.text} sell it") != [n.site]]
    assert not wrong
