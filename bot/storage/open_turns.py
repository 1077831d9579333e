"""Which chats are waiting for an answer, so that the next start can tell them after a kill.

Each turn is an empty file, whose name holds the chat's ID, that of the notice shown there, and
the language to apologise in. Unlike a row, it waits for no lock, and stays in no log or backup.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote


@dataclass(frozen=True)
class OpenTurn:
    """`notice` is the ID of a message such as "Reading…", or "" if none was shown."""

    chat: str
    notice: str = ""
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    language: str = ""


class OpenTurns:
    """A disk that can't be written costs only the apology, so no method raises OSError."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, turn: OpenTurn) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._path(turn).touch(mode=0o600)

    def replace(self, old: OpenTurn, new: OpenTurn) -> None:
        with suppress(OSError):
            self._path(old).rename(self._path(new))

    def remove(self, turn: OpenTurn) -> None:
        with suppress(OSError):
            self._path(turn).unlink()

    def of(self, platform: str) -> list[OpenTurn]:
        names = [path.name for path in self._folder.glob(f"{platform}*,*,*")]
        return [OpenTurn(*map(unquote, name.split(",", 3))) for name in names]

    def _path(self, turn: OpenTurn) -> Path:
        name = f"{quote(turn.chat)},{turn.notice},{turn.key},{turn.language}"
        return self._folder / name.rstrip(",")
