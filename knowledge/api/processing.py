"""What fetches and analyses. It is slow to import, and an answer from the store does without it."""

from knowledge.acquire.network.fetch import Fetcher
from knowledge.ingest.process import Processor
