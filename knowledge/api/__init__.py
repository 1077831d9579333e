"""The front of `knowledge`: what bot/ and adapters/ use, beside five small modules at the top."""
