"""What a check costs, against the first reading of the same policy, on real updates."""

import itertools
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from markdown_it import MarkdownIt

from bot.settings import Settings
from bot.startup import open_library
from bot.watching.checking import check_site
from knowledge.acquire.page import now
from knowledge.library import Library
from knowledge.models.encoder import Encoder
from lab.corpora import ROOT, content, rows

UPDATES = 8
WATCHERS = 1000
MARKDOWN = MarkdownIt("js-default")
STEPS = {"first": "old", "unchanged": "old", "changed": "new"}


def measure() -> dict[str, float]:
    with TemporaryDirectory() as home:
        return measure_in(
            open_library(Settings(home=Path(home), allow_hosts="127.0.0.1", browser=False))
        )


def measure_in(library: Library) -> dict[str, float]:
    seconds, encoded = dict.fromkeys(STEPS, 0.0), Counter[str]()
    encode = Encoder.encode
    for update in [x for x in rows("modern/changes.jsonl") if x["material"]][:UPDATES]:
        page = [""]
        with _serving(page) as site:
            with library.store.transaction():
                for chat in range(WATCHERS):
                    library.store.watches.add(f"telegram:{chat}", [(site, now())], UPDATES)
            for step, version in STEPS.items():
                text = content(ROOT / "modern" / update[version]).decode()
                # Without its links, which would lead the visit to the real site.
                page[0] = re.sub(r"</?(a|img)\b[^>]*>", "", MARKDOWN.render(text))
                with patch.object(Encoder, "encode", autospec=True, side_effect=encode) as spy:
                    started = time.process_time()
                    if failure := check_site(library, site):
                        raise failure
                    seconds[step] += time.process_time() - started
                encoded[step] += sum(len(call.args[1]) for call in spy.call_args_list)
    return {
        "first_reading_seconds": seconds["first"] / UPDATES,
        "unchanged_time_ratio": seconds["unchanged"] / seconds["first"],
        "changed_time_ratio": seconds["changed"] / seconds["first"],
        "first_sentences_encoded": encoded["first"],
        "unchanged_sentences_encoded": encoded["unchanged"],
        "alerts_for_each_watcher": library.store.outbox.waiting() / WATCHERS,
    }


@contextmanager
def _serving(page: Sequence[str]) -> Iterator[str]:
    """It sends new bytes every time and takes no conditional request."""
    requests = itertools.count()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            pages = {"/": '<a href="/privacy">Privacy policy</a>', "/privacy": page[0]}
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"{pages.get(self.path, '')}<!-- {next(requests)} -->".encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
