"""Match the labels in lab/data/sharing to the corpus sentences that they are filed under."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

from knowledge.document.sentences import Sentence
from lab.corpora import CorpusPolicy, key, table, trainable_policies

FOLDS = 5


@dataclass(frozen=True)
class LabelledSentence:
    """A policy's sentence, by its number, with the columns that follow its key."""

    policy: CorpusPolicy
    number: int
    columns: Sequence[str]

    @property
    def sentence(self) -> Sentence:
        return self.policy.sentences[self.number]


def labelled(
    name: str, corpora: Iterable[str], is_candidate: Callable[[Sentence], bool]
) -> list[LabelledSentence]:
    """Return each labelled sentence once, under the first policy that has it."""
    labels = {first: rest for first, *rest in table(name)}
    return [
        LabelledSentence(policy, number, labels.pop(key(sentence)))
        for policy in trainable_policies(*corpora)
        for number, sentence in enumerate(policy.sentences)
        if is_candidate(sentence) and key(sentence) in labels
    ]


def fold_of(policy: CorpusPolicy) -> int:
    return crc32(policy.name.encode()) % FOLDS
