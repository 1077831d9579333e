"""The language of a reply: where it comes from, and where it is kept.

One that the person has set comes first. Then come the message's own, the last that they wrote
in, the platform's setting, and English.
"""

from bot.conversation.memory import Conversation, Memory
from bot.messages import Message
from bot.storage import Store
from bot.wording import LANGUAGES, locale, say, speaking, spoken, spoken_or_english
from knowledge.api.languages import ENGLISH
from nlu.languages.keys import key_of
from nlu.languages.phrases import MESSAGE_LANGUAGES
from nlu.request import Request
from nlu.splitting import split_command


def platform_language(message: Message) -> str:
    return spoken_or_english(message.language)


def chosen_language(message: Message, conversation: Conversation, store: Store) -> str | None:
    held = message.chosen_language or conversation.chosen_language
    return held or store.profiles.of(message.person).language


def seen_language(message: Message, conversation: Conversation, memory: Memory) -> str | None:
    """Return the conversation's language, but for a command or a button the person's latest."""
    latest = memory.languages.get(message.person)
    is_command = message.pressed or split_command(message.text)[0] not in ("", "ask")
    return (latest if is_command else None) or conversation.language or latest


def usual_language(message: Message, conversation: Conversation, memory: Memory) -> str:
    """Return the language for a message that tells none, from someone who has set none."""
    return seen_language(message, conversation, memory) or platform_language(message)


def take_up_language(
    request: Request, message: Message, conversation: Conversation, memory: Memory
) -> str | None:
    """Note the message's language and return it, unless it leaves the conversation's as it is."""
    language = request.language
    if language not in MESSAGE_LANGUAGES:
        return None
    # People borrow "ok" and "thanks", but "hola" as a first word says how they want to talk.
    if request.brief and (language == ENGLISH or seen_language(message, conversation, memory)):
        return None
    conversation.language = language
    if message.alerting:  # only the chat platforms' users are known from chat to chat
        memory.languages[message.person] = language
    return language


def follow_in_alerts(language: str, message: Message, store: Store) -> None:
    """Keep a private chat's alerts in its person's language. A group's are set by /watch."""
    if message.alerting and message.alerting.private:
        store.chats.set_language(message.chat, language)


def own_name(code: str) -> str:
    """Return a language's name in itself, or its code if we have no wording in it."""
    if code not in LANGUAGES:
        return code
    with speaking(code):
        return say("language.name")


def language_called(typed: str) -> str | None:
    """Return which of LANGUAGES has this code, or this name in any of them."""
    codes: dict[str, str] = {}
    for language in LANGUAGES:
        with speaking(language):
            codes |= {key_of(locale().languages[code]): code for code in LANGUAGES}
    return spoken(typed) or codes.get(key_of(typed))
