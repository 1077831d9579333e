"""Works out only what the first answer on a new policy needs, which spares most of the encoding.

If an answer turns out to need more, `Policy` raises Unfinished, so a topic that is missing here
only costs time. The findings are those of the whole analysis, but for two shortlists that go by
words alone, of disclosures and of share statements. `./run evaluate first_answers` checks those.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from knowledge.analysis import disclosures, scope, selling_roles, share_statement, stances
from knowledge.analysis.disclosures import DISCLOSURE, FOR_GAIN, OWN_USE, Recipient
from knowledge.analysis.findings import OPT_OUTS, Analysis, Finding, OptOut
from knowledge.analysis.opt_outs.candidates import candidates_in, opener
from knowledge.analysis.opt_outs.finding import opt_outs_among
from knowledge.analysis.selling_roles import ADMITTING, Role
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.models.linear import shipped
from knowledge.taxonomy.practice import shipped_practices

SELL, SHARE = "sell", "share"
RIGHTS = ("deletion", "access")  # their findings show whom to ask, where a policy is silent
DENYING = (Role.DENIAL, Role.QUALIFIED_DENIAL, Role.MONEY_DENIAL, Role.LISTED_DENIAL)
LIKELY, SURE = 0.5, 0.8
STATEMENTS = 10  # candidates for the share statement: those whose words score best
# A sentence that names marketers or advertisers has one of these.
COMMERCIAL = re.compile(
    r"advert|\bads?\b|market|broker|promot|target|sponsor|\bsell|\bsold|\bsales?\b|\brent|commerc"
    r"|\bown\b|offer|campaign|audience|partner|social|cookie|pixel|interest|network|hash|track"
)
# By its words alone, the models give each such sentence several times this chance.
CONCEIVABLE = 1e-4

# Encodes the sentences with these numbers. Returns a row for every sentence, zero if it has none.
VectorsWith = Callable[[Iterable[int]], Vectors]


def analyse_for(
    topic: str, title: str, sentences: list[Sentence], vectors_with: VectorsWith, base: str
) -> Analysis:
    """Return the findings that a general answer on `topic` rests on, and the linked opt-outs."""
    found, practice = _Findings(sentences, vectors_with), shipped_practices().get(topic)
    is_silent = False
    if topic in (SELL, SHARE):
        found.add_giving(every_recipient=topic == SHARE)
        stated = [*ADMITTING, *DENYING, Role.CONSENT_ONLY]
        is_silent = topic == SELL and not found.any(selling_roles.TOPIC, stated)
    elif practice and stances.is_trained(practice):
        found.add_practice(topic)
        stated_stances = [stances.Stance.YES, stances.Stance.ASIDE, stances.Stance.NO]
        is_silent = not found.any(topic, stated_stances)
    for right in RIGHTS if is_silent or topic in RIGHTS else ():
        if right != topic:
            found.add_practice(right)
    opt_outs = found.opt_outs(base, linked=topic != OPT_OUTS)
    name = scope.name_of(title, sentences)
    return Analysis(
        name,
        scope.effective_date(sentences),
        scope.region_of(name, sentences),
        sentences,
        [],
        found.findings,
        opt_outs,
        only=tuple(found.topics),
    )


@dataclass
class _Findings:
    """The findings so far, and the `topics` on which they are complete."""

    sentences: Sequence[Sentence]
    vectors_with: VectorsWith
    findings: list[Finding] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)

    def any(self, topic: str, labels: Sequence[str], at_least: float = LIKELY) -> bool:
        found = (x for x in self.findings if x.topic == topic and x.label in labels)
        return any(x.probability >= at_least for x in found)

    def add_practice(self, name: str) -> None:
        practice = shipped_practices()[name]
        vectors = self.vectors_with(stances.candidates(practice, self.sentences))
        self.findings += stances.stances_on(practice, self.sentences, vectors)
        self.topics.append(name)

    def add_giving(self, *, every_recipient: bool) -> None:
        sentences, statements = self.sentences, self._statements()
        giving = self._numbers(disclosures.is_candidate)
        commercial = self._commercial(giving)
        own_use = [x for x in giving if disclosures.may_allow_own_use(sentences[x])]
        selling = selling_roles.candidates(sentences)
        vectors = self.vectors_with([*selling, *statements, *own_use, *commercial])
        self.findings += selling_roles.find_roles(sentences, vectors)
        self.findings += disclosures.find_own_use(sentences, vectors)
        if statement := share_statement.statement_among(statements, sentences, vectors):
            self.findings.append(statement)
        self.topics += [selling_roles.TOPIC, OWN_USE, share_statement.SHARE_STATEMENT]
        found = disclosures.disclosures_among(commercial, sentences, vectors)
        if every_recipient or self._may_be_green(found):
            found = disclosures.disclosures_among(giving, sentences, self.vectors_with(giving))
            self.topics.append(DISCLOSURE)
        else:
            self.topics += [f"{DISCLOSURE}:{x}" for x in FOR_GAIN]
        self.findings += found

    def opt_outs(self, base: str, *, linked: bool) -> list[OptOut]:
        found = [x for x in candidates_in(self.sentences, base) if x.address or not linked]
        openers = (opener(self.sentences, x.number, x.address) for x in found)
        vectors = self.vectors_with([*(x.number for x in found), *openers])
        if not linked:
            self.topics.append(OPT_OUTS)
        return opt_outs_among(found, self.sentences, vectors)

    def _may_be_green(self, disclosed: Sequence[Finding]) -> bool:
        """Return whether a denial may earn a low risk, which must never rest on a shortlist."""
        roles = selling_roles.TOPIC
        denies = self.any(roles, DENYING, 1 - SURE) and not self.any(roles, ADMITTING, SURE)
        return denies and not any(
            x.label == Recipient.ADVERTISERS and not x.detail for x in disclosed
        )

    def _commercial(self, giving: Sequence[int]) -> list[int]:
        """Return those of `giving` whose words may name marketers or advertisers."""
        sentences, no_vector = self.sentences, np.zeros(DIMENSIONS, np.float32)
        numbers = [x for x in giving if COMMERCIAL.search(sentences[x].in_context.casefold())]
        examples = [disclosures.example(sentences[number], no_vector) for number in numbers]
        gives = shipped("disclosure_stance").probabilities(examples)[:, 0]
        named = shipped("disclosure_recipient").probabilities(examples)
        columns = [list(Recipient).index(x) for x in FOR_GAIN]
        return list(compress(numbers, gives * named[:, columns].sum(axis=1) >= CONCEIVABLE))

    def _statements(self) -> list[int]:
        numbers = self._numbers(share_statement.is_candidate)
        no_vectors = np.zeros_like(self.vectors_with([]))
        chances = share_statement.chances_of(numbers, self.sentences, no_vectors)
        return sorted(numbers[row] for row in np.argsort(-chances)[:STATEMENTS])

    def _numbers(self, is_candidate: Callable[[Sentence], bool]) -> list[int]:
        return [number for number, sentence in enumerate(self.sentences) if is_candidate(sentence)]
