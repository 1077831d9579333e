"""Find a policy's opt-out choices, then give each its party and purpose (Sathyendra et al.)."""

from collections.abc import Sequence

from knowledge.analysis.findings import OptOut
from knowledge.analysis.opt_outs.addresses import url_key
from knowledge.analysis.opt_outs.candidates import OptOutCandidate, candidates_in
from knowledge.analysis.opt_outs.features import example, sentence_example
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, shipped

LIKELY = 0.5


def find_opt_outs(sentences: Sequence[Sentence], vectors: Vectors, base: str) -> list[OptOut]:
    """Return the policy's opt-out choices, best first, with each address once.

    `base` is the document's address, or "" if it is unknown.
    """
    return opt_outs_among(candidates_in(sentences, base), sentences, vectors)


def opt_outs_among(
    candidates: Sequence[OptOutCandidate], sentences: Sequence[Sentence], vectors: Vectors
) -> list[OptOut]:
    """Return the candidates that are choices. It reads only their vectors, and their openers'."""
    examples = examples_of(candidates, sentences, vectors)
    found = [
        (candidate, way)
        for candidate, features in zip(candidates, examples, strict=True)
        if (way := _opt_out(candidate, features, sentences[candidate.number]))
    ]
    # A link can be followed at once, so it beats any instruction.
    found.sort(key=lambda entry: (entry[1].url is None, -entry[1].probability))
    best: dict[str, OptOut] = {}
    for candidate, way in found:
        address = candidate.address
        key = url_key(way.url or address.href) if address else sentences[way.sentence].text
        best.setdefault(key, way)
    return list(best.values())


def _opt_out(candidate: OptOutCandidate, features: Example, sentence: Sentence) -> OptOut | None:
    model = shipped("opt_out_link" if candidate.address else "opt_out_instruction")
    chances = dict(zip(model.labels, model.probabilities([features])[0].tolist(), strict=True))
    has_route = chances["choice"] >= LIKELY
    # A sentence whose steps are in doubt may still surely grant the right.
    probability = chances["choice"] + (0 if has_route else chances.get("right", 0))
    if probability < LIKELY:
        return None
    party = _likeliest("opt_out_party", features) if has_route else "first"
    purpose, label = _likeliest("opt_out_purpose", features), _label(candidate, sentence)
    return OptOut(candidate.number, candidate.url, label, party, purpose, probability, has_route)


def examples_of(
    candidates: Sequence[OptOutCandidate], sentences: Sequence[Sentence], vectors: Vectors
) -> list[Example]:
    """Return an example for each candidate, which includes the first model's score."""
    numbers = sorted({candidate.number for candidate in candidates})
    alone = [sentence_example(sentences[number].text, vectors[number]) for number in numbers]
    offers = dict(zip(numbers, shipped("opt_out_sentence").probabilities(alone)[:, 0], strict=True))
    return [
        example(candidate, sentences, vectors, offers[candidate.number]) for candidate in candidates
    ]


def _label(candidate: OptOutCandidate, sentence: Sentence) -> str:
    """Return the link's text. Even if it only runs a script, a person can look for it by name."""
    if candidate.address:
        return candidate.address.label
    return sentence.links[0][0] if len(sentence.links) == 1 else ""


def _likeliest(model_name: str, features: Example) -> str:
    model = shipped(model_name)
    return model.labels[int(model.scores([features]).argmax())]
