"""Train and measure the models that read messages in other languages than English."""

import random
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Encoder
from knowledge.models.linear import Example, LinearModel
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora, intents, routing
from lab.fitting import SEED, DesignMatrix
from lab.intents import SLOT, mistyped
from lab.twins import unseen
from lab.vectors import encode_multilingual
from lab.word_lists import write_words
from nlu.intents import SITE
from nlu.languages.phrases import MESSAGE_LANGUAGES, unaccented
from nlu.multilingual import models
from nlu.multilingual.forms import age_in
from nlu.questions import CHILDREN, OTHER, TASKS, QuestionParser
from nlu.request import Request
from nlu.routing import AGE, GENERAL, NEW, SPECIFIC, TASK
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

LANGUAGES = MESSAGE_LANGUAGES[1:]
FOLLOW_UPS = ("why", "which", "opt_out_of_that")
C, TOLERANCE, MIN_COUNT = 20.0, 5e-4, 2
ENGLISH_WEIGHT = 0.3  # they outnumber the others, and teach only through their vectors
NEW_WEIGHT = 0.3  # of messages that look nothing like a follow-up
NAMES = ("Spotify", "tiktok", "shop.example", "Signal", "WhatsApp", "zalando", "Zoom", "insta")


@dataclass(frozen=True)
class WrittenMessage:
    """`topic` is an intent, a practice or a kind of follow-up."""

    text: str
    topic: str
    route: str
    language: str

    @property
    def plain(self) -> str:
        return self.text.replace(SLOT, SITE)

    @property
    def intent(self) -> str:
        practice = shipped_practices().get(self.topic)
        return practice.intent if practice else self.topic

    @property
    def variants(self) -> list[str]:
        """The message as written, and as typed in haste."""
        if self.language == ENGLISH:
            return [self.plain]
        rng = random.Random(f"{SEED}{self.text}")
        rough = unaccented(self.plain).lower().replace("¿", "").replace("-", " ")
        rough = rough.rstrip(" ?.") if rough[-1] in "?." else f"{rough}?"
        return [self.plain, mistyped(rough, rng) if rng.random() < 0.5 else rough]


def written(language: str, part: str) -> list[WrittenMessage]:
    """Return the messages of a language's "train" or "test" file, whose README has the format."""
    messages, topic, is_specific = [], "", False
    path = corpora.DATA / "messages" / f"{language}.{part}.txt"
    for line in filter(None, path.read_text("utf-8").splitlines()):
        if line.startswith("# "):
            _, topic, *marks = line.split()
            is_specific = SPECIFIC in marks or topic == OTHER
            continue
        route = TASK if topic in TASKS else SPECIFIC if is_specific else GENERAL
        if (topic, route) == (CHILDREN, GENERAL) and age_in(line, language) is not None:
            route = AGE
        messages.append(WrittenMessage(line, topic, route, language))
    return messages


def _in_english() -> list[WrittenMessage]:
    """Return the English models' phrases. One whose route is borderline has none."""
    routes = {case.text: case.label for case in routing.written()}
    own = [
        intents.TrainingPhrase(question, practice.intent)
        for practice in shipped_practices().values()
        for question in practice.questions
    ]
    practices = [x for x in shipped_practices().values() if x.intent == OTHER and x.asked_with]
    messages = []
    for phrase in intents.written() + intents.paired() + own:
        # English questions on these go to the reader. In other languages, it can't judge them.
        is_either = any(x.asked_with and x.asked_with.search(phrase.text) for x in practices)
        route = "" if is_either else routes.get(phrase.text, "")
        messages.append(WrittenMessage(phrase.text, phrase.intent, route, ENGLISH))
    follow_ups = corpora.table("routing/follow_ups.tsv")
    return messages + [WrittenMessage(text, label, "", ENGLISH) for label, text in follow_ups]


