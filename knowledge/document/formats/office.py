"""A converter: DOCX, ODT and RTF to HTML."""

import html
import io
import re
import zipfile
from collections.abc import Sequence

import anydoc

from knowledge.document.formats.child import (
    Converted,
    damaged,
    encrypted,
    serve,
    too_large,
    unsupported,
)

MOST_UNPACKED = 100_000_000  # bytes
RTF_DELETION = re.compile(rb"(\\\\)|\\deleted(?![a-z])")


def office_markup(content: bytes, name: str) -> Converted:
    """Return the document as HTML, without its struck-out or deleted words. Raises ReadError."""
    if name == "RTF":
        content = _prepared_rtf(content)
    else:
        _check_package(content, name)
    try:
        # Never `to_markdown`, which has an option to send a file to the library's makers.
        document = anydoc.to_document(content)
    except anydoc.EncryptedError:
        raise encrypted(name) from None
    except anydoc.ResourceLimitError:
        raise too_large(name) from None
    notes = [block for note in document.notes for block in note.blocks]
    return Converted(_blocks([*document.blocks, *notes]))


def _prepared_rtf(content: bytes) -> bytes:
    """Return the RTF with its tracked deletions struck out, as anydoc takes them for plain text."""
    braces = re.sub(rb"(?s)\\.", b"", content)
    if braces.count(b"{") > braces.count(b"}") and rb"\bin" not in content:
        raise damaged("RTF")  # cut short, and half a policy could pass for a silent one
    start = content.index(b"{")
    return RTF_DELETION.sub(lambda found: found[1] or rb"\strike", content[start:])


def _check_package(content: bytes, name: str) -> None:
    """Raise ReadError for a zip that owns up to being huge, or that holds something else."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        if sum(member.file_size for member in package.infolist()) > MOST_UNPACKED:
            raise too_large(name)
        # anydoc passes over a part that it can't unpack, which could be the footnotes.
        if any(member.flag_bits & 1 for member in package.infolist()):
            raise encrypted(name)
        if package.testzip():
            raise damaged(name)
        is_folder = not {"word/document.xml", "content.xml"} & set(package.namelist())
    found = anydoc.format_from_bytes(content)
    if found is None:
        raise unsupported("ZIP") if is_folder else damaged(name)
    if found not in ("docx", "odt"):
        raise unsupported(found.upper())


def _blocks(blocks: Sequence[anydoc.Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: anydoc.Block) -> str:
    if block.list:
        tag = "ul" if block.list.marker == "bullet" else "ol"
        items = "".join(f"<li>{_blocks(item.blocks)}</li>" for item in block.list.items)
        return f"<{tag}>{items}</{tag}>"
    if block.table:
        return _table(block.table)
    if block.blocks:
        return _blocks(block.blocks)
    if block.text:
        return f"<pre>{html.escape(block.text)}</pre>"
    tag = f"h{block.level}" if block.kind == "heading" else "p"
    return f"<{tag}>{_inlines(block.content or [])}</{tag}>"


def _table(table: anydoc.Table) -> str:
    rows = [[slot.cell for slot in row if slot.cell] for row in table.grid]
    if table.kind == "layout":
        return "".join(_blocks(cell.blocks) for row in rows for cell in row)
    parts = []
    for number, row in enumerate(rows):
        tag = "th" if number < table.header_rows else "td"
        parts.append("<tr>")
        for cell in row:
            spans = f'colspan="{cell.col_span}" rowspan="{cell.row_span}"'
            parts.append(f"<{tag} {spans}>{_blocks(cell.blocks)}</{tag}>")
        parts.append("</tr>")
    return f"<table>{''.join(parts)}</table>"


def _inlines(inlines: Sequence[anydoc.Inline]) -> str:
    return "".join(map(_inline, inlines))


def _inline(inline: anydoc.Inline) -> str:
    if inline.target:
        href = f"#{inline.target.value}" if inline.target.kind == "anchor" else inline.target.value
        return f'<a href="{html.escape(href)}">{_inlines(inline.content or [])}</a>'
    if inline.kind == "line_break":
        return "<br>"
    if inline.kind == "image":
        return f'<img alt="{html.escape(inline.alt or "")}">'
    if inline.kind == "checkbox":
        return "☑" if inline.checked else "☐"
    if inline.style and inline.style.strike:
        return ""
    text = html.escape(inline.text or "")
    return f"<b>{text}</b>" if inline.style and inline.style.bold else text


if __name__ == "__main__":
    serve(office_markup)
