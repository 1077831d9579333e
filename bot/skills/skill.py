"""What a message asks for, and the kind of skill that takes all of it at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.conversation.memory import Conversation
from bot.conversation.targets import Target
from bot.messages import Line, Message, Part, Reply
from bot.replies.draft import Draft, answered
from bot.replies.failures import failed
from bot.replies.sources import source_lines
from knowledge.errors import ReadError
from knowledge.policy import Policy
from nlu.understanding import Question

MOST_SITES = 5


@dataclass(frozen=True)
class Task:
    """Answer each question about each target. `intent` is what the person asked for.

    With `more_page`, they have the answer already, and want that page of its further quotes.
    """

    intent: str
    questions: list[Question]
    targets: list[Target]
    after: list[Line] = field(default_factory=list)
    more_page: int | None = None


@dataclass(frozen=True)
class Job:
    """`found` has the policy of each target, or why there is none. It is empty if none was read."""

    message: Message
    conversation: Conversation
    questions: list[Question]
    targets: list[Target]
    found: Sequence[Policy | ReadError]

    @property
    def intent(self) -> str:
        return self.questions[0].intent


@dataclass(frozen=True)
class TaskSkill:
    """Answers an intent for all targets at once. With too few, the person is asked for a site.

    `reads` says whether to fetch or load the policies first. A `slow` skill shows a notice, and
    runs beside the readings. With `takes_list`, each word after its command may be a site's name.
    """

    answer: Callable[[Job], Reply]
    fewest_sites: int = 1
    most_sites: int = MOST_SITES
    reads: Callable[[Message, Sequence[Target]], bool] = lambda *_: True
    slow: bool = False
    takes_list: bool = False


def answer_each(job: Job, skill: Callable[[Question, Policy], Draft]) -> Reply:
    """Several answers come as one reply, whose fields describe the first."""
    replies: list[Reply] = []
    parts: list[Part] = []
    for target, policy in zip(job.targets, job.found, strict=True):
        if isinstance(policy, ReadError):
            replies.append(failed(job.intent, target, policy, job.message))
            parts += replies[-1].parts
            continue
        for question in job.questions:
            draft = skill(question, policy)
            replies.append(answered(job.intent, target, policy, draft))
            parts += replies[-1].parts
            job.conversation.more += _titled(draft, target) if len(job.found) > 1 else draft.more
        parts += source_lines(target, policy)
    return replace(replies[0], parts=tuple(parts))


def _titled(draft: Draft, target: Target) -> list[Part]:
    """Among several sites' further quotes, each must say whose it is."""
    title = Line(f"{target.subject}:", strong=True)
    return [part for further in draft.more for part in (title, further)]
