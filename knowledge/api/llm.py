"""The operator's own language model. Import it only where one is set, since it loads httpx."""

from knowledge.models.llm_server import LlmServer
from knowledge.verdicts.llm_reader import LlmReader, check_llm
