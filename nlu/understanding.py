"""Turns the text of a message into a Request."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple
from unicodedata import normalize

from knowledge.languages.detect import ENGLISH
from knowledge.sites import site_of
from knowledge.taxonomy.categories import Category
from knowledge.verdicts.letters import LETTER
from knowledge.verdicts.verdict import SELL, Question
from nlu.follow_ups import completed
from nlu.intents import SITE
from nlu.languages.detection import message_language
from nlu.languages.en.clauses import asks
from nlu.languages.keys import key_of
from nlu.languages.phrases import MESSAGE_LANGUAGES, patterns, phrases_in, unaccented, whole_phrase
from nlu.languages.words import is_word, words_of
from nlu.multilingual.parser import MultilingualParser
from nlu.questions import Parser, QuestionParser
from nlu.request import NOT_UNDERSTOOD, Request
from nlu.residence import chosen_region, split_residence
from nlu.sites.mentions import Mention, SiteFinder
from nlu.sites.plain import PlainSiteFinder, words_beside_names
from nlu.splitting import is_erasure, split_command, split_paste
from nlu.surveys import may_be_a_survey, survey_in, topic_key

LONGEST_MESSAGE = 4096
LONGEST_NAME = 3  # words
HANDING_OVER = {Category.THIRD_PARTY, Category.CHOICE, Category.AUDIENCES}
SMALL_TALK = ("help", "off_topic", "start", "thanks", "more")
CHOICES: dict[str | None, int | Literal["none"]] = {"first": 0, "second": 1, "no": "none"}


class LanguageTools(NamedTuple):
    """What reads the messages of one language."""

    parser: Parser
    sites: SiteFinder | PlainSiteFinder


@dataclass(frozen=True)
class Circumstances:
    """What a message is read with. It is taken to be in `language`, and `usual` is the chat's."""

    language: str
    usual: str
    expects_site: bool
    has_file: bool
    has_copy: bool  # a file, or a pasted policy
    last: Request | None

    @property
    def languages(self) -> tuple[str, ...]:
        """Those whose set phrases count: an English "yes" or "weekly" works in any chat."""
        return tuple(dict.fromkeys([self.language, self.usual, ENGLISH]))

    def whole_phrase(self, group: str, text: str) -> str | None:
        return next(filter(None, (whole_phrase(group, text, x) for x in self.languages)), None)


