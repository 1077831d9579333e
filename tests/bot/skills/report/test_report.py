from pathlib import Path

import pytest

from bot.conversation.targets import Site
from bot.messages import plain
from bot.settings import load_settings
from bot.skills.question import word
from bot.skills.report import report_on
from bot.skills.report.comparison import Column, comparison_parts
from bot.skills.report.gdpr import word_gdpr
from bot.skills.report.summary import overall_reason, title_of, word_reasons, word_report
from bot.startup import open_assistant
from bot.wording import because, say
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.gdpr import ARTICLES
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.risk import SEVERITY
from knowledge.verdicts.rating import HIGH_FROM, MEDIUM_FROM, PROMISES, WORRIES

ROOT = Path(__file__).parents[4]
SELLS = "We sell your personal information to data brokers."
DENIES = "We never sell your personal information."
NO_ADS = "We do not use your data for targeted advertising."
ADS = "We use your browsing history to show you targeted advertising."
TAKES_LITTLE = "We keep no logs, and collect as little about you as we can."
SPREADS = [
    ADS,
    "We pass your device identifiers and browsing activity to our advertising partners.",
    "We and our partners follow your activity across other websites and apps to choose your ads.",
    "We buy demographic and interest data about you from data brokers.",
    "We infer your interests and build a profile of you for advertisers.",
    "Advertisers pay us to show you personalised ads based on your activity.",
]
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
        assert reply.answer == line.answer and line.headline("shop.example") in reply.text, name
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
    assert kept.articles == ("5(1)(e)", "13(2)(a)")
    assert passage(example, "Effective 3 March 2026").verdict is None


def test_a_sale_is_high_throughout_and_its_denial_is_not_low(report_of):
    report = report_of(DENIES, SELLS)
    assert (report.selling.status, report.rating.risk, passage(report, SELLS).verdict.risk) == (
        "sells",
        "high",
        "high",
    )
    assert passage(report, DENIES).verdict is None


def test_a_way_out_elsewhere_lowers_a_sentence_with_its_answer(report_of):
    assert passage(report_of(ADS), ADS).verdict.risk == "high"
    report = report_of(ADS, "You can opt out of targeted advertising in your settings.")
    assert line_on(report, "targeted_ads").risk == passage(report, ADS).verdict.risk == "medium"


def test_the_rating_follows_what_a_service_does_with_data(report_of):
    ordinary = [
        DENIES,
        "We use Google Analytics to understand how you use the site.",
        "We may send you marketing emails about our products.",
        "We use advertising cookies to show you our ads on other websites.",
    ]
    ratings = [report_of(*said).rating for said in ([*KIND, TAKES_LITTLE], ordinary, SPREADS)]
    assert [rating.risk for rating in ratings] == ["low", "medium", "high"]
    for rating in ratings:
        total = rating.base + sum(factor.points for factor in rating.worries + rating.promises)
        assert rating.score > total if rating.floor else rating.score == total
    quoted = {factor.name: factor.passage.sentence.text for factor in ratings[2].worries}
    assert quoted["enriches"] == SPREADS[3] and quoted["tracks"] == SPREADS[2]


def test_silence_earns_no_low_rating(report_of):
    silent = report_of()
    assert silent.rating.risk == "medium" and not silent.rating.promises
    unsaid = [x for x in silent.verdicts.values() if x.answer == "not_stated"]
    assert unsaid and all(x.risk != "low" for x in unsaid)


def test_no_promise_makes_up_for_a_sale_or_an_unread_notice(report_of):
    promises = [*KIND[1:], TAKES_LITTLE]
    sale = report_of(SELLS, *promises).rating
    assert (sale.score, sale.floor, sale.worries[0].name) == (HIGH_FROM, "sale", "sells")
    link = 'See our <a href="/california">California Privacy Notice</a>.'
    unread = report_of(*promises, link).rating
    assert unread.score == MEDIUM_FROM and "haven't read" in overall_reason(unread)


def test_every_factor_has_words():
    assert all(say(f"report.factors.{name}", site="It") for name in (*WORRIES, *PROMISES))


