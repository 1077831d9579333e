"""The asker's region: where it comes from, and where a new one is kept."""

from bot.conversation.memory import Conversation
from bot.messages import Line, Message
from bot.storage import Store
from bot.wording import current_language, join_words, say
from knowledge.regions import Region
from nlu.residence import Residence


def own_region(message: Message, conversation: Conversation, store: Store) -> Region | None:
    """Return the region that the sender has chosen, if any."""
    return message.region or conversation.region or store.profiles.of(message.person).region


def take_up(
    residence: Residence, message: Message, conversation: Conversation, store: Store
) -> Line:
    """Keep the region that the sender gave, and return the line that says so or asks again.

    Only the chat platforms' users have a profile on disk.
    """
    region = residence.region
    if residence.typed and not region:
        key = "region.near" if residence.near else "region.unknown"
        return Line(say(key, typed=residence.typed[:60], choices=_choices(residence.near)))
    if message.alerting:
        store.profiles.set_region(message.person, region)
    else:
        conversation.region = region
    if not region:
        return Line(say("region.cleared"))
    sentences = [say("region.set", region=region_name(region))]
    if residence.near:
        sentences.append(say("region.namesake", choices=_choices(residence.near)))
    if message.in_terminal:
        sentences.append(say("region.in_terminal", code=region.code))
    else:
        sentences.append(say("region.on_disk" if message.alerting else "region.in_memory"))
    return Line(" ".join(sentences))


def region_name(region: Region) -> str:
    return region.name(current_language())


def region_names(regions: tuple[Region, ...]) -> str:
    return join_words([region_name(region) for region in regions])


def _choices(regions: tuple[Region, ...]) -> str:
    choices = [say("region.choice", code=x.code, region=region_name(x)) for x in regions]
    return join_words(choices, "or")
