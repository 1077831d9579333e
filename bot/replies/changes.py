"""What changed in a policy, on one phone screen."""

from collections import Counter
from collections.abc import Sequence

from bot.messages import Line, Part, Quote
from bot.replies.quoting import LONGEST_SECTION, link_to
from bot.replies.sources import file_name
from bot.wording import format_date, say, table
from knowledge.changes import Change, Comparison, Excerpt, Phrase, Shift
from knowledge.changes.results import Reason, Stand
from knowledge.changes.timeline import Timeline, Update
from knowledge.document.sentences import Sentence
from knowledge.policy import Origin, Passage
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import shipped_practices

MOST_CHANGES = 3
MOST_SHIFTS = 4
SCREEN = 1100  # characters; the first change is shown whatever its length
MOST_TOPICS = 3


def timeline_parts(subject: str, timeline: Timeline) -> list[Part]:
    if update := timeline.update:
        parts = [*change_parts(subject, update.comparison), *update_lines(update)]
    else:
        day = format_date(timeline.since.date()) if timeline.since else None
        key = "none_since" if day else "none"
        parts = [Line(say(f"changes.history.{key}", subject=subject, day=day), strong=True)]
    return parts + [Line(say("changes.history.broken"))] * timeline.broken


def update_lines(update: Update) -> list[Part]:
    """When it happened, and in which document."""
    version = update.new.entry.version
    imported, file = version.origin is Origin.IMPORTED, file_name(version.url)
    key = (
        "undated" if not version.dated else "recorded" if imported else "added" if file else "seen"
    )
    old, new = (format_date(x.entry.since.date()) for x in (update.old, update.new))
    when = say(f"changes.history.{key}", old=old, new=new, file=file)
    return [Line(when, url="" if file else version.url), *[Line(say("source.credit"))] * imported]


def change_parts(subject: str, comparison: Comparison) -> list[Part]:
    """`subject` names the site. The policy's text is only ever in a Quote."""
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
        shown.append(Line(say("changes.more" if rest > 1 else "changes.one_more", number=rest)))
    return parts + shown


def summary_parts(subject: str, comparison: Comparison, most: int | None = None) -> list[Part]:
    """The headline, and `most` of the changed verdicts. They quote nothing."""
    if comparison.switch:
        return [Line(say(f"changes.{comparison.switch}", subject=subject), strong=True)]
    if not comparison.material:
        key = "changes.minor" if comparison.changes else "changes.same"
        return [Line(say(key, subject=subject), strong=True)]
    counts = Counter(x.categories[0] for x in comparison.changes if x.material)
    named = [x for x, _ in counts.most_common() if x != Category.OTHER] or [Category.OTHER]
    topics = _topics(named)
    overview = say("changes.by_topic", topics=topics)
    rewrote = say("changes.rewritten", subject=subject)
    if not comparison.shifts:
        if comparison.rewritten:
            return [Line(rewrote, strong=True), Line(f"{say('changes.same_answers')} {overview}")]
        return [Line(say("changes.changed", subject=subject, topics=topics), strong=True)]
    first, *others = comparison.shifts[:most]
    headline = say("changes.shift", subject=subject, says=_says(first, first.new))
    before = say("changes.earlier", says=_says(first, first.old))
    if first.old.risk != first.new.risk:
        before += " " + say("changes.risk", old=first.old.risk, new=first.new.risk)
    parts: list[Part] = [
        Line(f"{say(f'changes.marks.{first.effect}')} {headline}", strong=True),
        Line(before),
    ]
    parts += [Line(f"{rewrote} {overview}")] if comparison.rewritten else []
    return parts + [
        Line(say("changes.also", topic=_subject(x), says=_says(x, x.new))) for x in others
    ]


def one_change(change: Change, url: str = "") -> list[Part]:
    """`url` is the new version's address. The old words are no longer there to link to."""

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


def _says(shift: Shift, stand: Stand) -> str:
    doubted = table("changes.says.doubted").get(stand.answer) if stand.doubted else None
    return stand.says or doubted or say(f"changes.says.{shift.practice}.{stand.answer}")


def _subject(shift: Shift) -> str:
    declared = shipped_practices().get(shift.practice)
    return declared.subject if declared else say(f"changes.subjects.{shift.practice}")


def _ground(shift: Shift, change: Change, url: str) -> list[Part]:
    """The headline's own quote, where the change only removed what outweighed it."""
    ground = shift.new.ground
    if not ground or (change.new and shift.new.ground in change.new.sentences):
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
    named = first.section not in (lead_in, text) and len(first.section) <= LONGEST_SECTION
    link = link_to(Passage(0, first, url, ())) if url else ""
    return Quote(text, lead_in, first.section if named else "", link)
