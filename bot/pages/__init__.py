"""Pages as HTML. Each is one file that runs no script and loads nothing."""
