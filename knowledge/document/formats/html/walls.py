"""Tell a page that asks for consent before it shows anything from a policy."""

import re

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.boilerplate import BUTTONS, CONSENT
from knowledge.languages.pack import page_pattern

CONTROLS = f"{BUTTONS}, [onclick], [class*=btn], [class*=button]"
GIVES_CONSENT = re.compile(r"(?i)\b(?:accept|agree|allow|reject|decline|continue|i consent)\b")
LONGEST_LABEL = 40
LONGEST_WALL = 600  # words
ON_CONSENT = re.compile(
    r"(?i)cookie|consent|partners|vendors|advertis|\bads\b|choices?|settings|accept|reject|device"
)
MOSTLY = 0.6  # of its sentences
LARGELY = 0.35  # which is enough on a page without the sections that a policy has
TO_GO_ON = page_pattern("to_go_on")


def is_consent_wall(body: LexborNode, text: str) -> bool:
    """Return whether a short page, whose `text` is given, waits for a button to be pressed."""
    if len(text.split()) > LONGEST_WALL or not any(map(_gives_consent, body.css(CONTROLS))):
        return False
    sentences = [sentence for sentence in re.split(r"[.!?] ", text) if len(sentence.split()) > 4]
    on_consent = sum(bool(ON_CONSENT.search(sentence)) for sentence in sentences)
    share = MOSTLY if len(body.css("h2, h3, h4")) > 1 else LARGELY
    return bool(TO_GO_ON.search(text)) or on_consent >= max(share * len(sentences), 2)


def _gives_consent(control: LexborNode) -> bool:
    label = control.text(strip=True) or control.attributes.get("value") or ""
    return len(label) < LONGEST_LABEL and bool(CONSENT.match(label) or GIVES_CONSENT.search(label))
