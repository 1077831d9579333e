"""What a message asks for. Nothing that receives a Request reads the message's text again."""

from dataclasses import dataclass, field
from typing import Literal

from knowledge.languages.detect import ENGLISH
from knowledge.verdicts.letters import LETTER, LETTER_INTENTS
from knowledge.verdicts.verdict import Question
from nlu.residence import Residence
from nlu.sites.mentions import Mention

NOT_UNDERSTOOD = "not_understood"  # the intent of a message in none of our languages
# The JSON shows the documented intents, of which these are finer kinds.
DOCUMENTED_INTENTS = {
    **dict.fromkeys(["start", "more", "privacy", "forget", "forget_what"], "help"),
    **dict.fromkeys(["region", "language"], "help"),
    **dict.fromkeys(["watching", "watch_pace", "watch_file"], "watch"),
    **dict.fromkeys(LETTER_INTENTS, LETTER),
    "unwatch_all": "unwatch",
    "survey_these": "survey",
    "thanks": "off_topic",
    NOT_UNDERSTOOD: "other",
}


@dataclass(frozen=True)
class Request:
    """A command, a greeting and a question alike are `questions`, whose intents pick the skills."""

    questions: list[Question]
    mentions: list[Mention] = field(default_factory=list)
    asks: bool = True  # false for a bare site or policy, whose question is only a default
    rival: Question | None = None  # a second reading, as likely as the first
    choice: int | Literal["none"] | None = None  # if it could be the reply to a question of ours
    options: frozenset[str] = frozenset()  # see [options] in languages/*/phrases.toml
    pasted: str = ""  # a policy in the message itself
    language: str | None = None  # of the message, if its words tell; maybe none of ours
    brief: bool = False  # so it is too little to take a conversation into that language
    chosen_language: str | None = None  # the words after /language
    bare: bool = False  # a site's name and nothing else, unlike "and X?"
    explain: bool = False  # "why?": the questions are the last ones, and the reason is wanted
    about: str = ""  # "which of those?": the topic of the last question; or that of a survey
    page: int | None = None  # a button wants this page of the answer's further quotes
    residence: Residence | None = None  # where the sender says that they live

    @property
    def intent(self) -> str:
        return self.questions[0].intent

    @property
    def subjects(self) -> list[Mention]:
        """The sites asked about. In "do they share it with Facebook?" there is none."""
        return [mention for mention in self.mentions if not mention.recipient]

    def as_json(self) -> dict[str, object]:
        """Return what `fineprint parse` prints. A lone word that is no site means nothing."""
        sites = [mention.site for mention in self.subjects if mention.site]
        question = self.questions[0] if self.asks or sites else Question("off_topic")
        intent = DOCUMENTED_INTENTS.get(question.intent, question.intent)
        return {
            "intent": intent,
            "sites": sites,
            "categories": question.categories,
            "specific": question.specific,
            "language": self.language or ENGLISH,
        }
