import os
import subprocess
import sys

import numpy as np
import pytest

from knowledge.errors import SetupError
from knowledge.models.encoder import FILES, Encoder
from tests.fakes.errors import raises_saying


def test_a_vector_does_not_depend_on_the_other_texts(encoder, uncached_encode):
    texts = [f"We keep logs for {days} days." for days in range(20)]
    together = uncached_encode(encoder, texts)
    assert np.array_equal(together[7], uncached_encode(encoder, [texts[7]])[0])
    assert np.allclose(np.linalg.norm(together, axis=1), 1)


def test_a_folder_without_the_model_names_the_file(tmp_path):
    with raises_saying(SetupError, r"model_quantized\.onnx can't be read"):
        Encoder.load(tmp_path)


def test_another_model_is_refused(tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"something else")
    with raises_saying(SetupError, "from another model"):
        Encoder.load(tmp_path)


@pytest.mark.slow
def test_a_model_that_cannot_be_downloaded_gets_a_next_step(tmp_path, website):
    hub = {"HF_ENDPOINT": website({}).url, "HF_HUB_CACHE": str(tmp_path), "NO_PROXY": "127.0.0.1"}
    done = subprocess.run(
        [sys.executable, "-c", "from adapters.cli.commands import main; main()", "ask", "hello"],
        env={**os.environ, **hub, "FINEPRINT_MODEL_DIR": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "could not be downloaded" in done.stderr and "FINEPRINT_MODEL_DIR" in done.stderr
