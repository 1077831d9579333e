"""Is it GDPR compliant? All that a policy can show is whether it mentions what the law asks."""

from bot.messages import Line
from bot.replies.draft import Draft, headline_of
from bot.replies.quoting import quote
from bot.wording import language_name, say, table
from knowledge.api.verdicts import Concept, Report

MOST_LISTED = 6
SHOWN = "7.1"  # the right to complain: the quote that a worried reader can act on


def word_gdpr(report: Report) -> Draft:
    """Return the gaps, with no risk and no yes or no: either would pass for a legal opinion."""
    if not report.gdpr:
        why = say(
            "policy_language.not_checked.gdpr", language=language_name(report.policy.language)
        )
        return Draft(headline_of("policy_language.not_checked.gdpr_headline"), body=[Line(why)])
    required = [covered for covered in report.gdpr if covered.concept.required]
    always = [x for x in required if not x.concept.conditional]
    missing = [_named("item", x.concept) for x in always if not x.found]
    key = "gdpr.says" if missing else "gdpr.says_all"
    draft = Draft(headline_of(key, found=len(always) - len(missing), all=len(always)))
    if len(missing) > MOST_LISTED + 1:
        missing[MOST_LISTED:] = [say("gdpr.further", count=len(missing) - MOST_LISTED)]
    if missing:
        draft.body.append(Line("\n".join([say("gdpr.missing"), *missing])))
    if names := [_name(x.concept) for x in required if x.concept.conditional and not x.found]:
        draft.body.append(Line(say("gdpr.conditional", names="; ".join(names))))
    found = [x for x in required if x.found]
    shown = min(found, key=lambda x: (x.concept.id != SHOWN, x.by_keywords), default=None)
    for coverage in found:
        assert coverage.passage
        title = _named("by_keywords" if coverage.by_keywords else "evidence", coverage.concept)
        parts = draft.body if coverage is shown else draft.more
        parts += [Line(title), quote(report.policy, coverage.passage)]
    draft.closing.append(Line(say("gdpr.caveat")))
    return draft


def _name(concept: Concept) -> str:
    return str(table("checklist.gdpr")[concept.id])


def _named(key: str, concept: Concept) -> str:
    article = next(x for x in concept.articles if x.startswith(("13(", "14(")))
    return say(f"gdpr.{key}", name=_name(concept), article=article)
