"""Training, evaluation and benchmarks. Not installed."""

import sysconfig
from pathlib import Path

COMMAND = Path(sysconfig.get_path("scripts"), "fineprint")
