"""What the pages in docs/ show exists, and what exists is shown.

The pages are read by these conventions:

- A command line is code that has `fineprint NAME` or `./run NAME`, with its flags on the same line.
- A setting is a `FINEPRINT_NAME`, a metric a `fineprint_name`, and a route `GET /path` or
  `POST /path`, in which a word in capitals stands for a variable.
- A fenced `json` block holds real JSON, and may leave fields out.
- A table of JSON fields has the first heading "JSON field", or "Field" in a section whose title
  has "JSON". It names fields in its first column, and nested ones as `{"name", "name"}`.
"""

import json
import logging
import re
from contextlib import closing
from pathlib import Path

import pytest
import typer
from aiohttp.test_utils import TestClient, TestServer
from markdown_it import MarkdownIt
from prometheus_client.metrics import MetricWrapperBase

from adapters.chat.dispatch import Dispatcher
from adapters.cli.commands import app
from adapters.logs import DiscreetFormatter
from adapters.telegram import webhook
from adapters.web.routes import Routes
from bot import metrics
from bot.conversation.commands import COMMANDS
from bot.settings import PREFIX, Settings
from bot.storage.open_turns import OpenTurns
from knowledge.errors import Status
from tests.fakes.storing import DENIES, SELLS, markdown, write

ROOT = Path(__file__).parents[3]
PAGES = [path.read_text("utf-8") for path in sorted(ROOT.glob("docs/**/*.md"))]
TOKENS = [token for page in PAGES for token in MarkdownIt().enable("table").parse(page)]
RUN_TASKS = {"test", "lint", "evaluate", "train", "benchmark", "lock"}  # what ./run does by itself
FLAG = re.compile(r"--[a-z][a-z-]*")
OPT_OUT = "To opt out of the sale of your data, visit [Do Not Sell](https://shop.example/choices)."
JSON_COMMANDS = [
    "survey sell --json",
    "letter delete shop.example --json --offline",
    "ask --json --offline does shop.example sell my data",
    "parse does shop.example sell my data",
    "extract --json new.md",
    "report --json --offline shop.example",
    "diff --json old.md new.md",
    "history --json shop.example",
    "sites --json",
]


def code_spans(token):
    return [child.content for child in token.children or [] if child.type == "code_inline"]


def code_lines():
    blocks = [token.content for token in TOKENS if token.type in ("fence", "code_block")]
    lines = [line for block in blocks for line in block.replace("\\\n", " ").splitlines()]
    return lines + [span for token in TOKENS for span in code_spans(token)]


def found_in_code(pattern):
    return {found for line in code_lines() for found in re.findall(pattern, line)}


def flags_shown():
    """Return the flags shown with each command. Those of `fineprint` itself are under ""."""
    shown = {}
    start = r"(?:^\s*|[$|;&] |=\S* |bin/)(?:fineprint|\./run) (?=[a-z-])"
    for name, rest in found_in_code(rf"{start}([a-z]*)(.*?)(?= [|#>&]|$)"):
        if name not in RUN_TASKS:
            shown.setdefault(name, set()).update(FLAG.findall(rest))
    return shown


def flags_offered():
    root = typer.main.get_command(app)
    return {
        name: {
            flag
            for parameter in command.params
            for flag in (*parameter.opts, *parameter.secondary_opts)
            if flag.startswith("--")
        }
        for name, command in {"": root, **root.commands}.items()
    }


def fields_in_tables():
    names, titles, in_json_table = set(), {}, False
    for index, token in enumerate(TOKENS):
        if token.type == "heading_open":
            titles = {tag: title for tag, title in titles.items() if tag < token.tag}
            titles[token.tag] = TOKENS[index + 1].content
        elif token.type == "thead_open":
            heading = TOKENS[index + 3].content
            about_json = any("JSON" in title for tag, title in titles.items() if tag != "h1")
            in_json_table = heading == "JSON field" or (heading == "Field" and about_json)
        elif token.type == "td_open" and in_json_table:
            is_first_column = TOKENS[index - 1].type == "tr_open"
            for span in code_spans(TOKENS[index + 1]):
                if span.startswith("{"):
                    names.update(re.findall(r'[{,] ?"(\w+)"', span))
                elif is_first_column:
                    names.update(re.findall(r"\w+", span))
    return names


def objects_in(text):
    """Return the values in a block of JSON, which may hold one after another."""
    values = []
    while text := text.strip():
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:]
    return values


def fields_of(value, path=()):
    """Return each field's path with its type. A list's items are under the list's path."""
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, path)}
    if not isinstance(value, dict):
        return set()
    fields = set()
    for name, item in value.items():
        kind = float if type(item) is int else type(item)
        fields |= {((*path, name), kind), *fields_of(item, (*path, name))}
    return fields


