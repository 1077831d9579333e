from pathlib import Path

import pytest

from bot.conversation.targets import Site
from bot.messages import plain
from bot.settings import load_settings
from bot.skills.question import word
from bot.skills.report import report_on
from bot.skills.report.comparison import Column, comparison_parts
from bot.skills.report.gdpr import word_gdpr
from bot.skills.report.summary import overall_reason, title_of, word_report
from bot.startup import open_assistant
from bot.wording import because
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.risk import SEVERITY

ROOT = Path(__file__).parents[4]
SELLS = "We sell your personal information to data brokers."
DENIES = "We never sell your personal information."
NO_ADS = "We do not use your data for targeted advertising."
ADS = "We use your browsing history to show you targeted advertising."
KIND = [
    DENIES,
    NO_ADS,
    "We share your data only with service providers who host our servers.",
    "We protect your data with firewalls, encryption and access controls.",
    "We will notify you by email of any material change to this policy.",
]


@pytest.fixture
def report_now(library):
    """The report on a stored site, with the operator's files as they are now."""

    def report(site="shop.example"):
        services = open_assistant(load_settings(), library).services
        return report_on(services, library.cached_site(site, offline=True))

    return report


@pytest.fixture
def report_of(store, library, assistant):
    """The report on a routine policy that also says `sentences`."""

    def report(*sentences, site="shop.example"):
        store("".join(f"<p>{x}</p>" for x in sentences), site)
        return report_on(assistant.services, library.cached_site(site, offline=True))

    return report


@pytest.fixture
def example(library, report_now):
    library.add(ROOT / "examples/shop.example.md", "shop.example")
    return report_now()


@pytest.fixture
def shown(library, example):
    policy = library.cached_site("shop.example", offline=True)
    return lambda draft: draft.as_reply("report", Site("shop.example"), policy).text


def line_on(report, name):
    return word(report.policy, report.verdicts[name])


def passage(report, text):
    return next(x for x in report.passages if x.passage.sentence.text == text)


def compared(*sites):
    return "\n".join(map(plain, comparison_parts([Column(*site) for site in sites])))


def test_every_line_is_the_answer_in_chat(example, ask, assistant):
    questions = {name: x.questions[0] for name, x in shipped_practices().items()}
    questions |= {"sell": "do they sell data?", "share": "who gets my data?", "opt_out": "/optout"}
    assert example.verdicts.keys() == questions.keys()
    ask("shop.example")
    for name in example.verdicts:
        if assistant.services.interpreter.understand(questions[name]).questions[0].specific:
            continue  # it is answered as it was typed
        line, reply = line_on(example, name), ask(questions[name])
        assert reply.answer == line.answer and line.says in reply.text, name
        if reply.risk:  # a way to do something has none
            assert reply.risk == line.risk and line.reason in ask("why?").text
        assert list(reply.quotes[:1]) == line.quotes[:1]


def test_no_sentence_or_category_contradicts_an_answer(example):
    risks = {topic: x.risk for topic, x in example.verdicts.items()}
    rated = [x.verdict for x in example.passages if x.verdict]
    assert {x.risk for x in rated} == {"low", "medium", "high"}
    for x in rated:
        assert because(x) and SEVERITY[x.risk] <= SEVERITY[risks[x.topic]]
        assert x.risk != "low" or risks[x.topic] == "low"
    assert [x.category for x in example.categories] == list(Category)
    for x in example.categories:
        assert x.risk == max((line.risk for line in x.verdicts), key=SEVERITY.get)


def test_a_sentence_has_its_own_risk_reason_and_articles(example):
    kept = passage(example, "We keep order records for six years.")
    assert kept.verdict.risk == "medium" and kept.categories[0] == Category.RETENTION
    assert {5, 13, 14, 25, 30} <= set(kept.articles)
    assert passage(example, "Effective 3 March 2026").verdict is None


def test_a_sale_is_high_throughout_and_its_denial_is_not_low(report_of):
    report = report_of(DENIES, SELLS)
    assert (report.selling.status, report.risk, passage(report, SELLS).verdict.risk) == (
        "sells",
        "high",
        "high",
    )
    assert passage(report, DENIES).verdict is None


def test_a_way_out_elsewhere_lowers_a_sentence_with_its_answer(report_of):
    assert passage(report_of(ADS), ADS).verdict.risk == "high"
    report = report_of(ADS, "You can opt out of targeted advertising in your settings.")
    assert line_on(report, "targeted_ads").risk == passage(report, ADS).verdict.risk == "medium"


