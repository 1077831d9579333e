"""The models that read policies in languages other than English."""

from knowledge.analysis.multilingual.models import weights_of
from knowledge.retrieval.multilingual import BRIDGE
from lab.multilingual.bridge import fit_bridge
from lab.multilingual.evaluation import change_figures, held_back_figures, selling_figures
from lab.multilingual.training import fit_all


def train() -> None:
    for name, model in fit_all():
        model.save(weights_of(name))
    fit_bridge().save(BRIDGE)


def evaluate() -> dict[str, float]:
    return held_back_figures() | selling_figures() | change_figures()
