"""Turns the text of a message into a Request."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

from knowledge.sites import site_of
from knowledge.taxonomy.categories import Category
from knowledge.verdicts.verdict import SELL, Question
from nlu.intents import READ, SITE
from nlu.languages.en.detect import is_english
from nlu.languages.en.phrases import patterns, phrases_in, whole_phrase
from nlu.questions import QuestionParser, naming
from nlu.request import Request
from nlu.sites.mentions import Mention, SiteFinder
from nlu.splitting import split_command, split_paste

LONGEST_MESSAGE = 4096
HANDING_OVER = {Category.THIRD_PARTY, Category.CHOICE, Category.AUDIENCES}
SMALL_TALK = ("help", "off_topic", "start", "thanks", "more")
CHOICES: dict[str | None, int | Literal["none"]] = {"first": 0, "second": 1, "no": "none"}


class Interpreter:
    """`commands` gives each command's intent. After one in `lists`, any word may name a site."""

    def __init__(
        self,
        questions: QuestionParser,
        sites: SiteFinder,
        commands: Mapping[str, str],
        lists: Collection[str],
    ) -> None:
        self.questions, self._sites = questions, sites
        self._commands, self._lists = commands, lists

    def understand(
        self,
        text: str,
        *,
        expects_site: bool = False,
        has_file: bool = False,
        in_chat: bool = False,
    ) -> Request:
        """Return what `text` asks for. Only a message `in_chat` can hold a pasted policy."""
        text, pasted = split_paste(text) if in_chat and not has_file else (text, "")
        name, words = split_command(text[:LONGEST_MESSAGE])
        options = frozenset(phrases_in("options", words))
        intent = self._settled_intent(name, words, has_file=has_file)
        if intent == "watch_file":
            request = Request([Question(intent)], _addresses(words))
        elif intent and intent not in self.questions.intents:
            request = Request([Question(intent)], self._sites.find(words))
        elif name in self._lists:
            request = self._read(words, intent, is_list=True)
        else:
            request = self._read(words, intent, expects_site=expects_site)
        if has_file or pasted:
            if request.intent in SMALL_TALK or (request.intent == "other" and "?" not in words):
                request = self._asking_nothing(request.mentions)
        elif not intent:
            choice = CHOICES.get(whole_phrase("replies", words))
            request = replace(request, choice=choice, english=is_english(words))
        return replace(request, options=options, pasted=pasted)

    def _settled_intent(self, name: str, words: str, *, has_file: bool) -> str | None:
        """Return the intent of a command or a set phrase. An unknown command gets the help."""
        if name in ("", "ask"):
            return whole_phrase("commands", words) if words else "help"
        if name == "watch" and has_file:
            return "watch_file"
        alone = whole_phrase("options", words)
        if name == "watch" and alone in ("weekly", "instant"):
            return "watch_pace"
        if name == "unwatch" and alone == "everything":
            return "unwatch_all"
        if name == "forget" and not patterns("other")["forget_all"].fullmatch(words):
            return "forget_what"  # "/forget example.com" must not erase all of a chat's watches
        return self._commands.get(name, name if name in self.questions.intents else "help")

    def _read(
        self, text: str, intent: str | None, *, expects_site: bool = False, is_list: bool = False
    ) -> Request:
        mentions = self._sites.find(text, is_list=is_list)
        if not mentions and (intent or expects_site) and re.fullmatch(r"[\w-]{3,}", text):
            mentions = [Mention(0, len(text), text, None)]
        names_only = bool(mentions) and not intent and _only_names(text, mentions)
        if names_only and patterns("other")["is_it_ok"].fullmatch(text):
            intent = "report"
        elif names_only:
            return self._asking_nothing([replace(x, recipient=False) for x in mentions])
        for mention in reversed(mentions):
            if mention.site or mention.suggestions:
                text = f"{text[: mention.start]}{SITE}{text[mention.end :]}"
        questions, rival = self.questions.parse(_gist(text), intent)
        if all(x.recipient for x in mentions) and not HANDING_OVER & set(questions[0].categories):
            mentions = [replace(x, recipient=False) for x in mentions]  # "is data sent to X safe?"
        companies = [mention.typed for mention in mentions if mention.recipient]
        return Request([naming(x, companies) for x in questions], mentions, rival=rival)

    def _asking_nothing(self, mentions: list[Mention]) -> Request:
        return Request([self.questions.usual(SELL)], mentions, asks=False)


def _only_names(text: str, mentions: list[Mention]) -> bool:
    for mention in reversed(mentions):
        text = text.replace(mention.typed, " ")
    return not patterns("other")["filler"].sub("", text)


def _addresses(text: str) -> list[Mention]:
    """Return each word but the options as a mention, which has a site only if it is an address."""
    words = [x for x in re.finditer(r"[^\s,;]+", text) if not whole_phrase("options", x[0])]
    return [Mention(x.start(), x.end(), x[0], site_of(x[0])) for x in words]


def _gist(text: str) -> str:
    """Of a long message, return the sentences that ask something or name a site, if any do."""
    if len(text) <= READ:
        return text
    sentences = re.split(r"(?<=[.!?])\s+|\n", text)
    return " ".join(x for x in sentences if x.endswith("?") or SITE in x) or text
