"""Turns bytes of an unknown encoding into text."""

import logging

# It warns on standard error of each binary file, which we refuse in our own words.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes, charset: str | None = None) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import

    known = [charset] if charset else []
    return UnicodeDammit(content, known, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def without_surrogates(text: str) -> str:
    """Return the text with "?" for each lone surrogate, which no tokenizer or encoding takes."""
    return text.encode(errors="replace").decode()
