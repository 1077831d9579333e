"""Two versions side by side."""

from collections.abc import Iterator, Sequence

from bot.messages import Part
from bot.replies.changes import summary_parts
from bot.replies.html import SitePages, render
from knowledge.api.changes import Comparison, Excerpt, Phrase


def changes_page(
    subject: str,
    comparison: Comparison,
    source: Sequence[Part],
    pages: SitePages | None = None,
    language: str = "",
    warnings: Sequence[Part] = (),
) -> str:
    """Return the page. `source` says which versions these are, and `language` is theirs."""
    return render(
        "changes.html",
        home=pages.home if pages else "",
        pages=pages,
        subject=subject,
        summary=[*summary_parts(subject, comparison), *warnings],
        source=source,
        material=[change for change in comparison.changes if change.material],
        minor=[change for change in comparison.changes if not change.material],
        pieces=_pieces,
        language=language,
    )


def no_change_page(subject: str, parts: Sequence[Part], pages: SitePages) -> str:
    """Return the page of a site with no known change. `parts` say how far back that goes."""
    empty: dict[str, object] = {"source": (), "material": (), "minor": ()}
    return render(
        "changes.html", None, home=pages.home, pages=pages, subject=subject, summary=parts, **empty
    )


def _pieces(excerpt: Excerpt, phrases: Sequence[Phrase]) -> Iterator[tuple[str, Phrase | None]]:
    """Yield the text in stretches, each with the changed phrase that it is, if it is one."""
    text, done = excerpt.text, 0
    for phrase in phrases:
        yield text[done : phrase.start], None
        yield phrase.text, phrase
        done = phrase.start + len(phrase.text)
    yield text[done:], None
