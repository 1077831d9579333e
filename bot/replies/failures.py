"""The reply when a policy could not be read."""

from bot.conversation.targets import Target
from bot.messages import Line, Message, Reply
from bot.wording import say, table
from knowledge.errors import Busy, ReadError, Status


def failed(intent: str, target: Target, error: ReadError, message: Message) -> Reply:
    """Return the cause and a next step. Only the terminal is told of commands and settings."""
    in_terminal, name = message.in_terminal, target.label
    if error.status is Status.NOT_CACHED:
        key = "address" if target.kind == "address" else "site"
        lines = [Line(say(f"failure.not_cached.{key}", name=name))]
    elif isinstance(error, Busy):
        lines = [Line(say(f"failure.busy.{target.kind}", name=name), strong=True)]
        lines.append(Line(f"{say('failure.no_verdict')} {say('failure.later')}"))
    else:
        own = table(f"failure.{target.kind}")
        kind = target.kind if "any" in own or error.status in own else "site"
        step = say(f"failure.{kind}.{'any' if 'any' in own else error.status}")
        words = [say("failure.no_verdict"), step]
        if target.kind in ("site", "address") and (in_terminal or message.chat):
            also = table("failure.terminal" if in_terminal else "failure.chat")
            words.append(also.get(error.status, ""))
        lines = [
            Line(say(f"failure.says.{target.kind}", name=name, cause=error.cause), strong=True),
            Line(" ".join(filter(None, words))),
        ]
    return Reply(error.status, tuple(lines), intent, target.site)
