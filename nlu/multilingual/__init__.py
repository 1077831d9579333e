"""Questions in every language but English, which one set of models reads."""
