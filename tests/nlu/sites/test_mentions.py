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


@cases("""
    what do bots get to see about our members? =>
    can bots read the channel =>
    can mods see my dms =>
    do my alts get linked =>
    is my signup anonymised =>
    can I export it as JSON =>
    how long does shop.example keep old CVs => shop.example
    do they keep old cvs =>
    what happens to CVs =>
    do CVs get deleted =>
    does cvs sell my data => cvs.com
    i shop at CVS a lot => cvs.com
    are my threads encrypted =>
    does threads sell my data => threads.com
    do Boots sell my data => boots.com
    is my wish list public =>
    when do policy changes kick in =>
    is it stored in the United States =>
    can they tell the police if my life is in danger =>
""")
def test_a_real_word_is_not_taken_for_a_name(text, want):
    assert sites(text) == want


@cases("""
    duz redit trak me => reddit.com
    dus spotfy colect my data => spotify.com
    wil signal shair my number => signal.org
    kan netflx sel it => netflix.com
    iz zoom safe => zoom.us
    duz blorptech trak me => ?
    duz it trak me =>
    deos the app colect my locaton =>
    my freind is on redit alot => ?
""")
def test_a_name_is_found_among_misspelt_words(text, want):
    assert sites(text) == want


@pytest.mark.parametrize(
    ("text", "typed", "known"),
    [
        ("does youtube kids track my son", "youtube kids", "youtube.com"),
        ("how do i clear the history on youtube kids", "youtube kids", "youtube.com"),
        ("does yuotube kids have ads", "yuotube kids", "youtube.com"),
        ("is uber for business safe", "uber for business", "uber.com"),
        ("does amazon luna sell my data", "amazon luna", "amazon.com"),
        ("is delta dental safe", "delta dental", "delta.com"),
        ("what about Google Fi?", "Google Fi", "google.com"),
    ],
)
def test_a_longer_name_is_asked_about(text, typed, known):
    assert [(m.typed, m.site, m.suggestions) for m in find(text)] == [(typed, None, (known,))]


@cases("""
    does youtube show kids ads => youtube.com
    is youtube for kids => youtube.com
    is youtube safe for kids => youtube.com
    i use zoom for work, is it safe => zoom.us
    does youtube music sell my data => youtube.com
    does spotify premium sell my data => spotify.com
    does zoom knowingly collect my data => zoom.us
    does spotify verify email => spotify.com
    can reddit moderators see my IP => reddit.com
    is zoom PCI compliant => zoom.us
""")
def test_other_words_after_a_name_leave_it_whole(text, want):
    assert sites(text) == want


@cases("""
    compare spotify and acme => spotify.com ?
    compare acme with spotify => ? spotify.com
    spotify vs teapot shop vs deezer => spotify.com ? deezer.com
    do spotify and acme sell my data => spotify.com ?
    watch spotify, acme and deezer => spotify.com ? deezer.com
    is spotify better than competitors => spotify.com
    watch spotify and ping me => spotify.com
    compare spotify and deezer on pricing => spotify.com deezer.com
""")
def test_an_unknown_item_of_a_list_is_kept(text, want):
    assert sites(text) == want


@cases("""
    zoom slack box => zoom.us slack.com box.com
    netflix youtube kids => netflix.com ?
    netflix blorptech hulu => netflix.com ? hulu.com
    acme netflix => ? netflix.com
    netflix and the teapot => netflix.com ?
    netflix, teapot shop => netflix.com ?
    netflix vs amazon luna => netflix.com ?
    acme, blorptech => ? ?
    netflix zoom for business => netflix.com ?
    uber eats just eat => ubereats.com just-eat.co.uk
    netflix and hulu on pricing please => netflix.com hulu.com
    netflix hulu cookies => netflix.com hulu.com
    netflix weekly => netflix.com
""")
def test_after_a_command_any_word_may_be_a_name(text, want):
    assert [mention.site or "?" for mention in find(text, is_list=True)] == want


@cases("""
    if I log in with Google, does shop.example get my contacts? => shop.example
    if I connect Facebook can spotify get my friends => spotify.com
    can Stripe see my card on shop.example => shop.example
    can Stripe see my card on etsy => etsy.com
    does google get any of my data from shop.example => shop.example
    is spotify hosted on AWS => spotify.com
    is yahoo part of Verizon => yahoo.com
    can search engines see my comments on reddit => reddit.com
    what do I hand over to sign up with shop.example => shop.example
    does spotify sell my data? and what about deezer => spotify.com deezer.com
    does it use Google Analytics? =>
    how do I opt out of google analytics =>
    is Stripe their payment processor =>
    do my posts show up on Google =>
    how do I block cookies in Firefox =>
    does firefox track me => mozilla.org
    can my boss read my messages =>
    do cops need a warrant =>
    can moderators see my IP =>
    can aggregated data be kept =>
""")
def test_another_company_is_not_the_subject(text, want):
    assert sites(text) == want
