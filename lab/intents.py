"""Train and measure the intent matcher. As a script, rebuild nlu/data/real.txt."""

import hashlib
import random
import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.linear_model import LogisticRegression

from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora
from lab.fitting import SEED, Design
from lab.vectors import encode
from nlu.intents import SITE, WEIGHTS, example, is_unsure, nameless, prepared
from nlu.languages.en.typos import WORDS, nearest

C = 20.0
TOLERANCE = 5e-4  # fit_exclusive's tighter one takes several times as long on 27 classes
MIN_COUNT = 3
FOLDS = 3
CROWD_WEIGHT = 0.4  # privacyqa is mostly about collection, which chat is not
PRACTICE_WEIGHT = 3.0  # a practice's own questions must come out right
SLOT = "{site}"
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
class Phrase:
    text: str
    intent: str
    weight: float = 1.0

    @property
    def fold(self) -> int:
        return crc32(key(self.text).encode()) % FOLDS


def key(question: str) -> str:
    """What a question's label is filed under, so that no corpus text enters the repository."""
    return hashlib.sha256(re.sub(r"[\W_]+", "", question.casefold()).encode()).hexdigest()[:12]


def written() -> list[Phrase]:
    return [
        Phrase(text, path.stem)
        for path in sorted((corpora.DATA / "intents").glob("*.txt"))
        for text in path.read_text("utf-8").splitlines()
    ]


def borrowed() -> list[Phrase]:
    """The labelled questions of privacyqa's `train` split, and each practice's own."""
    rows = corpora.rows("privacyqa/questions.jsonl")
    asked = {key(row["question"]): row["question"] for row in rows if row["split"] == "train"}
    labels = corpora.table("intents/privacyqa.tsv")
    return [
        Phrase(re.sub(r"\b(this|the) app\b", SLOT, asked[filed], count=1), intent, CROWD_WEIGHT)
        for filed, intent in labels
    ] + [
        Phrase(question, practice.intent, PRACTICE_WEIGHT)
        for practice in shipped_practices().values()
        for question in practice.questions
    ]


def mistyped(text: str, chance: random.Random) -> str:
    words = [x for x in re.finditer(r"[a-z]{4,}", text) if x[0] != SITE]
    if not words:
        return text
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    one, two = text[at], text[at + 1]
    slip = chance.choice([two, two + one, one + one + two, chance.choice("aeiourstn") + two])
    return text[:at] + slip + text[at + 2 :]


def variants(phrase: Phrase) -> list[str]:
    """The phrase as written, then roughed up: another name for the site, a slip, some chatter."""
    chance = random.Random(f"{SEED}{phrase.text}")
    plain = phrase.text.replace(SLOT, SITE)
    if phrase.weight < 1:
        return [plain]

    def name(_: re.Match[str]) -> str:
        brand = "".join(chance.sample(SYLLABLES, chance.randint(2, 3)))
        return chance.choice([SITE, brand, brand, chance.choice(UNNAMED)])

    rough = re.sub(SLOT, name, phrase.text)
    rough = re.sub(r"\b(it|they)\b", SITE, rough, count=1) if SLOT not in phrase.text else rough
    rough = rough.rstrip("?.") if rough[-1] in "?." else rough + chance.choice(["?", "?", "."])
    if chance.random() < 0.5:
        rough = mistyped(rough, chance)
    if chance.random() < 0.25:
        rough = f"{chance.choice(OPENERS)} {rough}"
    if chance.random() < 0.25:
        rough = f"{rough} {chance.choice(CLOSERS)}"
    return [plain, rough]


def examples(texts: Sequence[str]) -> list[Example]:
    ready = [prepared(text) for text in texts]
    vectors = encode([nameless(text) for text in ready])
    return [example(*pair) for pair in zip(ready, vectors, strict=True)]


def fit(phrases: Sequence[Phrase]) -> LinearModel:
    texts = [text for x in phrases for text in variants(x)]
    sources = [x for x in phrases for _ in variants(x)]
    labels, weights = [x.intent for x in sources], [x.weight for x in sources]
    design = Design(examples(texts), MIN_COUNT)
    fitted = LogisticRegression(C=C, solver="newton-cg", tol=TOLERANCE)
    fitted.fit(design.matrix.astype(np.float32), labels, sample_weight=weights)
    return design.model(fitted.classes_, fitted.coef_, fitted.intercept_, multi_label=False)


def train() -> None:
    fit(written() + borrowed()).save(WEIGHTS)


def cross_validated() -> tuple[list[tuple[Phrase, str]], Floats, list[LinearModel]]:
    """Each variant of each written phrase, its held-out probabilities, and the folds' models."""
    own, others = written(), borrowed()
    held, chances, models = [], [], []
    for fold in range(FOLDS):
        models.append(fit([x for x in own + others if x.fold != fold]))
        batch = [(x, text) for x in own if x.fold == fold for text in variants(x)]
        chances.append(models[-1].probabilities(examples([text for _, text in batch])))
        held += batch
    return held, np.vstack(chances), models


def evaluate() -> dict[str, float]:
    held, chances, models = cross_validated()
    order = np.argsort(-chances)[:, :2]
    truth = np.array([phrase.intent for phrase, _ in held])
    right = np.array(models[0].labels)[order] == truth[:, None]
    unsure = np.array([is_unsure(*pair) for pair in np.take_along_axis(chances, order, 1)])
    return {
        "intent_accuracy": float(right[:, 0].mean()),
        "intent_top2_accuracy": float(right.any(1).mean()),
        "intent_unsure_share": float(unsure.mean()),
        "intent_unsure_accuracy": float(right[unsure, 0].mean()),
        "intent_unsure_top2_accuracy": float(right[unsure].any(1).mean()),
        "intent_privacyqa_agreement": _agreement(shipped(WEIGHTS)),
    }


def _agreement(model: LinearModel) -> float:
    """How often the intent fits a category that privacyqa's experts gave a test question."""
    rows = corpora.rows("privacyqa/questions.jsonl")
    rows = [row for row in rows if row["split"] == "test" and row["categories"]]
    best = model.scores(examples([row["question"] for row in rows])).argmax(1)
    agreed = [
        any(model.labels[at] in AGREES[category] for category in row["categories"])
        for row, at in zip(rows, best, strict=True)
    ]
    return float(np.mean(agreed))


def list_real_words(dictionary: Path) -> None:
    """Keep, of a whole dictionary, just the words that would otherwise be corrected."""
    words = {
        x.lower() for x in dictionary.read_text("utf-8").split() if x.isascii() and x.isalpha()
    }
    near = sorted(word for word in words if len(word) > 2 and nearest(word) not in (None, word))
    path = WORDS / "real.txt"
    notice = [line for line in path.read_text("utf-8").splitlines() if line.startswith("#")]
    path.write_text("\n".join([*notice, *textwrap.wrap(" ".join(near), 100), ""]), "utf-8")


if __name__ == "__main__":
    list_real_words(Path(sys.argv[1]))
