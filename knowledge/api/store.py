"""The library of policies, and the database under it."""

from knowledge.acquire.archives.collections import RECOMMENDED, Repositories
from knowledge.acquire.archives.git import folder_of
from knowledge.acquire.archives.open_terms import read_collection
from knowledge.editions import ANYONE, Asker, site_in
from knowledge.ingest.editions import better_keys
from knowledge.ingest.freshness import is_stale
from knowledge.ingest.importing import Imported, ImportOutcome, import_service
from knowledge.library import Library
from knowledge.store import backups
from knowledge.store.backups import fault_in
from knowledge.store.database import Connections, Tables, as_cause, as_json, as_text, as_time
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import HistoryEntry, StoredSite
from knowledge.store.verdicts import OVERALL, VerdictRow
