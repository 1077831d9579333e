"""From a site, an address or a file to the bytes of a policy."""