def _fit(
    messages: Sequence[WrittenMessage], labels: Sequence[str], stems: frozenset[str] | None = None
) -> LinearModel:
    """Fit a model to each message's variants. With `stems`, it sees what the router sees."""
    rows = [
        (x, text, label) for x, label in zip(messages, labels, strict=True) for text in x.variants
    ]
    vectors = encode_multilingual([models.for_encoder(text) for _, text, _ in rows])
    examples: list[Example] = [
        models.example(text, vector) if stems is None else models.route_example(text, vector, stems)
        for (_, text, _), vector in zip(rows, vectors, strict=True)
    ]
    weights = [
        (ENGLISH_WEIGHT if x.language == ENGLISH else 1) * (NEW_WEIGHT if label == NEW else 1)
        for x, _, label in rows
    ]
    design = DesignMatrix(examples, MIN_COUNT)
    fitted = LogisticRegression(C=C, solver="newton-cg", tol=TOLERANCE)
    fitted.fit(design.matrix.astype(np.float32), [row[2] for row in rows], sample_weight=weights)
    return design.model(fitted.classes_, fitted.coef_, fitted.intercept_, multi_label=False)


def list_words() -> None:
    names = Directory.load(None).names
    for language in LANGUAGES:
        write_words(language, (x.text for x in written(language, "train")), names)


def train() -> None:
    list_words()
    messages = [x for language in LANGUAGES for x in written(language, "train")] + _in_english()
    asked = [x for x in messages if x.topic not in (*FOLLOW_UPS, NEW)]
    _fit(asked, [x.intent for x in asked]).save(models.INTENTS)

    routed = [x for x in asked if x.route]
    general = (x for x in routed if x.route in (GENERAL, AGE))
    uses = Counter(stem for x in general for stem in set(models.asked_stems(x.plain)))
    stems = frozenset(stem for stem, count in uses.items() if count >= routing.GENERAL_USES)
    _fit(routed, [x.route for x in routed], stems).save(models.ROUTES)
    lines = textwrap.wrap(" ".join(sorted(stems)), 100)
    models.GENERAL_STEMS.write_text("\n".join([*lines, ""]), "utf-8")

    siteless = [x for x in messages if SLOT not in x.text]
    labels = [x.topic if x.topic in FOLLOW_UPS else NEW for x in siteless]
    _fit(siteless, labels).save(models.FOLLOW_UPS)


def understood() -> list[tuple[WrittenMessage, int, Request]]:
    """Return each held-back message that has no twin in training, its sites' count and request."""
    parser = QuestionParser(Encoder.load(), shipped_practices())
    interpreter = Interpreter(parser, SiteFinder(Directory.load(None), frozenset), {}, ())
    last, rng, found = interpreter.understand("does it use cookies?"), random.Random(SEED), []
    for language in LANGUAGES:
        held_back = written(language, "test")
        trained_on = [x.plain for x in written(language, "train")]
        for number in unseen([x.plain for x in held_back], trained_on):
            message = held_back[number]
            names = rng.sample(NAMES, message.text.count(SLOT))
            text = message.text.replace(SLOT, "{}").format(*names)
            found.append((message, len(names), interpreter.understand(text, last=last)))
    return found


def evaluate() -> dict[str, float]:
    """Return figures on whole messages, each as if it came in an English conversation."""
    cases = understood()
    asked = [(x, request) for x, _, request in cases if x.topic not in FOLLOW_UPS]
    general = [(x, request.questions[0]) for x, request in asked if x.route == GENERAL]
    specific = [request.questions[0] for x, request in asked if x.route == SPECIFIC]
    return {
        "messages_cases": len(cases),
        "messages_language": fmean(request.language == x.language for x, _, request in cases),
        "messages_sites": fmean(len(request.subjects) == count for _, count, request in cases),
        "messages_intent": fmean(request.as_json()["intent"] == x.intent for x, request in asked),
        "messages_general_answered": fmean(
            q.topic == x.topic and not q.specific for x, q in general
        ),
        "messages_specific_recall": fmean(question.specific for question in specific),
    }
