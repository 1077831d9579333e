"""Train and measure the detector of policies.

`modern/pages`, which `score pages` reads, is never trained on. Terms of service are learnt from
the passages that ToS;DR's volunteers quote.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from knowledge.document.detector import MODEL, Genre, example, is_practice, prose_of
from knowledge.document.formats import Format, parse
from knowledge.document.screening import confirm, screen
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.errors import ReadError
from knowledge.models.linear import LinearModel
from knowledge.sites import registered_domain, site_of
from lab import corpora
from lab.fitting import SEED, fit_exclusive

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
class Page:
    source: str
    site: str
    genre: Genre
    title: str
    sentences: list[Sentence]


def _page(source: str, site: str, genre: Genre, content: bytes, format: Format) -> Page:
    try:
        document = parse(content, format)
    except ReadError:
        return Page(source, site, genre, "", [])
    return Page(source, site, genre, document.title, sentences_of(document))


def webpages(split: str) -> Iterator[Page]:
    """A site with a page in the corpus's `test` part is held out whole."""
    rows = corpora.rows("webpages/pages.jsonl")
    sites = [registered_domain(site_of(row["url"]) or "") for row in rows]
    held = {site for site, row in zip(sites, rows, strict=True) if "/test-" in row["page"]}
    for site, row in zip(sites, rows, strict=True):
        if (site in held) == (split == "test"):
            content = corpora.content(corpora.ROOT / "webpages" / row["page"])
            yield _page("webpages", site, Genre.OTHER, content, Format.HTML)


def saved_policies(corpus: str, split: str) -> Iterator[Page]:
    index = {"c3pa": "c3pa/spans.jsonl.gz", "opp115": "opp115/pages.jsonl"}[corpus]
    for name in sorted({row["policy"] for row in corpora.rows(index) if row["split"] == split}):
        if (path := corpora.ROOT / corpus / "pages" / f"{name}.html.gz").exists():
            yield _page(corpus, name, Genre.POLICY, corpora.content(path), Format.HTML)


def quoted() -> Iterator[Page]:
    """A page for each document with enough quotes. Policies too, or the form would mean terms."""
    quotes = defaultdict(list)
    for row in corpora.rows("tosdr/points.jsonl.gz"):
        if row["split"] == "train":
            quotes[row["service"], row["document"] or ""].append(row["text"])
    for (site, title), texts in quotes.items():
        private, terms = "privacy" in title.lower(), bool(TERMS.search(title))
        if len(texts) >= 3 and private != terms:
            markup = f"<title>{title}</title><p>{'<p>'.join(texts)}".encode()
            yield _page("tosdr", site, Genre.TERMS if terms else Genre.POLICY, markup, Format.HTML)


def written() -> Iterator[Page]:
    text = (corpora.DATA / "detection/written.txt").read_text("utf-8")
    for number, part in enumerate(text.split("=== ")[1:]):
        genre, _, page = part.partition("\n")
        yield _page("written", str(number), Genre(genre), page.encode(), Format.MARKDOWN)


def training_pages() -> list[Page]:
    modern = corpora.policies("modern")
    return [
        *(Page("modern", x.name, Genre.POLICY, "", x.sentences) for x in modern),
        *saved_policies("c3pa", "train"),
        *saved_policies("opp115", "train"),
        *webpages("train"),
        *quoted(),
        *written(),
    ]


def variants(page: Page) -> Iterator[Page]:
    """The page, and others like it, so that no length, title or voice decides alone."""
    chance = random.Random(SEED + crc32(page.site.encode()))
    untitled = [s for s in page.sentences if s.kind is not Kind.HEADING]
    start = chance.randrange(len(untitled) + 1) * 3 // 4
    part = untitled[start : start + chance.choice((6, 12, 30))]
    yield page
    if page.genre is not Genre.POLICY:
        yield replace(page, title="", sentences=untitled)
        yield replace(page, title=chance.choice(MISLEADING), sentences=untitled)
        yield replace(page, sentences=part)
    elif page.source == "written":
        yield replace(page, sentences=untitled)
    else:
        if 3 * sum(map(is_practice, part)) > len(prose_of(part)):
            yield replace(page, title=chance.choice((page.title, "Privacy Policy")), sentences=part)
        if chance.random() < 0.5:
            impersonal = [replace(s, text=WE.sub("the Company", s.text)) for s in untitled]
            yield replace(page, title="", sentences=chance.choice((untitled, impersonal)))
        pointers = [s for s in page.sentences if s.links and POINTER.search(s.text)][:12]
        if len(pointers) > 4:  # all that a hub has
            yield replace(page, genre=Genre.OTHER, title=chance.choice(HUBS), sentences=pointers)
        if chance.random() < 0.3 and sum(bool(WE.search(s.text)) for s in part) > len(part) / 2:
            told = [replace(s, text=WE.sub(lambda x: THEY[x[0].lower()], s.text)) for s in part]
            yield replace(page, genre=Genre.OTHER, title=chance.choice(ARTICLES), sentences=told)


def fit(pages: Iterable[Page]) -> LinearModel:
    every = [x for page in pages for x in variants(page) if x.sentences]
    return fit_exclusive(
        [example(x.title, x.sentences) for x in every],
        [x.genre for x in every],
        C,
        [WRITTEN_WEIGHT if x.source == "written" else 1 for x in every],
        min_count=8,
    )


def train() -> None:
    fit(training_pages()).save(MODEL)


def passes(check: Callable[[str, Sequence[Sentence]], None], page: Page) -> bool:
    try:
        check(page.title, page.sentences)
    except ReadError:
        return False
    return True


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)


def evaluate() -> dict[str, float]:
    """Of each corpus's held-out pages, the share judged rightly; `screen` is the lenient judge."""
    policies, others = list(saved_policies("c3pa", "test")), list(webpages("test"))
    found = [passes(confirm, x) for x in policies]
    rejected = [not passes(confirm, x) for x in others]
    return {
        "detection_cases": len(found + rejected),
        "detection_accuracy": _share(found + rejected),
        "detection_c3pa": _share(found),
        "detection_webpages": _share(rejected),
        "detection_c3pa_screen": _share([passes(screen, x) for x in policies]),
        "detection_webpages_screen": _share([not passes(screen, x) for x in others]),
    }
