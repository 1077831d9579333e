"""From a request and the conversation so far to what to answer, or to a question back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.conversation.copies import OwnCopy
from bot.conversation.memory import Conversation
from bot.conversation.targets import File, Site, Target, readable, target_of
from bot.messages import Line, Reply, remark
from bot.wording import join_words, say, topic_name
from knowledge.errors import Status
from nlu.request import Request
from nlu.sites.mentions import Mention

ON_THE_SITE_ITSELF = ("watch", "unwatch", "changes", "survey_these")  # no copy can stand in
MOST_NAMED = 5


class SiteRange(NamedTuple):
    """How many sites a request takes. With `most` 0, it is about no site."""

    fewest: int
    most: int


@dataclass(frozen=True)
class Task:
    """Answer the request's questions about each target, and then add `notes`."""

    request: Request
    targets: list[Target] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)


class Dialogue:
    """With a `file`, every question is about that file."""

    def __init__(self, site_range: Callable[[Request], SiteRange], file: File | None) -> None:
        self._site_range, self._file = site_range, file

    def resolve(
        self, request: Request, conversation: Conversation, copy: OwnCopy | None
    ) -> Task | Reply:
        """Update the conversation, and return its task or the question that it still needs."""
        if request.choice is not None and (outcome := self._choose(request, conversation)):
            return outcome
        if self._site_range(request).most == 0:
            return Task(request)
        if not self._continues(request, conversation, has_copy=bool(copy)):
            conversation.request = replace(request, pasted="", page=None, explain=False)
        if copy:
            copy.site = copy.site or conversation.unread_site
            conversation.copy, conversation.targets = copy, [copy]
            return self._settle(conversation)
        outcome = self._follow(request.subjects, conversation)
        if isinstance(outcome, Reply):
            return outcome
        # These hold for this turn alone, so the conversation doesn't keep them.
        once = replace(outcome.request, page=request.page, explain=request.explain)
        return replace(outcome, request=once)

    @staticmethod
    def _continues(request: Request, conversation: Conversation, *, has_copy: bool) -> bool:
        """Say whether a message with no question of its own takes up the last one.

        "And X?" does. A bare name does if we asked for a site, and a copy if its site just failed.
        """
        if request.asks or not conversation.request:
            return False
        if has_copy:
            return bool(conversation.unread_site)
        return conversation.awaits_site or not request.bare

    def _choose(self, request: Request, conversation: Conversation) -> Task | Reply | None:
        """Take "yes", "no" or a number as the reply to our last question, if it can be one."""
        choice, asked = request.choice, conversation.request
        if choice == "none" and conversation.suggested:
            conversation.suggested = ()
            return remark("chat.declined", "other", Status.NEEDS_SITE)
        if not (asked and isinstance(choice, int)):
            return None
        if choice < len(conversation.suggested):
            self._move_to([Site(conversation.suggested[choice])], conversation)
        elif asked.rival and not conversation.awaits_site:
            question = asked.rival if choice else asked.questions[0]
            conversation.request = replace(asked, questions=[question], rival=None)
        else:
            return None
        return self._settle(conversation)

    def _follow(self, subjects: list[Mention], conversation: Conversation) -> Task | Reply:
        assert conversation.request
        targets: list[Target] = [target for mention in subjects if (target := target_of(mention))]
        doubtful = [mention for mention in subjects if not mention.site]
        if targets:  # a doubtful name alone leaves the conversation's site as it is
            self._move_to(targets, conversation)
        if self._file or not doubtful:
            return self._settle(conversation)
        if len(targets) >= max(self._site_range(conversation.request).fewest, 1):
            return self._settle(conversation, *map(_doubt, doubtful[:MOST_NAMED]))
        conversation.targets = targets or conversation.targets
        conversation.suggested, conversation.awaits_site = doubtful[0].suggestions, True
        return Reply(Status.NEEDS_SITE, (_doubt(doubtful[0]),), conversation.request.intent)

    def _move_to(self, named: list[Target], conversation: Conversation) -> None:
        """Make these the conversation's targets. In "compare it with X", the earlier ones stay."""
        assert conversation.request
        targets = [x for number, x in enumerate(named) if x not in named[:number]]
        fewest, most = self._site_range(conversation.request)
        if 0 < len(targets) < fewest:
            targets = [*(x for x in conversation.targets if x not in targets), *targets][-most:]
        if targets != conversation.targets:
            conversation.earlier = conversation.targets
        conversation.targets = targets

    def _settle(self, conversation: Conversation, *notes: Line) -> Task | Reply:
        request, targets = conversation.request, conversation.targets
        assert request
        conversation.suggested, conversation.awaits_site = (), False
        fewest, most = self._site_range(request)
        if most == 0:
            return Task(request)
        if request.about and len(targets) < fewest:  # "which of those two?", asked one by one
            earlier = [target for target in conversation.earlier if target not in targets]
            targets = conversation.targets = [*earlier, *targets][-most:]
        if self._file:
            targets = [
                self._file,
                *(target for target in targets if fewest > 1 and target.site != self._file.site),
            ]
        targets = [_stand_in(target, conversation.copy, request.intent) for target in targets]
        if len(targets) < fewest:
            conversation.awaits_site = True
            key = "which_other" if targets else "which_sites" if fewest > 1 else "which_site"
            site = join_words([target.subject for target in targets])
            return remark(f"chat.{key}", request.intent, Status.NEEDS_SITE, site=site)
        if request.rival:
            first, second = (
                topic_name(x.intent, x.practice) for x in (request.questions[0], request.rival)
            )
            reply = remark("chat.two_readings", request.intent, first=first, second=second)
            return replace(reply, site=targets[0].site if targets else None)
        if rest := [target.subject for target in targets[most:][:MOST_NAMED]]:
            notes += (Line(say("chat.too_many", most=most, rest=join_words(rest))),)
        return Task(request, targets[:most], list(notes))


def _stand_in(target: Target, copy: OwnCopy | None, intent: str) -> Target:
    """Swap a site for the person's copy of its policy, or back where only the site will do."""
    if intent in ON_THE_SITE_ITSELF:
        return Site(target.site) if isinstance(target, OwnCopy) and target.site else target
    if copy and isinstance(target, Site) and copy.site == target.site and copy.policy:
        return copy
    return target


def _doubt(mention: Mention) -> Line:
    name = mention.typed[:60]
    if sites := [readable(site) for site in mention.suggestions]:
        return Line(say("chat.did_you_mean", name=name, sites=join_words(sites, "or")))
    return Line(say("chat.unknown_site", name=name))
