"""The labelled sentences behind the multilingual models: French, German and English."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from zlib import crc32

from knowledge.document.formats import Format, parse
from knowledge.document.language import in_one_language
from knowledge.document.sentences import Kind, Sentence
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora

LABELS = "multilingual/labels.tsv"
HELD_BACK = 6  # one policy in so many is never trained on
# For each set of labels, the files in lab/data that hold its English ones.
ENGLISH_FILES = {
    "selling": (["selling/roles.tsv"], "selling/written.tsv"),
    "uses": (["rating/uses.tsv"], "rating/written.tsv"),
    "disclosures": (["sharing/disclosures.tsv"], "sharing/written_disclosures.tsv"),
    "own_use": (["sharing/own_use.tsv"], "sharing/written_own_use.tsv"),
    "opt_outs": (["opt_outs/instructions.tsv", "opt_outs/links.tsv"], None),
}
for _name in shipped_practices():
    ENGLISH_FILES[_name] = [f"practices/{_name}.tsv"], f"practices/{_name}.written.tsv"


@dataclass(frozen=True)
class OtherPolicy:
    """A policy of `unlabelled` that is not in English."""

    name: str
    language: str
    sentences: list[Sentence]

    @property
    def held_back(self) -> bool:
        return crc32(self.name.encode()) % HELD_BACK == 0


@dataclass(frozen=True)
class Labelled:
    """A sentence with its label. `policy` is "" if it is written or English."""

    sentence: Sentence
    language: str
    label: str
    policy: str = ""


@cache
def other_policies() -> list[OtherPolicy]:
    found = []
    for row in corpora.rows("unlabelled/policies.jsonl.gz"):
        if row["language"] != ENGLISH:
            text = in_one_language(parse(row["text"].encode(), Format.MARKDOWN))
            found.append(OtherPolicy(row["name"], row["language"], text.sentences))
    return found


@cache
def trainable() -> dict[str, Labelled]:
    """Return each sentence of the policies that aren't held back by its key, with no label."""
    return {
        corpora.key(sentence): Labelled(sentence, policy.language, "", policy.name)
        for policy in reversed(other_policies())
        if not policy.held_back
        for sentence in policy.sentences
        if sentence.kind is not Kind.HEADING
    }


def labelled(name: str) -> list[Labelled]:
    """Return all the sentences of one set of labels, such as "selling" or a practice's."""
    known = trainable()
    found = [
        Labelled(known[key].sentence, known[key].language, label, known[key].policy)
        for key, label in _filed().get(name, {}).items()
        if key in known
    ]
    return [*found, *_written()[name], *_english(name)]


@cache
def _filed() -> dict[str, dict[str, str]]:
    filed: dict[str, dict[str, str]] = defaultdict(dict)
    for name, key, label in corpora.table(LABELS):
        filed[name][key] = label
    return filed


@cache
def _written() -> dict[str, list[Labelled]]:
    written: dict[str, list[Labelled]] = defaultdict(list)
    for language in POLICY_LANGUAGES[1:]:
        for name, label, *lead_in, text in corpora.table(f"multilingual/{language}.tsv"):
            sentence = corpora.written_sentence("".join(lead_in), text)
            written[name].append(Labelled(sentence, language, label))
    return written


def _english(name: str) -> Iterator[Labelled]:
    filed, written = ENGLISH_FILES[name]
    labels: dict[str, str] = {}
    for key, label in (row for file in filed for row in corpora.table(file)):
        key = key.partition(":")[0]  # a sentence offers an opt-out if any of its links does
        if label != "unsure" and labels.get(key, "none") == "none":
            labels[key] = label
    known = english_sentences()
    yield from (Labelled(known[key], ENGLISH, labels[key]) for key in labels if key in known)
    for label, *texts in corpora.table(written) if written else ():
        lead_in, text = texts[:2] if texts[1:] else ("", texts[0])
        yield Labelled(corpora.written_sentence(lead_in, text), ENGLISH, label)


@cache
def english_sentences() -> dict[str, Sentence]:
    """Return the sentences of every English text that has labels, by their keys."""
    texts = corpora.unlabelled_by_file()
    listed = [*corpora.table("practices/policies.tsv"), *corpora.table("opt_outs/policies.tsv")]
    further = {texts[file, name] for file, name, *_ in listed}
    by_date = corpora.unlabelled_by_date()
    for file in ("rating/policies.tsv", "selling/unlabelled_verdicts.tsv"):
        further |= {by_date[name] for name, *_ in corpora.table(file) if name in by_date}
    documents = [x.sentences for x in corpora.trainable_policies("modern", "c3pa", "opp115")]
    documents += [corpora.parse_page(x.encode(), Format.MARKDOWN)[1] for x in sorted(further)]
    return {corpora.key(x): x for sentences in reversed(documents) for x in sentences}
