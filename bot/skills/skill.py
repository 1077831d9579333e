"""The one contract between the assistant and everything that it can answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.conversation.limits import Limits
from bot.conversation.memory import Conversation, Memory
from bot.conversation.targets import Target
from bot.messages import Line, Message, Reply, joined
from bot.replies.draft import Draft
from bot.replies.editions import region_warnings
from bot.replies.failures import failed
from bot.replies.reasons import explained
from bot.replies.sources import other_sources
from bot.storage import Store
from bot.surveyor import Surveyor
from knowledge.api.store import Library
from knowledge.api.verdicts import Judge, Policy, Question
from knowledge.errors import ReadError
from knowledge.regions import Region
from nlu.request import Request
from nlu.sites.directory import Directory
from nlu.understanding import Interpreter

MOST_SITES = 5


@dataclass(frozen=True)
class Services:
    """What bot/startup.py builds once, for every skill to use."""

    library: Library[Store]
    interpreter: Interpreter
    directory: Directory
    judge: Judge
    preview_judge: Judge  # asked at nearly every letter typed, so never the operator's model
    surveyor: Surveyor
    memory: Memory
    limits: Limits | None
    grade_weights: Mapping[str, float]
    pages_url: str  # where others can open the web pages, or ""
    llm_host: str  # where the operator's language model gets specific questions, or ""
    archive_host: str  # of the Wayback Machine, or "" if it is turned off
    default_region: Region | None  # for people who have set none


@dataclass(frozen=True)
class Turn:
    """One message being answered.

    `policies` has each target's policy, or the error that it met. It is empty if none was loaded.
    `region` is where the asker lives, by their own word or else the operator's.
    """

    message: Message
    request: Request
    conversation: Conversation
    targets: list[Target]
    policies: Sequence[Policy | ReadError]
    services: Services
    region: Region | None

    @property
    def store(self) -> Store:
        return self.services.library.store

    @property
    def loaded(self) -> list[tuple[Target, Policy | ReadError]]:
        """Each target with its policy. Only for a skill that `needs_policies`."""
        return list(zip(self.targets, self.policies, strict=True))

    @property
    def home(self) -> str:
        """The address of the web pages' form, or "" if the asker can't reach one."""
        public = self.services.pages_url
        return self.message.home or (f"{public}/" if public else "")


@dataclass(frozen=True, eq=False)
class Skill:
    """Answers some intents. bot/startup.py lists every skill.

    With fewer than `fewest_sites`, the person is asked for one. A skill whose `most_sites` is 0
    leaves the conversation's site and question as they are. `needs_policies` says whether to load
    the policies first. If `slow` says so, a notice is shown and it runs on the threads for
    slow work.
    """

    intents: Sequence[str]
    answer: Callable[[Turn], Reply]
    fewest_sites: int = 0
    most_sites: int = 0
    needs_policies: Callable[[Message, Sequence[Target]], bool] = lambda *_: True
    slow: Callable[[Services, Message, Request], bool] = lambda *_: False


def answer_each(turn: Turn, draft_for: Callable[[Policy, Question], Draft]) -> Reply:
    """Answer each question about each target, in one reply whose fields describe the first."""
    intent, replies = turn.request.intent, []
    for target, policy in turn.loaded:
        if isinstance(policy, ReadError):
            replies.append(failed(intent, target, policy, turn.message))
            continue
        for question in turn.request.questions:
            draft = draft_for(policy, question)
            if turn.request.explain:
                draft = explained(draft)
            if question is turn.request.questions[0]:
                draft.action[:0] = region_warnings(policy, turn.region, named=len(turn.targets) > 1)
            is_last = question is turn.request.questions[-1]
            replies.append(draft.as_reply(intent, target, policy, sourced=is_last))
            for further in draft.more + (other_sources(policy) if is_last else []):
                if len(turn.targets) > 1:  # among several sites' quotes, each says whose it is
                    turn.conversation.more.append(Line(f"{target.subject}:", strong=True))
                turn.conversation.more.append(further)
    return joined(replies)
