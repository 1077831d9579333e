import pytest

from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.verdict import Question
from nlu.languages.en.ages import age_in
from nlu.questions import QuestionParser
from nlu.request import Request
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

CHATTER = "I have been with them for years and my whole family likes the service. " * 12

LAST = Request([Question("cookies")])


@pytest.fixture(scope="module")
def interpreter(encoder):
    parser = QuestionParser(encoder, shipped_practices())
    sites = SiteFinder(Directory.load(None), frozenset)
    return Interpreter(parser, sites, {"optout": "opt_out"}, ())


@pytest.fixture
def question(interpreter):
    def only_question(text, **options):
        request = interpreter.understand(text, **options)
        assert request.rival is None
        [found] = request.questions
        return found

    return only_question


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Does Reddit log my IP?", "Does this site log my IP?"),
        ("is shop.example's chat moderated", "is this site's chat moderated"),
        ("/ask does blorptastic keep my reposts?", "does this site keep my reposts?"),
        ("do reddit and discord log my IP?", "do this site log my IP?"),
        ("how long is CCTV footage kept", "how long is CCTV footage kept"),
        ("I use Reddit. Can Reddit see my DMs?", "I use this site. Can this site see my DMs?"),
        (
            "does reddit share my email with Facebook?",
            "does this site share my email with Facebook?",
        ),
    ],
)
def test_the_reader_gets_the_question_as_typed(question, typed, read):
    assert question(typed).text == read


@pytest.mark.parametrize(
    "text",
    [
        f"{CHATTER}I left last May. Is it true that they don't keep my photos? {CHATTER}",
        f"{CHATTER}is it true that they don't keep my photos",
        "is it true " + "really " * 100 + "that they don't keep my photos " + "at all " * 100,
    ],
    ids=["in the middle", "no question mark", "one sentence"],
)
def test_a_long_message_keeps_its_question_and_negation(question, text):
    read = question(text).text
    assert len(read) <= 400 and "they don't keep my photos" in read


def test_a_long_message_keeps_the_sentence_before_its_question(question):
    read = question(f"{CHATTER}They banned me in May. Can I appeal?").text
    assert read == "They banned me in May. Can I appeal?"


@pytest.mark.parametrize(
    ("intent", "general", "specific"),
    [
        ("sell", "does reddit sell my data?", "does reddit sell my location?"),
        ("collect", "what data does it collect?", "does it collect my blood type?"),
        ("security", "is my data encrypted?", "are calls end-to-end encrypted?"),
        ("retention", "how long do they keep my data", "how long do they keep my voicemails"),
        ("share", "do they share my data?", "do they share my data with Facebook?"),
    ],
)
def test_a_specific_question_keeps_its_practice_s_intent(question, intent, general, specific):
    found = [question(general), question(specific)]
    assert [(x.intent, x.specific) for x in found] == [(intent, False), (intent, True)]


@pytest.mark.parametrize(
    "text",
    [
        "when was the policy last updated?",
        "what happens if it gets bought?",
        "can my boss read my DMs on slack?",
        "does it keep logs?",
        "does it force disputes into arbitration?",
        "who represents reddit in the EU?",
        "can they see what I watch?",
        "do they keep my photos if I leave and if I ask them not to?",
        "if I sign up and do not confirm my email, do they keep it?",
        "do they record calls and for how long?",
        "do they record calls? if so, who listens?",
    ],
)
def test_a_specific_question_reaches_the_reader_whole(question, text):
    found = question(text, last=LAST)
    assert found.specific and found.text.split()[-1] == text.split()[-1].replace("slack", "site")


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("/sell reddit my location", "sell"),
        ("/optout reddit voice recordings", "opt_out"),
        ("what changed in reddit's policy?", "changes"),
        ("tell me when reddit changes its policy", "watch"),
        ("is reddit GDPR compliant?", "gdpr"),
        ("how do I bake bread?", "off_topic"),
    ],
)
def test_a_command_or_a_task_is_never_specific(question, text, intent):
    found = question(text)
    assert (found.intent, found.specific) == (intent, False)


def test_a_report_s_questions_are_never_specific(interpreter):
    assert {x.specific for x in interpreter.questions.for_a_report.values()} == {False}


def test_a_recipient_does_not_become_the_site(interpreter):
    request = interpreter.understand("do they send my photos to OpenAI for training?")
    assert not request.subjects and "OpenAI" in request.questions[0].text


@pytest.mark.parametrize(
    "text",
    [
        "does it sell my data and how long do they keep it?",
        "Does it sell my data? How long do they keep it? Thanks a lot",
        "I want to know if they sell my data and how long do they keep my data",
    ],
)
def test_two_general_questions_are_split(interpreter, text):
    found = interpreter.understand(text).questions
    assert [(x.intent, x.specific) for x in found] == [("sell", False), ("retention", False)]


def test_each_split_question_keeps_its_condition_and_its_object(interpreter):
    text = "if I delete my account, do they keep my photos and can others still see them?"
    assert [x.text for x in interpreter.understand(text).questions] == [
        "if I delete my account, do they keep my photos",
        "if I delete my account, can others still see my photos?",
    ]


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("why?", "why"),
        ("is that bad?", "why"),
        ("should I worry?", "why"),
        ("can I opt out of that?", "opt_out_of_that"),
        ("which of those two?", "which"),
    ],
)
def test_a_follow_up_needs_an_earlier_answer(interpreter, text, intent):
    meant = {"why": "cookies", "opt_out_of_that": "opt_out", "which": "compare"}[intent]
    request = interpreter.understand(text, last=LAST)
    assert (request.intent, request.explain) == (meant, intent == "why")
    alone = interpreter.understand(text)
    assert not (alone.explain or alone.about or alone.questions[0].purposes)


@pytest.mark.parametrize(
    "text",
    [
        "how do I opt out?",
        "how do I stop their emails?",
        "why do they want my birthday?",
        "is reddit bad?",
        "which is better, reddit or discord?",
        "and cookies?",
        "thanks, that helps",
        "/optout",
    ],
)
def test_a_look_alike_is_no_follow_up(interpreter, text):
    intent = interpreter.understand(text, last=LAST).intent
    assert intent == interpreter.understand(text).intent


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("can my 12 year old use tiktok?", 12),
        ("Can my twelve-year-old use it?", 12),
        ("my daughter is nine, is it ok for her", 9),
        ("im 15 can i join", 15),
        ("is it ok for a 10yo", 10),
        ("my nephew is 11 and wants a discord account. is he allowed one?", 11),
    ],
)
def test_a_question_on_who_may_join_has_an_age(question, text, age):
    found = question(text)
    assert (found.intent, found.age, found.specific) == ("children", age, False)


@pytest.mark.parametrize(
    "text",
    [
        "does it show ads to my 12 year old?",
        "does it collect data from my 8 year old?",
        "im 14 can my teacher see my messages",
        "can my 10 year old hide her profile?",
    ],
)
def test_another_question_with_an_age_is_specific(question, text):
    found = question(text)
    assert (found.age, found.specific) == (None, True)


@pytest.mark.parametrize(
    "text", ["is it for under 13s?", "is 30 days the limit", "is 2FA on", "it is 2026", "someone"]
)
def test_other_numbers_are_no_ages(text):
    assert age_in(text) is None


@pytest.mark.parametrize("text", ["?", "? ? ?", "and is", "🙂", "a" * 4000, "no " * 1300], ids=len)
def test_any_text_is_understood(interpreter, text):
    found = interpreter.understand(text, last=LAST).questions
    assert len(found) == 1 and len(found[0].text) <= 400
