"""/region and "I live in Germany": show, set or clear the asker's region."""

from bot.conversation.regions import own_region, region_name, take_up
from bot.messages import Line, Reply
from bot.skills.skill import Skill, Turn
from bot.wording import say
from knowledge.errors import Status


def _answer(turn: Turn) -> Reply:
    message, residence = turn.message, turn.request.residence
    if residence and not message.preview:
        lines = [take_up(residence, message, turn.conversation, turn.store)]
        if residence.region:
            lines.append(Line(say("region.use")))
    else:
        lines = [Line(_current(turn)), Line(say("region.how")), Line(say("region.use"))]
    return Reply(Status.ANSWERED, tuple(lines), "help")


def _current(turn: Turn) -> str:
    if own := own_region(turn.message, turn.conversation, turn.store):
        return say("region.current", region=region_name(own))
    default = turn.services.default_region
    return say("region.default", region=region_name(default)) if default else say("region.none")


REGION = Skill(["region"], _answer)
