"""The opt-outs that a site offers in its footer, where US state laws tell it to put them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from knowledge.acquire.site.leads.anchors import Anchor, anchors_of
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.languages.pack import page_pattern

SECTION = "Site footer"
LONGEST_LABEL = 80
PURPOSES = {
    purpose: page_pattern(f"opt_out_{purpose}")
    for purpose in ("sharing", "ads", "cookies", "communications")
}
INDUSTRY_TOOL = re.compile(r"aboutads|youradchoices|networkadvertising|youronlinechoices")


def footer_choices(page: Page) -> list[Sentence]:
    """Return a sentence for each opt-out link or button on `page`, with its label as the text.

    A link's address is absolute. A control that only runs a script has no link.
    """
    return [
        Sentence(label, section=SECTION, segment=number, links=((label, url),) if url else ())
        for number, (label, url) in enumerate(dict.fromkeys(_opt_out_links(page)))
    ]


def kind_of(choice: Sentence) -> tuple[str, str]:
    """Return the party and purpose of one of `footer_choices`, as in OptOut."""
    third = any(INDUSTRY_TOOL.search(url) for _, url in choice.links)
    return "third" if third else "first", _purpose(choice.text) or "sharing"


def _opt_out_links(page: Page) -> Iterator[tuple[str, str | None]]:
    # Many footers are unmarked, so the label decides and not the place.
    for anchor in anchors_of(page):
        label = anchor.label or _icon_name(anchor)
        if len(label) <= LONGEST_LABEL and _purpose(label):
            yield label, None if anchor.href.startswith("#") else anchor.url


def _icon_name(anchor: Anchor) -> str:
    """Return the words in the file name of a link's picture, such as "ccpa-opt-out.svg"."""
    image = anchor.node.css_first("img[src]")
    name = PurePosixPath(image.attributes["src"] or "").stem if image else ""
    return " ".join(re.findall(r"[A-Za-z]{2,}", name))


def _purpose(label: str) -> str | None:
    return next((name for name, cue in PURPOSES.items() if cue.search(label)), None)
