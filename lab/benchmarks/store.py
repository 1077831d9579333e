"""Import a collection as large as Open Terms Archive's `contrib`, then ask about what it stored."""

import io
import json
import statistics
import subprocess
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from adapters.cli.importing import import_collections
from bot.jobs.backlog import FIRST_LOOK_SECONDS, working_through_backlog
from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from knowledge.models.version import models_version
from lab.corpora import ROOT
from lab.timing import seconds

POLICIES = 300
VERSIONS = 10  # of each policy
COMMITS = 42_000  # most record other kinds of terms
SAMPLED = 15


def measure() -> dict[str, float]:
    with TemporaryDirectory() as scratch, patch.dict("os.environ", FINEPRINT_HOME=scratch):
        sources = _collection(Path(scratch))
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            first = seconds(lambda: import_collections(*sources))
            again = seconds(lambda: import_collections(*sources))
            history = seconds(lambda: import_collections(*sources, history=True))
        settings = Settings()
        library = open_library(settings)
        assistant = open_assistant(settings, library, offline=True)
        sites = sorted(library.store.unanalysed(models_version()))

        def ask(site: str) -> float:
            return seconds(lambda: assistant.answer(Message(f"does {site} sell my data?")))

        sample = sites[-SAMPLED:]
        analysing = statistics.mean(map(ask, sample))
        stored = statistics.median(map(ask, sample * 20))
        with working_through_backlog(open_library(settings)):
            time.sleep(FIRST_LOOK_SECONDS)
            busy = []
            for site in sample * 20:
                time.sleep(0.05)
                busy.append(ask(site))
    return {
        "import_policies": len(sites),
        "import_seconds": first,
        "import_again_seconds": again,
        "import_history_seconds": history,
        "import_to_analysis_ratio": first / len(sites) / analysing,
        "stored_question_ms": 1000 * stored,
        "stored_to_first_question_ratio": stored / analysing,
        "question_during_backlog_median_ratio": statistics.median(busy) / stored,
        "question_during_backlog_p95_ms": 1000 * statistics.quantiles(busy, n=20)[-1],
    }


def _collection(root: Path) -> tuple[str, str]:
    """Build a collection from the corpus's policies, and return its two folders.

    Each version gains a line of its own, so that no two are the same.
    """
    texts = [path.read_bytes() for path in sorted((ROOT / "modern/policies").glob("*.md"))]
    versions, declarations = root / "versions", root / "declarations"
    declarations.mkdir()
    stream, step = bytearray(), COMMITS // (POLICIES * VERSIONS)
    for commit in range(COMMITS):
        number = commit // step % POLICIES
        name, text, terms = f"Service{number}", b"", "Terms of Service"
        if commit % step == 0:
            text, terms = texts[number % len(texts)], "Privacy Policy"
            declared = {"terms": {terms: {"fetch": f"https://service{number}.example/privacy"}}}
            (declarations / f"{name}.json").write_text(json.dumps({"name": name, **declared}))
        text += f"\n\nEdition {commit}\n".encode()
        stream += (
            f"commit refs/heads/main\ncommitter A <a@a.example> {1_600_000_000 + commit} +0000"
            f"\ndata 6\nRecord\nM 644 inline {name}/{terms}.md\ndata {len(text)}\n"
        ).encode() + text
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", versions], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, cwd=versions, check=True)
    subprocess.run(["git", "checkout", "--quiet", "main"], cwd=versions, check=True)
    return str(versions), str(declarations)
