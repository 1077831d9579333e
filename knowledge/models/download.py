"""Fetches a pretrained model's files from the model hub, and checks them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from knowledge.errors import Cause, SetupError, cause


@dataclass(frozen=True)
class Pretrained:
    """One revision of a model on the hub. `files` maps each file's path to its SHA-256."""

    repository: str
    revision: str
    files: Mapping[str, str]
    megabytes: int


def model_files(model: Pretrained, folder: Path | None = None) -> list[Path]:
    """Return the model's files, from `folder` or else the hub's cache, downloading on first use.

    Raises SetupError if one can't be had, or is not the file that was expected.
    """
    paths = []
    for name, digest in model.files.items():
        path = folder / name if folder else _download(model, name)
        _verify(model, path, digest)
        paths.append(path)
    return paths


def _download(model: Pretrained, name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's documented layout. Its client takes longer to import than the model to load.
    repository = Path(HF_HUB_CACHE, f"models--{model.repository.replace('/', '--')}")
    cached = repository / "snapshots" / model.revision / name
    if cached.is_file():
        return cached
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.repository, name, revision=model.revision))
    except Exception as error:  # the hub client lets its HTTP library's own errors through
        why, size, remedy = type(error).__name__, model.megabytes, _by_hand(model)
        raise SetupError(
            cause("models.not_downloaded", megabytes=size, why=why, by_hand=remedy)
        ) from error


def _verify(model: Pretrained, path: Path, digest: str) -> None:
    try:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SetupError(
            cause(
                "models.unreadable",
                path=str(path),
                why=str(error.strerror),
                by_hand=_by_hand(model),
            )
        ) from error
    if found != digest:
        raise SetupError(cause("models.damaged", path=str(path), by_hand=_by_hand(model)))


def _by_hand(model: Pretrained) -> Cause:
    return cause("models.by_hand", files=", ".join(model.files), repository=model.repository)
