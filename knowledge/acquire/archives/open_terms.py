"""An Open Terms Archive collection: its services, and the recordings of their privacy policies."""

import json
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from knowledge.acquire.archives import git as repository
from knowledge.decoding import decode
from knowledge.document.page import read_bounded
from knowledge.errors import Cause, ReadError, SetupError, Status, cause
from knowledge.sites import web_url

TERMS = "Privacy Policy"
TECHNICAL = ("Apply technical or declaration upgrade", "Refilter")


@dataclass(frozen=True)
class Recording:
    """`technical` means that the archive's extraction changed, and not the policy."""

    read: Callable[[], bytes]
    time: datetime
    dated: bool
    technical: bool = False


@dataclass(frozen=True)
class Service:
    """The policy is combined from the pages at `addresses`. `recordings` are oldest first."""

    name: str
    addresses: tuple[str, ...]
    recordings: tuple[Recording, ...]


@dataclass(frozen=True)
class Collection:
    """`skipped` gives a cause for each service's id. `names` has those without a policy too."""

    services: list[Service]
    skipped: dict[str, Cause | str]
    names: list[str]


def read_collection(versions: Path, declarations: Path) -> Collection:
    """Raises SetupError if a folder is not what it is given as."""
    recorded = _recordings(versions)
    if not recorded:
        raise SetupError(cause("collection.no_versions"))
    inner = declarations / "declarations"
    paths = sorted((inner if inner.is_dir() else declarations).glob("*.json"))
    declared = {_id(path.stem): path for path in paths if not path.stem.endswith(".history")}
    if not declared.keys() & recorded.keys():
        raise SetupError(cause("collection.no_declarations", service=next(iter(recorded))))
    collection = Collection([], {}, list(declared))
    for service, recordings in recorded.items():
        try:
            if service not in declared:
                raise ReadError(Status.UNREADABLE, cause("declaration.missing"))
            name, addresses = _declaration(declared[service])
            collection.services.append(Service(name or service, addresses, recordings))
        except ReadError as error:
            collection.skipped[service] = error.cause
    return collection


def _id(name: str) -> str:
    """Some file systems decompose accents, and some names are not even UTF-8."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _recordings(folder: Path) -> dict[str, tuple[Recording, ...]]:
    paths = sorted(folder.glob(f"*/{TERMS}.md"))
    tracked = paths and (folder / ".git").exists()
    changes = repository.changes(folder, f"*/{TERMS}.md") if tracked else {}
    by_id = {_id(path.rpartition("/")[0]): found for path, found in changes.items()}
    recorded = {}
    for path in paths:
        service = _id(path.parent.name)
        recorded[service] = tuple(
            Recording(
                partial(repository.content, folder, change),
                change.time,
                change.dated,
                change.subject.startswith(TECHNICAL),
            )
            for change in by_id.get(service, [])
        ) or (_loose(path),)
    return recorded


def _loose(path: Path) -> Recording:
    saved = datetime.fromtimestamp(int(path.lstat().st_mtime), UTC)
    return Recording(partial(read_bounded, path), saved, dated=False)


def _declaration(path: Path) -> tuple[str, tuple[str, ...]]:
    try:
        declared = json.loads(decode(path.read_bytes()))
        terms = declared.get("terms") or declared["documents"]  # the key's former name
        if TERMS not in terms:
            raise ReadError(Status.UNREADABLE, cause("declaration.no_policy"))
        pages = terms[TERMS].get("combine") or [{}]
        urls = [web_url((terms[TERMS] | page)["fetch"].strip()) for page in pages]
        name = _id("".join(filter(str.isprintable, " ".join(declared.get("name", "").split()))))
    except OSError as error:
        raise ReadError(
            Status.UNREADABLE,
            cause("declaration.unopenable", file=path.name, detail=str(error.strerror)),
        ) from None
    except json.JSONDecodeError as error:
        reason = cause("declaration.not_json", file=path.name, line=error.lineno)
        raise ReadError(Status.UNREADABLE, reason) from None
    except (AttributeError, KeyError, TypeError):
        urls, name = [None], ""
    if None in urls:
        raise ReadError(Status.UNREADABLE, cause("declaration.no_address", file=path.name))
    return name, tuple(dict.fromkeys(map(str, urls)))
