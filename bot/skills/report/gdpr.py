"""Is it GDPR compliant? All that a policy can show is whether it mentions what the law asks."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.report import Report
from bot.wording import say
from knowledge.verdicts.coverage import ConceptCoverage

MOST_LISTED = 6
SHOWN = "7.1"  # the right to complain: the quote that a worried reader can act on


def answer_gdpr(report: Report) -> Draft:
    """It has no risk and no yes or no: either would pass for a legal opinion."""
    always = [x for x in report.gdpr if x.required and not x.conditional]
    missing = [x for x in always if not x.found]
    key = "gdpr.says" if missing else "gdpr.says_all"
    draft = Draft(say(key, found=len(always) - len(missing), all=len(always)))
    if missing:
        items = [_named("item", x) for x in missing]
        if len(items) > MOST_LISTED + 1:
            items[MOST_LISTED:] = [say("gdpr.further", number=len(items) - MOST_LISTED)]
        draft.body.append(Line("\n".join([say("gdpr.missing"), *items])))
    if names := [x.name for x in report.gdpr if x.conditional and not x.found]:
        lower = (name[0].lower() + name[1:] for name in names)
        draft.body.append(Line(say("gdpr.conditional", names="; ".join(lower))))
    found = [x for x in report.gdpr if x.id in report.gdpr_quotes]
    shown = min(found, key=lambda x: (x.id != SHOWN, x.by_keywords), default=None)
    for concept in found:
        title = Line(_named("by_keywords" if concept.by_keywords else "evidence", concept))
        parts = draft.body if concept is shown else draft.more
        parts += [title, report.gdpr_quotes[concept.id]]
    draft.closing.append(Line(say("gdpr.caveat")))
    return draft


def _named(key: str, concept: ConceptCoverage) -> str:
    article = next(x for x in concept.articles if x.startswith(("13(", "14(")))
    return say(f"gdpr.{key}", name=concept.name, article=article)
