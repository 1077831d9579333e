"""Files and pages, and the text in them."""

from knowledge.acquire.files import page_of_file, read_file, site_named_by
from knowledge.acquire.site_lists import parse_site_list, read_site_list
from knowledge.analysis import scope
from knowledge.decoding import without_surrogates
from knowledge.document.export import as_text, as_xml
from knowledge.document.language import in_one_language, language_in
from knowledge.document.page import LARGEST_FILE, Page, check_size
from knowledge.document.refusals import require_policy
from knowledge.document.sentences import Kind, Sentence
from knowledge.document.text import PolicyPage
from knowledge.document.tree import Document
from knowledge.document.unread import PartKind, UnreadPart
