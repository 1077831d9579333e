"""The `fineprint` command's entry point."""

import gc


def main() -> None:
    # Imports make many objects and no garbage. Searching them takes a sixth of a cold answer.
    gc.disable()
    from adapters.cli import commands

    gc.freeze()
    gc.enable()
    commands.main()
