"""Turns the text of a message into a Request."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

from knowledge.sites import site_of
from knowledge.taxonomy.categories import Category
from knowledge.verdicts.letters import LETTER
from knowledge.verdicts.verdict import SELL, Question
from nlu.follow_ups import completed
from nlu.intents import SITE
from nlu.languages.en.clauses import asks
from nlu.languages.en.detect import is_english
from nlu.languages.en.phrases import patterns, phrases_in, whole_phrase
from nlu.languages.en.vocabulary import key_of, vocabulary
from nlu.questions import QuestionParser
from nlu.request import Request
from nlu.residence import chosen_region, split_residence
from nlu.sites.mentions import Mention, SiteFinder
from nlu.splitting import is_erasure, split_command, split_paste
from nlu.surveys import may_be_a_survey, survey_in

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
        last: Request | None = None,
    ) -> Request:
        """Return what `text` asks for. Only a message `in_chat` can hold a pasted policy.

        `last` is the request that was last answered, which a follow-up such as "why?" refers to.
        """
        text, pasted = split_paste(text) if in_chat and not has_file else (text, "")
        name, words = split_command(text[:LONGEST_MESSAGE])
        if name == "region":
            return Request([Question(name)], residence=chosen_region(words))
        words, residence = split_residence(words)
        if residence and name in ("", "ask") and not (words or has_file or pasted):
            return Request([Question("region")], residence=residence)
        options = frozenset(phrases_in("options", words))
        intent = self._settled_intent(name, words, has_file=has_file)
        if intent == LETTER:
            first, _, rest = words.partition(" ")
            if kind := whole_phrase("letters", first):  # so that it isn't taken for a site's name
                intent, words = kind, rest
        if intent == "watch_file":
            request = Request([Question(intent)], _addresses(words))
        elif intent in (None, "survey") and (survey := self._survey(words, intent)):
            request = survey
        elif intent and intent not in self.questions.intents:
            request = Request([Question(intent)], self._sites.find(words))
        elif name in self._lists:
            request = self._read(words, intent, is_list=True)
        else:
            has_answer = last is not None and not (has_file or pasted)
            request = self._read(words, intent, expects_site=expects_site, has_answer=has_answer)
            request = completed(request, last, self.questions) if last else request
        if has_file or pasted:
            if request.intent in SMALL_TALK or (request.intent == "other" and not asks(words)):
                request = Request([self.questions.usual(SELL)], request.mentions, asks=False)
        elif not intent:
            choice = CHOICES.get(whole_phrase("replies", words))
            request = replace(request, choice=choice, english=is_english(words))
        return replace(
            request, options=options | request.options, pasted=pasted, residence=residence
        )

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
        if name == "forget" and not is_erasure(f"/{name} {words}"):
            return "forget_what"  # "/forget example.com" must not erase all of a chat's watches
        return self._commands.get(name, name if name in self.questions.intents else "help")

    def _survey(self, text: str, intent: str | None) -> Request | None:
        if not (intent or may_be_a_survey(text)):
            return None
        mentions = self._sites.find(text)
        masked = _masked(text, mentions)
        return survey_in(masked, mentions, self.questions, is_command=bool(intent))

    def _read(
        self,
        text: str,
        intent: str | None,
        *,
        expects_site: bool = False,
        is_list: bool = False,
        has_answer: bool = False,
    ) -> Request:
        mentions = self._sites.find(text, is_list=is_list)
        if not mentions and (intent or expects_site) and re.fullmatch(r"[\w-]{3,}", text):
            mentions = [Mention(0, len(text), text, None)]
        if has_answer and not is_list:
            mentions = [_beside_the_last_site(text, mention) for mention in mentions]
        names_only = bool(mentions) and not intent and _only_names(text, mentions)
        if names_only and patterns("other")["is_it_ok"].fullmatch(text):
            intent = "report"
        elif names_only:
            subjects = [replace(x, recipient=False) for x in mentions]
            bare = len(mentions) == 1 and text.strip(" ?!.") == mentions[0].typed
            return Request([self.questions.usual("report")], subjects, asks=False, bare=bare)
        request = self._parse(text, intent, mentions, may_follow_up=has_answer and not mentions)
        only_recipients = mentions and not request.subjects
        if only_recipients and not _hands_over(text, request.questions[0]):
            subjects = [replace(x, recipient=False) for x in mentions]  # "is data sent to X safe?"
            return self._parse(text, intent, subjects, may_follow_up=False)
        return request

    def _parse(
        self, text: str, intent: str | None, mentions: list[Mention], *, may_follow_up: bool
    ) -> Request:
        companies = [mention.typed for mention in mentions if mention.recipient]
        questions, rival = self.questions.parse(
            _masked(text, mentions), intent, companies=companies, may_follow_up=may_follow_up
        )
        return Request(questions, mentions, rival=rival)


def _masked(text: str, mentions: list[Mention]) -> str:
    """Return the text with SITE for each site asked about. Recipients keep their names."""
    named = [mention for mention in mentions if not mention.recipient]
    # An unknown name may be the very thing asked about, as in "how long is CCTV footage kept?".
    subjects = [x for x in named if x.site or x.suggestions] or [
        x for x in named if patterns("other")["before_a_subject"].search(text, 0, x.start)
    ]
    for mention in reversed(subjects):
        text = f"{text[: mention.start]}{SITE}{text[mention.end :]}"
    for mention in subjects:  # a site is mentioned once, however often it is named
        if key_of(mention.typed) not in vocabulary().english or not mention.typed.islower():
            text = re.sub(rf"(?<![\w@.]){re.escape(mention.typed)}(?!\w)", SITE, text)
    return text


def _beside_the_last_site(text: str, mention: Mention) -> Mention:
    """Return the mention, as a recipient if the words before it are about the last site."""
    in_passing = patterns("other")["before_another_company"].search(text, 0, mention.start)
    return replace(mention, recipient=True) if in_passing and not mention.url else mention


def _hands_over(text: str, question: Question) -> bool:
    """Return whether the question is about the conversation's site giving data to another."""
    names_the_giver = patterns("other")["giver"].search(text)
    return bool(HANDING_OVER & set(question.categories) or names_the_giver)


def _only_names(text: str, mentions: list[Mention]) -> bool:
    for mention in reversed(mentions):
        text = text.replace(mention.typed, " ")
    return not patterns("other")["filler"].sub("", text)


def _addresses(text: str) -> list[Mention]:
    """Return each word but the options as a mention, which has a site only if it is an address."""
    words = [x for x in re.finditer(r"[^\s,;]+", text) if not whole_phrase("options", x[0])]
    return [Mention(x.start(), x.end(), x[0], site_of(x[0])) for x in words]
