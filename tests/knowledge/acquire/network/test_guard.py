from ipaddress import ip_address

import httpx
import pytest

from knowledge.acquire.network.guard import is_public, vet_addresses, vet_url
from knowledge.errors import ReadError, Status

NOT_PUBLIC = (
    "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.7", "100.64.0.1",
    "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "ff02::1",
    "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001:0:a00:1::",
)  # fmt: skip


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_private_and_wrapped_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


def test_ordinary_addresses_are_public():
    assert is_public(ip_address("93.184.216.34"))
    assert is_public(ip_address("2606:2800:220:1::1"))


def test_one_private_address_refuses_a_host_unless_it_is_allowed():
    addresses = ["93.184.216.34", "10.0.0.1"]
    vet_addresses("shop.example", addresses, {"shop.example"})
    with pytest.raises(
        ReadError, check=lambda error: error.cause.code == "network.private_address"
    ):
        vet_addresses("shop.example", addresses, {"other.example"})


@pytest.mark.parametrize(
    "url", ["file:///policy", "ftp://shop.example/", "http://shop.example:22/"]
)
def test_other_schemes_and_ports_are_refused(url):
    with pytest.raises(ReadError) as raised:
        vet_url(httpx.URL(url), ())
    assert raised.value.status is Status.REFUSED
