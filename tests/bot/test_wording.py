"""Every language has every entry, with the same values and commands, and within its limits."""

import re
from datetime import timedelta
from string import Formatter

import pytest
from babel import Locale

from bot.conversation.commands import COMMANDS
from bot.wording import (
    LANGUAGES,
    catalogue,
    entries_in,
    format_age,
    format_wait,
    say,
    speaking,
    table,
)
from knowledge.analysis.scope import REGIONS
from knowledge.api.languages import ENGLISH
from knowledge.taxonomy.gdpr import concepts
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.topics import topics

PLURAL_FORMS = {"zero", "one", "two", "few", "many", "other"}
TYPED = re.compile(
    r"`[^`]+`|(?<![\w/}])/[a-z]+(?: (?:weekly|instant|csv|all|off)\b)?|--[a-z]+|FINEPRINT_\w+"
)
LONGEST = {  # by a pattern of keys
    r"commands\..*": 100,  # Discord's, for a command or an option
    r"buttons\.(?!more_from|expired).*": 32,  # Discord's, for an entry of the context menu
    r"letter\.\w+\.button": 40,
    r"inline\..*": 64,
    r"buttons\.expired": 200,  # Telegram's, for the answer to a press
}

each_language = pytest.mark.parametrize("language", LANGUAGES)


def is_plural(entry):
    return isinstance(entry, dict) and "other" in entry and entry.keys() <= PLURAL_FORMS


def flattened(entries, start=""):
    """Return each text, list of texts and table of plural forms under its dotted key."""
    found = {}
    for name, entry in entries.items():
        if isinstance(entry, dict) and not is_plural(entry):
            found |= flattened(entry, f"{start}{name}.")
        else:
            found[start + name] = entry
    return found


def texts(entry):
    return (
        [entry] if isinstance(entry, str) else list(entry.values() if is_plural(entry) else entry)
    )


def placeholders(text, *, plural):
    found = {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}
    return found - {("count", "")} if plural else found


def beside_english(language):
    """Yield each key, English text and own text. Every plural form is set beside "other"."""
    own = flattened(entries_in(language))
    for key, english in flattened(entries_in(ENGLISH)).items():
        model = english["other"] if is_plural(english) else texts(english)[0]
        for text in texts(own.get(key, [])):
            yield key, model, text, is_plural(english)


@each_language
def test_a_language_has_the_entries_of_english_and_no_others(language):
    english, own = flattened(entries_in(ENGLISH)), flattened(entries_in(language))
    assert sorted(english.keys() - own.keys()) == [], "missing"
    assert sorted(own.keys() - english.keys()) == [], "not in English"
    assert [key for key in own if type(own[key]) is not type(english[key])] == []
    assert [key for key in own if not all(text.strip() for text in texts(own[key]))] == []


@each_language
def test_an_entry_takes_the_same_values_as_in_english(language):
    wrong = [
        key
        for key, english, text, plural in beside_english(language)
        if placeholders(text, plural=plural) != placeholders(english, plural=plural)
    ]
    assert wrong == []


@each_language
def test_an_entry_names_the_same_commands_as_in_english(language):
    wrong = [
        key
        for key, english, text, _ in beside_english(language)
        if set(TYPED.findall(text)) != set(TYPED.findall(english))
    ]
    assert wrong == []


@each_language
def test_a_plural_has_every_form_that_its_language_needs(language):
    rule = Locale.parse(catalogue(language)["language"]["locale"]).plural_form
    needed = {rule(count) for count in range(1000)}  # nothing is counted in millions
    plurals = {key: x for key, x in flattened(entries_in(language)).items() if is_plural(x)}
    assert plurals
    assert [key for key, forms in plurals.items() if not needed <= forms.keys()] == []
    english = flattened(entries_in(ENGLISH))
    counted = [key for key in plurals if "{count}" in english[key]["other"]]
    assert [key for key in counted if "{count}" not in plurals[key]["other"]] == []


@each_language
def test_commands_and_buttons_fit_the_platforms(language):
    too_long = [
        key
        for key, text in flattened(entries_in(language)).items()
        for keys, longest in LONGEST.items()
        if re.fullmatch(keys, key) and len(text.format(formats="", site="example.com")) > longest
    ]
    with speaking(language):
        too_long += [command.name for command in COMMANDS if len(command.file) > 100]
        assert all(command.description and command.usage for command in COMMANDS)
    assert too_long == []


@each_language
def test_a_language_loads_the_operators_words_as_they_are(language):
    with speaking(language):
        assert say("backup.done", file="a.db") == "Saved the database as a.db."


def test_everything_that_the_taxonomy_names_has_its_words():
    assert table("checklist.gdpr") == {x.id: x.name for x in concepts().values()}
    assert list(table("checklist.topics")) == list(topics())
    sub_topics = {name for topic in topics().values() for name in topic.sub_topics}
    assert table("checklist.sub_topics").keys() == sub_topics
    assert table("source.regions").keys() == REGIONS.keys()
    for name, practice in shipped_practices().items():
        words = {word for x in practice.specifics for word in (x.label, *x.terms)}
        assert table("specifics").get(name, {}).keys() == words


def test_numbers_ages_and_waits_are_written_by_the_locale(monkeypatch):
    assert say("causes.limit.lines", limit=20000) == "it is over my limit of 20,000 lines"
    assert format_age(timedelta(days=400)) == "13 months ago"
    monkeypatch.setattr("bot.wording.locale", lambda: Locale("de"))
    assert "20.000" in say("causes.limit.lines", limit=20000)
    assert "7,5/10" in say("report.grade", grade=7.5)
    assert format_age(timedelta(days=3)) == "vor 3 Tagen"
    assert format_wait(timedelta(minutes=1)) == "1 Minute"
