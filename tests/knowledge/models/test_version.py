"""The stamp changes when an analysis can, and only then."""

import ast
import hashlib
import re
import shutil
import subprocess
import sys

import pytest

from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.analysing import analyse_page
from knowledge.models import linear, version
from knowledge.models.version import ROOT, models_version, stamped_code, stamped_weights, syntax_of
from tests.fakes.languages import policy_in

# The analysis imports these, but what they hold can't change its result.
HARMLESS = {
    "clock.py",
    "errors.py",
    "policy.py",  # only for the type that carries an analysis
    "models/download.py",
    "document/refusals.py",
    "document/screening.py",
    # Stamped by the values that the analysis reads.
    "taxonomy/gdpr.py",
    "taxonomy/practice.py",
    "taxonomy/topics.py",
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports aren't followed"
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        for name in names:
            base = ROOT.parent.joinpath(*name.split("."))
            yield from (x for x in (base.with_suffix(".py"), base / "__init__.py") if x.is_file())


def test_it_covers_every_module_that_the_analysis_imports():
    stamped = stamped_code()
    assert ROOT / "ingest/analysing.py" in stamped
    missed = {
        module.relative_to(ROOT).as_posix()
        for path in stamped
        for module in imported_by(path)
        if module not in stamped and syntax_of(module.read_bytes()) != syntax_of("")
    }
    assert missed <= HARMLESS


def test_it_covers_just_the_weights_that_the_analysis_loads(encoder, monkeypatch):
    loaded, load = set(), linear.arrays_in
    monkeypatch.setattr(linear, "arrays_in", lambda path: loaded.add(path) or load(path))
    linear.shipped.cache_clear()
    text = (ROOT.parent / "examples/shop.example.md").read_bytes()
    text += b"\n\nTo opt out of cookies, change the settings of your browser."
    page = Page("https://shop.example/privacy", text, Format.MARKDOWN)
    analyse_page(PolicyPage.from_page(page), None, encoder)
    page = Page("https://laden.example/privacy", policy_in("de").encode(), Format.MARKDOWN)
    analyse_page(PolicyPage.from_page(page), None, encoder)
    assert loaded == set(stamped_weights())


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    target = tmp_path_factory.mktemp("copy") / "knowledge"
    return shutil.copytree(ROOT, target, ignore=shutil.ignore_patterns("__pycache__"))


def stamp_of(root):
    """Return the stamp of the copy at `root`, from a new process."""
    program = "from knowledge.models.version import models_version; print(models_version())"
    command = [sys.executable, "-B", "-c", program]
    return subprocess.check_output(command, cwd=root.parent, text=True).strip()


def stamp_after(root, edits):
    """Return the stamp while each file has the first match of a pattern replaced."""
    originals = {root / name: (root / name).read_bytes() for name, _, _ in edits}
    try:
        for name, pattern, replacement in edits:
            edited, count = re.subn(pattern, replacement, (root / name).read_bytes(), count=1)
            assert count, name
            (root / name).write_bytes(edited)
        return stamp_of(root)
    finally:
        for path, content in originals.items():
            path.write_bytes(content)


def new_code(name):
    return name, rb"\Z", b"\nNEW = 1\n"


def test_what_cannot_change_an_analysis_leaves_it(copy):
    edits = [
        ("analysis/pipeline.py", rb"\Z", b"\n\n# A comment.\n"),
        ("analysis/pipeline.py", rb'"""', b'"""In other words: '),
        ("taxonomy/topics.toml", rb"weight = 3", b"weight = 4"),
        ("taxonomy/practices/cookies.toml", rb"\nquestions = \[", b'\nquestions = ["any crumbs?",'),
        ("models/weights/retrieval.npz", rb"\Z", b"!"),
        ("models/weights/detection.npz", rb"\Z", b"!"),
        new_code("acquire/site_lists.py"),
        new_code("acquire/network/fetch.py"),
        new_code("verdicts/selling.py"),
        new_code("document/screening.py"),
    ]
    assert stamp_after(copy, edits) == models_version()


@pytest.mark.parametrize(
    "edit",
    [
        new_code("ingest/analysing.py"),
        new_code("document/formats/pdf/layout.py"),
        ("taxonomy/practices/cookies.toml", rb"\ncues = \[", b'\ncues = ["crumb",'),
        ("taxonomy/gdpr.toml", rb"\ncues = \[", b'\ncues = ["crumb",'),
        ("languages/de/words.toml", rb'\nMAY = "', b'\nMAY = "mag '),
        ("models/weights/selling.npz", rb"\Z", b"!"),
    ],
    ids=lambda edit: edit[0],
)
def test_what_can_change_an_analysis_changes_it(copy, edit):
    assert stamp_after(copy, [edit]) != models_version()


def test_a_saved_stamp_that_is_cut_short_is_worked_out_again(tmp_path, monkeypatch):
    expected = models_version()
    monkeypatch.setattr(version, "SAVED", tmp_path / "stamp.txt")
    version.SAVED.write_text('{"a')
    assert models_version.__wrapped__() == expected and expected in version.SAVED.read_text()


def test_syntax_is_spelt_alike_by_every_python():
    source = """
class A:
    def f(self, *, b=None, c): return f"{b!r:>{c}} é" + f"{c}" if {**b, 0: ""} else lambda: ...
"""
    assert hashlib.sha256(syntax_of(source).encode()).hexdigest()[:12] == "02e24d51d172"
