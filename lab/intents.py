"""Train and measure the intent matcher. As a script, rebuild the typo list real.txt."""

import json
import os
import random
import re
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from sklearn.linear_model import LogisticRegression

from knowledge.models.linear import Example, LinearModel, shipped
from knowledge.taxonomy.practice import shipped_practices
from lab import COMMAND, corpora
from lab.fitting import SEED, DesignMatrix
from lab.twins import find_twins, unseen
from lab.vectors import encode
from nlu.intents import SITE, WEIGHTS, example, is_unsure, nameless, prepared
from nlu.languages.en.typos import WORDS, nearest
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder

C = 20.0
TOLERANCE = 5e-4  # fit_exclusive's tighter one takes several times as long on 27 classes
MIN_COUNT = 3
FOLDS = 3
CROWD_WEIGHT = 0.4  # privacyqa is mostly about collection, which chat is not
PRACTICE_WEIGHT = 3.0  # a practice's own questions must come out right
PAIR_WEIGHT = 0.5  # they come two to a wording, and have no counterpart for the tasks
SLOT = "{site}"
THE_APP = re.compile(r"\b(this|the) app\b")  # how privacyqa's questions name their site
UNNAMED = ["it", "this app", "this site", "this company", "this website"]
SYLLABLES = [
    "zo", "ka", "vi", "lu", "mer", "tro", "pix", "na", "bel", "quo", "dex", "ri", "fy", "go",
]  # fmt: skip
OPENERS = [
    "hey", "hi,", "quick question:", "um", "ok so", "sorry,", "pls", "yo", "and", "btw", "hello!",
]  # fmt: skip
CLOSERS = [
    "thanks", "pls", "lol", "??", "🤔", "😬", "please", "thx", "!!", "🙏", "tho", "just curious",
]  # fmt: skip
# privacyqa's categories, and the intents that agree with each.
AGREES = {
    "first": {"collect", "location", "biometrics", "cookies", "targeted_ads", "ai_training"},
    "third": {"sell", "share", "government", "targeted_ads", "transfers"},
    "datasecurity": {"security"},
    "dataretention": {"retention", "deletion"},
    "user_access": {"access", "deletion"},
    "user_choice": {"opt_out", "deletion"},
    "audiences": {"children", "transfers", "gdpr"},
    "other": {"other", "contact", "report", "change_notice"},
}


@dataclass(frozen=True)
class TrainingPhrase:
    text: str
    intent: str
    weight: float = 1.0

    @property
    def plain(self) -> str:
        return self.text.replace(SLOT, SITE)

    @property
    def fold(self) -> int:
        return crc32(corpora.text_key(self.text).encode()) % FOLDS


def written() -> list[TrainingPhrase]:
    """Return the phrases of lab/data/intents."""
    return [
        TrainingPhrase(text, path.stem)
        for path in sorted((corpora.DATA / "intents").glob("*.txt"))
        for text in path.read_text("utf-8").splitlines()
    ]


def paired() -> list[TrainingPhrase]:
    """Return the general and specific questions of lab/data/routing, with their intents."""
    intents = {name: practice.intent for name, practice in shipped_practices().items()}
    rows = corpora.table("routing/pairs.tsv")
    return [TrainingPhrase(text, intents.get(topic, topic), PAIR_WEIGHT) for _, topic, text in rows]


def borrowed() -> list[TrainingPhrase]:
    """Return the labelled questions of privacyqa's `train` split, and each practice's own."""
    rows = corpora.rows("privacyqa/questions.jsonl")
    questions = [row["question"] for row in rows if row["split"] == "train"]
    asked = {corpora.text_key(question): question for question in questions}
    labels = corpora.table("intents/privacyqa.tsv")
    return [
        TrainingPhrase(THE_APP.sub(SLOT, asked[key], count=1), intent, CROWD_WEIGHT)
        for key, intent in labels
    ] + [
        TrainingPhrase(question, practice.intent, PRACTICE_WEIGHT)
        for practice in shipped_practices().values()
        for question in practice.questions
    ]


def mistyped(text: str, rng: random.Random) -> str:
    """Return the text with a letter dropped, swapped, doubled or replaced."""
    words = [x for x in re.finditer(r"[a-z]{4,}", text) if x[0] != SITE]
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    one, two = text[at], text[at + 1]
    slip = rng.choice([two, two + one, one + one + two, rng.choice("aeiourstn") + two])
    return text[:at] + slip + text[at + 2 :]


def variants(phrase: TrainingPhrase) -> list[str]:
    """Return the phrase as written, and with another name for the site, a typo or some chatter."""
    rng = random.Random(f"{SEED}{phrase.text}")
    if phrase.weight < 1:  # the crowd's questions and the pairs are rough already
        return [phrase.plain]

    def name(_: re.Match[str]) -> str:
        brand = "".join(rng.sample(SYLLABLES, rng.randint(2, 3)))
        return rng.choice([SITE, brand, brand, rng.choice(UNNAMED)])

    rough = re.sub(SLOT, name, phrase.text)
    rough = re.sub(r"\b(it|they)\b", SITE, rough, count=1) if SLOT not in phrase.text else rough
    rough = rough.rstrip("?.") if rough[-1] in "?." else rough + rng.choice(["?", "?", "."])
    if rng.random() < 0.5:
        rough = mistyped(rough, rng)
    if rng.random() < 0.25:
        rough = f"{rng.choice(OPENERS)} {rough}"
    if rng.random() < 0.25:
        rough = f"{rough} {rng.choice(CLOSERS)}"
    return [phrase.plain, rough]


