"""Fit the linear map from the multilingual encoder's vectors to the English encoder's."""

import numpy as np
from sklearn.linear_model import Ridge

from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import DIMENSIONS
from knowledge.models.linear import LinearModel
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora
from lab.fitting import dense_model
from lab.multilingual.labels import labelled
from lab.vectors import encode, encode_multilingual

KINDS = ("yes", "no", "not_stated", "passage")


def fit_bridge() -> LinearModel:
    """Fit it to English questions and sentences, as each of the two encoders sees them."""
    readings = corpora.rows("readings/train.jsonl")
    questions = [text for row in readings for kind in KINDS for text in row.get(kind, [])]
    rows = [
        row for name in shipped_practices() for row in labelled(name) if row.language == ENGLISH
    ]
    texts = questions + [row.sentence.text for row in rows[::2]]
    fitted = Ridge(alpha=0.3).fit(encode_multilingual(texts), encode(texts))
    labels = [str(number) for number in range(DIMENSIONS)]
    return dense_model(labels, fitted.coef_.T.astype(np.float32), fitted.intercept_)
