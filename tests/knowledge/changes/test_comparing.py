"""What counts as a change in meaning, and to whose benefit."""

import pytest

from knowledge.changes.comparing import compare_sentences
from knowledge.changes.describing import material_among
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import sentences_of

COLLECT = "We collect your name and email address when you open an account."
SHARE = "We share your delivery address with the couriers who bring your order."
KEEP = "We keep your order history for 12 months."
RIGHTS = "You have the right:\n\n- to get a copy of your personal data;"
TABLE = "| Category | Sold |\n|---|---|\n| Identifiers | {} |\n| Location data | No |"
ERASE = "You have the right to erase your order history."
VENDORS = "| Company | Task |\n|---|---|\n| Rackfield | Hosting |"
BANNER = (
    "We and our advertising partners use cookies to collect data about your visit."
    "\n\nAccept all\n\nReject all"
)
DIALOG = "We will share your email address with the seller so that they can reply.\n\nOK\n\nCancel"
CONTENTS = "In brief:\n\n- 1. We share your data with couriers\n- 2. We keep your data for a year"
HEADINGS = f"## We share your data with couriers\n\n{COLLECT}\n\n## We keep your data for a year"


@pytest.fixture
def compared(encoder):
    def read(text):
        return sentences_of(parse(f"# Privacy policy\n\n{text}".encode(), Format.MARKDOWN))

    return lambda old, new, encode=encoder.encode: compare_sentences(read(old), read(new), encode)


@pytest.mark.parametrize(
    ("old", "new", "effect"),
    [
        (KEEP, KEEP.replace("12 months", "three years"), "worse"),
        (KEEP, KEEP.replace("12 months", "30 days"), "better"),
        ("We don't share your data with insurers.", "We share your data with insurers.", "worse"),
        ("We will encrypt your stored files.", "We may encrypt your stored files.", "worse"),
        ("We obey Do Not Track signals.", "We do not obey Do Not Track signals.", "worse"),
        (COLLECT, COLLECT.replace("name", "name, date of birth"), "worse"),
        (TABLE.format("No"), TABLE.format("Yes"), "worse"),
        (KEEP, f"{KEEP} Your private photos are not used to train our AI models.", "better"),
        (f"{RIGHTS}\n- not to be subject to automated decisions or profiling.", RIGHTS, "worse"),
        (ERASE, ERASE.replace("You have", "You may have"), "worse"),
        (COLLECT, COLLECT.replace("account", "account, and to build a shopper profile"), "worse"),
        (KEEP, f"{KEEP} To secure your account, we collect a scan of your passport.", "worse"),
        (KEEP, f"{KEEP} If you have no account, we still collect your location.", "worse"),
        (COLLECT, COLLECT.replace("your name", "your name, your children's names"), "worse"),
    ],
)
def test_a_change_that_matters(compared, old, new, effect):
    found = compared(f"{SHARE}\n\n{old}", f"{SHARE}\n\n{new}")
    assert found.material and [x.effect for x in found.changes if x.material] == [effect]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{COLLECT}\n\n{SHARE}\n\n{KEEP}", f"{KEEP}\n\n{COLLECT}\n\n{SHARE}"),
        (KEEP, "We retain your order history for one year."),
        (f"{COLLECT} {KEEP}", f"{COLLECT[:-1]}, and we keep your order history for 12 months."),
        (f"Last updated 3 March 2026.\n\n{KEEP}", f"Last updated 9 May 2026.\n\n{KEEP}"),
        (KEEP, f"Summer sale\n\nGift cards\n\n{KEEP}"),
        ("Opt out at https://a.example/?id=1 now.", "Opt out at https://a.example/?id=2 now."),
        ("We share your adress with couriers.", "We share your address with couriers."),
        (KEEP, f"{BANNER}\n\n{KEEP}"),
        (KEEP, f"{KEEP}\n\n{DIALOG}"),
        (KEEP, f"By staying on this page you agree to our use of cookies.\n\n{KEEP}"),
        (f"{HEADINGS}\n\n{KEEP}", f"{CONTENTS}\n\n{HEADINGS}\n\n{KEEP}"),
        (KEEP, f"{KEEP} We have revised this policy, so please read it before 1 May."),
        (COLLECT, COLLECT.replace("We collect", "We may collect")),
        (ERASE, ERASE.replace("You have the right to", "You are entitled to")),
        (SHARE, SHARE.replace("bring your order", "carry your parcel")),
    ],
)
def test_a_change_that_does_not_in_either_direction(compared, old, new):
    assert not compared(old, new).material and not compared(new, old).material


def test_a_new_recipient_in_a_table_is_shown(compared):
    table = f"We share your data with these companies:\n\n{VENDORS}"
    found = compared(table, f"{table}\n| Pingwell | Text messages |")
    assert [x.new.text for x in found.changes if x.material] == ["Pingwell", "Text messages"]


def test_a_name_that_joins_every_row_is_no_renaming(compared):
    rows = "".join(f"\n| {data} | Rackfield{{0}} |" for data in ("Name", "Location", "Purchases"))
    table = f"We share your data as follows:\n\n| Data | Recipients |\n|---|---|{rows}"
    found = compared(table.format(""), table.format(", Adlume"))
    assert [x.added[0].text for x in found.changes if x.material] == ["Adlume"] * 3


def test_a_banner_hides_no_sale_that_comes_with_it(compared):
    sells = "We sell your purchase history to data brokers."
    found = compared(KEEP, f"{KEEP}\n\n{sells}\n\n{BANNER}")
    assert found.material and found.changes[0].new.text == sells


def test_a_doubtful_change_is_shown_only_beside_a_sure_one():
    assert material_among([0.2, 0.2, 0.01]) == [False, False, False]
    assert material_among([0.9, 0.2, 0.01]) == [True, True, False]


def test_a_moved_sentence_is_matched_and_its_phrase_has_its_verb(compared):
    wider = SHARE.replace("with the", "with advertisers and the")
    [change] = compared(
        f"{SHARE}\n\n{COLLECT}\n\n{KEEP}", f"{COLLECT}\n\n{KEEP}\n\n{wider}"
    ).changes
    assert (change.old.text, change.new.text, change.removed) == (SHARE, wider, ())
    assert [(x.text, x.verb) for x in change.added] == [("advertisers", "share")]


def test_equal_versions_cost_no_encoding(compared):
    found = compared(KEEP, KEEP.upper(), lambda texts: pytest.fail(f"encoded {texts}"))
    assert (found.material, found.changes) == (False, ())


def test_words_that_are_worse_never_head_an_alert_as_good_news(compared):
    found = compared(KEEP, f"{KEEP} If you have no account, we still collect your location.")
    assert found.material and "better" not in [shift.effect for shift in found.shifts]
