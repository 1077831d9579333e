"""Which links lead from a website's notice to the policy of its app or product."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.acquire.site.leads.supplements import DOCUMENT, LONGEST_LABEL, VAGUE, page_key
from knowledge.document.names import (
    ARTICLE,
    OTHER_AUDIENCE,
    OUTDATED,
    POLICY,
    PRIVACY,
    TERMS,
    TOOL,
    path_words,
)
from knowledge.document.sentences import Sentence
from knowledge.sites import absolute_url, same_author, without_fragment

APP = re.compile(r"(?i)\b(apps?|mobile|applications?|ios|android)\b")
PRODUCT = re.compile(r"(?i)\b(products?|services?|platform|software|games?|devices?|extension)\b")
WEBSITE_ONLY = re.compile(
    r"(?i)\b(only|solely)\b[^.]{0,40}\b(web ?)?sites?\b|\b(web ?)?sites? only\b"
    r"|^(\w+ )?web ?site (privacy|data)"
)
LEFT_OUT = re.compile(r"(?i)(\bnot|n.t) (apply|cover|govern|describe)")
SEPARATE = re.compile(
    rf"{LEFT_OUT.pattern}|\b(separate|own|different|instead)\b"
    r"|\b(covered|governed) by\b|\b(see|read|refer to|looking for)\b"
)
SOMEONE_ELSES = re.compile(r"(?i)third.part|\b(google|apple|app store|providers?|partners?)\b")
OPENING = 15  # sentences
MOST_PRODUCTS = 3


def product_links(url: str, sentences: Sequence[Sentence], footers: Iterable[Anchor]) -> list[str]:
    """Return the addresses of the policies that a notice leaves its app or product to.

    People use the app, so a website's "we do not sell" must not answer for it. A general policy
    may link dozens of products' notices, and those count only where it is for the website alone.
    """
    website_only = any(WEBSITE_ONLY.search(sentence.text) for sentence in sentences[:OPENING])
    kinds = (APP, PRODUCT) if website_only else (APP,)
    found, points_away = [], website_only
    for number, sentence in enumerate(sentences):
        before = sentences[number - 1].text if number else ""
        context = f"{before} {sentence.in_context}"
        separate = any(kind.search(context) for kind in kinds) and SEPARATE.search(context)
        if not separate or SOMEONE_ELSES.search(sentence.in_context):
            continue
        points_away = points_away or bool(DOCUMENT.search(sentence.text))
        for label, href in sentence.links:
            target = absolute_url(url, href)
            if not target or not _may_be_a_policy(label, target):
                continue
            name = f"{label} {path_words(target)}"
            named = bool(DOCUMENT.search(name)) and any(kind.search(name) for kind in kinds)
            on_a_notice = DOCUMENT.search(context) or LEFT_OUT.search(context)
            implied = (VAGUE.search(label) or PRIVACY.search(name)) and on_a_notice
            # Another company's denial must not pass for this one's.
            if not same_author(url, target):
                left_out = website_only or LEFT_OUT.search(context)
                implied, named = None, bool((named or left_out) and POLICY.search(label))
            if named or implied:
                found.append(target)
    found += [
        anchor.url
        for anchor in (footers if points_away else ())
        if PRIVACY.search(anchor.label) and any(kind.search(anchor.label) for kind in kinds)
        if anchor.url and same_author(url, anchor.url)
        if _may_be_a_policy(anchor.label, anchor.url)
    ]
    others = (without_fragment(target) for target in found if page_key(target) != page_key(url))
    return list(dict.fromkeys(others))[:MOST_PRODUCTS]


def _may_be_a_policy(label: str, url: str) -> bool:
    name = f"{label} {path_words(url)}"
    if TOOL.search(urlsplit(url).path):
        return False
    others = (TOOL, TERMS, OTHER_AUDIENCE, OUTDATED)
    is_another = ARTICLE.search(url) and not PRIVACY.search(url)
    return len(label) < LONGEST_LABEL and not (is_another or any(x.search(name) for x in others))
