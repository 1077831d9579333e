"""How the time to parse and screen a page grows with its size."""

import time

from knowledge.decoding import decode
from knowledge.document.formats import Format
from knowledge.document.formats.html.markup import from_markdown
from knowledge.document.refusals import refusal_of
from lab.corpora import ROOT, parse_page
from lab.timing import seconds

RUNS = 5


def measure() -> dict[str, float]:
    """Return the time for ten copies of the median policy as HTML, divided by that for one."""
    paths = sorted((ROOT / "modern/policies").glob("*.md"), key=lambda path: path.stat().st_size)
    page = f"<div>{from_markdown(decode(paths[len(paths) // 2].read_bytes()))}</div>".encode()
    return {"reading_tenfold_html": _least_seconds(page * 10) / _least_seconds(page)}


def _least_seconds(page: bytes) -> float:
    def read() -> None:
        refusal_of(*parse_page(page, Format.HTML))

    return min(seconds(read, time.process_time) for _ in range(RUNS))
