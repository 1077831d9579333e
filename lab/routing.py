"""Train and measure the router, and the model that recognises follow-ups."""

import random
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from knowledge.models.encoder import Encoder
from knowledge.models.linear import Example, LinearModel
from knowledge.models.tokens import tokens
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora, intents
from lab.fitting import SEED, fit_exclusive
from lab.intents import SLOT, TrainingPhrase, variants
from lab.twins import find_twins
from lab.vectors import encode
from nlu import routing
from nlu.intents import SITE, nameless, prepared
from nlu.languages.en.ages import NUMBER_WORDS, age_in, without_ages
from nlu.languages.en.clauses import asking_part
from nlu.questions import CHILDREN, OTHER, TASKS, QuestionParser
from nlu.routing import AGE, GENERAL, NEW, SPECIFIC, TASK
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

C = 10.0
FOLDS = 3
MIN_COUNT = 3
GENERAL_USES = 2  # general questions that must have a word, for it to be usual in them
READER_WEIGHT = 0.3  # its questions outnumber all the others
NEW_WEIGHT = 0.3  # likewise, of messages that look nothing like a follow-up
AGE_WEIGHT = 2.0  # the route has few messages
PLAINLY_GENERAL = 0.7  # probability


@dataclass(frozen=True)
class LabelledMessage:
    """A labelled message. Those of one `group` share a wording, and so a fold."""

    text: str
    label: str
    group: str
    weight: float = 1.0

    @property
    def plain(self) -> str:
        return self.text.replace(SLOT, SITE)

    @property
    def variants(self) -> list[str]:
        return variants(TrainingPhrase(self.text, self.label, self.weight))


def written() -> list[LabelledMessage]:
    """Return the messages whose route is labelled. Borderline ones are left out."""
    marks = {text: mark for mark, text in corpora.table("routing/marked.tsv")}
    phrases = intents.written() + [
        TrainingPhrase(question, practice.intent)
        for practice in shipped_practices().values()
        for question in practice.questions
    ]
    cases = []
    for phrase in phrases:
        usual = TASK if phrase.intent in TASKS else SPECIFIC if phrase.intent == OTHER else GENERAL
        route = _route(phrase.text, phrase.intent, marks.get(phrase.text, usual))
        cases.append(LabelledMessage(phrase.text, route, phrase.text))
    for label, topic, text in corpora.table("routing/pairs.tsv"):
        second_of_pair = label == SPECIFIC and cases[-1].label in (GENERAL, AGE)
        group = cases[-1].group if second_of_pair else text
        cases.append(LabelledMessage(text, _route(text, topic, label), group))
    rng = random.Random(SEED)
    for label, text in corpora.table("routing/ages.tsv"):
        for age in (str(rng.randint(5, 19)), rng.choice(NUMBER_WORDS[4:19])):
            cases.append(LabelledMessage(text.replace("{age}", age), label, text, AGE_WEIGHT))
    return [case for case in cases if case.label != "borderline"]


def _route(text: str, topic: str, label: str) -> str:
    """Return the label, but AGE for a general question on children that gives an age."""
    return AGE if (topic, label) == (CHILDREN, GENERAL) and age_in(text) else label


def reader_questions(split: str) -> list[str]:
    return [row[-1] for row in corpora.table(f"reader/{split}.tsv") if row[0] != "policy"]


def follow_ups() -> list[LabelledMessage]:
    """Return the follow-ups and their look-alikes, and other messages that name no site."""
    cases = [
        LabelledMessage(text, label, text)
        for label, text in corpora.table("routing/follow_ups.tsv")
    ]
    taken = {corpora.text_key(case.text) for case in cases}
    others = [case.text for case in written()] + reader_questions("train")[::3]
    return cases + [
        LabelledMessage(text, NEW, text, NEW_WEIGHT)
        for text in others
        if SLOT not in text and corpora.text_key(text) not in taken
    ]


@dataclass(frozen=True)
class Router:
    model: LinearModel
    general_words: frozenset[str]

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        rows = self.model.probabilities(_route_examples(texts, self.general_words)).tolist()
        return [dict(zip(self.model.labels, row, strict=True)) for row in rows]


def _route_examples(texts: Sequence[str], general_words: Collection[str]) -> list[Example]:
    ready = [prepared(text) for text in texts]
    vectors = encode([nameless(text) for text in ready])
    return [
        routing.route_example(text, vector, general_words)
        for text, vector in zip(ready, vectors, strict=True)
    ]


def _columns(cases: Sequence[LabelledMessage]) -> tuple[list[str], list[str], list[float]]:
    """Return the text, label and weight of each variant."""
    rows = [(text, case) for case in cases for text in case.variants]
    return [text for text, _ in rows], [x.label for _, x in rows], [x.weight for _, x in rows]


def _fit_routes(cases: Sequence[LabelledMessage]) -> Router:
    uses = Counter(
        word
        for case in cases
        if case.label in (GENERAL, AGE)
        for word in set(tokens(nameless(asking_part(without_ages(prepared(case.plain))))))
    )
    chatter = tokens(" ".join(intents.OPENERS + intents.CLOSERS + intents.UNNAMED))
    words = frozenset(word for word, count in uses.items() if count >= GENERAL_USES).union(chatter)
    texts, labels, weights = _columns(cases)
    return Router(
        fit_exclusive(_route_examples(texts, words), labels, C, weights, MIN_COUNT), words
    )


