from bot.conversation.commands import INTENTS
from bot.startup import SKILLS
from knowledge.verdicts.judge import RULES


def test_every_command_has_a_skill_and_no_intent_has_two():
    claimed = [intent for skill in SKILLS for intent in skill.intents]
    assert len(claimed) == len(set(claimed))
    assert set(INTENTS.values()) - {"ask"} <= {*claimed, *RULES}
