"""The warning that a policy was written for somewhere other than the asker's region."""

from bot.conversation.regions import region_name, region_names
from bot.conversation.targets import readable
from bot.messages import Line
from bot.wording import say
from knowledge.api.verdicts import Origin, Policy
from knowledge.regions import Region


def region_warnings(policy: Policy, region: Region | None, *, named: bool) -> list[Line]:
    """Return the warning, or none. Among several sites' answers, it is `named` for its own."""
    if not region or not policy.regions:
        return []
    if any(own.covers(region) or region.covers(own) for own in policy.regions):
        return []
    kind = "written"
    if not policy.main.analysis.region:
        kind = "recorded" if policy.main.origin is Origin.IMPORTED else "edition"
    warning = say(
        f"region.warning.{kind}", theirs=region_names(policy.regions), yours=region_name(region)
    )
    if named and policy.site:
        warning = f"{readable(policy.site)}: {warning}"
    return [Line(f"⚠️ {warning}")]
