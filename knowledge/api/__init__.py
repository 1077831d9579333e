"""The front of `knowledge`: with errors, sites, clock and cache, what bot/ and adapters/ use."""
