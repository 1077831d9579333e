"""What changed in a policy, on one phone screen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.messages import Line, Part, Quote
from bot.replies.quoting import heading, link_to
from bot.replies.sources import file_name
from bot.wording import format_date, say, says, table, topic_name
from knowledge.api.changes import (
    Change,
    Comparison,
    Effect,
    Excerpt,
    Phrase,
    Reason,
    Shift,
    Timeline,
    Update,
)
from knowledge.api.documents import Sentence
from knowledge.api.verdicts import (
    Answer,
    Category,
    Origin,
    Passage,
    Policy,
    SellingVerdict,
    Verdict,
    judge_selling,
)

MOST_CHANGES = 3
MOST_SHIFTS = 4
SCREEN = 1100  # characters; the first change is shown whatever its length
MOST_TOPICS = 3


def true_of_the_whole(comparison: Comparison, policy: Policy) -> Comparison:
    """One document's good news is no headline, since another may still admit what it dropped."""
    if len(policy.documents) == 1 and not policy.unread:
        return comparison
    whole = judge_selling(policy)
    shifts = tuple(
        x
        for x in comparison.shifts
        if (
            x.new.status == whole.status and not (whole.partial and x.effect is Effect.BETTER)
            if isinstance(x.new, SellingVerdict)
            else x.effect is Effect.WORSE
        )
    )
    # A rewrite that has no shifts is said to change no answer.
    rewritten = comparison.rewritten and bool(shifts or not comparison.shifts)
    return replace(comparison, shifts=shifts, rewritten=rewritten)


def timeline_parts(subject: str, timeline: Timeline) -> list[Part]:
    if update := timeline.update:
        parts = [*change_parts(subject, update.comparison), *update_lines(update)]
    else:
        day = format_date(timeline.since.date()) if timeline.since else None
        key = "none_since" if day else "none"
        parts = [Line(say(f"changes.history.{key}", subject=subject, day=day), strong=True)]
    return [*parts, Line(say("changes.history.broken"))] if timeline.broken else parts


def update_lines(update: Update) -> list[Part]:
    """Say when the change happened, and in which document."""
    version = update.new.entry.version
    imported, file = version.origin is Origin.IMPORTED, file_name(version.url)
    if not version.dated:
        key = "undated"
    elif imported:
        key = "recorded"
    else:
        key = "added" if file else "seen"
    old, new = (format_date(x.entry.since.date()) for x in (update.old, update.new))
    when = say(f"changes.history.{key}", old=old, new=new, file=file)
    line = Line(when, url="" if file else version.url)
    return [line, Line(say("source.credit"))] if imported else [line]


def change_parts(subject: str, comparison: Comparison) -> list[Part]:
    """Return the summary and as many changes as fit a screen. `subject` names the site."""
    parts = summary_parts(subject, comparison, MOST_SHIFTS)
    material = [change for change in comparison.changes if change.material]
    shown: list[Part] = []
    count = 0
    for change in material[: 1 if comparison.rewritten else MOST_CHANGES]:
        more = one_change(change, comparison.url)
        if count and sum(len(x.text) for x in parts + shown + more) > SCREEN:
            break
        if not count and comparison.shifts:
            more += _ground(comparison.shifts[0], change, comparison.url)
        shown += more
        count += 1
    if rest := len(material) - count:
        shown.append(Line(say("changes.more", count=rest)))
    return parts + shown


