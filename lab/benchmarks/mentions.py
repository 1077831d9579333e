"""How the time to find a message's sites grows with its length, on text that strains patterns."""

from functools import partial

from lab.timing import seconds
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder

UNITS = ["a", "a.", "[", "a@", "-", "x or ", "http://", "a.b/", "qzx "]
USUAL = 1600  # characters
RUNS = 5


def measure() -> dict[str, float]:
    """Return the worst growth for ten times the length. Linear growth is 10, and quadratic 100."""
    stored = frozenset[str]()
    finder = SiteFinder(Directory.load(None), lambda: stored)

    def took(unit: str, length: int) -> float:
        text = unit * (length // len(unit))
        return min(seconds(partial(finder.find, text)) for _ in range(RUNS))

    return {"mentions_tenfold": max(took(x, 10 * USUAL) / took(x, USUAL) for x in UNITS)}
