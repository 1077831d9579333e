"""A specific answer, beside stock sentence-transformers' CrossEncoder on ten passages.

Both run the same base model on the same number of threads, and take each question in turn. Ours is
the whole answer, with encoding and retrieval. Stock is given its ten passages, in the same context.
"""

from functools import partial
from statistics import mean, median

from knowledge.models.encoder import THREADS, Encoder
from knowledge.retrieval.context import in_context
from knowledge.retrieval.search import search
from knowledge.verdicts.reader import EmbeddedReader
from lab.reader.cases import written
from lab.timing import own_peak_megabytes, seconds

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
STOCK_PASSAGES = 10
EVERY = 20  # of the test questions


def measure(threads: int = THREADS) -> dict[str, float]:
    cases, encoder = written("test")[::EVERY], Encoder.load(threads=threads)
    inputs = []
    for case in cases:
        vector = encoder.encode([case.question])[0]
        passages = search(case.policy, case.question, vector, STOCK_PASSAGES)
        inputs.append([(in_context(case.policy, x), case.question) for x in passages])

    reader, before = EmbeddedReader(encoder, threads), own_peak_megabytes()
    first = seconds(partial(reader.read, cases[0].policy, cases[0].question))
    memory = own_peak_megabytes() - before

    import torch  # only now, so that it doesn't count as the reader's memory
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(threads)
    stock = CrossEncoder(BASE_MODEL, device="cpu")
    stock.predict(inputs[0])
    ours, theirs = [], []
    for case, pairs in zip(cases, inputs, strict=True):
        ours.append(seconds(partial(reader.read, case.policy, case.question)))
        theirs.append(seconds(partial(stock.predict, pairs)))
    return {
        "reader_questions": len(cases),
        "reader_first_ms": 1000 * first,
        "reader_peak_mb": memory,
        "reader_median_ms": 1000 * median(ours),
        "reader_slowest_ms": 1000 * max(ours),
        "reader_stock_median_ms": 1000 * median(theirs),
        "reader_over_stock": mean(ours) / mean(theirs),
    }
