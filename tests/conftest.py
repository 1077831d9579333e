import ipaddress
import os
import socket
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings as hypothesis

from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.models.download import model_files
from knowledge.models.encoder import DIMENSIONS, Encoder
from knowledge.models.multilingual import MULTILINGUAL
from tests.fakes.website import Website

# Also for the fixtures that outlast a test: nothing here may ask the real Wayback Machine.
os.environ["FINEPRINT_WAYBACK_URL"] = ""

hypothesis.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def encoder():
    """Loaded before any test: the models' download is the suite's only use of the network."""
    folder = os.environ.get("FINEPRINT_MODEL_DIR")
    folder = Path(folder) if folder else None
    model_files(MULTILINGUAL, folder)
    return Encoder.load(folder)


@pytest.fixture(scope="session", autouse=True)
def uncached_encode(encoder):
    """Encode each text once for the whole run, whichever Encoder is asked.

    Every Encoder has the same checked model, and a vector depends on its text alone. The test of
    that uses this fixture's value, which is the real `encode`.
    """
    encode, vectors = Encoder.encode, {}

    def remembering(self, texts):
        new = [text for text in texts if text not in vectors]
        vectors.update(zip(new, encode(self, new), strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "encode", remembering)
        yield encode


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No name but localhost resolves, and a connection to another machine fails the test."""
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def resolve_locally(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost"):
            try:
                ipaddress.ip_address(name)
            except ValueError:
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known") from None
        return resolve(host, *args, **kwargs)

    def connect_locally(self, address):
        if self.family != socket.AF_UNIX and address[0] not in ("127.0.0.1", "::1", "localhost"):
            pytest.fail(f"a test tried to connect to {address[0]}")
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_locally)
    monkeypatch.setattr(socket.socket, "connect", connect_locally)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder for this test alone, and none of the developer's tokens."""
    for name in list(os.environ):
        if name.startswith("FINEPRINT_") and name != "FINEPRINT_MODEL_DIR":
            monkeypatch.delenv(name)
    monkeypatch.setenv("FINEPRINT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FINEPRINT_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("FINEPRINT_WAYBACK_URL", "")
    return tmp_path / "home"


@pytest.fixture
def library(home, encoder):
    return open_library(load_settings(), encoder)


@pytest.fixture
def assistant(library):
    return open_assistant(load_settings(), library)


@pytest.fixture
def website():
    """Call with {path: page} to start a site on loopback. See Website."""
    started = []

    def start(pages):
        started.append(Website(pages))
        return started[-1]

    yield start
    for site in started:
        site.close()
