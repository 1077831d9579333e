"""Which addresses may be fetched. Pure functions: nothing here touches the network."""

from collections.abc import Collection, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from knowledge.errors import ReadError, Status, cause

WEB_PORTS = (80, 443, 8080, 8443)
# All of public IPv6. Outside it lie the forms that wrap an IPv4 address, such as NAT64's.
GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Return whether `address` is one machine on the public internet."""
    if isinstance(address, IPv6Address) and (
        address not in GLOBAL_UNICAST or address.sixtofour or address.teredo
    ):
        return False
    return address.is_global and not address.is_multicast


def vet_url(url: httpx.URL, allowed: Collection[str]) -> None:
    """Raise ReadError unless `url` is a web address on a web port, or on an allowed host."""
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise ReadError(Status.REFUSED, cause("network.not_web_address"))
    if url.host not in allowed and url.port is not None and url.port not in WEB_PORTS:
        raise ReadError(Status.REFUSED, cause("network.port", port=url.port))


def vet_addresses(host: str, addresses: Iterable[str], allowed: Collection[str]) -> None:
    """Raise ReadError unless `host` is allowed, or every one of its addresses is public."""
    if host not in allowed and not all(is_public(ip_address(ip)) for ip in addresses):
        raise ReadError(Status.REFUSED, cause("network.private_address", host=host))
