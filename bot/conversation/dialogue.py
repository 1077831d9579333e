"""From a message and the conversation so far to what to answer, or to a question back."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.conversation.commands import command_in
from bot.conversation.memory import Conversation, next_page
from bot.conversation.targets import File, OwnCopy, Site, Target, readable, target_of
from bot.messages import Line, Reply, remark
from bot.skills.help import help_lines
from bot.skills.skill import MOST_SITES, Task, TaskSkill
from bot.wording import join_words, say
from knowledge.errors import Status
from nlu.languages.en.detect import is_english
from nlu.sites.mentions import Mention
from nlu.understanding import NOT_QUESTIONS, Interpreter, Question, Understanding

LONGEST_MESSAGE = 4096
ON_THE_SITE_ITSELF = ("watch", "unwatch", "changes")  # no copy can stand in
MAIN_QUESTION = "does it sell my data?"
COMMAND_INTENTS = {"optout": "opt_out"}  # other commands are named for their intents
MORE = re.compile(
    r"(?i)((show|tell|give)( me)? |any |some |and )?(more|go on|continue)"
    r"( quotes?| links?| pls| please)*"
)
YES = re.compile(r"(?i)(y|yes|yeah|yep|yup|sure|right|correct|ok|okay)( please| pls)?")
NO = re.compile(r"(?i)n|no|nope|nah|neither")
THANKS = re.compile(
    r"(?i)((ok|okay|great|cool),? )?(thanks?( you)?|thx|ty|cheers)( a lot| so much)?"
)
GREETING = re.compile(
    r"(?i)(hi+|hiya|hey+a?|hello+|howdy|yo|sup|good (morning|afternoon|evening))( there| bot)?\W*"
)
IS_IT_OK = re.compile(r"(?is)is .+ ok(ay)?\W*")  # else "ok" is filler, as in "ok, and X?"
ORDINALS = {
    "1": 0,
    "first": 0,
    "the first": 0,
    "one": 0,
    "2": 1,
    "second": 1,
    "the second": 1,
    "two": 1,
}


class Dialogue:
    """With `file`, every question is about that file. `task_skills` bound the sites."""

    def __init__(
        self,
        interpreter: Interpreter,
        file: File | None = None,
        task_skills: Mapping[str, TaskSkill] | None = None,
    ) -> None:
        self._interpreter, self._file, self._task_skills = interpreter, file, task_skills or {}

    def interpret(self, text: str, conversation: Conversation) -> Task | Reply:
        name, rest = command_in(text)
        if name == "start" or GREETING.fullmatch((rest if name == "ask" else text).strip()):
            return Reply(Status.ANSWERED, (Line(say("help.start")),), "help")
        intent, text = self._command(text)
        if intent == "help":
            return self._help()
        if not intent and (outcome := self._short_answer(text.strip(" .!?()"), conversation)):
            return outcome
        if not intent and not is_english(text):
            return remark("chat.not_english", "other", Status.UNSUPPORTED_LANGUAGE)
        return self._follow(self._understand(text, intent, conversation.awaits_site), conversation)

    def about_copy(self, text: str, copy: OwnCopy, conversation: Conversation) -> Task | Reply:
        """If `text` asks nothing, the copy answers the question that failed, or the main one."""
        intent, text = self._command(text)
        questions = conversation.questions if conversation.unread_site else []
        if intent != "help":
            understood = self._understand(text, intent)
            asked = understood.questions[0].intent
            vague = asked in NOT_QUESTIONS or (asked == "other" and "?" not in text)
            questions = questions if vague or understood.names_only else understood.questions
            sites = (x.site for x in understood.mentions if x.site and not x.recipient)
            copy.site = next(sites, copy.site)
        copy.site = copy.site or conversation.unread_site
        conversation.questions = questions or [self._main_question()]
        conversation.copy, conversation.targets = copy, [copy]
        return self.settle(conversation)

    def choose(self, site: str, conversation: Conversation) -> Task | Reply:
        """Answer "Did you mean…?" with `site`."""
        conversation.targets = self._with_earlier([Site(site)], conversation)
        return self.settle(conversation)

    def describe(self, text: str) -> dict[str, object]:
        """How `text` is understood on its own: the JSON of `fineprint parse`."""
        intent, text = self._command(text)
        understood = self._understand(text, intent)
        bare = understood.names_only and any(x.site for x in understood.mentions)
        first = self._main_question() if bare else understood.questions[0]
        sites = [
            mention.site
            for mention in understood.mentions
            if mention.site and not mention.recipient
        ]
        return {"intent": first.intent, "sites": sites, "categories": first.categories}

    def _understand(
        self, text: str, intent: str | None, expects_site: bool = False
    ) -> Understanding:
        understand = self._interpreter.understand
        understood = understand(text, intent, expects_site)
        if understood.names_only and IS_IT_OK.fullmatch(text):
            return understand(text, "report")
        skill, words = self._task_skills.get(intent or ""), text.split()
        if skill and skill.takes_list and len(words) > 1:
            # A name that is also a word counts in a list, which "/compare zoom slack" is meant as.
            as_list = understand(", ".join(word.strip(",") for word in words), intent)
            return max(understood, as_list, key=lambda x: sum(bool(y.site) for y in x.mentions))
        return understood

    def _command(self, text: str) -> tuple[str | None, str]:
        """The intent that a leading command settles, and the rest. A stray one gets help."""
        text = text[:LONGEST_MESSAGE].strip()
        name, rest = command_in(text)
        if name:
            text = rest
            if name != "ask":
                intent = COMMAND_INTENTS.get(name, name)
                return intent if intent in self._interpreter.topics else "help", text
        return None if text and not GREETING.fullmatch(text) else "help", text

    def _short_answer(self, word: str, conversation: Conversation) -> Task | Reply | None:
        """The words that mean something only after an earlier reply."""
        chosen = ORDINALS.get(word.lower(), 0 if YES.fullmatch(word) else None)
        question = conversation.questions[0] if conversation.questions else None
        if MORE.fullmatch(word):
            return next_page(conversation)
        if THANKS.fullmatch(word):
            return remark("chat.thanks", "off_topic")
        if conversation.suggested and NO.fullmatch(word):
            conversation.suggested = ()
            return remark("chat.declined", "other", Status.NEEDS_SITE)
        if chosen is not None and chosen < len(conversation.suggested):
            return self.choose(conversation.suggested[chosen], conversation)
        if chosen is not None and question and question.rival and not conversation.awaits_site:
            intent = (question.intent, question.rival)[chosen]
            conversation.questions = [self._interpreter.question(question.text, intent)]
            return self.settle(conversation)
        return None

    def _follow(self, understood: Understanding, conversation: Conversation) -> Task | Reply:
        first = understood.questions[0]
        if understood.names_only:
            conversation.questions = conversation.questions or [self._main_question()]
        elif first.intent in NOT_QUESTIONS:
            return self._help() if first.intent == "help" else remark("chat.off_topic", "off_topic")
        else:
            conversation.questions = understood.questions
        # In "do they share it with Facebook?", the site is still the one from before.
        subjects = [x for x in understood.mentions if not x.recipient]
        targets: list[Target] = [target for x in subjects if (target := target_of(x))]
        doubtful = [x for x in subjects if not x.site and (x.suggestions or not targets)]
        if subjects:
            conversation.targets = self._with_earlier(targets, conversation)
        too_few = len(targets) < max(self._sites_taken(conversation)[0], 1)
        if doubtful and too_few and not self._file:
            conversation.targets = targets
            conversation.suggested, conversation.awaits_site = doubtful[0].suggestions, True
            return Reply(
                Status.NEEDS_SITE, (_doubt(doubtful[0]),), conversation.questions[0].intent
            )
        return self.settle(conversation, [] if self._file else list(map(_doubt, doubtful[:2])))

    def settle(self, conversation: Conversation, after: list[Line] | None = None) -> Task | Reply:
        """The task that the conversation now holds, or the question that it still lacks."""
        conversation.suggested, conversation.awaits_site = (), False
        questions, after = conversation.questions, after or []
        targets, (fewest, most) = conversation.targets, self._sites_taken(conversation)
        if self._file:
            others = [x for x in targets if fewest > 1 and x.site != self._file.site]
            targets = [self._file, *others]
        first = questions[0]
        targets = [_stand_in(x, conversation.copy, first.intent) for x in targets]
        if first.intent in NOT_QUESTIONS:
            return self._help() if first.intent == "help" else remark("chat.off_topic", "off_topic")
        if len(targets) < fewest:
            conversation.awaits_site = True
            key = "which_other" if targets else "which_sites" if fewest > 1 else "which_site"
            site = join_words([target.subject for target in targets])
            return remark(f"chat.{key}", first.intent, Status.NEEDS_SITE, site=site)
        if first.rival:
            one, other = (self._interpreter.topics[x].subject for x in (first.intent, first.rival))
            reply = remark("chat.two_readings", first.intent, first=one, second=other)
            return replace(reply, site=targets[0].site if targets else None)
        if rest := [target.subject for target in targets[most:]]:
            after.append(Line(say("chat.too_many", most=most, rest=join_words(rest[:MOST_SITES]))))
        return Task(first.intent, questions, targets[:most], after)

    def _sites_taken(self, conversation: Conversation) -> tuple[int, int]:
        """The fewest and the most sites that suit all of the open questions."""
        skills = [self._task_skills.get(question.intent) for question in conversation.questions]
        bounds = [(x.fewest_sites, x.most_sites) if x else (1, MOST_SITES) for x in skills]
        return max(fewest for fewest, _ in bounds), min(most for _, most in bounds)

    def _with_earlier(self, targets: list[Target], conversation: Conversation) -> list[Target]:
        """In "compare it with X", the sites from before stay."""
        targets = [x for number, x in enumerate(targets) if x not in targets[:number]]
        fewest, most = self._sites_taken(conversation)
        if not 0 < len(targets) < fewest:
            return targets
        return [*(x for x in conversation.targets if x not in targets), *targets][-most:]

    def _main_question(self) -> Question:
        return self._interpreter.question(MAIN_QUESTION, "sell")

    def _help(self) -> Reply:
        lines = help_lines(self._interpreter.practices.values())
        return Reply(Status.ANSWERED, tuple(lines), "help")


def _stand_in(target: Target, copy: OwnCopy | None, intent: str) -> Target:
    if intent in ON_THE_SITE_ITSELF:
        return Site(target.site) if isinstance(target, OwnCopy) and target.site else target
    stands_in = copy and isinstance(target, Site) and copy.site == target.site and copy.policy
    return copy if copy and stands_in else target


def _doubt(mention: Mention) -> Line:
    name = mention.typed[:60]
    if sites := [readable(site) for site in mention.suggestions]:
        return Line(say("chat.did_you_mean", name=name, sites=join_words(sites, "or")))
    return Line(say("chat.unknown_site", name=name))
