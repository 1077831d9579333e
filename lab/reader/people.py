"""Questions that people wrote, with the sentences that people marked as their answers.

PolicyQA's policies are rebuilt from their paragraphs, and a sentence answers a question if it
overlaps an answer's span. PrivacyQA's pairs are a sample of its test part, so each app's policy is
the sentences that occur in them, without order or headings, and a sentence that wasn't judged for
a question counts as wrong. Neither says whether an answer is yes or no.
"""

from collections import defaultdict
from collections.abc import Iterator

from knowledge.document.sentences import Sentence
from knowledge.document.splitting import sentence_spans
from lab.corpora import rows
from lab.reader.cases import Asked, policy_of


def privacyqa() -> Iterator[Asked]:
    pairs = rows("privacyqa/relevance.jsonl.gz")
    for app in sorted({pair["app"] for pair in pairs}):
        own = [pair for pair in pairs if pair["app"] == app]
        numbers = {text: n for n, text in enumerate(sorted({pair["text"] for pair in own}))}
        answers = defaultdict(set)
        for pair in own:
            if pair["relevant"]:
                answers[pair["question"].lower()].add(numbers[pair["text"]])
        yield from _cases([Sentence(text, segment=n) for text, n in numbers.items()], answers)


def policyqa(split: str) -> Iterator[Asked]:
    paragraphs = [x for x in rows("policyqa/paragraphs.jsonl.gz") if x["split"] == split]
    for name in sorted({paragraph["policy"] for paragraph in paragraphs}):
        sentences: list[Sentence] = []
        answers = defaultdict(set)
        for segment, paragraph in enumerate(x for x in paragraphs if x["policy"] == name):
            text = paragraph["text"]
            spans = [
                (asked["question"].lower(), at, at + len(answer))
                for asked in paragraph["questions"]
                for answer in asked["answers"]
                if (at := text.find(answer)) >= 0
            ]
            for start, end in sentence_spans(text):
                for question, first, last in spans:
                    if first < end and last > start:
                        answers[question].add(len(sentences))
                sentences.append(Sentence(text[start:end], segment=segment))
        yield from _cases(sentences, answers)


def _cases(sentences: list[Sentence], answers: dict[str, set[int]]) -> list[Asked]:
    policy = policy_of(sentences)
    return [Asked(policy, text, "passage", tuple(sorted(found))) for text, found in answers.items()]
