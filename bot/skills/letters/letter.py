"""Drafts a letter, as text, as a `mailto:` link and as an .eml file. Nothing here sends one."""

import re
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from urllib.parse import quote

from bot.conversation.regions import region_name
from bot.replies.html import UNPRINTABLE
from bot.wording import say, table
from knowledge.api.actions import Grounds, Law, LetterKind, law_for
from knowledge.regions import Region


@dataclass(frozen=True)
class Letter:
    """A draft, with blanks for the writer's name and account. All of it is plain text.

    `to` is an email address and `form` a web address. With no `law`, the body cites none.
    """

    to: str | None
    form: str | None
    subject: str
    body: str
    law: Law | None

    @property
    def mailto(self) -> str:
        subject = quote(self.subject, safe="")
        body = quote(self.body.replace("\n", "\r\n"), safe="")
        return f"mailto:{quote(self.to or '', safe='@')}?subject={subject}&body={body}"

    @property
    def eml(self) -> bytes:
        message = EmailMessage(SMTP)
        if self.to:
            message["To"] = self.to
        message["Subject"] = self.subject.replace("=?", "= ?")  # or it would be decoded as MIME
        message["X-Unsent"] = "1"  # mail programs that know it open the file as a draft
        message.set_content(self.body, cte="quoted-printable")
        return message.as_bytes()


def draft_letter(
    kind: LetterKind, site: str | None, region: Region | None, grounds: Grounds | None
) -> Letter:
    """Return a letter to a site. With no `site` or `grounds`, it is one that suits any site."""
    site = _one_line(site) if site else say("letter.blanks.site")
    law = law_for(kind, region) if region else None
    paragraphs = [say("letter.greeting"), say(f"letter.{kind}.request", site=site)]
    if law and region:
        home = say("letter.home", region=region_name(region))
        paragraphs.append(f"{home}\n{say('letter.basis', citation=_citation(law))}")
    elif grounds and grounds.promise:
        promise = _one_line(grounds.promise.sentence.in_context)
        paragraphs.append(f"{say('letter.promise')}\n“{promise}”")
    deadline = say(f"letter.deadline.{law.unit}", count=law.count) if law else say("letter.soon")
    paragraphs += [f"{say(f'letter.{kind}.confirm')} {deadline}", say("letter.details")]
    paragraphs.append(say("letter.closing"))
    email, form = (grounds.contact.email, grounds.contact.form) if grounds else (None, None)
    return Letter(
        email.email if email else None,
        form.url if form else None,
        say(f"letter.{kind}.subject", site=site),
        "\n\n".join(paragraphs),
        law,
    )


def _citation(law: Law) -> str:
    name, comma, section = law.citation.partition(", ")
    return f"{table('letter.laws').get(name, name)}{comma}{section}"


def eml_name(kind: LetterKind, site: str | None) -> str:
    return re.sub(r"[^a-zA-Z0-9.-]+", "-", f"{kind}-{site or 'letter'}")[:100] + ".eml"


def _one_line(text: str) -> str:
    return UNPRINTABLE.sub("", " ".join(text.split()))
