"""Train and measure the detector of policies.

`modern/pages`, which `score pages` reads, is never trained on. Terms of service are learnt from
the passages that ToS;DR's volunteers quote.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from zlib import crc32

from knowledge.document.detector import MODEL, Genre, example, is_practice
from knowledge.document.formats import Format
from knowledge.document.screening import TextKind, screen
from knowledge.document.sentences import Kind, Sentence, prose_of
from knowledge.models.linear import LinearModel
from knowledge.sites import registered_domain, site_of
from lab import corpora
from lab.fitting import SEED, fit_exclusive
from lab.twins import unseen

C = 30
WRITTEN_WEIGHT = 3
WE = re.compile(r"(?i)\b(we|us|our)\b")
THEY = {"we": "they", "us": "them", "our": "their"}
POINTER = re.compile(r"(?i)\b(learn|read|see|visit|find out|view)\b.*(privacy|policy|notice|more)")
HUBS = ("Privacy Center", "Privacy hub", "Privacy", "Legal", "Trust centre", "Privacy policies")
ARTICLES = ("What apps know about you", "Why your privacy is at risk", "Data privacy explained", "")
MISLEADING = ("Privacy Policy", "Privacy", "Data privacy: what you need to know", "Legal")
TERMS = re.compile(r"(?i)terms|agreement|conditions of")


@dataclass(frozen=True)
class LabelledPage:
    source: str
    site: str
    genre: Genre
    title: str
    sentences: list[Sentence]


def _page(source: str, site: str, genre: Genre, content: bytes, format: Format) -> LabelledPage:
    return LabelledPage(source, site, genre, *corpora.parse_page(content, format))


def webpages(split: str) -> Iterator[LabelledPage]:
    """Yield pages that aren't policies. A site with a page in the `test` part is held out whole."""
    rows = corpora.rows("webpages/pages.jsonl")
    sites = [registered_domain(site_of(row["url"]) or "") for row in rows]
    held = {site for site, row in zip(sites, rows, strict=True) if "/test-" in row["page"]}
    for site, row in zip(sites, rows, strict=True):
        if (site in held) == (split == "test"):
            content = corpora.content(corpora.ROOT / "webpages" / row["page"])
            yield _page("webpages", site, Genre.OTHER, content, Format.HTML)


def saved_policies(corpus: str, split: str) -> Iterator[LabelledPage]:
    for policy in corpora.policies(corpus):
        if policy.split == split:
            yield LabelledPage(corpus, policy.name, Genre.POLICY, policy.title, policy.sentences)


def modern_pages() -> Iterator[LabelledPage]:
    """Yield the English policies and terms of service that `score pages` reads."""
    for row in corpora.rows("modern/pages.jsonl"):
        if row["language"] == "en":
            genre = Genre.POLICY if row["kind"] == "privacy" else Genre.TERMS
            content = corpora.content(corpora.ROOT / "modern" / row["page"])
            yield _page("pages", row["url"], genre, content, Format.HTML)


def pages_of_quotes() -> Iterator[LabelledPage]:
    """Yield a page for each document that ToS;DR quotes often enough.

    Policies are among them, or the model would take any page made of quotes for terms.
    """
    quotes = defaultdict(list)
    for row in corpora.rows("tosdr/points.jsonl.gz"):
        if row["split"] == "train":
            quotes[row["service"], row["document"] or ""].append(row["text"])
    for (site, title), texts in quotes.items():
        private, terms = "privacy" in title.lower(), bool(TERMS.search(title))
        if len(texts) >= 3 and private != terms:
            markup = f"<title>{title}</title><p>{'<p>'.join(texts)}".encode()
            yield _page("tosdr", site, Genre.TERMS if terms else Genre.POLICY, markup, Format.HTML)