def summary_parts(subject: str, comparison: Comparison, most: int | None = None) -> list[Part]:
    """Return the headline, and `most` of the changed verdicts. They quote nothing."""
    if comparison.switch:
        return [Line(say(f"changes.{comparison.switch}", subject=subject), strong=True)]
    if not comparison.material:
        key = "changes.minor" if comparison.changes else "changes.same"
        return [Line(say(key, subject=subject), strong=True)]
    counts = Counter(x.categories[0] for x in comparison.changes if x.material)
    named = [x for x, _ in counts.most_common() if x != Category.OTHER] or [Category.OTHER]
    topics = _topics(named)
    overview = say("changes.by_topic", topics=topics, count=len(named))
    rewrote = say("changes.rewritten", subject=subject)
    if not comparison.shifts:
        if comparison.rewritten:
            return [Line(rewrote, strong=True), Line(f"{say('changes.same_answers')} {overview}")]
        changed = say("changes.changed", subject=subject, topics=topics, count=len(named))
        return [Line(changed, strong=True)]
    first, *others = comparison.shifts[:most]
    headline = now_says(subject, first.new)
    before = version_says("old", first.old)
    if first.has_risk and first.old.risk != first.new.risk:
        before += " " + say(f"changes.risk.{first.old.risk}_to_{first.new.risk}")
    silent = first.effect is Effect.BETTER and first.new.answer is Answer.NOT_STATED
    mark = Effect.NEUTRAL if silent else first.effect  # silence never earns green
    parts: list[Part] = [
        Line(f"{say(f'changes.marks.{mark}')} {headline}", strong=True),
        Line(before),
    ]
    if comparison.rewritten:
        parts.append(Line(f"{rewrote} {overview}"))
    return parts + [
        Line(f"{say('changes.also', topic=topic_name(x.topic))} {version_says('new', x.new)}")
        for x in others
    ]


def one_change(change: Change, url: str = "") -> list[Part]:
    """Return a change with its quotes. Only the new words, at `url`, are there to link to."""

    def label(key: str) -> Line:
        effect, topic = say(f"changes.effects.{change.effect}"), topic_of(change.categories[0])
        return Line(say(f"changes.labels.{key}", effect=effect, topic=topic))

    old, new = _quotes(change.old, ""), _quotes(change.new, url)
    if not (old and new):
        return [label("added" if new else "removed"), *old, *new]
    if change.reason is Reason.TERMS and not change.removed:
        return [label("words_added"), _phrases(change.added), label("within"), *new]
    if change.reason is Reason.TERMS and not change.added:
        return [label("words_removed"), _phrases(change.removed), label("from"), *old]
    return [label("edited"), *old, label("now"), *new]


def topic_of(category: str) -> str:
    return str(table("changes.topics")[category])


def _topics(categories: Sequence[str]) -> str:
    """With semicolons, as a topic's name may hold an "and"."""
    return "; ".join(map(topic_of, categories[:MOST_TOPICS]))


def now_says(subject: str, verdict: Verdict) -> str:
    """Return the headline of a changed verdict."""
    if isinstance(verdict, SellingVerdict):
        return say(f"changes.now.{_selling_key(verdict)}", site=subject)
    return f"{say('changes.shift', subject=subject)} {version_says('new', verdict)}"


def version_says(which: Literal["old", "new"], verdict: Verdict) -> str:
    """Return what one version says on a topic, in words that hold with no quote beside them."""
    version = say(f"changes.{which}_version")
    if isinstance(verdict, SellingVerdict):
        return say(f"changes.says.{_selling_key(verdict)}", site=version)
    return says(verdict, version)


def _selling_key(verdict: SellingVerdict) -> str:
    return f"{'doubted' if verdict.doubted else 'sell'}.{verdict.status}"


def _ground(shift: Shift, change: Change, url: str) -> list[Part]:
    """Return the headline's own quote, where the change only removed what outweighed it."""
    ground = shift.new.passages[0].sentence if shift.new.passages else None
    if not ground or (change.new and ground in change.new.sentences):
        return []
    return [Line(say("changes.ground")), _quote(ground, ground.text, url)]


def _phrases(phrases: Sequence[Phrase]) -> Quote:
    return Quote(" … ".join(phrase.text for phrase in phrases))


def _quotes(excerpt: Excerpt | None, url: str) -> list[Quote]:
    return [_quote(excerpt.sentences[0], excerpt.text, url)] if excerpt else []


def _quote(first: Sentence, text: str, url: str) -> Quote:
    lead_in = first.lead_in
    if first.row and text in first.row.text:
        lead_in, text = first.row.header, first.row.text
    section = "" if first.section in (lead_in, text) else heading(first.section)
    link = link_to(Passage(0, first, url, ())) if url else ""
    return Quote(text, lead_in, section, link)