def misfits(example, output):
    """Return the example's fields that `output` lacks, or has as another type than it or null."""
    real, null = fields_of(output), type(None)
    paths = {path for path, _ in real}
    return [
        ".".join(path)
        for path, kind in fields_of(example)
        if not ({(path, kind), (path, null)} & real or (kind is null and path in paths))
    ]


@pytest.fixture
def printed(fineprint, tmp_path, monkeypatch):
    """The JSON that each command prints."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "old.md", markdown(f"{DENIES} We keep your messages for 30 days."))
    write(tmp_path, "new.md", markdown(f"{SELLS} We keep your messages for 9 years.\n\n{OPT_OUT}"))
    fineprint("add", "new.md", "--site", "shop.example")
    return [fineprint(*command.split()).rows for command in JSON_COMMANDS]


@pytest.fixture
async def exchanged(core, tmp_path):
    """The JSON that only the web API has: a request that it accepts, an error, and its health."""
    request = {"question": "any ads?"}
    with closing(Dispatcher(core.begin, OpenTurns(tmp_path))) as dispatcher:
        async with TestClient(TestServer(Routes(dispatcher).application({}))) as client:
            assert (await client.post("/api/ask", json=request)).status == 200
            error, health = await client.post("/api/ask", json={}), await client.get("/health")
            return [request, await error.json(), await health.json()]


def test_every_command_and_flag_that_is_shown_exists():
    offered = flags_offered()
    assert flags_shown().keys() <= offered.keys()
    for name, flags in flags_shown().items():
        assert flags - {"--help"} <= offered[name], name
    known = set().union(*offered.values(), ["--help"], FLAG.findall((ROOT / "run").read_text()))
    assert found_in_code(rf"^{FLAG.pattern}") <= known


def test_every_command_is_shown_with_all_its_flags():
    shown = flags_shown()
    for name, flags in flags_offered().items():
        if name:
            assert name in shown and flags <= shown[name], name
    assert "--version" in shown[""]


def test_the_settings_are_those_shown():
    shown = {name for page in PAGES for name in re.findall(rf"{PREFIX}(\w*[A-Z])\b", page)}
    offered = {name.upper() for name in Settings.model_fields}
    assert shown - {"CORPORA"} == offered - {"PORT"}  # the first is lab's
    assert found_in_code(r"\bPORT\b")


def test_the_routes_are_those_shown():
    async def receive(_request):
        raise AssertionError("no request is made")

    router = Routes(None).application({webhook.PATH: receive}).router
    offered = {
        (route.method, re.sub(r"\{\w+\}", "*", route.resource.canonical))
        for route in router.routes()
        if route.method != "HEAD"
    }
    shown = {
        (method, re.sub(r"[A-Z]+", "*", path))
        for method, path in found_in_code(r"^(GET|POST) (/[\w/]*)(?:[? ]|$)")
    }
    assert shown - {("GET", "/metrics")} == offered  # that one has a port of its own


def test_every_json_field_that_is_shown_exists(printed, exchanged):
    log_line = DiscreetFormatter(as_json=True).format(logging.makeLogRecord({"name": "bot"}))
    outputs = [*printed, *exchanged, json.loads(log_line)]
    names = {name for path, _ in fields_of(outputs) for name in path}
    blocks = [token.content for token in TOKENS if token.type == "fence" and token.info == "json"]
    assert blocks or fields_in_tables()
    assert fields_in_tables() <= names
    for example in (example for block in blocks for example in objects_in(block)):
        assert min((misfits(example, output) for output in outputs), key=len) == [], example


@pytest.mark.parametrize(
    ("example", "wrong"),
    [
        ({"quotes": [{"text": "a", "lead_in": "b"}], "grade": 7}, []),
        ({"quotes": [{"words": "a"}]}, ["quotes.words"]),
        ({"grade": "7"}, ["grade"]),
        ({"grade": None, "mark": None}, ["mark"]),
    ],
)
def test_an_example_fits_only_with_real_names_and_types(example, wrong):
    assert misfits(example, {"quotes": [{"text": "c", "lead_in": None}], "grade": 6.5}) == wrong


def test_every_status_and_chat_command_is_shown():
    assert set(Status) <= found_in_code(r"\w+")
    assert {command.name for command in COMMANDS} <= found_in_code(r"^/(\w+)")


def test_the_metrics_are_those_shown():
    """A page may leave off the prefix, and add the suffix that Prometheus does."""
    offered = {
        metric.describe()[0].name.removeprefix("fineprint_")
        for metric in vars(metrics).values()
        if isinstance(metric, MetricWrapperBase)
    }
    suffix = r"(?:_total|_bucket|_count|_sum)?\b"
    assert found_in_code(rf"\bfineprint_(\w+?){suffix}") <= offered
    assert offered <= found_in_code(rf"\b(?:fineprint_)?(\w+?){suffix}")
