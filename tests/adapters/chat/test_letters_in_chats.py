"""How-to answers, letters and a parent's view, through the real chat libraries."""

from email import message_from_bytes

import pytest

from tests.fakes.people import InDiscord, InTelegram
from tests.fakes.platform import until
from tests.fakes.storing import markdown, write

PROMISE = "You can ask us to delete your personal data, see evil.example and @everyone."
POLICY = (
    f"{PROMISE}\n\nTo delete your account, open [Leave us](/bye).\n\n"
    "You must be at least 16 years old to use the service.\n\n"
    "If you have questions about this policy, email desk@tea.example."
)


@pytest.fixture(autouse=True)
def site(library, tmp_path):
    library.add(write(tmp_path, "tea.md", markdown(POLICY)), "tea.example")


async def from_an_answer_to_a_letter(person):
    """Return the letter as the person sees it."""
    assert "Ads to minors: not stated" in await person.say("is tea.example OK for my 12-year-old?")
    assert "https://tea.example/bye" in await person.say("how do I delete my account?")
    letter = await person.press("Letter: delete my data")
    assert "desk@tea.example" in letter and PROMISE in letter
    return letter


async def test_in_telegram(assistant, telegram, serving):
    person = InTelegram(telegram)
    async with serving(assistant.begin, telegram):
        await from_an_answer_to_a_letter(person)
        [file] = await until(lambda: telegram.files)
        [copyable] = telegram.sent[-1].shown.within("pre")
        await person.say("/region Ireland")
        assert "Art. 15" in await person.say("/letter access tea.example")
    assert copyable.startswith("Hello,") and PROMISE in copyable
    assert message_from_bytes(file.content)["To"] == "desk@tea.example"


async def test_in_discord(assistant, discord, serving):
    person = InDiscord(discord, 1, 99, slash=True)
    async with serving(assistant.begin, discord):
        await from_an_answer_to_a_letter(person)
        shown = person.last
        await person.say("/region Texas")
        assert "45 days" in await person.say("/letter optout tea.example")
        files = await until(lambda: [x.files for x in discord.asked.values() if x.files])
    assert PROMISE in shown.within("code")[0] and not shown.within("mention")
    assert message_from_bytes(files[0]["delete-tea.example.eml"])["To"] == "desk@tea.example"
