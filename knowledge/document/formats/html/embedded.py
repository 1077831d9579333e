"""The text that a page's scripts would show, from the JSON that they carry."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from knowledge.document.formats.html.markup import from_markdown
from knowledge.languages.pack import page_pattern

OPENING = re.compile(r'\{\s*"|\[\s*["{\[\d]|"')
JSON_START = re.compile(r'\s*(?:\[\s*)*\{\s*"')
ABOUT_DATA = page_pattern("about_data")
MARKUP = re.compile(r"</(p|div|li|h[1-6]|td|a|b|strong|span)>|<br\b")
SERIALISED = re.compile(r'[{\[]"[^"\n]*"[:,]')
CODE = re.compile(r"[{}]|=>|&&|\w\(\)")
STREAMED = re.compile(r'\s*self\.__next_f\.push\(\[1,\s*(".*")\]\)', re.S)
STREAMED_TEXT = re.compile(rb"[0-9a-f]+:T([0-9a-f]+),")
TEXT_KEYS = ("text", "value")
CHILD_KEYS = ("children", "content", "nodes")
TITLE_KEYS = ("title", "heading", "headline", "question")
# Rich-text editors each name a node's kind in their own way, but with the same few words.
KINDS = {
    "a": "link", "h2": r"head(ing|er)|^h[1-6]$", "li": "item|bullet$", "ul": "list",
    "td": "cell", "tr": "row", "table": "table", "b": "strong|bold",
    "span": "span|text$|^em$|italic|underline",
}  # fmt: skip
DEEPEST = 100
MOST_FAILURES = 200  # each one costs a pass over the script


def embedded_markup(scripts: list[str], noscript: str) -> str:
    """Return the text in `scripts` or `noscript` as HTML, or "" if none is on personal data."""
    if ABOUT_DATA.search(noscript):
        return noscript
    markup = prose_markup(script_values(scripts, ABOUT_DATA), 0)
    return markup if ABOUT_DATA.search(markup) else ""


def attribute_json(page: LexborHTMLParser) -> list[str]:
    """Return the JSON that components are given in their attributes."""
    values = (value or "" for node in page.css("body *") for value in node.attributes.values())
    return [value for value in values if JSON_START.match(value)]


def script_values(scripts: Sequence[str], subject: re.Pattern[str]) -> list[Any]:
    """Return the JSON values in React's stream, and in the scripts that mention `subject`."""
    # React's server stream is cut into scripts at any character.
    pieces = [match[1] for script in scripts if (match := STREAMED.match(script))]
    values = list(
        _stream_values("".join(str(value) for piece in pieces for value in _json_values(piece)))
    )
    for script in scripts:
        if subject.search(script) and not STREAMED.match(script):
            values += _json_values(script)
    return values


def _stream_values(stream: str) -> Iterator[Any]:
    """Yield the values in React's server stream: lines of JSON, and texts of a stated length."""
    data, at = stream.encode(errors="replace"), 0
    while at < len(data):
        if text := STREAMED_TEXT.match(data, at):
            at = text.end() + int(text[1], 16)
            yield data[text.end() : at].decode(errors="replace")
        else:
            start, at = at, data.find(b"\n", at) + 1 or len(data)
            yield from _json_values(data[start:at].decode(errors="replace"))


def _json_values(script: str) -> Iterator[Any]:
    """Yield each JSON value in a script. An object that is only JavaScript yields its strings."""
    decoder, at, failures = json.JSONDecoder(strict=False), 0, 0
    while failures < MOST_FAILURES and (opening := OPENING.search(script, at)):
        try:
            value, at = decoder.raw_decode(script, opening.start())
            yield value
        except (ValueError, RecursionError):
            at, failures = opening.start() + 1, failures + 1


def prose_markup(value: object, depth: int) -> str:
    """Return as HTML the prose anywhere in `value`, without settings and identifiers."""
    if depth > DEEPEST:
        return ""
    match value:
        case str():
            return _string_markup(value, depth)
        case ["$", str(), _, dict(), *_]:
            return _rich_text_markup(value, depth)
        case list():
            return "".join(dict.fromkeys(prose_markup(item, depth + 1) for item in value))
        case dict() if any(map(_is_leaf, _children(value))):
            return _rich_text_markup(value, depth)
        case dict() if _children(value) and (tag := _tag(value)) != "div":
            return f"<{tag}>{prose_markup(_children(value), depth + 1)}</{tag}>"
        case dict():
            titles = [item for key in TITLE_KEYS if isinstance(item := value.get(key), str)][:1]
            body = prose_markup([item for item in value.values() if item not in titles], depth + 1)
            if body and titles:
                return f"<h2>{html.escape(titles[0])}</h2>{body}"
            return body or prose_markup(titles, depth + 1)
    return ""


def _string_markup(text: str, depth: int) -> str:
    """Return a string as HTML if it is nested JSON, markup, Markdown or prose, or else ""."""
    if SERIALISED.match(text):
        return prose_markup(list(_json_values(text)), depth + 1)
    if MARKUP.search(text):
        return f"<div>{text}</div>"
    if "\n" in text.strip() and ABOUT_DATA.search(text):
        return from_markdown(text)
    words = re.findall(r"(?<!\S)[^\W\d_]{2,}[,.:;]?(?!\S)", text)
    prose = len(words) >= max(3, len(text.split()) / 2) and not CODE.search(text)
    return f"<p>{html.escape(text)}</p>" if prose else ""


def _rich_text_markup(value: object, depth: int) -> str:
    """Return as HTML all the text of a rich-text node, since a run as short as "not" matters."""
    if depth > DEEPEST:
        return ""
    match value:
        case str():
            return "" if re.fullmatch(r"\$\w+", value) else html.escape(value)
        case ["$", str(tag), _, dict(props), *_]:  # a React element
            rest = [
                item
                for key, item in props.items()
                if key != "children" and not isinstance(item, str)
            ]
            inner = _rich_text_markup(props.get("children"), depth + 1)
            inner += prose_markup(rest, depth + 1)
            return _element(tag if tag.isalnum() else "span", props, inner)
        case list():
            return "".join(_rich_text_markup(item, depth + 1) for item in value)
        case dict() if _is_leaf(value):
            return html.escape(
                next(item for key in TEXT_KEYS if isinstance(item := value.get(key), str))
            )
        case dict() if _children(value):
            return _element(_tag(value), value, _rich_text_markup(_children(value), depth + 1))
    return prose_markup(value, depth + 1)


def _element(tag: str, node: dict[str, Any], inner: str) -> str:
    data = node["data"] if isinstance(node.get("data"), dict) else {}
    if isinstance(href := node.get("href") or node.get("url") or data.get("uri"), str):
        inner = inner if href.startswith("$") else f'<a href="{html.escape(href)}">{inner}</a>'
    tag = "span" if tag == "a" else tag
    return f"<{tag}>{inner}</{tag}>"


def _tag(node: dict[str, Any]) -> str:
    names = [node.get(key) for key in ("listItem", "style", "nodeType", "type")]
    kind = next((name.lower() for name in names if isinstance(name, str)), "")
    return next((tag for tag, pattern in KINDS.items() if re.search(pattern, kind)), "div")


def _children(node: dict[str, Any]) -> list[Any]:
    return next((children for key in CHILD_KEYS if isinstance(children := node.get(key), list)), [])


def _is_leaf(node: object) -> bool:
    if not isinstance(node, dict) or _children(node) or node.keys() & TITLE_KEYS:
        return False
    return any(
        isinstance(text := node.get(key), str) and not MARKUP.search(text) for key in TEXT_KEYS
    )