class Interpreter:
    """`commands` gives each command's intent. After one in `lists`, any word may name a site."""

    def __init__(
        self,
        questions: QuestionParser,
        sites: SiteFinder,
        commands: Mapping[str, str],
        lists: Collection[str],
    ) -> None:
        self.questions, self._names = questions, sites.names
        self._commands, self._lists = commands, lists
        self._tools = {ENGLISH: LanguageTools(questions, sites)} | {
            code: LanguageTools(
                MultilingualParser(code, questions), PlainSiteFinder(code, sites.names)
            )
            for code in MESSAGE_LANGUAGES[1:]
        }

    def understand(
        self,
        text: str,
        *,
        expects_site: bool = False,
        has_file: bool = False,
        in_chat: bool = False,
        last: Request | None = None,
        usual: str = ENGLISH,
    ) -> Request:
        """Return what `text` asks for. Only a message `in_chat` can hold a pasted policy.

        `last` is the request that was last answered, which a follow-up such as "why?" refers to.
        `usual` is the conversation's language.
        """
        text, pasted = split_paste(text) if in_chat and not has_file else (text, "")
        name, words = split_command(normalize("NFC", text[:LONGEST_MESSAGE]))
        if name == "region":
            return Request([Question(name)], residence=chosen_region(words))
        if name == "language":
            return Request([Question(name)], chosen_language=words.strip(" .!?\"'“”") or None)
        own_words = words_beside_names(words, self._names)
        told = message_language(own_words, usual)
        is_free_text, has_copy = name in ("", "ask"), bool(has_file or pasted)
        if told and told not in MESSAGE_LANGUAGES and is_free_text and not has_copy:
            return Request([Question(NOT_UNDERSTOOD)], language=told)
        language = told if told in MESSAGE_LANGUAGES else usual
        words, residence = split_residence(words, language)
        if residence and is_free_text and not (words or has_copy):
            request = Request([Question("region")])
        else:
            context = Circumstances(language, usual, expects_site, has_file, has_copy, last)
            request = self._request(name, words, context)
        return replace(
            request,
            pasted=pasted,
            residence=residence,
            language=told if is_free_text and told in MESSAGE_LANGUAGES else None,
            brief=len(own_words) <= (LONGEST_NAME if expects_site else 1),
        )

    def _request(self, name: str, words: str, context: Circumstances) -> Request:
        tools, last = self._tools[context.language], context.last
        options = frozenset(
            option for code in context.languages for option in phrases_in("options", words, code)
        )
        intent = self._settled_intent(name, words, context)
        if intent == LETTER:
            first, _, rest = words.partition(" ")
            if kind := _named_letter(first, context):  # so that it isn't taken for a site's name
                intent, words = kind, rest
        if intent == "watch_file":
            request = Request([Question(intent)], _addresses(words, context))
        elif intent in (None, "survey") and (survey := _survey(words, intent, tools)):
            request = survey
        elif intent and intent not in self.questions.intents:
            request = Request([Question(intent)], tools.sites.find(words))
        elif name in self._lists:
            request = self._read(_without_options(words, context), intent, tools, is_list=True)
        else:
            request = self._read(
                words,
                intent,
                tools,
                expects_site=context.expects_site,
                has_answer=last is not None and not context.has_copy,
            )
            if last:
                request = completed(request, last, self.questions, words, context.language)
        if context.has_copy:
            if request.intent in SMALL_TALK or (request.intent == "other" and not asks(words)):
                request = Request([self.questions.usual(SELL)], request.mentions, asks=False)
        elif not intent:
            request = replace(request, choice=CHOICES.get(context.whole_phrase("replies", words)))
        return replace(request, options=options | request.options)

    def _settled_intent(self, name: str, words: str, context: Circumstances) -> str | None:
        """Return the intent of a command or a set phrase. An unknown command gets the help."""
        if name in ("", "ask"):
            return context.whole_phrase("commands", words) if words else "help"
        if name == "watch" and context.has_file:
            return "watch_file"
        alone = context.whole_phrase("options", words)
        if name == "watch" and alone in ("weekly", "instant"):
            return "watch_pace"
        if name == "unwatch" and alone == "everything":
            return "unwatch_all"
        if name == "forget" and not is_erasure(f"/{name} {words}"):
            return "forget_what"  # "/forget example.com" must not erase all of a chat's watches
        return self._commands.get(name, name if name in self.questions.intents else "help")

    def _read(
        self,
        text: str,
        intent: str | None,
        tools: LanguageTools,
        *,
        expects_site: bool = False,
        is_list: bool = False,
        has_answer: bool = False,
    ) -> Request:
        mentions, language = tools.sites.find(text, is_list=is_list), tools.parser.language
        if not mentions and (intent or expects_site) and re.fullmatch(r"[\w-]{3,}", text):
            mentions = [Mention(0, len(text), text, None)]
        if has_answer and not is_list and language == ENGLISH:
            mentions = [_beside_the_last_site(text, mention) for mention in mentions]
        names_only = bool(mentions) and not intent and _only_names(text, mentions, language)
        if names_only and patterns("other", language)["is_it_ok"].fullmatch(unaccented(text)):
            intent = "report"
        elif names_only:
            subjects = [replace(x, recipient=False) for x in mentions]
            bare = len(mentions) == 1 and text.strip(" ¿?!.") == mentions[0].typed
            return Request([self.questions.usual("report")], subjects, asks=False, bare=bare)
        request = _parse(text, intent, mentions, tools, may_follow_up=has_answer and not mentions)
        only_recipients = mentions and not request.subjects
        if only_recipients and not _hands_over(text, request.questions[0], language):
            subjects = [replace(x, recipient=False) for x in mentions]  # "is data sent to X safe?"
            return _parse(text, intent, subjects, tools, may_follow_up=False)
        return request


