"""The models, and the work of fetching and analysing. Nothing here opens the database."""

from knowledge.acquire.network.fetch import Fetcher
from knowledge.ingest.analysing import analyse_page
from knowledge.ingest.orders import AnalysePage, Job, ParsePage, RunJob
from knowledge.ingest.process import Processor, analysed
from knowledge.models.cross_encoder import CrossEncoder
from knowledge.models.encoder import Encoder, Vectors
from knowledge.models.gpu_encoder import GpuEncoder
from knowledge.models.linear import WEIGHTS, arrays_in
from knowledge.models.llm_server import LlmServer
from knowledge.models.version import models_version
