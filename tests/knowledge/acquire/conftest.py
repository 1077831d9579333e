import socket

import pytest

from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.site.finder import find_policy
from knowledge.errors import ReadError


@pytest.fixture
def allowed():
    return {"127.0.0.1"}


@pytest.fixture
def fetcher(allowed):
    return Fetcher(allowed, use_browser=False)


@pytest.fixture
def named(website, allowed, loopback_only, monkeypatch):
    """Call with a host name and pages, for a stand-in on loopback that answers to that name."""
    resolve, names = socket.getaddrinfo, set()
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda x, *a, **k: resolve("127.0.0.1" if x in names else x, *a, **k)
    )

    def start(host, pages):
        site = website(pages)
        names.add(host)
        allowed.add(host)
        site.name = site.name.replace("127.0.0.1", host)
        site.url = f"http://{site.name}"
        return site

    return start


@pytest.fixture
def find(website, fetcher):
    """Call with pages or a started site, for the pages of its policy."""

    def run(site):
        site = website(site) if isinstance(site, dict) else site
        return find_policy(site.name, fetcher.visit())

    return run


@pytest.fixture
def failure(find):
    def run(site):
        with pytest.raises(ReadError) as raised:
            find(site)
        return raised.value

    return run
