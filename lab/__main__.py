"""`./run train`, `./run evaluate` and `./run benchmark`."""

import json
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Annotated

import typer

from lab import benchmarks, corpora

# Each module has a seeded `train()` and an `evaluate()`. Only `rating` uses others' weights.
MODELS = (
    "categories",
    "sharing",
    "selling",
    "practices",
    "opt_outs",
    "reader",
    "intents",
    "routing",
    "messages",
    "detection",
    "topics",
    "gdpr",
    "risk",
    "rating",
    "changes",
    "actions",
    "multilingual",
    "fresh",
    "first_answers",
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Parts = Annotated[list[str] | None, typer.Argument(help="By default, all of them.")]
AsJson = Annotated[bool, typer.Option("--json", help="One flat JSON object.")]


@app.command()
def train(parts: Parts = None) -> None:
    """Rebuild the weights, in knowledge/models/weights and nlu."""
    for module in _modules("lab", MODELS, parts):
        module.train()


@app.command()
def evaluate(parts: Parts = None, as_json: AsJson = False) -> None:
    """Print the figures on texts that each model was not trained on."""
    _show([module.evaluate() for module in _modules("lab", MODELS, parts)], as_json=as_json)


@app.command()
def benchmark(parts: Parts = None, as_json: AsJson = False) -> None:
    """Print speed and memory."""
    known = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    _show(
        [module.measure() for module in _modules("lab.benchmarks", known, parts)], as_json=as_json
    )


def _modules(package: str, known: Sequence[str], parts: list[str] | None) -> Iterator[ModuleType]:
    if unknown := set(parts or []) - set(known):
        sys.exit(f"There is no part called {min(unknown)}. Choose from: {', '.join(known)}.")
    if not corpora.ROOT.is_dir():
        sys.exit(f"The corpora are not in {corpora.ROOT}. Set FINEPRINT_CORPORA to their folder.")
    for name in parts or known:
        print(f"{name}…", file=sys.stderr)
        yield import_module(f"{package}.{name}")


def _show(parts: list[dict[str, float]], *, as_json: bool) -> None:
    figures = {name: round(value, 4) for part in parts for name, value in part.items()}
    table = "\n".join(f"{name:<42}{value:g}" for name, value in figures.items())
    print(json.dumps(figures) if as_json else table)


app()
