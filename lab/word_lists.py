"""Writes words.txt for each language of messages but English, from our own texts alone."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from bot.wording import LANGUAGES, entries_in
from lab import corpora
from nlu.languages.keys import key_of
from nlu.languages.phrases import FOLDER

SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
# A value, a command with its argument, an address, or a name with a capital inside it.
NO_WORD = re.compile(r"\{[^}]*\}|/\w+( [a-z_]+)?|\S+\.\w\S*|\b\w+[A-Z]\w*")


def write_words(language: str, messages: Iterable[str], names: Iterable[str]) -> None:
    """List the everyday words, those of the `messages`, and those of the replies but `names`."""
    everyday = (corpora.DATA / "messages" / f"{language}.words.txt").read_text("utf-8")
    typed = _keys([everyday, *(re.sub(r"\{\w+\}", " ", x) for x in messages)])
    replies = _replies(language) - _replies("en") - set(names)
    lines = textwrap.wrap(" ".join(sorted(typed | replies)), 100)
    (FOLDER / language / "words.txt").write_text("\n".join([*lines, ""]), "utf-8")


def _replies(language: str) -> set[str]:
    entries = entries_in(language) if language in LANGUAGES else {}
    return _keys(NO_WORD.sub(" ", text) for text in _texts(entries))


def _texts(table: Mapping[str, object]) -> Iterator[str]:
    for entry in table.values():
        if isinstance(entry, Mapping):
            yield from _texts(entry)
        elif isinstance(entry, str):
            yield entry


def _keys(texts: Iterable[str]) -> set[str]:
    words = re.findall(r"[^\W\d_]+", " ".join(texts).lower())
    return {key_of(form) for word in words for form in (word, word.translate(SPELT_OUT))}