def examples(texts: Sequence[str]) -> list[Example]:
    ready = [prepared(text) for text in texts]
    vectors = encode([nameless(text) for text in ready])
    return [example(*pair) for pair in zip(ready, vectors, strict=True)]


def fit(phrases: Sequence[TrainingPhrase]) -> LinearModel:
    texts, labels, weights = zip(
        *((text, phrase.intent, phrase.weight) for phrase in phrases for text in variants(phrase)),
        strict=True,
    )
    design = DesignMatrix(examples(texts), MIN_COUNT)
    fitted = LogisticRegression(C=C, solver="newton-cg", tol=TOLERANCE)
    fitted.fit(design.matrix.astype(np.float32), labels, sample_weight=weights)
    return design.model(fitted.classes_, fitted.coef_, fitted.intercept_, multi_label=False)


def train() -> None:
    fit(written() + paired() + borrowed()).save(WEIGHTS)


def evaluate() -> dict[str, float]:
    """Return figures on texts that have no near twin among the phrases trained on."""
    trained_on = [phrase.plain for phrase in written() + paired() + borrowed()]
    return _cross_validated() | _on_privacyqa(trained_on) | _on_messages(trained_on)


def _cross_validated() -> dict[str, float]:
    """Score each variant of each written phrase, by a model that saw neither it nor a twin."""
    own = written()
    phrases = own + paired() + borrowed()
    truth, by_fold = [], []
    for fold in range(FOLDS):
        held_out = [phrase for phrase in own if phrase.fold == fold]
        rest = [phrase for phrase in phrases if phrase.fold != fold]
        twins = set().union(*find_twins([x.plain for x in held_out], [x.plain for x in rest]))
        model = fit([phrase for number, phrase in enumerate(rest) if number not in twins])
        cases = [(phrase.intent, text) for phrase in held_out for text in variants(phrase)]
        by_fold.append(model.probabilities(examples([text for _, text in cases])))
        truth += [intent for intent, _ in cases]
    probabilities = np.vstack(by_fold)
    best_two = np.argsort(-probabilities)[:, :2]
    right = np.array(model.labels)[best_two] == np.array(truth)[:, None]
    unsure = [is_unsure(*pair) for pair in np.take_along_axis(probabilities, best_two, 1)]
    return {
        "intent_accuracy": float(right[:, 0].mean()),
        "intent_top2_accuracy": float(right.any(1).mean()),
        "intent_unsure_share": fmean(unsure),
        "intent_unsure_accuracy": float(right[unsure, 0].mean()),
        "intent_unsure_top2_accuracy": float(right[unsure].any(1).mean()),
    }


def _on_privacyqa(trained_on: Sequence[str]) -> dict[str, float]:
    """Measure how often the intent fits a category that privacyqa's experts gave a question."""
    rows = corpora.rows("privacyqa/questions.jsonl")
    rows = [row for row in rows if row["split"] == "test" and row["categories"]]
    questions = [THE_APP.sub(SITE, row["question"], count=1) for row in rows]
    rows = [rows[number] for number in unseen(questions, trained_on)]
    model = shipped(WEIGHTS)
    best = model.scores(examples([row["question"] for row in rows])).argmax(1)
    agreed = [
        any(model.labels[column] in AGREES[category] for category in row["categories"])
        for row, column in zip(rows, best, strict=True)
    ]
    return {
        "intent_privacyqa_twins": len(questions) - len(rows),
        "intent_privacyqa_cases": len(rows),
        "intent_privacyqa_agreement": fmean(agreed),
    }


def _on_messages(trained_on: Sequence[str]) -> dict[str, float]:
    """Measure the intent as `score messages` does, but without the twins of training phrases."""
    rows = corpora.rows("modern/messages.jsonl")
    finder = SiteFinder(Directory.load(None), frozenset)
    texts = [_with_placeholders(row["text"], finder) for row in rows]
    rows = [rows[number] for number in unseen(texts, trained_on)]
    with TemporaryDirectory() as home:
        replies = subprocess.check_output(
            [COMMAND, "parse", "-"],
            input="\n".join(row["text"].replace("\n", " ") for row in rows),
            env=os.environ | {"FINEPRINT_HOME": home},
            encoding="utf-8",
        )
    right = [
        json.loads(reply)["intent"] == row["intent"]
        for row, reply in zip(rows, replies.splitlines(), strict=True)
    ]
    return {
        "intent_messages_twins": len(texts) - len(rows),
        "intent_messages_cases": len(rows),
        "intent_messages_accuracy": fmean(right),
    }


def _with_placeholders(text: str, finder: SiteFinder) -> str:
    for mention in reversed(finder.find(text)):
        text = f"{text[: mention.start]}{SITE}{text[mention.end :]}"
    return text


def list_real_words(dictionary: Path) -> None:
    """Write to real.txt those words of a whole dictionary that would otherwise be corrected."""
    words = {
        x.lower() for x in dictionary.read_text("utf-8").split() if x.isascii() and x.isalpha()
    }
    near = sorted(word for word in words if len(word) > 2 and nearest(word) not in (None, word))
    path = WORDS / "real.txt"
    notice = [line for line in path.read_text("utf-8").splitlines() if line.startswith("#")]
    path.write_text("\n".join([*notice, *textwrap.wrap(" ".join(near), 100), ""]), "utf-8")


if __name__ == "__main__":
    list_real_words(Path(sys.argv[1]))
