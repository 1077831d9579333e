"""Which language a text is in, and a folder of words for each one whose policies are read."""