def _survey(text: str, intent: str | None, tools: LanguageTools) -> Request | None:
    if not (intent or may_be_a_survey(text, tools.parser.language)):
        return None
    mentions = (intent and _listed_after_a_topic(text, tools)) or tools.sites.find(text)
    masked = _masked(text, mentions, tools.parser.language)
    return survey_in(masked, mentions, tools.parser, is_command=bool(intent))


def _listed_after_a_topic(text: str, tools: LanguageTools) -> list[Mention]:
    """Return the sites in "sell a.example b.example", where the topic's name is no verb."""
    topic, language = text.partition(" ")[0], tools.parser.language
    if topic_key(topic) not in tools.parser.for_a_report:
        return []
    rest = patterns("survey", language)["csv"].sub(
        lambda option: " " * len(option[0]), text[len(topic) :].rjust(len(text))
    )
    mentions = tools.sites.find(rest)
    is_a_list = any(x.site for x in mentions) and _only_names(rest, mentions, language)
    return mentions if is_a_list else []


def _parse(
    text: str,
    intent: str | None,
    mentions: list[Mention],
    tools: LanguageTools,
    *,
    may_follow_up: bool,
) -> Request:
    companies = [mention.typed for mention in mentions if mention.recipient]
    masked = _masked(text, mentions, tools.parser.language)
    questions, rival = tools.parser.parse(
        masked, intent, companies=companies, may_follow_up=may_follow_up
    )
    return Request(questions, mentions, rival=rival)


def _named_letter(word: str, context: Circumstances) -> str | None:
    """Return the kind of letter that a command's first word names, if it is no site's name."""
    others = (code for code in context.languages if is_word(key_of(word), code))
    found = (
        kind for code in others if code != ENGLISH for kind in phrases_in("letters", word, code)
    )
    return whole_phrase("letters", word) or next(found, None)


def _without_options(text: str, context: Circumstances) -> str:
    """Return a list of sites without "weekly" and the like, which would pass for names."""
    if context.languages == (ENGLISH,):  # its grammar knows them
        return text
    return re.sub(
        r"[^\s,;]+", lambda x: "" if context.whole_phrase("options", x[0]) else x[0], text
    )


def _masked(text: str, mentions: list[Mention], language: str) -> str:
    """Return the text with SITE for each site asked about. Recipients keep their names."""
    named = [mention for mention in mentions if not mention.recipient]
    # An unknown name may be the very thing asked about, as in "how long is CCTV footage kept?".
    subjects = [x for x in named if x.site or x.suggestions] or [
        x
        for x in named
        if language != ENGLISH or patterns("other")["before_a_subject"].search(text, 0, x.start)
    ]
    for mention in reversed(subjects):
        text = f"{text[: mention.start]}{SITE}{text[mention.end :]}"
    for mention in subjects:  # a site is mentioned once, however often it is named
        if key_of(mention.typed) not in words_of(language) or not mention.typed.islower():
            text = re.sub(rf"(?<![\w@.]){re.escape(mention.typed)}(?!\w)", SITE, text)
    return text


def _beside_the_last_site(text: str, mention: Mention) -> Mention:
    """Return the mention, as a recipient if the words before it are about the last site."""
    in_passing = patterns("other")["before_another_company"].search(text, 0, mention.start)
    return replace(mention, recipient=True) if in_passing and not mention.url else mention


def _hands_over(text: str, question: Question, language: str) -> bool:
    """Return whether the question is about the conversation's site giving data to another."""
    names_the_giver = language == ENGLISH and patterns("other")["giver"].search(text)
    return bool(HANDING_OVER & set(question.categories) or names_the_giver)


def _only_names(text: str, mentions: list[Mention], language: str) -> bool:
    for mention in reversed(mentions):
        text = text.replace(mention.typed, " ")
    return not patterns("other", language)["filler"].sub("", unaccented(text))


def _addresses(text: str, context: Circumstances) -> list[Mention]:
    """Return each word but the options as a mention, which has a site only if it is an address."""
    words = [x for x in re.finditer(r"[^\s,;]+", text) if not context.whole_phrase("options", x[0])]
    return [Mention(x.start(), x.end(), x[0], site_of(x[0])) for x in words]
