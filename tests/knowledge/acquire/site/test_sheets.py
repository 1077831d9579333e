import pytest

from knowledge.acquire.site.sheets import with_linked_styles
from knowledge.document.text import PolicyPage
from tests.fakes.website import HOME, Response, policy, text

RULES = b"/* edits */ .price{color:red} body .c4,[data-edit=out]{text-decoration:line-through}"
SHEET = Response(RULES, headers={"Content-Type": "text/css"})


def site_with(passage, sheet=SHEET):
    page = "<link rel=stylesheet href=/site.css>" + policy(passage)
    return {"/": HOME, "/privacy": page, "/site.css": sheet}


@pytest.mark.parametrize(
    "passage",
    [
        "<p>We <span class=c4>do not</span> sell your data.</p>",
        "<p>We <span data-edit=out>do not</span> sell your data.</p>",
        "<p class=c4>We do not sell your data.</p><p>We sell your data.</p>",
    ],
)
def test_a_linked_sheet_strikes_words_out_of_the_stored_copy_too(find, fetcher, passage):
    pages = find(site_with(passage))
    stored = pages[0].page
    assert "We sell your data." in text(pages) and "do not sell" not in text(pages)
    assert PolicyPage.from_page(stored).sentences == pages[0].sentences
    assert with_linked_styles(stored, fetcher.visit()) == stored


def test_a_sheet_is_not_fetched_for_plain_words(website, find):
    site = website(site_with("<p>We do not sell your data.</p>"))
    assert "do not sell" in text(find(site)) and "/site.css" not in site.requests


def test_a_missing_sheet_leaves_the_page_as_it_is(find):
    site = site_with("<p>We <b class=c4>do not</b> sell your data.</p>", Response(status=404))
    assert "do not sell" in text(find(site))


def test_an_imported_sheet_counts_too(find):
    site = site_with("<style>@import url('/b.css');</style><p>We <b class=c4>never</b> sell it.")
    assert "We sell it." in text(find(site | {"/site.css": Response(), "/b.css": SHEET}))
