"""From bytes to a tree of sections, paragraphs, lists and tables, and its sentences."""
