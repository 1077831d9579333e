"""Read a git repository through the `git` command, which is the one program that import needs."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from knowledge.errors import SetupError, cause


@dataclass(frozen=True)
class FileVersion:
    """One commit's version of a file. If not `dated`, the content may be older than `time`."""

    blob: str
    time: datetime
    subject: str
    dated: bool


@contextmanager
def folder_of(source: str, depth: int | None = None) -> Iterator[Path]:
    """Yield `source` if it is a folder of files, or else a temporary clone of it.

    Raises SetupError if it is neither a folder nor a repository that git can clone.
    """
    path = Path(source).expanduser()
    bare = (path / "HEAD").is_file() and (path / "objects").is_dir()
    if source and path.is_dir() and not bare:
        yield path
        return
    if not bare and ":" not in source:
        raise SetupError(cause("git.bad_source", source=source))
    with TemporaryDirectory(prefix="fineprint-") as clone:
        shallow = [f"--depth={depth}"] if depth and not bare else []
        _git("clone", "--quiet", *shallow, "--", str(path) if bare else source, clone)
        yield Path(clone)


def file_versions(folder: Path, pattern: str) -> dict[str, list[FileVersion]]:
    """Return the versions of each path that matches `pattern`, in strictly rising time."""
    shallow = _git("-C", folder, "rev-parse", "--is-shallow-repository").strip() == b"true"
    log = _git(
        *("-C", folder, "log", "--reverse", "--first-parent", "--root", "--no-show-signature"),
        *("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AM"),
        *("--format=%x00%x00%x00%at:%P:%s", "--", pattern),
    )
    by_path: dict[str, list[FileVersion]] = defaultdict(list)
    for commit in os.fsdecode(log).split("\0\0\0")[1:]:
        header, *fields = commit.strip("\0").split("\0")
        seconds, parents, subject = header.split(":", 2)
        for status, path in zip(fields[::2], fields[1::2], strict=True):
            time = datetime.fromtimestamp(int(seconds), UTC)
            if earlier := by_path[path]:  # a new extraction carries the date of the old snapshot
                time = max(time, earlier[-1].time + timedelta(seconds=1))
            # A shallow clone's first commit seems to add every file, however old.
            earlier.append(
                FileVersion(status.split()[3], time, subject, bool(parents) or not shallow)
            )
    return dict(by_path)


def content(folder: Path, version: FileVersion) -> bytes:
    return _git("-C", folder, "cat-file", "blob", version.blob)


def _git(*arguments: str | Path) -> bytes:
    """Run git and return its output. Raises SetupError if git is missing, or fails."""
    # A mistyped address would otherwise ask for a password, and GIT_DIR would override -C.
    environment = {
        key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")
    }
    try:
        done = subprocess.run(
            ["git", *arguments], capture_output=True, env=environment | {"GIT_TERMINAL_PROMPT": "0"}
        )
    except FileNotFoundError:
        raise SetupError(cause("git.missing")) from None
    if done.returncode:
        message = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SetupError(cause("git.failed", detail=message))
    return done.stdout
