"""Policies: finding, reading, analysing and storing them. It knows nothing of chat."""

import os

# onnxruntime reports to Microsoft, with a device ID, and the model hub's client to Hugging Face.
# Each reads its switch when it is imported, and every process imports this package before them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
