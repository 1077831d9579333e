import pytest

from knowledge.taxonomy.practice import shipped_practices
from nlu.intents import SITE, read_intent
from nlu.languages.en.typos import correct

PLAIN = {
    "sell": "Does @ sell information about its customers?",
    "share": "Which third parties does @ give my details to?",
    "collect": "What personal details does @ gather about me?",
    "location": "Does @ record my GPS position?",
    "biometrics": "Will @ scan my face or fingerprints?",
    "targeted_ads": "Does @ personalise the ads that I see?",
    "cookies": "Which cookies does @ put in my browser?",
    "retention": "For how long will @ store my records?",
    "deletion": "How can I have @ erase my account?",
    "access": "Can I download a copy of my @ data?",
    "security": "Does @ encrypt what I upload?",
    "government": "Would @ give my records to the police?",
    "ai_training": "Are my photos used to train AI at @?",
    "children": "May a child of nine use @?",
    "transfers": "Does @ send my data to other countries?",
    "change_notice": "Does @ notify people before it changes the policy?",
    "contact": "What is the email address of the privacy team at @?",
    "letter": "Please draft an email asking @ to erase my records.",
    "opt_out": "How do I make @ stop emailing me?",
    "report": "Is @ a trustworthy site?",
    "compare": "Which is more private, @ or @?",
    "changes": "What did @ change in its latest policy?",
    "watch": "Alert me whenever @ updates its policy.",
    "unwatch": "Please stop watching @ for me.",
    "gdpr": "Does the policy of @ meet the GDPR?",
    "help": "What sort of things can you do?",
    "other": "Does @ force disputes into arbitration?",
    "off_topic": "How do I bake ginger cookies?",
}
ROUGH = [
    ("sell", "is @ sellign my dtaa"),
    ("sell", "does blorptastic sell my kids' data"),
    ("location", "and location?"),
    ("cookies", "cookies?"),
    ("off_topic", "thanks a lot!"),
    ("retention", "well " * 800 + "how long does @ keep my data?"),
]


@pytest.mark.parametrize(("intent", "text"), [*PLAIN.items(), *ROUGH], ids=lambda x: x[:30])
def test_a_question_gets_its_intent(encoder, intent, text):
    reading = read_intent(text.replace("@", SITE), encoder.encode)
    assert (reading.ranked[0][0], reading.unsure) == (intent, False)


def test_each_practice_s_own_questions_get_its_intent(encoder):
    for practice in shipped_practices().values():
        for question in practice.questions:
            assert read_intent(question, encoder.encode).ranked[0][0] == practice.intent, question


def test_the_corrected_text_is_encoded_once(encoder):
    calls = []
    reading = read_intent("Do they sel my DTAA", lambda x: calls.append(x) or encoder.encode(x))
    assert calls == [[reading.text]] == [["do they sell my data"]]
    assert (reading.vector == encoder.encode([reading.text])[0]).all()


@pytest.mark.parametrize("text", ["", " ", "🙂", "???", "a" * 4000, '"x" OR (y*'], ids=len)
def test_any_text_ranks_every_intent(encoder, text):
    ranked = dict(read_intent(text, encoder.encode).ranked)
    assert set(ranked) == set(PLAIN)
    assert sum(ranked.values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "text", ["tell", "seal", "shave", "date", "trick", "polite", "witch", "cooker", "sel.example"]
)
def test_real_words_and_addresses_are_not_corrected(text):
    assert correct(text) == text
