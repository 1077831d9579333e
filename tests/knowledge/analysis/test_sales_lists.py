"""A heading that names what is sold speaks for the list or table under it."""

import pytest

from bot.messages import Message
from knowledge.analysis.sales_lists import is_listed_as_sold
from tests.fakes.documents import read
from tests.fakes.website import shop

SOLD = "<h2>Personal information that we sell</h2>"
LIST = "<ul><li>Order history<li>Contact details</ul>"
BUYERS = "<table><tr><th>Kind<th>Recipients<tr><td>Order history<td>Data brokers</table>"
ANSWERS = "<table><tr><th>Kind<th>Examples<th>Last year<tr><td>Identifiers<td>Name<td>{}</table>"


@pytest.mark.parametrize(
    ("section", "status", "quoted"),
    [
        (SOLD + LIST, "sells", "Order history\nContact details"),
        (f"<h2>Who we sell your data to</h2><p>This covers 2025.{BUYERS}", "sells", "Data brokers"),
        (SOLD + ANSWERS.format("Yes"), "sells", "Yes"),
        (SOLD + ANSWERS.format("No"), "does_not_sell", "No"),
        (SOLD + "<ul><li>None</ul>", "does_not_sell", "None"),
        (SOLD + "<ul><li>We never sell any of it.</ul>", "does_not_sell", "never sell"),
    ],
)
def test_the_entries_decide_and_are_quoted(assistant, website, section, status, quoted):
    reply = assistant.answer(Message(f"does {website(shop(section)).name} sell my data?"))
    assert reply.sell == status and quoted in reply.quotes[0].text


@pytest.mark.parametrize(
    "opening",
    [
        "<h2>Information that we never sell</h2>",
        "<h2>Information that we collect, disclose or sell</h2>",
        "<h2>Your right to know what data is sold</h2>",
        "<h2>Products we sell</h2>",
        f"{SOLD}<p>We do not sell any. Our couriers get these.</p>",
    ],
)
@pytest.mark.parametrize("entries", [LIST, BUYERS])
def test_other_headings_admit_nothing(opening, entries):
    sentences = read(opening + entries)
    assert not any(is_listed_as_sold(sentences, number) for number in range(len(sentences)))
