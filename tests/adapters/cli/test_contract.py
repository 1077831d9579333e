"""The public interface, as released. Add to contract.toml, but never change or remove an entry."""

import tomllib
from pathlib import Path

import pytest
import typer

from adapters.cli.commands import app
from adapters.telegram.webhook import PATH
from adapters.web.routes import Routes
from bot import metrics
from bot.conversation.commands import COMMANDS
from bot.settings import Settings
from knowledge.errors import Status
from tests.fakes.storing import DENIES, SELLS, markdown, write

PROMISED = tomllib.loads(Path(__file__).with_name("contract.toml").read_text())
OPT_OUT = "To opt out of the sale of your data, visit [Do Not Sell](https://shop.example/choices)."


def fields_of(value, path=""):
    """Each field as "path.name:type". Those of a list's items are under the list's path."""
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, path)}
    if not isinstance(value, dict):
        return set()
    own = {f"{path}{x}:{type(y).__name__.replace('NoneType', 'null')}" for x, y in value.items()}
    return own.union(*(fields_of(y, f"{path}{x}.") for x, y in value.items()))


def test_commands_keep_their_flags_and_the_order_of_their_arguments():
    root = typer.main.get_command(app)
    for name, promised in PROMISED["commands"].items():
        parameters = (root.commands[name] if name else root).params
        flags = {x for y in parameters for x in (*y.opts, *y.secondary_opts) if x.startswith("-")}
        arguments = [x.name for x in parameters if x.param_type_name == "argument"]
        assert {x for x in promised if x.startswith("-")} <= flags, name
        assert [x for x in promised if not x.startswith("-")] == arguments, name
    assert root.commands.keys() <= PROMISED["commands"].keys()


@pytest.mark.parametrize("command", PROMISED["json"])
def test_json_keeps_its_fields_and_their_types(fineprint, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "old.md", markdown(f"{DENIES} We keep your messages for 30 days."))
    write(tmp_path, "new.md", markdown(f"{SELLS} We keep your messages for 9 years.\n\n{OPT_OUT}"))
    fineprint("add", "new.md", "--site", "shop.example")
    assert set(PROMISED["json"][command]) <= fields_of(fineprint(*command.split()).rows)


def test_routes_settings_statuses_and_metrics():
    application = Routes(None).application({PATH: Routes(None)._health})
    routes = {f"{x.method} {x.resource.canonical}" for x in application.router.routes()}
    counted = (x.describe()[0].name for x in vars(metrics).values() if hasattr(x, "_labelnames"))
    assert set(PROMISED["routes"]) <= routes
    assert set(PROMISED["settings"]) <= Settings.model_fields.keys()
    assert set(PROMISED["statuses"]) <= set(Status)
    assert set(PROMISED["metrics"]) <= set(counted)


def test_chat_commands_keep_the_names_of_their_options():
    declared = {x.name: x.argument or "" for x in COMMANDS}
    assert PROMISED["chat"].items() <= declared.items()