def written() -> Iterator[LabelledPage]:
    text = (corpora.DATA / "detection/written.txt").read_text("utf-8")
    for number, part in enumerate(text.split("=== ")[1:]):
        genre, _, page = part.partition("\n")
        yield _page("written", str(number), Genre(genre), page.encode(), Format.MARKDOWN)


def training_pages() -> list[LabelledPage]:
    modern = corpora.policies("modern")
    return [
        *(LabelledPage("modern", x.name, Genre.POLICY, "", x.sentences) for x in modern),
        *saved_policies("c3pa", "train"),
        *saved_policies("opp115", "train"),
        *webpages("train"),
        *pages_of_quotes(),
        *written(),
    ]


def variants(page: LabelledPage) -> Iterator[LabelledPage]:
    """Yield the page and others like it, so that no length, title or voice decides alone."""
    rng = random.Random(SEED + crc32(page.site.encode()))
    untitled = [s for s in page.sentences if s.kind is not Kind.HEADING]
    start = rng.randrange(len(untitled) + 1) * 3 // 4
    part = untitled[start : start + rng.choice((6, 12, 30))]
    yield page
    if page.genre is not Genre.POLICY:
        yield replace(page, title="", sentences=untitled)
        yield replace(page, title=rng.choice(MISLEADING), sentences=untitled)
        yield replace(page, sentences=part)
    elif page.source == "written":
        yield replace(page, sentences=untitled)
    else:
        if 3 * sum(map(is_practice, part)) > len(prose_of(part)):
            yield replace(page, title=rng.choice((page.title, "Privacy Policy")), sentences=part)
        if rng.random() < 0.5:
            impersonal = [replace(s, text=WE.sub("the Company", s.text)) for s in untitled]
            yield replace(page, title="", sentences=rng.choice((untitled, impersonal)))
        pointers = [s for s in page.sentences if s.links and POINTER.search(s.text)][:12]
        if len(pointers) > 4:  # all that a hub has
            yield replace(page, genre=Genre.OTHER, title=rng.choice(HUBS), sentences=pointers)
        if rng.random() < 0.3 and sum(bool(WE.search(s.text)) for s in part) > len(part) / 2:
            told = [replace(s, text=WE.sub(lambda x: THEY[x[0].lower()], s.text)) for s in part]
            yield replace(page, genre=Genre.OTHER, title=rng.choice(ARTICLES), sentences=told)


def fit(pages: Iterable[LabelledPage]) -> LinearModel:
    pages = [variant for page in pages for variant in variants(page) if variant.sentences]
    return fit_exclusive(
        [example(page.title, page.sentences) for page in pages],
        [page.genre for page in pages],
        C,
        [WRITTEN_WEIGHT if page.source == "written" else 1 for page in pages],
        min_count=8,
    )


def train() -> None:
    fit(training_pages()).save(MODEL)


def passes(page: LabelledPage, *, strict: bool) -> bool:
    return screen(page.title, page.sentences, strict=strict).kind is TextKind.POLICY


def evaluate() -> dict[str, float]:
    """Return the share judged rightly of each set's pages that have no near twin in training.

    The figures that end in `_screen` are for the lenient test, which people's own files get.
    """
    trained_on = [corpora.text_of(page.sentences) for page in training_pages()]
    test_sets = {
        "c3pa": list(saved_policies("c3pa", "test")),
        "webpages": list(webpages("test")),
        "modern": list(modern_pages()),
    }
    figures: dict[str, float] = {}
    for name, pages in test_sets.items():
        texts = [corpora.text_of(page.sentences) for page in pages]
        kept = [pages[number] for number in unseen(texts, trained_on)]
        figures[f"detection_{name}_twins"] = len(pages) - len(kept)
        figures[f"detection_{name}_cases"] = len(kept)
        for suffix, strict in (("", True), ("_screen", False)):
            figures[f"detection_{name}{suffix}"] = fmean(
                passes(page, strict=strict) == (page.genre is Genre.POLICY) for page in kept
            )
    return figures
