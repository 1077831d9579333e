"""A whole policy at a glance. Its lines are the chat's own answers, so the two can't disagree."""

from bot.report.comparing import Comparison, Row, compare
from bot.report.contents import CategoryRisk, PracticeLine, RatedPassage, Report
from bot.report.reporter import Reporter

__all__ = [
    "CategoryRisk",
    "Comparison",
    "PracticeLine",
    "RatedPassage",
    "Report",
    "Reporter",
    "Row",
    "compare",
]
