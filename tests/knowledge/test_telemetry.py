"""No library reports on its use, whatever the environment says."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from knowledge.models.download import model_files
from knowledge.models.encoder import MODEL

ROOT = Path(__file__).parents[2]
SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
# It stops before either library loads with its switch on, so even a failure reports to nobody.
PROGRAM = """
import os, sys
from pathlib import Path

class Guard:
    def find_spec(name, *_):
        if name in ("onnxruntime", "huggingface_hub"):
            assert [os.environ.get(switch) for switch in {switches}] == ["1", "1"], name

sys.meta_path.insert(0, Guard)
import {entry}
from knowledge.models.encoder import Encoder
from huggingface_hub import constants

Encoder.load(Path(sys.argv[1])).encode(["We sell your data."])
assert constants.HF_HUB_DISABLE_TELEMETRY
"""


@pytest.mark.parametrize(
    ("entry", "value"),
    [("adapters.cli.commands", None), ("adapters.service.worker", ""), ("lab.vectors", "0")],
)
@pytest.mark.slow
def test_a_fresh_process_leaves_no_device_id(entry, value, tmp_path):
    folder = os.environ.get("FINEPRINT_MODEL_DIR") or model_files(MODEL)[1].parent
    environment = {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    if value is not None:
        environment |= dict.fromkeys(SWITCHES, value)
    program = PROGRAM.format(entry=entry, switches=SWITCHES)
    subprocess.run([sys.executable, "-c", program, folder], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []
