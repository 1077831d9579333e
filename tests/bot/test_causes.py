"""Every cause that the source can raise has its wording, and survives being sent or stored."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from bot.jobs.payloads import failed_outcome, result_in
from bot.wording import table
from knowledge.errors import ReadError, Status, cause
from knowledge.ingest.orders import Order
from knowledge.store.database import as_cause, as_json

ROOT = Path(__file__).parents[2]


def causes_in_source():
    """Yield each call of `cause` or `Cause`, with its place."""
    for package in ("adapters", "bot", "nlu", "knowledge"):
        for path in sorted((ROOT / package).rglob("*.py")):
            if path == ROOT / "knowledge/errors.py":
                source = path.read_text("utf-8").replace("Cause(code, values)", "None")
            else:
                source = path.read_text("utf-8")
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and ast.unparse(node.func) in ("cause", "Cause"):
                    yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def placeholders(code):
    """Return the names that the wording of `code` fills in, or None if it has no wording."""
    try:
        text = table(f"causes.{code}")
    except KeyError:
        return None
    return {name for _, name, _, _ in Formatter().parse(text) if name} - {"formats"}


def test_every_cause_has_wording_that_takes_its_values():
    calls = list(causes_in_source())
    wrong = [
        place
        for place, call in calls
        if not isinstance(call.args[0], ast.Constant)
        or placeholders(call.args[0].value) != {keyword.arg for keyword in call.keywords}
    ]
    assert calls and not wrong


def test_a_cause_crosses_the_queue_and_the_store_unchanged():
    nested = cause("outer", why=cause("inner", count=5, text="5"))
    with pytest.raises(ReadError) as sent:
        result_in(failed_outcome(ReadError(Status.BLOCKED, nested)), Order("a.example"))
    assert sent.value.cause == nested == as_cause(as_json(nested))
