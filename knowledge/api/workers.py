"""The models, and the jobs that workers run. Nothing here opens the database."""

from knowledge.ingest.orders import AnalysePage, Job, ParsePage, RunJob, analysed
from knowledge.models.cross_encoder import CrossEncoder
from knowledge.models.encoder import Encoder
from knowledge.models.gpu_encoder import GpuEncoder
from knowledge.models.linear import WEIGHTS, arrays_in
from knowledge.models.version import models_version
