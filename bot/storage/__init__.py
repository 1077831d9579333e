"""The tables about chats. They share one database, and its transactions, with the policies."""

from bot.storage.chats import ChatStore
from bot.storage.facts import Facts
from bot.storage.outbox import Outbox
from bot.storage.profiles import ProfileStore
from bot.storage.watches import WatchStore
from knowledge.api.store import Connections, PolicyStore


class Store(PolicyStore):
    """The whole database: the policies, and beside them the watches, unsent alerts and profiles."""

    def __init__(self, connections: Connections) -> None:
        super().__init__(connections)
        self.watches = WatchStore(connections)
        self.outbox = Outbox(connections)
        self.chats = ChatStore(connections)
        self.facts = Facts(connections)
        self.profiles = ProfileStore(connections)
