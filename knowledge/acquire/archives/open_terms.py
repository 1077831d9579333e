"""An Open Terms Archive collection: its services, and the recordings of their privacy policies."""

import json
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from knowledge.acquire.archives import git
from knowledge.acquire.archives.collections import collection_regions
from knowledge.acquire.site.leads.locales import regions_at
from knowledge.decoding import decode, without_surrogates
from knowledge.document.page import read_bounded
from knowledge.errors import Cause, ReadError, SetupError, Status, cause
from knowledge.regions import EU, Region
from knowledge.sites import web_url

DOCUMENT_TYPE = "Privacy Policy"
TECHNICAL_SUBJECTS = ("Apply technical or declaration upgrade", "Refilter")


@dataclass(frozen=True)
class Recording:
    """One archived version of a policy. `read` returns its Markdown.

    If not `dated`, the text may be older than `time`. `technical` means that the archive's way of
    extracting the text changed, and not the policy.
    """

    read: Callable[[], bytes]
    time: datetime
    dated: bool
    technical: bool = False


@dataclass(frozen=True)
class Service:
    """A service whose policy is combined from `addresses`, and its recordings, oldest first."""

    name: str
    addresses: tuple[str, ...]
    recordings: tuple[Recording, ...]
    regions: tuple[Region, ...] = ()  # that its policy was recorded for


@dataclass(frozen=True)
class Collection:
    """The services that have a policy. `skipped` says, by id, why others could not be used.

    `names` has the id of every declared service, with or without a policy.
    """

    services: list[Service]
    skipped: dict[str, Cause]
    names: list[str]


def read_collection(
    versions: Path, declarations: Path, usual: tuple[Region, ...] = ()
) -> Collection:
    """Return the collection in its two folders. Raises SetupError if either is the wrong folder.

    It is taken to record the `usual` regions, unless it names its own.
    """
    recorded = _recordings(versions)
    if not recorded:
        raise SetupError(cause("collection.no_versions"))
    inner = declarations / "declarations"
    paths = sorted((inner if inner.is_dir() else declarations).glob("*.json"))
    declared = {_normalise(path.stem): path for path in paths if not path.stem.endswith(".history")}
    if not declared.keys() & recorded.keys():
        raise SetupError(cause("collection.no_declarations", service=next(iter(recorded))))
    regions = collection_regions(declarations) or usual
    collection = Collection([], {}, list(declared))
    for service, recordings in recorded.items():
        try:
            if service not in declared:
                raise ReadError(Status.UNREADABLE, cause("declaration.missing"))
            name, addresses = _read_declaration(declared[service])
            own = regions_at(addresses[0])
            if not own or (own == (EU,) and EU in regions):
                own = regions
            collection.services.append(Service(name or service, addresses, recordings, own))
        except ReadError as error:
            collection.skipped[service] = error.cause
    return collection


def _normalise(name: str) -> str:
    """Normalise a name: some file systems decompose accents, and some names are not UTF-8."""
    return unicodedata.normalize("NFC", without_surrogates(name))


def _recordings(folder: Path) -> dict[str, tuple[Recording, ...]]:
    """Return each service's recordings: from git's history, or else its one file."""
    paths = sorted(folder.glob(f"*/{DOCUMENT_TYPE}.md"))
    tracked = paths and (folder / ".git").exists()
    by_path = git.file_versions(folder, f"*/{DOCUMENT_TYPE}.md") if tracked else {}
    by_id = {_normalise(path.rpartition("/")[0]): versions for path, versions in by_path.items()}
    recorded = {}
    for path in paths:
        service = _normalise(path.parent.name)
        recorded[service] = tuple(
            Recording(
                partial(git.content, folder, version),
                version.time,
                version.dated,
                version.subject.startswith(TECHNICAL_SUBJECTS),
            )
            for version in by_id.get(service, [])
        ) or (_untracked_recording(path),)
    return recorded


def _untracked_recording(path: Path) -> Recording:
    saved = datetime.fromtimestamp(int(path.lstat().st_mtime), UTC)
    return Recording(partial(read_bounded, path), saved, dated=False)


def _read_declaration(path: Path) -> tuple[str, tuple[str, ...]]:
    """Return a service's name and its policy's addresses. Raises ReadError if it gives none."""
    try:
        declared = json.loads(decode(path.read_bytes()))
        terms = declared["terms" if "terms" in declared else "documents"]  # its former name
        if terms == {}:
            raise ReadError(Status.UNREADABLE, cause("declaration.ended"))
        if DOCUMENT_TYPE not in terms:
            raise ReadError(Status.UNREADABLE, cause("declaration.no_policy"))
        pages = terms[DOCUMENT_TYPE].get("combine") or [{}]
        urls = [web_url((terms[DOCUMENT_TYPE] | page)["fetch"].strip()) for page in pages]
        name = _normalise(
            "".join(filter(str.isprintable, " ".join(declared.get("name", "").split())))
        )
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
