import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from knowledge.models.linear import Example
from lab.fitting import fit_exclusive

KNOWN = {
    "we sell data data": "sale",
    "we rent data": "sale",
    "we never sell data": "denial",
    "we never rent": "denial",
    "we sell teapots": "other",
    "teapots": "other",
}


def test_plain_arrays_give_the_probabilities_of_scikit_learn():
    asked = ["we never sell teapots teapots", "unknown words", ""]
    ours = fit_exclusive(
        [Example([x.split()]) for x in KNOWN], list(KNOWN.values()), 5, min_count=1
    )
    vectoriser = TfidfVectorizer(sublinear_tf=True)
    theirs = LogisticRegression(C=5, tol=1e-8).fit(
        vectoriser.fit_transform(KNOWN), [*KNOWN.values()]
    )
    assert np.allclose(
        ours.probabilities([Example([x.split()]) for x in asked]),
        theirs.predict_proba(vectoriser.transform(asked)),
        atol=1e-3,
    )
