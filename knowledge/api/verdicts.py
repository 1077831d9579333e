"""Policies, questions and verdicts: all that a reply is worded from."""

from knowledge.analysis.disclosures import FOR_GAIN
from knowledge.models.tokens import NEGATIONS, tokens
from knowledge.policy import AnalysedDocument, Origin, Passage, Policy
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.gdpr import ARTICLES, Concept
from knowledge.taxonomy.practice import Answer, Practice, all_practices
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.taxonomy.topics import grade_weights, topics
from knowledge.verdicts.actions import link_in, opt_out_link
from knowledge.verdicts.age import CHILDREN
from knowledge.verdicts.context import with_context
from knowledge.verdicts.coverage import TopicCoverage
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.opt_out import Choice, OptOutVerdict, opt_out_links
from knowledge.verdicts.practice import deciding_passage, details_of, worth_showing
from knowledge.verdicts.ranking import differences, least_risky_on, shared_topics, standing_of
from knowledge.verdicts.rating import HIGH_FROM, MEDIUM_FROM, Factor, Rating, rate
from knowledge.verdicts.reader import EmbeddedReader
from knowledge.verdicts.report import RatedPassage, Report, build_report
from knowledge.verdicts.selling import SellingVerdict, judge_selling
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.sharing import SharingVerdict
from knowledge.verdicts.verdict import SELL, UNJUDGED, UNREAD, Question, SpecificVerdict, Verdict
from knowledge.verdicts.version import verdicts_version
