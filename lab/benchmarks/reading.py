"""How the time to parse and screen a page grows with its size."""

import time
from contextlib import suppress

from knowledge.decoding import decode
from knowledge.document.formats import Format, parse
from knowledge.document.formats.markup import from_markdown
from knowledge.document.refusals import require_policy
from knowledge.document.sentences import sentences_of
from knowledge.errors import ReadError
from lab.corpora import ROOT

RUNS = 5


def measure() -> dict[str, float]:
    """Return each time, divided by that of the median policy in the same format."""
    paths = sorted((ROOT / "modern/policies").glob("*.md"), key=lambda path: path.stat().st_size)
    markdown = decode(paths[len(paths) // 2].read_bytes()) + "\n\n"
    page = f"<div>{from_markdown(markdown)}</div>"
    usual = _seconds(page, Format.HTML)
    return {
        "reading_tenfold_html": _seconds(page * 10, Format.HTML) / usual,
        "reading_tenfold_markdown": _seconds(markdown * 10, Format.MARKDOWN)
        / _seconds(markdown, Format.MARKDOWN),
        "reading_200000_nested_tags": _seconds("<div>" * 200_000, Format.HTML) / usual,
    }


def _seconds(text: str, format: Format) -> float:
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        with suppress(ReadError):
            document = parse(text.encode(), format)
            require_policy(document.title, sentences_of(document))
        times.append(time.process_time() - start)
    return min(times)
