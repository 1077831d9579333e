"""The privacy part of a site's terms, for sites that have no separate policy."""

import re
from collections.abc import Iterator
from dataclasses import replace

from knowledge.document.names import LEGAL, PERSONAL_DATA, POLICY, PRIVACY, TERMS
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.document.tree import Block, Document, Section, text_of
from knowledge.languages.pack import POLICY_LANGUAGES, page_pattern

ON_DATA = page_pattern("on_data")
LONG_PART = 300  # words


def privacy_part(
    document: Document, sentences: list[Sentence], language: str
) -> tuple[str, list[Sentence]] | None:
    """Return the heading and sentences of the privacy part, or None to keep the whole document.

    Only terms that take the place of a policy have such a part. Paragraphs on data elsewhere in
    the terms are kept too, since a sale may be admitted there.
    """
    if language not in POLICY_LANGUAGES or not _is_terms(document.title, sentences):
        return None
    sections = list(_privacy_sections(document.blocks))
    if not sections or _points_elsewhere(sections, sentences):
        return None
    inside = {(s.section, s.text) for s in sentences_of(Document("", list(sections)), language)}
    kept_segments = {
        s.segment
        for s in sentences
        if (s.section, s.text) in inside or ON_DATA.search(f"{s.section} {s.in_context}")
    }
    numbers = {segment: number for number, segment in enumerate(sorted(kept_segments))}
    kept = [replace(s, segment=numbers[s.segment]) for s in sentences if s.segment in kept_segments]
    return max(sections, key=lambda section: len(text_of(section.blocks))).heading.text, kept


def _is_terms(title: str, sentences: list[Sentence]) -> bool:
    heading = next((s.text for s in sentences[:5] if s.kind is Kind.HEADING), "")
    for name in (heading, title):
        if TERMS.search(name) and not re.search(r"(?i)privacy terms", name):
            return True
        if PRIVACY.search(name):
            return False
    return bool(LEGAL.search(f"{heading} {title}"))


def _privacy_sections(blocks: list[Block]) -> Iterator[Section]:
    for block in blocks:
        if isinstance(block, Section):
            name = block.heading.text
            if (PRIVACY.search(name) or PERSONAL_DATA.search(name)) and not TERMS.search(name):
                yield block
            else:
                yield from _privacy_sections(block.blocks)


def _points_elsewhere(sections: list[Section], sentences: list[Sentence]) -> bool:
    """Return whether the terms only refer to a separate policy, as most terms do."""
    for section in sections:
        text = text_of(section.blocks)
        is_long = POLICY.search(section.heading.text) and len(text.split()) > LONG_PART
        if is_long or re.search(r"(?i)\bthis privacy", text):
            return False
    return any(s.kind is not Kind.HEADING and POLICY.search(s.text) for s in sentences)
