"""The email addresses in a text, including those that are disguised from spammers."""

import re

from knowledge.analysis.opt_outs.addresses import EMAIL
from knowledge.sites import site_of

_DOT = r"(?: ?[\[({<] ?dot ?[\])}>] ?| dot |\.)"
_DOMAIN = rf"[a-z0-9-]{{1,63}}(?:{_DOT}[a-z0-9-]{{1,63}}){{1,4}}"
# A bare "at" needs a spelt "dot": "write to us at shop.example" is no address.
DISGUISED = re.compile(
    rf"(?i)(?<![\w.+-])(?P<mailbox>[a-z0-9][a-z0-9._+-]{{0,63}})"
    rf"(?: ?[\[({{<] ?(?:at|@) ?[\])}}>] ?| @ | at (?=[a-z0-9-]+ \W?dot\b))(?P<domain>{_DOMAIN})"
)
SPELT_DOT = re.compile(rf"(?i){_DOT}")
NEXT_WORD = re.compile(r"(?<=[a-z]{2})\.?[A-Z][a-z]+$")  # a page lost the space after the address
NO_MAILBOX = ("us", "me", "or", "email", "e-mail", "mail")  # "email us @ shop.example"


def disguised_emails(text: str) -> list[tuple[str, str]]:
    """Return each disguised address as it is written, and in its plain form."""
    return [
        (match[0], email)
        for match in DISGUISED.finditer(text)
        if match["mailbox"].lower() not in NO_MAILBOX
        and (email := usable(f"{match['mailbox']}@{SPELT_DOT.sub('.', match['domain'])}"))
    ]


def usable(email: str) -> str | None:
    """Return the address without a word that ran into it, or None if no mail could reach it."""
    mailbox, _, domain = email.partition("@")
    if not (email.isascii() and EMAIL.fullmatch(email)):
        return None
    for host in (NEXT_WORD.sub("", domain).lower(), domain.lower()):
        if site_of(host):
            return f"{mailbox}@{host}"
    return None
