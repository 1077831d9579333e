"""The paper's GDPR articles for each category, kept for reference.

The product cites by practice instead (knowledge/taxonomy/gdpr.py). A category is too wide to cite
by: this table gives transfers abroad the article on a child's consent.
"""

from knowledge.taxonomy.categories import Category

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
