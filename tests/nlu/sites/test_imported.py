import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.sites import site_of
from nlu.sites.directory import Directory, Name
from nlu.sites.imported import assign_sites
from nlu.sites.mentions import SiteFinder

DIRECTORY = Directory(
    [
        Name("forge.example", "Forge", False),
        Name("forge.example", "Anvil", False),
        Name("zorbly.example", "Zorbly", False),
        Name("beacon.example", "Beacon", True),
    ],
    own=[Name("mine.example", "Quuxly", False)],
)


@pytest.mark.parametrize(
    ("name", "host", "site"),
    [
        ("Kettle", "legal.kettle.example", "kettle.example"),
        ("Kettle.example", "docs.forge.example", "kettle.example"),
        ("Kettle Payment Solutions", "kettlepayments.example", "kettlepayments.example"),
        ("The Kettle Shop", "kettle.example", "kettle.example"),
        ("Kettle", "kettle.github.io", "kettle.github.io"),
        ("Zorbly", "support.forge.example", "zorbly.example"),
        ("Quuxly", "quuxly.example", "mine.example"),
        ("Kettle", "gist.forge.example", "kettle.invalid"),
        ("Kettle", "parent.example", "kettle.invalid"),
        ("Anvil", "forge.example", "anvil.invalid"),
        ("Forge Ads", "forge.example", "forge-ads.invalid"),
        ("Forge Ads", "forge.test", "forge-ads.invalid"),
        ("Beacon", "stranger.example", "beacon.invalid"),
    ],
)
def test_a_service_gets_only_a_site_that_is_its_own(name, host, site):
    assert assign_sites({name: f"https://{host}/privacy"}, DIRECTORY) == {name: site}


def test_a_product_never_speaks_for_its_maker():
    url = "https://kettle.example/privacy"
    products = dict.fromkeys(["Kettle Drivers", "Kettle Riders"], url)
    assert "kettle.example" not in assign_sites(products, DIRECTORY).values()
    assert (
        "kettle.example"
        not in assign_sites({"Kettle Drivers": url}, DIRECTORY, ["Kettle"]).values()
    )
    assert assign_sites({**products, "Kettle": url}, DIRECTORY)["Kettle"] == "kettle.example"


@given(
    st.sets(
        st.text("aZé中 .-_'1", min_size=1)
        | st.sampled_from(["A B", "a-b", "A.B", "www", "M", "Kettle"])
    )
)
def test_any_names_get_valid_sites_of_their_own(names):
    sites = list(assign_sites(dict.fromkeys(names, "https://kettle.example/"), DIRECTORY).values())
    assert len(set(sites)) == len(names) and all(site_of(site) == site for site in sites)


@pytest.mark.parametrize(
    ("name", "site"),
    [("anvil", "new.example"), ("beacon", "beacon.example"), ("quuxly", "mine.example")],
)
def test_an_imported_name_yields_to_the_operators_and_to_ordinary_words(name, site):
    stored = frozenset({"new.example"})
    finder = SiteFinder(DIRECTORY, lambda: stored, lambda: {name: "new.example"})
    assert [mention.site for mention in finder.find(f"does {name} sell my data?")] == [site]
