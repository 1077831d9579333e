"""What changed between two versions of a policy."""

from knowledge.changes.alignment import Encode
from knowledge.changes.comparing import EncodeIn, compare_pages, comparison_error
from knowledge.changes.results import Change, Comparison, Effect, Excerpt, Phrase, Reason, Shift
from knowledge.changes.revisions import Revision, revision_between
from knowledge.changes.timeline import Timeline, Update, timeline_of
