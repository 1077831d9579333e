"""The first answer on a new site encodes only what it needs, and equals every later one."""

from dataclasses import replace

import pytest

from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.errors import Unfinished
from knowledge.models.version import models_version
from knowledge.retrieval.index import in_categories
from knowledge.taxonomy.practice import shipped_practices
from tests.fakes.storing import DENIES, SELLS
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME

PARTNERS = "We share your email address with other companies for their own marketing."
CHOICE = 'You can opt out of targeted ads at <a href="/choices">Your Privacy Choices</a>.'
QUESTIONS = [
    "does {} sell my data?",
    "who does {} share my data with?",
    "how long does {} keep my data?",
    "does {} track my location?",
    "how do I delete my data at {}?",
    "how do I opt out at {}?",
]


@pytest.fixture
def encoded(encoder, monkeypatch):
    texts, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda new: texts.extend(new) or encode(new))
    return texts


@pytest.mark.parametrize("statement", [f"{SELLS} {CHOICE}", f"{DENIES} {PARTNERS}", "Tea is nice."])
def test_it_is_the_reply_that_the_whole_analysis_gives(assistant, library, website, statement):
    for question in QUESTIONS:
        site = website({"/": HOME, "/privacy": saying(statement)})
        first = assistant.answer(Message(question.format(site.name)))
        library.finish()
        assert first.source and not library.cached_site(site.name).unfinished
        assert first == assistant.answer(Message(question.format(site.name)))


def test_each_topic_has_the_findings_of_the_whole_analysis(library):
    page = Page(
        "https://a.example/privacy", saying(f"{DENIES} {PARTNERS} {CHOICE}").encode(), Format.HTML
    )
    whole = library.load_page(page, None).main.analysis
    for topic in ["sell", "share", "opt_out", *shipped_practices()]:
        begun = library.load_page(page, None, topic).main.analysis
        covered = [x for x in whole.findings if {x.topic, f"{x.topic}:{x.label}"} & {*begun.only}]
        assert set(covered) <= set(begun.findings) <= set(whole.findings)
        assert [x for x in begun.opt_outs if x.url] == [x for x in whole.opt_outs if x.url] != []
        left = {name: getattr(begun, name) for name in ("findings", "opt_outs", "only")}
        assert replace(whole, categories=[], **left) == begun


def test_a_green_answer_has_weighed_every_disclosure(library):
    page = Page("file:a.html", saying(DENIES).encode(), Format.HTML)
    assert "disclosure" in library.load_page(page, None, "sell").main.analysis.only


def test_what_was_left_for_later_is_never_taken_for_silence(library):
    page = Page("file:a.html", saying(SELLS).encode(), Format.HTML)
    policy = library.load_page(page, None, "sell")
    for use in (
        lambda: policy.evidence("retention"),
        lambda: policy.evidence("disclosure", ["authorities"]),
        lambda: policy.opt_outs,
        lambda: policy.vectors,
        lambda: policy.vector_of(policy.passages[0]),
        lambda: in_categories(policy, ["any"]),
    ):
        with pytest.raises(Unfinished):
            use()


def test_after_a_kill_the_rest_is_encoded_with_no_second_visit(
    assistant, website, encoder, encoded
):
    site = website({"/": HOME, "/privacy": saying(SELLS)})
    assert assistant.answer(Message(f"does {site.name} sell my data?")).sell == "sells"
    retention, requests = "We retain invoices for seven years.", list(site.requests)
    assert SELLS in encoded and retention not in encoded

    restarted = open_library(load_settings(), encoder)
    assert restarted.store.unanalysed(models_version()) == [site.name]
    asked = Message(f"how long does {site.name} keep my data?")
    assert retention in open_assistant(load_settings(), restarted).answer(asked).text
    assert restarted.store.unanalysed(models_version()) == [] and site.requests == requests
    assert encoded.count(SELLS) == encoded.count(retention) == 1


def test_a_change_before_the_analysis_is_finished_raises_its_alert(
    assistant, library, website, home
):
    site = website({"/": HOME, "/privacy": saying(DENIES)})
    watch(library.store, site.name)
    assert assistant.answer(Message(f"does {site.name} sell my data?")).sell == "does_not_sell"
    site.pages["/privacy"] = saying(SELLS)
    library.refresh(site.name)
    [alert] = queued(home)
    assert SELLS in alert
