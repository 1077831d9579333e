from dataclasses import replace

import pytest

from knowledge.analysis.stances import find_stances
from knowledge.policy import Policy
from knowledge.verdicts.practice import judge_shipped
from tests.fakes.policies import policy_of


@pytest.fixture
def judge(encoder):
    def verdict_on(practice, text):
        document = policy_of(encoder, text).main
        findings = list(find_stances(document.analysis.sentences, document.vectors))
        document = replace(document, analysis=replace(document.analysis, findings=findings))
        return judge_shipped(Policy("kettle.example", [document]), practice)

    return verdict_on


@pytest.mark.parametrize(
    ("practice", "text", "answer"),
    [
        ("message_access", "We may scan and read direct messages to enforce our rules.", "yes"),
        ("message_access", "We have no way to read the messages that you exchange.", "no"),
        ("message_access", "If you write to support, we store your message.", "not_stated"),
        ("public_by_default", "Your profile and reviews are visible to everyone.", "yes"),
        ("public_by_default", "Your journal is private by default.", "no"),
        ("public_by_default", "We answer requests from public authorities.", "not_stated"),
        ("bought_data", "We also get demographic data about you from data brokers.", "yes"),
        ("bought_data", "We never buy information about our members.", "no"),
        ("bought_data", "We won't sell your details to data brokers.", "not_stated"),
        ("breach_notice", "We will inform you of a data breach if the law says so.", "yes"),
        ("breach_notice", "We may suspend you for a breach of the house rules.", "not_stated"),
        ("business_sale", "In a merger, your data may be transferred to our successor.", "yes"),
        ("business_sale", "If we go bankrupt, your data will not be sold or passed on.", "no"),
        ("gpc", "We honor Global Privacy Control as an opt-out request.", "yes"),
        ("gpc", "This site does not recognize Global Privacy Control.", "no"),
        ("gpc", "This site ignores Do Not Track signals.", "not_stated"),
    ],
)
def test_a_practice_tells_an_admission_from_a_denial_and_a_look_alike(
    judge, practice, text, answer
):
    assert judge(practice, text).answer == answer


@pytest.mark.parametrize(
    "text",
    [
        "Our quizzes never allow interest-based advertising.",
        "We do not show you ads that are based on your activity.",
        "We show contextual ads only, and no personalised ones.",
    ],
)
def test_a_denial_of_targeted_ads_is_no_admission(judge, text):
    assert judge("targeted_ads", text).answer == "no"


def test_a_denial_ends_with_its_clause(judge):
    text = "We don't sell your data, but we use it to show you personalised ads."
    assert judge("targeted_ads", text).answer == "yes"


@pytest.mark.parametrize(
    ("practice", "text"),
    [
        ("targeted_ads", "Many other apps profile you in order to sell targeted ads."),
        ("ai_training", "We train our models on pages crawled from the public web."),
        ("biometrics", "Bold Face Ltd processes your personal information with your consent."),
        ("bought_data", "We may also receive information about you from other sources."),
        ("retention", "Great recipes last forever."),
    ],
)
def test_what_is_not_done_with_your_data_is_silence(judge, practice, text):
    assert judge(practice, text).answer == "not_stated"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("A good kettle lasts forever, but we keep your data only for two years.", "time_limit"),
        ("We keep your data for two years, though a good kettle lasts forever.", "time_limit"),
        ("We may retain your order history indefinitely.", "indefinite"),
    ],
)
def test_forever_counts_only_where_data_is_kept_so_long(judge, text, claim):
    assert judge("retention", text).claim == claim


def test_a_notice_in_the_app_beats_posting_the_date(judge):
    text = (
        "## Changes to this policy\n\nSmall changes only get a new date on this page. "
        "Otherwise we give you additional notice, for instance with a banner in the app."
    )
    verdict = judge("change_notice", text)
    assert verdict.answer == "yes" and "banner" in verdict.passages[0].sentence.text


def test_a_link_to_delete_the_account_is_a_route(judge):
    text = "## Your data\n\n[Delete your account and data](https://kettle.example/leave)"
    assert judge("deletion", text).answer == "yes"


def test_a_sentence_is_quoted_before_a_bare_cell(judge):
    text = (
        "| Data that we collect |\n|---|\n| Location data |\n\n"
        "We use your IP address to estimate the city that you are in."
    )
    assert judge("location", text).passages[0].sentence.text.startswith("We use")
