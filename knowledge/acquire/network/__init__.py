"""An address to its bytes: guarded, polite and bounded."""
