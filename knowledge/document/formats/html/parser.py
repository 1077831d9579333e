"""HTML to the document tree: the page as a browser shows it, and the parts that we can't see."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.document.formats.html.blocks import DEEPEST, blocks_under
from knowledge.document.formats.html.boilerplate import other_documents, prune
from knowledge.document.formats.html.disowned import (
    drop_comments,
    drop_struck_out,
    mark_hidden_words,
)
from knowledge.document.formats.html.embedded import attribute_json, embedded_markup
from knowledge.document.formats.html.embeds import embeds_in
from knowledge.document.formats.html.grids import rebuild_grids
from knowledge.document.formats.html.icons import Icons
from knowledge.document.formats.html.markup import apply_base, check_text, dom
from knowledge.document.formats.html.nodes import attribute
from knowledge.document.formats.html.panels import (
    ON_DATA,
    control_labels,
    empty_panels,
    has_a_menu_of_states,
    letters,
    stored_panels,
)
from knowledge.document.formats.html.shadow import SHADOW_ROOT
from knowledge.document.formats.html.styles import Styles
from knowledge.document.formats.html.unshown import Statements, stored_text, template_texts
from knowledge.document.formats.html.walls import is_consent_wall
from knowledge.document.layout import tidy
from knowledge.document.names import US_STATE
from knowledge.document.tree import Block, Document, Paragraph, Section, text_of
from knowledge.document.unread import PartKind, UnreadPart

EMPTY_PAGE = 1000  # characters; a page that scripts fill may show this much of its own
MOST_PANELS = 60
MOST_TABLES = 200  # whose depth is checked


def parse_html(markup: str) -> Document:
    """Return the tree of an HTML page, without its boilerplate. Raises ReadError if too large."""
    # Read as a browser that runs scripts reads it: as raw text, which can't spill into the page.
    page = dom(re.sub(r"(?i)(</?)noscript\b", r"\1noframes", markup))
    apply_base(page)
    title = page.css_first("title")
    name = tidy(title.text()).strip() if title else ""
    scripts = [script.text() for script in page.css("script")] + attribute_json(page)
    fallback = "".join(node.text() for node in page.css("noframes"))
    inner_pages = [attribute(frame, "srcdoc") for frame in page.css("iframe[srcdoc]")]
    templates, stored = template_texts(page), stored_text(page, markup)
    has_menu = has_a_menu_of_states(page)
    document = _content(page)
    document.title = name
    visible = text_of(document.blocks)
    if len(visible) < EMPTY_PAGE:
        hidden = _content(dom(embedded_markup(scripts, fallback)))
        if len(text_of(hidden.blocks)) > 2 * len(visible):
            return Document(name, document.blocks + hidden.blocks, hidden.unread)
    selling = Statements(visible)
    if page.body:
        inner_pages = [markup for markup in inner_pages if ON_DATA.search(markup)]
        inner_pages += [markup for markup in templates if any(selling.within(markup))]
        _add_panels(document, [("", markup) for markup in inner_pages])
        _add_closed_tabs(document, page.body, scripts, selling, has_menu=has_menu)
        if is_consent_wall(page.body, visible):
            document.unread.append(UnreadPart(PartKind.CONSENT_WALL))
    statements = set(selling.within(stored))
    shown = letters(text_of(document.blocks)) if statements else ""
    if any(statement not in shown for statement in statements):
        document.unread.append(UnreadPart(PartKind.SCRIPT))
    document.unread = list(dict.fromkeys(document.unread))
    return document


def _content(page: LexborHTMLParser) -> Document:
    """Return the policy that the page's elements hold, with no title."""
    body = page.body
    if body is None:
        return Document("", [])
    styles = Styles(page)
    drop_struck_out(body, styles)
    mark_hidden_words(styles)
    drop_comments(body)
    key = body.text(separator=" ")
    rebuild_grids(body, Icons(styles, key))
    gaps = [*_spell_out_icons(body, Icons(styles, key)), *embeds_in(page, body), *_too_deep(body)]
    holders = [(node.mem_id, part) for node, part in gaps]
    prune(body)
    check_text(body.text(separator=" ", strip=True))
    kept = {node.mem_id for node in body.traverse()} if gaps else set()
    unread = [part for holder, part in holders if holder in kept]
    return Document("", _policy_among(blocks_under(body, 0)), unread)


def _spell_out_icons(body: LexborNode, icons: Icons) -> Iterator[tuple[LexborNode, UnreadPart]]:
    """Give the icons in tables as text, and yield each table with one that means nothing known."""
    for table in [table for table in body.css("table") if len(table.css("table")) == 1]:
        if not icons.spell_out(table):
            yield table, UnreadPart(PartKind.PICTURE)


def _too_deep(body: LexborNode) -> Iterator[tuple[LexborNode, UnreadPart]]:
    """Yield the shadow roots that stayed shut, and tables so deep that their columns are lost."""
    for root in body.css(SHADOW_ROOT):
        yield root.parent or body, UnreadPart(PartKind.NESTED)
    for table in body.css("table")[-MOST_TABLES:]:
        node, depth = table, 0
        while node.parent and depth <= DEEPEST:
            node, depth = node.parent, depth + 1
        if depth > DEEPEST:
            yield table, UnreadPart(PartKind.NESTED)


def _add_closed_tabs(
    document: Document,
    body: LexborNode,
    scripts: Sequence[str],
    selling: Statements,
    *,
    has_menu: bool,
) -> None:
    """Add the text that the page's JSON keeps for its tabs. A tab with none anywhere is unread."""
    labels = control_labels(body)
    panels = list(islice(stored_panels(scripts, labels), MOST_PANELS))
    _add_panels(document, panels)
    lacking = set(empty_panels(body)) - {label for label, _ in panels}
    if lacking or has_menu or any(map(US_STATE.search, labels.values())):
        # The JSON may not name the tab, but a statement on selling is what such a tab is for.
        texts = selling.unshown_texts(scripts, letters(text_of(document.blocks)))
        _add_panels(document, [("", markup) for markup in islice(texts, MOST_PANELS)])
    if lacking and scripts:
        document.unread.append(UnreadPart(PartKind.SCRIPT))


def _add_panels(document: Document, panels: Sequence[tuple[str, str]]) -> None:
    """Add whatever is new in each piece of HTML, under its label if it has one."""
    known = letters(text_of(document.blocks)) if panels else ""
    for label, markup in panels[:MOST_PANELS]:
        panel = _content(dom(markup))
        new = _unseen(panel.blocks, known)
        known += letters(text_of(new))
        document.blocks += [Section(Paragraph(label), 2, blocks=new)] if label and new else new
        document.unread += panel.unread
        check_text(known)


def _unseen(blocks: list[Block], known: str) -> list[Block]:
    """Return the blocks whose letters aren't among the `known` ones."""
    for block in blocks:
        if isinstance(block, Section):
            block.blocks = _unseen(block.blocks, known)
    return [
        block
        for block in blocks
        if (block.blocks if isinstance(block, Section) else letters(text_of([block])) not in known)
    ]


def _policy_among(blocks: list[Block]) -> list[Block]:
    """Return `blocks` without the site's other documents, where only headings set them apart."""
    sections = [block for block in blocks if isinstance(block, Section)]
    if len(sections) == 1:
        sections[0].blocks = _policy_among(sections[0].blocks)
    others = other_documents(
        [(section.heading.text, text_of(section.blocks)) for section in sections]
    )
    dropped = {id(sections[number]) for number in others}
    return [block for block in blocks if id(block) not in dropped]
