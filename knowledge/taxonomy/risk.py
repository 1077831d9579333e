"""The order of the risk levels, and the GDPR's articles on each category of practice."""

from enum import StrEnum
from functools import cache

from knowledge.taxonomy.categories import Category


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


SEVERITY = {Risk.LOW: 0, Risk.MEDIUM: 1, Risk.HIGH: 2}

# Table 1 of Alshamsan and Chaudhry, which gives none for Do Not Track and Other.
ARTICLES: dict[str, tuple[int, ...]] = {
    Category.FIRST_PARTY: (*range(4, 12), 24, 25, 30, *range(33, 40), 89, 91, 95),
    Category.THIRD_PARTY: (4, 6, 9, 19, 28, 29, 30, 37, 38, 39, *range(44, 50), 96),
    Category.CHOICE: (4, 6, 7, 8, 9, 13, 14, 17, 18, 20, 21, 26, 49, 77, 78, 79, 80, 82),
    Category.ACCESS: (*range(11, 23), 25),
    Category.RETENTION: (5, 13, 14, 25, 30),
    Category.SECURITY: (4, 5, 6, 12, 24, 25, 28, 30, *range(32, 37), 45, 89),
    Category.POLICY_CHANGE: (12,),
    Category.AUDIENCES: (8,),
}


@cache
def articles_of(*categories: str) -> tuple[int, ...]:
    return tuple(sorted({article for name in categories for article in ARTICLES.get(name, ())}))