def test_the_law_is_cited_by_practice(report_of):
    abroad = (
        "We transfer your personal data to the United States under standard contractual clauses."
    )
    report = report_of(abroad)
    assert "46" in passage(report, abroad).articles and "8" not in passage(report, abroad).articles
    assert ARTICLES.keys() <= report.verdicts.keys()
    always = {x.concept.id for x in report.gdpr if x.concept.asked == "always"}
    assert "11" in always and not always & {"8", "13", "17.1"}


@pytest.mark.parametrize(
    ("name", "risks"),
    [
        (
            "security",
            {
                "We take reasonable measures to protect your data.": "high",
                "We protect your data with security measures such as firewalls.": "high",
                "We protect your data with firewalls and access controls.": "medium",
                "We use measures to protect your data. Our company holds ISO 27001.": "low",
                "We protect your data with security measures certified to ISO 27001.": "low",
            },
        ),
        (
            "deletion",
            {
                "You can delete your account by emailing us.": "medium",
                "You can delete your account in your settings, or ask us to.": "low",
                "You have the option to delete your account and all of your data.": "low",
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
        (
            "targeted_ads",
            {
                f"{ADS} You cannot opt out of targeted advertising.": "high",
                f"{ADS} You can turn off this feature at any time.": "medium",
                f"{ADS} You can opt out of our marketing emails.": "high",
            },
        ),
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


def test_the_report_leads_with_its_reasons_and_counts_the_rest(report_of, shown):
    age = "You must be at least 18 years old to use the service."
    report = report_of(*SPREADS, SELLS, age, "We take reasonable steps to protect your data.")
    draft, worries = word_report(report), report.rating.worries
    text = shown(draft)
    assert len(text) <= 1200 and f"high risk overall: {report.rating.score} out of 100" in text
    places = [text.index("• " + say(f"pages.factors.{factor.name}")) for factor in worries[:3]]
    assert places == sorted(places) and f"and {len(worries) - 3} more" in text and SELLS in text
    assert text.index("Completeness") > places[-1]
    assert not any(words in text for words in ("safe", "children", "takes steps"))
    assert {factor.passage.sentence.text for factor in worries} <= {x.text for x in draft.quotes}


def test_the_reasons_fit_one_screen_and_keep_the_rest_for_more(report_of, shown):
    report = report_of(*SPREADS, SELLS)
    draft = word_reasons(report)
    text = shown(draft)
    assert (
        len(text) <= 1200
        and text.count("points: it says") >= 3
        and "more, each with its quote" in text
    )
    assert len(draft.quotes) == len(report.rating.worries)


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
    assert text.count("gone.example") == 1
    assert text.startswith("I'd pick b.example: it says it ")
    assert ". a.example says it sells" in text
    assert "Targets ads?\n🟢 b.example: no (low risk)\n🔴 a.example: yes (high risk)" in text
    assert "can't compare" in compared(gone, sells) and "can't compare" in compared(gone, gone)
    assert compared(kind, ("c.example", report_of(*KIND))).count("about as risky") == 1


def test_a_close_comparison_names_the_trade_off(report_of):
    mails = ("a.example", report_of(DENIES, "We may send you marketing emails about our products."))
    counts = ("b.example", report_of(DENIES, "We use Google Analytics to analyse how you use us."))
    headline = compared(mails, counts).splitlines()[0]
    assert headline.startswith("It's a trade-off")
    assert "a.example says it may send you marketing" in headline
    assert "b.example says it analyses" in headline


def test_silence_wins_no_comparison(report_of):
    frank = report_of(ADS, "We collect your precise GPS location.")
    silent = report_of()
    assert line_on(frank, "location").risk == line_on(frank, "targeted_ads").risk == "high"
    assert compared(("frank.example", frank), ("mute.example", silent)).startswith("I can't pick")


def test_a_comparison_owns_up_to_a_notice_that_it_has_not_read(report_of):
    link = 'See our <a href="/california">California Privacy Notice</a>.'
    text = compared(("a.example", report_of(DENIES, link)), ("b.example", report_of(DENIES)))
    assert text.count("couldn't read part of its policy") == 1
