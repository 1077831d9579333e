"""Find a policy's opt-out choices, then give each its party and purpose (Sathyendra et al.)."""

from collections.abc import Sequence

from knowledge.analysis.opt_outs.addresses import identity
from knowledge.analysis.opt_outs.candidates import Candidate, candidates_in
from knowledge.analysis.opt_outs.choices import OptOut
from knowledge.analysis.opt_outs.features import example, sentence_example
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, shipped

LIKELY = 0.5
POSSIBLE_LINK = 0.4  # costs as much precision as it gains recall, and a lost link is worse


def find_opt_outs(sentences: Sequence[Sentence], vectors: Vectors, base: str) -> list[OptOut]:
    """Best first, each address once. `base` is the document's address, or "" if unknown."""
    candidates = candidates_in(sentences, base)
    examples = examples_of(candidates, sentences, vectors)
    found = []
    for candidate, seen in zip(candidates, examples, strict=True):
        model = shipped("opt_out_link" if candidate.address else "opt_out_instruction")
        probability = float(model.probabilities([seen])[0, 0])
        if probability >= (POSSIBLE_LINK if candidate.address else LIKELY):
            found.append((candidate, seen, probability))
    # A link can be followed at once, so it beats any instruction.
    found.sort(key=lambda x: (x[0].url is None, -x[2]))
    best: dict[str, OptOut] = {}
    for candidate, seen, probability in found:
        sentence = sentences[candidate.number]
        address = candidate.address
        name = identity(candidate.url or address.href) if address else sentence.text
        if name not in best:
            best[name] = OptOut(
                candidate.number,
                candidate.url,
                _label(candidate, sentence),
                _likeliest("opt_out_party", seen),
                _likeliest("opt_out_purpose", seen),
                probability,
            )
    return list(best.values())


def examples_of(
    candidates: Sequence[Candidate], sentences: Sequence[Sentence], vectors: Vectors
) -> list[Example]:
    numbers = sorted({candidate.number for candidate in candidates})
    alone = [sentence_example(sentences[number].text, vectors[number]) for number in numbers]
    offers = dict(zip(numbers, shipped("opt_out_sentence").probabilities(alone)[:, 0], strict=True))
    return [example(x, sentences, vectors, offers[x.number]) for x in candidates]


def _label(candidate: Candidate, sentence: Sentence) -> str:
    """A link that only runs a script still has a name, which a person can look for on the page."""
    if candidate.address:
        return candidate.address.label
    return sentence.links[0][0] if len(sentence.links) == 1 else ""


def _likeliest(name: str, seen: Example) -> str:
    model = shipped(name)
    return model.labels[int(model.scores([seen]).argmax())]
