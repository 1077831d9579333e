"""/language, which shows, sets or clears the language of replies, and the refusal of any other."""

from bot.conversation.languages import (
    chosen_language,
    follow_in_alerts,
    language_called,
    own_name,
    usual_language,
)
from bot.messages import Line, Reply, remark
from bot.skills.skill import Skill, Turn
from bot.wording import (
    LANGUAGES,
    join_words,
    language_name,
    locale,
    say,
    speaking,
    spoken_or_english,
)
from knowledge.errors import Status
from nlu.languages.phrases import MESSAGE_LANGUAGES
from nlu.request import NOT_UNDERSTOOD
from nlu.residence import is_nothing


def _answer(turn: Turn) -> Reply:
    typed = turn.request.chosen_language
    if not typed:
        chosen = chosen_language(turn.message, turn.conversation, turn.store)
        state = say("languages.fixed" if chosen else "languages.automatic")
        return _reply(state, say("languages.how", choices=_choices()))
    language = language_called(typed)
    if not (language or is_nothing(typed)):
        return _reply(say("languages.unknown", typed=typed[:60], choices=_choices()))
    return _choose(language, turn)


def _choose(language: str | None, turn: Turn) -> Reply:
    """Keep the choice, or with None drop it, and say so in the language that now holds."""
    message, conversation = turn.message, turn.conversation
    if message.alerting:  # only the chat platforms' users have a profile on disk
        turn.store.profiles.set_language(message.person, language)
    else:
        conversation.chosen_language = language
    now = language or spoken_or_english(usual_language(message, conversation, turn.services.memory))
    follow_in_alerts(now, message, turn.store)
    with speaking(now):
        if not language:
            return _reply(say("languages.cleared"))
        kept = say("languages.on_disk" if message.alerting else "languages.in_memory")
        return _reply(say("languages.set"), kept)


def _choices() -> str:
    return join_words([say("languages.choice", code=x, own=own_name(x)) for x in LANGUAGES], "or")


def _reply(*lines: str) -> Reply:
    return Reply(Status.ANSWERED, tuple(map(Line, lines)), "help")


def _refuse(turn: Turn) -> Reply:
    code = turn.request.language or ""
    known = join_words([language_name(x) for x in MESSAGE_LANGUAGES], "or")
    is_named = code != "und" and code in locale().languages  # "und" is for undetermined
    key = "languages.refused" if is_named else "languages.refused_unnamed"
    return remark(
        key, "other", Status.UNSUPPORTED_LANGUAGE, language=language_name(code), known=known
    )


LANGUAGE = Skill(["language"], _answer)
OTHER_LANGUAGE = Skill([NOT_UNDERSTOOD], _refuse)
