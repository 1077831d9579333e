"""The labelled policies. lab/data/actions/README.md has the labels' format."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.analysis import stances
from knowledge.document.formats import Format
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import DIMENSIONS
from knowledge.policy import Passage
from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.routes.candidates import PossibleRoutes, Route, candidates_in, granted
from knowledge.verdicts.routes.cues import DELETION
from lab import corpora, vectors
from lab.corpora import Record
from lab.fitting import SEED
from lab.fresh import contains, letters, link_key

SITE = "site.example"
BASE = f"https://{SITE}/"
PAGES = {"modern": "modern/policies/{}.md", "c3pa": "c3pa/pages/{}.html.gz"}
COMPOSED, OTHERS = 120, 5  # policies, and the sentences in each that answer nothing
COMPOSED_WEIGHT = 0.25
CHANCES = {"own": 0.4, "grant": 0.6, "rights": 0.4, "contact": 0.8}  # that it has such a sentence
OPENING = "# Teapot privacy policy\n\n" + "Teapot Ltd runs Teapot, a service for tea drinkers.\n\n"


@dataclass(frozen=True, eq=False)
class Case:
    labels: Record
    found: PossibleRoutes
    weight: float = 1.0


def labels_in(name: str) -> list[Record]:
    lines = (corpora.DATA / "actions" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def labelled_cases() -> list[Case]:
    return [
        Case(labels, candidates_of(corpora.parse_page(content, format)[1]))
        for labels, content, format in labelled_pages("training")
    ]


def labelled_pages(name: str) -> Iterator[tuple[Record, bytes, Format]]:
    texts = corpora.unlabelled_policies()
    for labels in labels_in(name):
        corpus = labels["corpus"]
        if corpus in PAGES:
            content = corpora.content(corpora.ROOT / PAGES[corpus].format(labels["name"]))
        else:
            content = texts[labels["name"]].encode()
        yield labels, content, Format.HTML if corpus == "c3pa" else Format.MARKDOWN


def composed_cases() -> list[Case]:
    """Return short policies made of written sentences, which teach the rarer kinds of address."""
    rng, rows = random.Random(SEED), corpora.table("actions/written.tsv")
    of_kind = {kind: [x for x in rows if x[0] == kind] for kind in [*CHANCES, "other"]}
    cases = []
    for _ in range(COMPOSED):
        chosen = [rng.choice(of_kind[kind]) for kind, x in CHANCES.items() if rng.random() < x]
        for other in rng.sample(of_kind["other"], OTHERS):
            chosen.insert(rng.randint(0, len(chosen)), other)
        cases.append(_composed(chosen))
    return cases


def _composed(rows: Sequence[Sequence[str]]) -> Case:
    page = OPENING + "".join(f"## {heading}\n\n{text}\n\n" for _, heading, text in rows)
    found = candidates_of(corpora.parse_page(page.encode(), Format.MARKDOWN)[1])
    kinds = iter(kind for kind, *_ in rows)
    kind_of, kind = {}, "other"
    for passage in found.passages[2:]:
        kind = next(kinds) if passage.sentence.kind == "heading" else kind
        kind_of[passage.number] = kind

    def routes(*wanted: str) -> list[Route]:
        return [route for route in found.routes if kind_of.get(route.passage.number) in wanted]

    is_granted = any(kind == "grant" for kind, *_ in rows)
    ways = routes("own", "rights") or (routes("contact") if is_granted else [])
    best = routes("own") or ways
    linked = {route.passage.number for route in ways if route.address}
    plain = [letters(x.passage.sentence.text) for x in ways if x.passage.number not in linked]
    contacts = [link_key(x.address) for x in routes("rights", "contact") if x.address]
    deletion = {
        "addresses": [link_key(route.address) for route in ways if route.address],
        "phrases": [(corpora.text_key(text), len(text)) for text in plain],
        "quotes": [quote_key(route) for route in ways],
        "best": [quote_key(route) for route in best],
    }
    return Case(
        {"deletion": deletion, "contact": {"addresses": contacts, "best": contacts}},
        found,
        COMPOSED_WEIGHT,
    )


def candidates_of(sentences: Sequence[Sentence]) -> PossibleRoutes:
    """Return a policy's possible routes, encoding only the sentences that may speak of deletion."""
    practice = shipped_practices()[DELETION]
    cued = stances.candidates(practice, sentences)
    encoded = np.zeros((len(sentences), DIMENSIONS), np.float32)
    encoded[cued] = vectors.encode([sentences[number].text for number in cued])
    found = stances.stances_on(practice, sentences, encoded)
    grants = granted((x.sentence, x.label, x.probability) for x in found)
    passages = [Passage(number, sentence, BASE, ()) for number, sentence in enumerate(sentences)]
    return candidates_in(passages, {BASE: BASE}, {DELETION: grants})


def quote_key(route: Route) -> str:
    return corpora.text_key(route.passage.sentence.text)


def is_among(route: Route, keys: Sequence[str]) -> bool:
    """Return whether the route's address has one of these hashes. A label may be relative."""
    spellings = (route.address, route.address.removeprefix(BASE))
    return bool(route.address) and any(link_key(address) in keys for address in spellings)


def is_right(wanted: Record, route: Route | None) -> bool:
    if route is None:
        return bool(wanted["none"])
    if route.address:
        return is_among(route, wanted["addresses"])
    text = letters(route.passage.sentence.in_context)
    return any(contains(text, *phrase) for phrase in wanted["phrases"])
