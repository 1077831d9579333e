"""Policies in French and German, from the file to the reply."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from bot.wording import explain
from knowledge.analysis.multilingual.features import parse
from knowledge.changes.comparing import compare_pages
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError
from knowledge.models.encoder import Encoder, MultilingualEncoder
from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.verdict import Question
from tests.bot.skills.question.test_practice import documented_practice
from tests.fakes.languages import DENIALS, SALES, SITES, policy_in
from tests.fakes.llm import ChatCompletions, verdict

pytestmark = pytest.mark.parametrize("language", SITES)


@pytest.fixture
def add(library, tmp_path, language):
    def store_and_name(selling=""):
        path = tmp_path / "policy.md"
        path.write_text(policy_in(language, selling), "utf-8")
        library.add(path, SITES[language])
        return SITES[language]

    return store_and_name


def test_each_practice_is_answered_with_its_own_sentence(add, ask, language):
    site = add()
    for question, answer, words in [
        ("does {} know where i am", "yes", ("genauen Standort", "position précise")),
        ("how long does {} keep my data", "yes", ("sechs Jahre", "six ans")),
        ("can i get my data deleted from {}", "yes", ("Löschung", "suppression")),
        ("is my data encrypted at {}?", "yes", ("TLS", "TLS")),
        ("does {} give data to the police", "yes", ("Polizei", "police")),
        ("does {} show targeted ads", "yes", ("Interessen", "intérêt")),
        ("can kids use {}?", "no", ("unter 16", "moins de 16")),
        ("does {} scan my face?", "not_stated", ("", "")),
        ("does {} sell my data?", "not_stated", ("", "")),
    ]:
        reply = ask(question.format(site))
        assert reply.answer == answer, question
        assert answer == "not_stated" or words[language == "fr"] in reply.quotes[0].text, question
    assert reply.source.language == language
    assert f"is in {'German' if language == 'de' else 'French'}" in reply.text
    assert ask(f"does {site} know where i am").risk == "high"  # the variant for a precise one


def test_a_sale_is_told_even_beside_a_denial(add, ask, language):
    question = f"does {SITES[language]} sell my data?"
    add(DENIALS[language])
    assert ask(question).sell == "does_not_sell"
    add(f"{DENIALS[language]} {SALES[language]}")
    reply = ask(question)
    assert (reply.sell, reply.risk) == ("sells", "high")
    assert {SALES[language], DENIALS[language]} <= {quote.text for quote in reply.quotes}
    changes = ask(f"/changes {SITES[language]}").text
    assert SALES[language] in changes and "I don't translate quotes" in changes


def test_a_statement_with_no_cue_word_is_still_found(add, ask, language):
    uncued = {
        "de": "Wir werden Sie per E-Mail benachrichtigen, bevor neue Regeln in Kraft treten.",
        "fr": "Nous vous en informerons par e-mail avant que de nouvelles règles s'appliquent.",
    }[language]
    site = add(uncued)
    assert not parse(Sentence(uncued), language).has(["change_notice"])
    reply = ask(f"will {site} tell me if the policy changes?")
    assert (reply.answer, reply.quotes[0].text) == ("yes", uncued)


def test_the_ways_to_act_are_the_sites_own(add, ask):
    site = add()
    assert [link["purpose"] for link in ask(f"how do I opt out at {site}?").links] == [
        "communications"
    ]
    reply = ask(f"how do I delete my data at {site}?")
    assert f"@{site}" in reply.text and "Not checked" in reply.text
    assert ask(f"/letter delete {site} in Ireland").letter["to"].endswith(f"@{site}")


def test_an_objection_gets_the_contact_and_says_that_its_steps_are_not_checked(add, ask):
    site = add()
    reply = ask(f"how do I object to marketing at {site}?")
    assert f"@{site}" in reply.text and "Not checked" in reply.text


def test_a_letter_goes_to_the_officer_at_another_domain_or_to_a_form(
    library, ask, tmp_path, language
):
    site, path = SITES[language], tmp_path / "policy.md"
    rights = {
        "de": "Mit Fragen wenden Sie sich an unseren Datenschutzbeauftragten unter "
        f"post@mutter.example oder nutzen Sie das [Kontaktformular](https://{site}/form).",
        "fr": "Pour toute question, contactez notre délégué à la protection des données à "
        f"post@mere.example ou utilisez le [formulaire de contact](https://{site}/form).",
    }[language]
    path.write_text(re.sub(rf"\S+@{site}", "", policy_in(language, rights)), "utf-8")
    library.add(path, site)
    letter = ask(f"/letter delete {site}").letter
    assert letter["to"].startswith("post@") and letter["form"] == f"https://{site}/form"


def test_an_operators_practice_is_not_checked_and_never_missing(add, store, home, library):
    site = add()
    store("<p>We may record your calls to our help line, for training.</p>")
    (home / "practices").mkdir()
    (home / "practices/call_recording.toml").write_text(documented_practice(), "utf-8")
    assistant = open_assistant(load_settings(), library)

    def ask(text):
        return assistant.answer(Message(text, "chat", "ana"))

    assert ask(f"does {site} record my calls?").answer is None
    assert "only in English: Call recording" in ask(f"/report {site}").text
    survey = ask(f"/survey call_recording {site} shop.example").text
    assert f"{site}: not checked" in survey and "Doesn't say" not in survey
    assert ask(f"/compare {site} shop.example").status == "answered"


def test_what_works_only_in_english_is_not_checked_and_never_missing(add, ask, assistant):
    site = add()
    reply = assistant.answer(Message(f"/report {site}", "chat", "ana", page="file"))
    assert reply.report["overall_risk"] in ("medium", "high") and reply.report["grade"] is None
    assert reply.report["not_checked"] == ["grade", "topics", "gdpr"]
    assert "Not checked" in reply.text and b"Not checked" in reply.files[0].content
    assert "Not checked" in ask(f"is {site} GDPR compliant?").text
    parent = ask(f"can my 12-year-old use {site}?")
    assert parent.answer == "no" and "Not checked" in parent.text


def test_a_specific_question_gets_the_closest_passages_and_no_verdict(add, ask):
    reply = ask(f"does {add()} tell the parcel carrier my phone number when it delivers?")
    assert (reply.answer, reply.risk) == (None, None) and "only in English" in reply.text
    assert any(word in reply.quotes[0].text for word in ("Paketdienste", "transporteurs"))


def test_a_question_that_may_be_general_gets_the_general_answer(add, library, assistant):
    policy, judge = library.load_site(add(), offline=True), assistant.services.judge
    practice = shipped_practices()["location"]
    text = "does this site track where shoppers are?"
    question = Question("location", text, practice=practice, specific=True)
    assert judge.answer(policy, question).answer is None
    assert judge.answer(policy, replace(question, may_be_general=True)).answer == "yes"


def test_a_question_in_the_language_finds_its_passage_in_an_english_policy(
    store, library, assistant, language
):
    store("<p>We keep recordings of calls to our support line for ninety days.</p>")
    text = {
        "de": "Wie lange werden Aufnahmen von Telefonaten mit dem Support gespeichert?",
        "fr": "Combien de temps gardent-ils les enregistrements des appels au support ?",
    }[language]
    question = Question("other", text, language=language)
    found = assistant.services.judge.answer(
        library.load_site("shop.example", offline=True), question
    )
    assert found.answer is None and "ninety days" in found.related[0].sentence.text


def test_an_operators_model_reads_it(add, library, website, monkeypatch):
    server = ChatCompletions(verdict("no", 1))
    monkeypatch.setenv("FINEPRINT_LLM_URL", website({"/v1/chat/completions": server}).url + "/v1")
    text = f"does {add()} tell the parcel carrier my phone number when it delivers?"
    reply = open_assistant(load_settings(), library).answer(Message(text, "chat", "ana"))
    assert reply.answer == "no" and reply.quotes[0].text in server.asked["passages"]["1"]


def test_a_new_sale_is_a_change_and_a_new_date_is_none(encoder, language):
    def compared(old, new):
        pages = (PolicyPage.from_page(Page("", x.encode(), Format.MARKDOWN)) for x in (old, new))
        return compare_pages(*pages, lambda code: encoder.for_language(code).encode)

    denying = policy_in(language, DENIALS[language])
    selling = compared(denying, policy_in(language, SALES[language]))
    assert selling.material and (selling.shifts[0].topic, selling.shifts[0].effect) == (
        "sell",
        "worse",
    )
    assert not compared(denying, denying.replace("2026", "2027")).material
    longer = compared(denying, denying.replace("sechs", "zehn").replace("six", "dix"))
    assert [(x.reason, x.effect) for x in longer.changes] == [("number", "worse")]


def test_english_needs_no_second_model_and_its_lack_is_named(encoder, tmp_path, language):
    without = Encoder.load()
    without.multilingual = MultilingualEncoder(tmp_path)
    library = open_library(load_settings(), without)
    english = Page("", b"# Privacy policy\n\nWe do not sell your personal data.", Format.MARKDOWN)
    assert np.any(library.load_page(english, None).vectors)
    with pytest.raises(ReadError) as raised:
        library.load_page(replace(english, content=policy_in(language).encode()), None)
    assert "install the model" in explain(raised.value.cause)
