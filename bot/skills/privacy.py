"""/privacy and /forget: what the bot keeps about the asker, and erasing that."""

from bot.conversation.languages import own_name, seen_language
from bot.conversation.memory import Conversation
from bot.conversation.regions import region_name
from bot.conversation.targets import readable
from bot.messages import Line, Reply, remark
from bot.skills.skill import Skill, Turn
from bot.storage.watches import room_of
from bot.wording import join_words, say
from knowledge.errors import Status


def _show(turn: Turn) -> Reply:
    """List only this chat's data: others may see the reply."""
    own = [*_stored(turn), *_region(turn), *_language(turn), *_remembered(turn.conversation)]
    here = "\n".join([say("privacy.here"), *own]) if own else say("privacy.nothing")
    lines = [say("privacy.rules"), here, say("privacy.closing")]
    if turn.message.alerting:
        lines.insert(1, say("languages.privacy.rules"))
    if turn.message.home:
        lines.insert(1, say("privacy.web"))
    if archive := turn.services.archive_host:
        lines.insert(1, say("archive.privacy", host=archive))
    if host := turn.services.llm_host:
        lines.insert(0, say("privacy.llm", host=host))
    return _reply(say("privacy.title"), *lines)


def _stored(turn: Turn) -> list[str]:
    chat, alerting = turn.message.chat, turn.message.alerting
    sites, waiting = turn.store.chats.kept(room_of(chat))
    if not sites:
        return []
    addresses = [chat, alerting.server] if alerting and alerting.server else [chat]
    pace = "weekly" if turn.store.outbox.digest_at(chat) else "instant"
    lines = [
        say("privacy.address", address=join_words(addresses)),
        say(f"privacy.watches.{pace}", sites=join_words([readable(site) for site in sites])),
    ]
    return [*lines, say("privacy.waiting", number=waiting)] if waiting else lines


def _region(turn: Turn) -> list[str]:
    message = turn.message
    if stored := turn.store.profiles.of(message.person).region:
        return [say("privacy.region", region=region_name(stored), person=message.person)]
    held = turn.conversation.region
    return [say("privacy.region_in_memory", region=region_name(held))] if held else []


def _language(turn: Turn) -> list[str]:
    message, conversation = turn.message, turn.conversation
    kept = {
        "chosen": turn.store.profiles.of(message.person).language,
        "chosen_in_memory": conversation.chosen_language,
        "seen": seen_language(message, conversation, turn.services.memory),
        "alerts": turn.store.chats.language(message.chat),
    }
    return [
        say(f"languages.privacy.{name}", own=own_name(code), person=message.person)
        for name, code in kept.items()
        if code
    ]


def _remembered(conversation: Conversation) -> list[str]:
    sites = [readable(target.site) for target in conversation.targets if target.site]
    lines = []
    if conversation.request or sites:
        lines.append(say("privacy.about" if sites else "privacy.question", sites=join_words(sites)))
    if conversation.copy and conversation.copy.policy:
        lines.append(say("privacy.copy"))
    return lines


def _forget(turn: Turn) -> Reply:
    if turn.request.intent == "forget_what":
        return remark("forget.no_words", "help")
    lines = _erase(turn)
    if host := turn.services.llm_host:
        lines.append(say("forget.llm", host=host))
    return _reply(*lines)


def _erase(turn: Turn) -> list[str]:
    """Erase what the sender may, and return the lines that say what went."""
    message = turn.message
    turn.services.memory.forget(message.person)
    if not message.alerting:  # so nothing about the sender is on disk
        return [say("forget.conversation")]
    try:
        rooms = [room_of(message.chat)] if message.alerting.may_manage() else []
        lines = [say("forget.done"), say("forget.elsewhere")]
        if not rooms:
            lines = [say("forget.conversation"), say("forget.not_manager")]
    except OSError:
        rooms, lines = [], [say("forget.conversation"), say("forget.manager_unknown")]
    clean = turn.store.chats.forget(*rooms, person=message.person)
    return lines if clean else [*lines, say("forget.again")]


def _reply(title: str, *lines: str) -> Reply:
    return Reply(Status.ANSWERED, (Line(title, strong=True), *map(Line, lines)), "help")


PRIVACY = Skill(["privacy"], _show)
FORGET = Skill(["forget", "forget_what"], _forget)