def test_only_a_denial_of_selling_can_make_a_site_low_risk(report_of):
    assert report_of(*KIND).risk == "low"
    silent = report_of(*KIND[1:])
    assert silent.risk == "medium" and "rules out a sale" in overall_reason(silent)
    unsaid = [x for x in silent.verdicts.values() if x.answer == "not_stated"]
    assert unsaid and all(x.risk != "low" for x in unsaid)


@pytest.mark.parametrize(
    ("name", "risks"),
    [
        (
            "security",
            {
                "We take reasonable measures to protect your data.": "high",
                "We protect your data with firewalls and access controls.": "medium",
                "We protect your data with security measures certified to ISO 27001.": "low",
            },
        ),
        (
            "deletion",
            {
                "You can delete your account by emailing us.": "medium",
                "You can delete your account in your settings, or ask us to.": "low",
            },
        ),
        (
            "government",
            {
                "We may disclose your data to law enforcement if we think it right.": "medium",
                "We disclose your data to law enforcement only under a court order.": "low",
            },
        ),
        (
            "share",
            {
                "We share your personal data with advertising networks.": "high",
                "We share your personal data with our service providers.": "medium",
                "We may disclose your personal data to law enforcement.": "medium",
            },
        ),
        ("targeted_ads", {f"{ADS} You cannot opt out of targeted advertising.": "high"}),
    ],
)
def test_the_level_follows_what_the_policy_commits_to(report_of, name, risks):
    assert {text: line_on(report_of(text), name).risk for text in risks} == risks


def test_an_operator_s_practice_and_weights_count(store, report_now, home):
    declared = (ROOT / "docs/operating.md").read_text("utf-8").split("```toml")[1].split("```")[0]
    text = "We may record your calls to our help line, for training."
    store(f"<p>{text}</p>")
    before = report_now().coverage.grade
    (home / "practices").mkdir()
    (home / "practices/calls.toml").write_text(declared, "utf-8")
    (home / "grade.toml").write_text("Children = 100", "utf-8")
    report = report_now()
    assert list(report.verdicts)[-1] == "calls"
    assert title_of(passage(report, text).verdict) == "Call recording"
    assert report.coverage.grade < before


def test_the_report_fits_one_screen_and_keeps_its_quotes_for_more(example, shown):
    draft = word_report(example)
    text = shown(draft)
    assert len(text) < 1300 and line_on(example, "sell").quotes[0].text in text
    assert all(x in text for x in ("Most worrying:", "Best:", f"{example.coverage.grade:g}/10"))
    assert "safe" not in text
    assert line_on(example, "cookies").quotes[0] in draft.more


def test_the_gdpr_answer_lists_gaps_and_passes_no_judgement(example, shown):
    draft = word_gdpr(example)
    text = shown(draft)
    assert "The right to data portability (Art. 13(2)(b))" in text.split("Not found:")[1]
    assert len(text) < 1300 and "not legal advice" in text and "compliant" not in text
    assert (draft.risk, draft.answer) == (None, None)
    assert any("delete your personal data" in x.text for x in draft.quotes)


def test_a_comparison_names_the_kinder_site_and_never_an_unread_one(report_of):
    sells, kind = ("a.example", report_of(SELLS, ADS)), ("b.example", report_of(*KIND))
    gone = ("gone.example", None)
    text = compared(gone, sells, kind)
    assert text.startswith("b.example has the least risky") and text.count("gone.example") == 1
    assert "Targets ads?\n🟢 b.example: no (low risk)\n🔴 a.example: yes (high risk)" in text
    assert "can't compare" in compared(gone, sells) and "can't compare" in compared(gone, gone)
    assert compared(kind, ("c.example", report_of(*KIND))).startswith("No policy is clearly")


def test_silence_wins_no_comparison(report_of):
    frank = report_of(ADS, "We collect your precise GPS location.")
    silent = report_of()
    assert line_on(frank, "location").risk == line_on(frank, "targeted_ads").risk == "high"
    assert compared(("frank.example", frank), ("mute.example", silent)).startswith("No policy")


def test_a_comparison_owns_up_to_a_notice_that_it_has_not_read(report_of):
    link = 'See our <a href="/california">California Privacy Notice</a>.'
    text = compared(("a.example", report_of(DENIES, link)), ("b.example", report_of(DENIES)))
    assert text.count("haven't read a notice") == 1
