"""The multilingual models, each by the name of its weights, with the cues that it looks out for."""

from collections.abc import Sequence

from knowledge.analysis.multilingual.features import Parsed, example
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.taxonomy.practice import shipped_practices

SELLING_WORDS = ("SELL", "SALE", "PAID")
SELLING_MODELS = ("selling", "selling_second")
GIVING = ("GIVE", "SELL", "MARKETER", "ADVERTISER", "OUTSIDER", "PROVIDER", "GROUP", "AUTHORITY")
CUES: dict[str, tuple[str, ...]] = {
    "selling": (*SELLING_WORDS, "MONEY"),
    "selling_second": (*SELLING_WORDS, "MONEY"),
    "uses": ("ADS", "MARKETING", "ANALYTICS", "TRACK", "PROFILE", "ENRICH", "MARKETER"),
    "disclosure_stance": GIVING,
    "disclosure_recipient": GIVING,
    "own_use": ("MARKETER",),
    "opt_out_party": ("STOP",),
    "opt_out_purpose": ("STOP",),
}


def cues_of(name: str) -> tuple[str, ...]:
    """Return a model's cues. Each shipped practice has a model of its own name."""
    return (name,) if name in shipped_practices() else CUES[name]


def weights_of(name: str) -> str:
    return f"multilingual/{name}"


def model_of(name: str) -> LinearModel:
    return shipped(weights_of(name))


def examples_for(name: str, parsed: Sequence[Parsed], vectors: Vectors) -> list[Example]:
    """Return what a model sees of each sentence.

    The second model on selling sees no vector, since vectors hardly tell a sale from its denial.
    """
    found = [example(*pair, cues_of(name)) for pair in zip(parsed, vectors, strict=True)]
    if name == "selling_second":
        return [Example(x.bags, x.dense[vectors.shape[1] :]) for x in found]
    return found


def chances_by(
    name: str, parsed: Sequence[Parsed], vectors: Vectors
) -> tuple[tuple[str, ...], Floats]:
    """Return a model's labels, and the probability of each for each sentence."""
    model = model_of(name)
    return model.labels, model.probabilities(examples_for(name, parsed, vectors))
