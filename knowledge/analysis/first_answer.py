"""Works out only what the first answer on a new policy needs, which spares most of the encoding.

Its findings are exactly those of the whole analysis on the same topics. If an answer turns out to
need more, `Policy` raises Unfinished, so a topic that is missing here costs time but never truth.
"""

from collections.abc import Callable, Iterable, Sequence

from knowledge.analysis import disclosures, scope, selling_roles, share_statement, stances
from knowledge.analysis.findings import Analysis, Finding, OptOut
from knowledge.analysis.opt_outs.candidates import candidates_in, opener
from knowledge.analysis.opt_outs.finding import opt_outs_among
from knowledge.analysis.selling_roles import Role
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.taxonomy.practice import shipped_practices

ON_GIVING = ("sell", "share")  # topics whose answers rest on the same findings
GIVING = (
    selling_roles.TOPIC,
    disclosures.DISCLOSURE,
    disclosures.OWN_USE,
    share_statement.SHARE_STATEMENT,
)
RIGHTS = ("deletion", "access")  # their findings show whom to ask, where a policy is silent
NO_STATEMENT = (
    Role.OTHER,
    Role.BUSINESS_SALE,
    Role.RIGHTS_RECITAL,
    Role.PARTIAL_DENIAL,
    Role.MINOR_DENIAL,
    stances.Stance.PARTIAL_NO,
)
LIKELY = 0.5

# Encodes the sentences with these numbers. Returns a row for every sentence, zero if it has none.
VectorsWith = Callable[[Iterable[int]], Vectors]


def analyse_for(
    topic: str, title: str, sentences: list[Sentence], vectors_with: VectorsWith, base: str
) -> Analysis:
    """Return a document's opt-outs, and the findings that a general answer on `topic` rests on."""
    topics = list(GIVING) if topic in ON_GIVING else _trained([topic])
    if topic in ON_GIVING:
        findings = _on_giving(sentences, vectors_with)
    else:
        findings = _on_practices(topics, sentences, vectors_with)
    if topic in RIGHTS or (topics and _is_silent(findings, topics[0])):
        rights = [right for right in RIGHTS if right != topic]
        findings += _on_practices(rights, sentences, vectors_with)
        topics += rights
    name = scope.name_of(title, sentences)
    return Analysis(
        name,
        scope.effective_date(sentences),
        scope.region_of(name, sentences),
        sentences,
        [],
        findings,
        _opt_outs(sentences, vectors_with, base),
        only=tuple(topics),
    )


def _on_giving(sentences: Sequence[Sentence], vectors_with: VectorsWith) -> list[Finding]:
    on_giving = (
        number
        for number, sentence in enumerate(sentences)
        if disclosures.is_candidate(sentence) or share_statement.is_candidate(sentence)
    )
    vectors = vectors_with([*selling_roles.candidates(sentences), *on_giving])
    return [
        *selling_roles.find_roles(sentences, vectors),
        *disclosures.find_disclosures(sentences, vectors),
        *disclosures.find_own_use(sentences, vectors),
        *filter(None, [share_statement.find_share_statement(sentences, vectors)]),
    ]


def _on_practices(
    names: Sequence[str], sentences: Sequence[Sentence], vectors_with: VectorsWith
) -> list[Finding]:
    findings = []
    for practice in (shipped_practices()[name] for name in names):
        vectors = vectors_with(stances.candidates(practice, sentences))
        findings += stances.stances_on(practice, sentences, vectors)
    return findings


def _opt_outs(sentences: Sequence[Sentence], vectors_with: VectorsWith, base: str) -> list[OptOut]:
    found = candidates_in(sentences, base)
    openers = (opener(sentences, x.number, x.address) for x in found)
    return opt_outs_among(found, sentences, vectors_with([*(x.number for x in found), *openers]))


def _trained(names: Iterable[str]) -> list[str]:
    practices = shipped_practices()
    return [name for name in names if name in practices and stances.is_trained(practices[name])]


def _is_silent(findings: Iterable[Finding], topic: str) -> bool:
    return not any(
        x.topic == topic and x.label not in NO_STATEMENT and x.probability >= LIKELY
        for x in findings
    )
