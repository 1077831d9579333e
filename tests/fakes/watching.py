"""A watched site's pages, and the outbox as a test reads it."""

import json
from datetime import timedelta

from bot.alerts.packing import unpack
from bot.messages import plain
from knowledge.clock import now
from tests.fakes.storing import sql
from tests.fakes.website import policy


def saying(statement):
    return policy(f"<h2>Selling</h2><p>{statement}</p>")


def watch(store, site, *chats):
    """With no check due until tomorrow."""
    for chat in chats or ["telegram:7"]:
        assert store.watches.add(chat, [(site, now() + timedelta(days=1))], 100) == []


def queued(home, chat="telegram:7"):
    """The text of each letter that waits for `chat`."""
    rows = sql(home, "select parts from outbox where chat = ? order by id", chat)
    return ["\n\n".join(map(plain, unpack(json.loads(parts)))) for (parts,) in rows]
