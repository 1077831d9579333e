"""How often the first answer about a new policy is the reply that its whole analysis gives."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from bot.assistant import Assistant
from bot.conversation.targets import File
from bot.messages import Message, Reply
from bot.settings import Settings
from bot.startup import SKILLS, open_assistant, open_library
from knowledge.models.encoder import Vectors
from lab import vectors
from lab.timing import usual_policies

SITE = "site.example"
SELLING = "do they sell my data?"
OTHERS = [
    "who do they share my data with?",
    "how long do they keep my data?",
    "do they track my location?",
    "how do I delete my data?",
    "how do I opt out?",
    "do they train AI on my data?",
]


def train() -> None:
    """Nothing is learnt."""


def evaluate(paths: Sequence[Path] = ()) -> dict[str, float]:
    """Ask each policy about selling, and one other question, each as the first."""
    encoded: set[str] = set()
    shares, counts = [], Counter[str]()

    def encode(texts: Sequence[str]) -> Vectors:
        encoded.update(texts)
        return vectors.encode(texts)

    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        library = open_library(settings)
        services = open_assistant(settings, library).services

        def ask(text: str, file: File) -> Reply:
            reply = Assistant(services, SKILLS, offline=True, file=file).answer(Message(text))
            return replace(reply, source=None)  # which has the time of reading

        with patch.object(library.encoder, "encode", encode):
            for number, path in enumerate(paths or usual_policies()):
                whole = File(path, SITE)
                texts = {x.sentence.text for x in whole.load(library, offline=True).passages}
                for kind, text in [("other", OTHERS[number % len(OTHERS)]), ("selling", SELLING)]:
                    encoded.clear()
                    first, later = ask(text, File(path, SITE)), ask(text, whole)
                    if first != later:
                        print(f"{path.name} differs on: {text}", file=sys.stderr)
                    counts[f"first_{kind}_same_reply"] += first == later
                    counts[f"first_{kind}_same_verdict"] += _verdict(first) == _verdict(later)
                shares.append(sum(map(len, texts & encoded)) / sum(map(len, texts)))
    figures = {name: count / len(shares) for name, count in counts.items()}
    return {**figures, "first_selling_encoded": mean(shares), "first_policies": len(shares)}


def _verdict(reply: Reply) -> object:
    return reply.answer, reply.sell, reply.risk, reply.share_statement
