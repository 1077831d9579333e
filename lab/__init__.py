"""Training, evaluation and benchmarks. Not installed."""

import os
import sysconfig
from pathlib import Path

COMMAND = Path(sysconfig.get_path("scripts"), "fineprint")

# No measurement may ask the real Wayback Machine, in this process or in one that it starts.
os.environ["FINEPRINT_WAYBACK_URL"] = ""
