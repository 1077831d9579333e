"""The warning that a policy was written for somewhere other than the asker's region."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.regions import region_name, region_names
from bot.conversation.targets import readable
from bot.messages import Line, Reply
from bot.wording import say
from knowledge.api.verdicts import Origin, Policy
from knowledge.errors import ReadError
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


def with_region_warnings(
    reply: Reply, policies: Sequence[Policy | ReadError], region: Region | None
) -> Reply:
    """Return the reply with each warning that it doesn't hold yet, under its first line."""
    warnings = [
        line
        for policy in policies
        if isinstance(policy, Policy)
        for line in region_warnings(policy, region, named=len(policies) > 1)
        if line not in reply.parts
    ]
    return replace(reply, parts=(*reply.parts[:1], *warnings, *reply.parts[1:]))
