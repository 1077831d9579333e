"""Reading HTML. `parser` leads, and each other module handles one thing that pages do."""
