"""The reply to "why?" and "is that bad?": the last answer's reason, and the words behind it."""

from dataclasses import replace

from bot.replies.draft import Draft
from bot.wording import say


def explained(draft: Draft) -> Draft:
    """Return the same answer, led by the reason for its risk, or by why it has none."""
    if draft.risk:
        opening = f"{say(f'why.rated.{draft.risk}')} {draft.reason}"
    else:
        opening = say("why.unrated" if draft.quotes else "why.no_words")
    return replace(draft, opening=opening, closing=[])