def fit_router(cases: Sequence[LabelledMessage], for_reader: Sequence[str]) -> Router:
    """Fit on the cases, and then again with the reader's questions as specific ones.

    A few of those are general ("does it use cookies?"), and the first fit picks them out.
    """
    extra = [LabelledMessage(text, SPECIFIC, text, READER_WEIGHT) for text in for_reader]
    chances = _fit_routes(cases).chances([case.plain for case in extra])
    general = [own[GENERAL] + own[AGE] >= PLAINLY_GENERAL for own in chances]
    kept = [case for case, is_general in zip(extra, general, strict=True) if not is_general]
    return _fit_routes([*cases, *kept])


def fit_follow_ups(cases: Sequence[LabelledMessage]) -> LinearModel:
    texts, labels, weights = _columns(cases)
    return fit_exclusive(intents.examples(texts), labels, intents.C, weights)


def train() -> None:
    router = fit_router(written(), reader_questions("train"))
    router.model.save(routing.WEIGHTS)
    lines = textwrap.wrap(" ".join(sorted(router.general_words)), 100, break_on_hyphens=False)
    routing.GENERAL_WORDS.write_text("\n".join([*lines, ""]), "utf-8")
    fit_follow_ups(follow_ups()).save(routing.FOLLOW_UP_WEIGHTS)


def evaluate() -> dict[str, float]:
    """Return cross-validated figures, and counts on texts that are never trained on."""
    return _routes_cross_validated() | _follow_ups_cross_validated() | _as_understood()


def _folds(
    cases: Sequence[LabelledMessage],
) -> Iterator[tuple[list[LabelledMessage], list[LabelledMessage]]]:
    """Yield the cases to fit on and those to score. Groups and near twins stay together."""
    texts = [case.plain for case in cases]
    first = {case.group: number for number, case in enumerate(cases)}
    links = [(number, first[case.group]) for number, case in enumerate(cases)]
    links += [(number, x) for number, own in enumerate(find_twins(texts, texts)) for x in own]
    graph = csr_matrix((np.ones(len(links)), tuple(zip(*links, strict=True))), (len(cases),) * 2)
    _, clusters = connected_components(graph, directed=False)
    for fold in range(FOLDS):
        held_out = clusters % FOLDS == fold
        yield (
            [case for case, is_held in zip(cases, held_out, strict=True) if not is_held],
            [case for case, is_held in zip(cases, held_out, strict=True) if is_held],
        )


def _routes_cross_validated() -> dict[str, float]:
    for_reader = reader_questions("train")
    plain = [text.replace(SLOT, SITE) for text in for_reader]
    found: dict[str, list[dict[str, float]]] = {}
    for rest, held_out in _folds(written()):
        twins = set().union(*find_twins([case.plain for case in held_out], plain))
        router = fit_router(rest, [x for number, x in enumerate(for_reader) if number not in twins])
        chances = router.chances([case.plain for case in held_out])
        for case, own in zip(held_out, chances, strict=True):
            found.setdefault(case.label, []).append(own)

    def share_of_age(label: str) -> float:
        return fmean(max(own, key=own.__getitem__) == AGE for own in found[label])

    return {
        "routing_specific_recall": fmean(map(routing.is_specific, found[SPECIFIC])),
        "routing_general_recall": 1 - fmean(map(routing.is_specific, found[GENERAL])),
        "routing_age_recall": share_of_age(AGE),
        "routing_specific_taken_for_age": share_of_age(SPECIFIC),
    }


def _follow_ups_cross_validated() -> dict[str, float]:
    outcomes: dict[str, list[bool]] = {"recall": [], "look_alikes_kept": [], "others_kept": []}
    for rest, held_out in _folds(follow_ups()):
        model = fit_follow_ups(rest)
        chances = model.probabilities(intents.examples([case.plain for case in held_out]))
        for case, own in zip(held_out, chances, strict=True):
            sure = own.max() >= routing.SURE_OF_FOLLOW_UP
            found = model.labels[own.argmax()] if sure else NEW
            kind = "look_alikes_kept" if case.weight == 1 else "others_kept"
            outcomes[kind if case.label == NEW else "recall"].append(found == case.label)
    return {f"follow_up_{name}": fmean(right) for name, right in outcomes.items()}


def _as_understood() -> dict[str, float]:
    """Count where whole messages go. Only `facts` and `sell` ask general questions."""
    parser = QuestionParser(Encoder.load(), shipped_practices())
    interpreter = Interpreter(parser, SiteFinder(Directory.load(None), frozenset), {}, ())
    texts = {
        name: [row["question"] for row in corpora.rows(f"modern/{name}.jsonl")]
        for name in ("facts", "sell", "questions")
    }
    texts["reader_dev"] = [x.replace(SLOT, "shop.example") for x in reader_questions("dev")]
    figures: dict[str, float] = {}
    last = interpreter.understand("can my boss read my messages?")
    for name, messages in texts.items():
        requests = [interpreter.understand(text, last=last) for text in messages]
        counts = {
            "cases": len(requests),
            "specific": sum(x.questions[0].specific for x in requests),
            "task": sum(x.intent in TASKS for x in requests),
            "follow_up": sum(
                x.explain or bool(x.about) or x.questions[0].text.startswith("I asked")
                for x in requests
            ),
            "two_readings": sum(x.rival is not None for x in requests),
            "split": sum(len(x.questions) > 1 for x in requests),
        }
        figures |= {f"routing_{name}_{figure}": count for figure, count in counts.items()}
    return figures
