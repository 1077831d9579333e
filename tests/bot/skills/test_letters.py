from email import message_from_bytes, policy
from html import escape
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.messages import Message
from bot.skills.letters.letter import draft_letter
from knowledge.api.actions import LetterKind
from knowledge.regions import Region

PROMISE = "You can ask us to delete your personal data at any time."
CONTACT = "<h2>Contact</h2><p>For questions about this policy, email desk@shop.example.</p>"
POLICY = f"<p>Send copyright notices to dmca@shop.example.</p><p>{PROMISE}</p>{CONTACT}"


@pytest.fixture
def write(assistant):
    def send(text, region=None):
        return assistant.answer(Message(text, "chat", "ana", region=region and Region(region)))

    return send


@pytest.mark.parametrize(
    ("kind", "region", "cited", "period", "regulator"),
    [
        ("delete", "IE", "(GDPR), Art. 17", "1 month", "dataprotection.ie"),
        ("access", "GB", "UK GDPR, Art. 15", "1 month", "ico.org.uk"),
        ("object", "DE", "Art. 21(2)", "1 month", "on this list"),
        ("optout", "US-CA", "§ 1798.120", "15 business days", "cppa.ca.gov"),
        ("delete", "US-IA", "Iowa Consumer", "90 days", "attorney general of Iowa"),
    ],
)
def test_a_letter_cites_the_asker_s_law(store, write, kind, region, cited, period, regulator):
    store(POLICY)
    reply = write(f"/letter {kind} shop.example", region)
    body = reply.letter["body"]
    assert reply.letter["to"] == "desk@shop.example"
    assert cited in body and period in body and "[your name]" in body
    assert body in reply.text and regulator in reply.text and "is due by" in reply.text
    assert reply.text.count("not legal advice") == 1


@pytest.mark.parametrize(
    ("region", "note"), [(None, "/region Ireland"), ("US", "your state"), ("AU", "Australia")]
)
def test_elsewhere_it_rests_on_the_policy_s_promise(store, write, region, note):
    store(POLICY)
    reply = write("/letter delete shop.example", region)
    assert f"“{PROMISE}”" in reply.letter["body"] and note in reply.text
    assert reply.letter["law"] is None and "the law" not in reply.letter["body"]


def test_a_promise_to_another_region_is_not_held_against_the_site(store, write):
    store("<p>If you are a California resident, you can ask us to delete your data.</p>")
    reply = write("/letter delete shop.example", "AU")
    assert "California" not in reply.letter["body"]
    assert (reply.letter["to"], reply.letter["form"]) == (None, None)
    assert "I found no email address or form" in reply.text


@pytest.mark.parametrize(
    ("messages", "title"),
    [
        (["write to shop.example to delete my data"], "to delete your data"),
        (["how do I get a copy of my shop.example data?", "write to them"], "a copy of your"),
        (["/letter shop.example", "optout"], "not to sell"),
        (["/letter OBJECT", "shop.example"], "stop marketing"),
    ],
)
def test_plain_words_and_replies_reach_the_letter(store, write, messages, title):
    store(POLICY)
    *_, reply = map(write, messages)
    assert title in reply.parts[0].text and reply.intent == "letter"


def test_several_sites_give_a_checklist_with_a_file_for_each(store, write):
    store(POLICY)
    store(PROMISE, "tea.example")
    reply = write("/letter delete shop.example tea.example", "IE")
    assert "☐ shop.example: send it to desk@shop.example" in reply.text
    assert "☐ tea.example: I found no" in reply.text
    mails = [message_from_bytes(file.content, policy=policy.default) for file in reply.files]
    assert [mail["To"] for mail in mails] == ["desk@shop.example", None]
    assert "tea.example" in mails[1]["Subject"] and reply.text.count("not legal advice") == 1


def test_a_policy_s_words_stay_text_in_the_file_and_the_link(store, write):
    words = "You can ask us to delete your personal data &bcc=spy%40evil.example%0D%0A#é <b>now"
    store(f"<p>{escape(words)}.</p>{CONTACT}")
    reply = write("/letter delete shop.example")
    body, link = reply.letter["body"], urlsplit(reply.letter["mailto"])
    assert words in body and (link.path, link.fragment) == ("desk@shop.example", "")
    assert parse_qs(link.query) == {
        "subject": [reply.letter["subject"]],
        "body": [body.replace("\n", "\r\n")],
    }
    mail = message_from_bytes(reply.files[0].content, policy=policy.default)
    assert mail.get_content().splitlines() == body.splitlines()


def test_a_site_s_name_adds_no_header():
    name = "shop\r\nBcc: spy@evil.example =?utf-8?q?=0D=0ACc:_spy@evil.example?="
    mail = message_from_bytes(draft_letter(LetterKind.DELETE, name, None, None).eml)
    assert not {"Bcc", "Cc", "To"} & set(mail.keys())
