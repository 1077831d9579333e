"""The languages of policies."""

from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
