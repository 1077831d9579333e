"""The verdicts that material changes overturned."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from knowledge.analysis import disclosures, selling_roles, stances
from knowledge.analysis.disclosures import DISCLOSURE, FOR_GAIN, Recipient
from knowledge.analysis.findings import Analysis, Finding
from knowledge.analysis.multilingual.features import parse
from knowledge.analysis.multilingual.finding import find_on
from knowledge.changes.alignment import Encode
from knowledge.changes.results import Change, Effect, Excerpt, Shift, effect_of
from knowledge.document.sentences import Sentence
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Vectors
from knowledge.policy import AnalysedDocument, Policy
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.ranking import severity
from knowledge.verdicts.selling import judge_selling
from knowledge.verdicts.sharing import judge_recipient
from knowledge.verdicts.verdict import SELL, Question, Verdict

RECIPIENTS = tuple(recipient.value for recipient in FOR_GAIN)


def find_shifts(
    old: Sequence[Sentence],
    new: Sequence[Sentence],
    changes: Sequence[Change],
    encode: Encode,
    language: str,
) -> list[Shift]:
    """Return the changed verdicts, the most important first.

    A shift must rest on a material change, so a model that wavers over a rewording is unheard.
    A topic is judged in the whole text only if the changed sentences alone bear on it.
    """
    material = [(number, change) for number, change in enumerate(changes) if change.material]
    in_old = _changes_by_sentence((number, change.old) for number, change in material)
    in_new = _changes_by_sentence((number, change.new) for number, change in material)
    changed = [old[number] for number in in_old] + [new[number] for number in in_new]
    judge = partial(_judge, encode=encode, language=language)
    shifts = []
    for topic in (SELL, *RECIPIENTS, *shipped_practices()):
        if not changed or not judge(topic, changed).passages:
            continue
        was, now = judge(topic, old), judge(topic, new)
        behind = [in_new[passage.number] for passage in now.passages if passage.number in in_new]
        behind += [in_old[passage.number] for passage in was.passages if passage.number in in_old]
        if behind and (was.answer, severity(was)) != (now.answer, severity(now)):
            effect = effect_of(severity(was) - severity(now))
            # Good news is no headline where the words that it rests on read as bad news.
            if (effect, changes[behind[0]].effect) != (Effect.BETTER, Effect.WORSE):
                shifts.append(Shift(was, now, effect, behind[0]))
    return sorted(shifts, key=_importance)


def _importance(shift: Shift) -> tuple[bool, int, int]:
    """Selling, then what got worse, the highest risk first."""
    risk = shift.new.risk if shift.has_risk else Risk.HIGH
    return shift.topic != SELL, list(Effect).index(shift.effect), -SEVERITY[risk]


def _changes_by_sentence(excerpts: Iterable[tuple[int, Excerpt | None]]) -> dict[int, int]:
    return {number: change for change, excerpt in excerpts if excerpt for number in excerpt.numbers}


def _judge(topic: str, sentences: Sequence[Sentence], encode: Encode, language: str) -> Verdict:
    """Return the verdict on one topic, encoding only the sentences that can bear on it."""
    segments: list[tuple[str, ...]] = [()] * (max((x.segment for x in sentences), default=0) + 1)
    if language == ENGLISH:
        findings = _findings(topic, sentences, encode)
    else:  # no cue word rules a sentence out, so all are encoded
        names = {SELL: selling_roles.TOPIC, **dict.fromkeys(RECIPIENTS, DISCLOSURE)}
        parsed = [parse(sentence, language) for sentence in sentences]
        findings = find_on(
            names.get(topic, topic), parsed, encode([sentence.text for sentence in sentences])
        )
    analysis = Analysis("", None, None, list(sentences), segments, findings, [], language=language)
    document = AnalysedDocument("", "", datetime.now(UTC), analysis, encode([]))
    policy = Policy(None, [document], unread=())
    if topic == SELL:
        return judge_selling(policy)
    if topic in RECIPIENTS:
        return judge_recipient(policy, Question(topic, recipient=Recipient(topic)))
    return judge_shipped(policy, topic)


def _findings(topic: str, sentences: Sequence[Sentence], encode: Encode) -> list[Finding]:
    find: Callable[[Sequence[Sentence], Vectors], list[Finding]]
    if topic == SELL:
        vectors = selling_roles.encode_candidates(sentences, encode)
        return selling_roles.roles_by(selling_roles.shipped_models(), sentences, vectors)
    if topic in RECIPIENTS:
        numbers = [n for n, sentence in enumerate(sentences) if disclosures.is_candidate(sentence)]
        find = disclosures.find_disclosures
    else:
        practice = shipped_practices()[topic]
        numbers = stances.candidates(practice, sentences)
        find = partial(stances.stances_on, practice)
    chosen = [sentences[number] for number in numbers]
    found = find(chosen, encode([sentence.text for sentence in chosen]))
    return [replace(finding, sentence=numbers[finding.sentence]) for finding in found]
