"""The core that every adapter talks to: a Message in, a Reply out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.conversation.buttons import add_buttons, request_of
from bot.conversation.copies import Copies, OwnCopy
from bot.conversation.dialogue import Dialogue, SiteRange
from bot.conversation.languages import (
    chosen_language,
    follow_in_alerts,
    take_up_language,
    usual_language,
)
from bot.conversation.links import BAD_LINK, answer_link, linked_request
from bot.conversation.memory import Conversation
from bot.conversation.regions import own_region, take_up
from bot.conversation.targets import (
    Address,
    File,
    Site,
    Target,
    for_asker,
    loading_notice,
    with_name,
)
from bot.messages import Line, Message, Pending, Reply, joined, remark
from bot.replies.editions import with_region_warnings
from bot.skills.more import next_page
from bot.skills.skill import Services, Skill, Turn
from bot.wording import current_language, say, speaking, spoken_or_english
from knowledge.api.store import Asker
from knowledge.api.verdicts import Policy, Question
from knowledge.errors import ReadError, Status, Unfinished
from knowledge.regions import Region
from nlu.request import Request


class Assistant:
    """Synchronous. Safe to share between threads, if each chat's messages come in order."""

    def __init__(
        self, services: Services, skills: Sequence[Skill], *, offline: bool, file: File | None
    ) -> None:
        self.services, self._offline = services, offline
        self._skills = {intent: skill for skill in skills for intent in skill.intents}
        self._dialogue, self._copies = Dialogue(self._site_range, file), Copies()

    def begin(self, message: Message) -> Reply | Pending:
        """Return the reply, or quickly a Pending one if it needs fetching or other slow work."""
        limits, memory = self.services.limits, self.services.memory
        store = self.services.library.store
        conversation = memory.recall(message)
        chosen = chosen_language(message, conversation, store)
        usual = chosen or usual_language(message, conversation, memory)

        # 1. Limit.
        with speaking(spoken_or_english(usual)):
            if limits and (refusal := limits.ask(message)):
                return refusal

        # 2. Understand.
        request = self._understand(message, conversation, usual)
        written = take_up_language(request, message, conversation, memory)
        language = spoken_or_english(chosen or written or usual)
        if written:
            follow_in_alerts(language, message, store)
        with speaking(language):
            return self._respond(message, request, conversation)

    def language_of(self, message: Message) -> str:
        """Return the language to speak to a sender, whatever their message says."""
        memory = self.services.memory
        conversation = memory.recall(message)
        chosen = chosen_language(message, conversation, self.services.library.store)
        return spoken_or_english(chosen or usual_language(message, conversation, memory))

    def _respond(
        self, message: Message, request: Request, conversation: Conversation
    ) -> Reply | Pending:
        limits, library = self.services.limits, self.services.library
        region, region_notes = self._region_of(message, request, conversation)

        # 3. Resolve: which question, about which sites?
        task = self._dialogue.resolve(
            request, conversation, self._copies.sent_with(message, request)
        )
        if isinstance(task, Reply):
            return _closed(task.followed_by(*region_notes), message, conversation)
        asker = Asker(region, current_language())
        named = (with_name(x, self.services.directory, library.store) for x in task.targets)
        task = replace(task, targets=[for_asker(target, asker) for target in named])
        skills = self._route(task.request)

        # 4. Load: now what is at hand, and the rest in `finish`.
        offline = self._offline or message.preview
        needed = any(skill.needs_policies(message, task.targets) for skill, _ in skills)
        targets = task.targets if needed else []
        cached = [self._cached(target, offline=offline) for target in targets]
        topic = self._sole_topic(task.request)
        missing = [target for target, policy in zip(targets, cached, strict=True) if not policy]
        new = sum(map(self._is_new, missing))
        if new and limits and (refusal := limits.ingest(message, task.request.intent, new)):
            return refusal

        # 5. Answer.
        @speaking(current_language())  # it may run on another thread
        def finish() -> Reply:
            policies = []
            for target, policy in zip(targets, cached, strict=True):
                policies.append(policy or self._load(target, offline=offline, topic=topic))
                self.services.memory.note_given(message.person, conversation, target, library)
                if conversation.forgotten:
                    return remark("forget.withdrawn", "other", Status.REFUSED)
            turn = Turn(
                message, task.request, conversation, task.targets, policies, self.services, region
            )
            reply = self._answer_from_enough(turn).followed_by(*task.notes, *region_notes)
            if message.home and reply.source:
                link = answer_link(task, message, region, self.services.interpreter)
                reply = replace(reply, link=link)
            return _closed(reply, message, conversation)

        if missing:
            return Pending(loading_notice(missing), finish)
        if any(skill.slow(self.services, message, task.request) for skill, _ in skills):
            return Pending(say("chat.working"), finish)
        return finish()

    def answer(self, message: Message) -> Reply:
        """Return the reply, however long it takes."""
        outcome = self.begin(message)
        return outcome.finish() if isinstance(outcome, Pending) else outcome

    def _understand(self, message: Message, conversation: Conversation, usual: str) -> Request:
        interpreter = self.services.interpreter
        if message.pressed:
            return request_of(message.text, conversation, interpreter.questions)
        if message.site:
            request = linked_request(message.site, message.text, interpreter)
            return request if self._site_range(request).fewest == 1 else BAD_LINK
        return interpreter.understand(
            message.text,
            last=None if conversation.awaits_site else conversation.request,
            expects_site=conversation.awaits_site,
            has_file=bool(message.upload),
            in_chat=bool(message.chat),
            usual=usual,
        )

    def _region_of(
        self, message: Message, request: Request, conversation: Conversation
    ) -> tuple[Region | None, list[Line]]:
        """Return the region to answer for, and a line on any that was given beside a question."""
        store, said = self.services.library.store, request.residence
        notes = []
        if said and said.lasting and request.intent != "region" and not message.preview:
            notes.append(take_up(said, message, conversation, store))
        own = (said and said.region) or own_region(message, conversation, store)
        return own or self.services.default_region, notes

    def _route(self, request: Request) -> list[tuple[Skill, list[Question]]]:
        """Return each skill that the request needs, with the questions that are for it."""
        routes: dict[Skill, list[Question]] = {}
        for question in request.questions:
            # Each practice is an intent, and all of them belong to the skill for questions.
            skill = self._skills.get(question.intent, self._skills["other"])
            routes.setdefault(skill, []).append(question)
        return list(routes.items())

    def _sole_topic(self, request: Request) -> str | None:
        """Return the topic of a request that is one general question, which needs least work."""
        [(skill, questions), *others] = self._route(request)
        if others or len(questions) > 1 or skill is not self._skills["other"]:
            return None
        return None if questions[0].needs_reader else questions[0].topic

    def _site_range(self, request: Request) -> SiteRange:
        skills = [skill for skill, _ in self._route(request)]
        return SiteRange(max(x.fewest_sites for x in skills), min(x.most_sites for x in skills))

    def _is_new(self, target: Target) -> bool:
        """Say whether loading it counts against the asker's limit."""
        if isinstance(target, Site):
            return not self.services.library.holds(target.site)
        return isinstance(target, Address | OwnCopy)

    def _cached(self, target: Target, *, offline: bool) -> Policy | ReadError | None:
        try:
            return target.cached(self.services.library, offline=offline)
        except ReadError as error:
            return error

    def _load(
        self, target: Target, *, offline: bool, topic: str | None = None
    ) -> Policy | ReadError:
        try:
            return target.load(self.services.library, offline=offline, topic=topic)
        except ReadError as error:
            return error

    def _answer_from_enough(self, turn: Turn) -> Reply:
        """Answer from the policies as they are, or else once their analyses are finished."""
        with suppress(Unfinished):
            return self._answer(turn)
        policies = [
            self._load(target, offline=self._offline)
            if isinstance(policy, Policy) and policy.unfinished
            else policy
            for target, policy in turn.loaded
        ]
        return self._answer(replace(turn, policies=policies))

    def _answer(self, turn: Turn) -> Reply:
        conversation = turn.conversation
        placed = [replace(question, region=turn.region) for question in turn.request.questions]
        request = replace(turn.request, questions=placed)
        if self._site_range(request).most > 0:
            conversation.more, conversation.pages_shown = [], 0
            failed = len(turn.policies) == 1 and isinstance(turn.policies[0], ReadError)
            conversation.unread_site = turn.targets[0].site if failed else None
        replies = [
            skill.answer(replace(turn, request=replace(request, questions=questions)))
            for skill, questions in self._route(request)
        ]
        reply = with_region_warnings(joined(replies), turn.policies, turn.region)
        if request.page is not None and reply.status is Status.ANSWERED:
            # An old button wants one page of further quotes: its presser has seen those before.
            for _ in range(request.page + 1):
                reply = next_page(conversation, titled=True)
        return reply


def _closed(reply: Reply, message: Message, conversation: Conversation) -> Reply:
    """Return the reply with its buttons, and with what the conversation has set."""
    region, language = conversation.region, conversation.chosen_language
    reply = replace(reply, region=region, chosen_language=language)
    return add_buttons(reply, message, conversation)
