import csv
import io

from tests.fakes.storing import DENIES, SELLS, markdown, write


def test_a_row_for_each_stored_site(fineprint, tmp_path):
    files = [
        write(tmp_path, "seller.example.md", markdown(SELLS)),
        write(tmp_path, "kind.example.md", markdown(DENIES)),
    ]
    fineprint("add", *files)
    run = fineprint("survey", "sell", "--json")
    assert [(row["site"], row["answer"], row["sell"], row["quote"]) for row in run.rows] == [
        ("kind.example", "no", "does_not_sell", DENIES),
        ("seller.example", "yes", "sells", SELLS),
    ]
    assert "2 sites are covered" in run.err
    cells = csv.DictReader(io.StringIO(fineprint("survey", "Sell", "--csv").out.lstrip("\ufeff")))
    assert [row["quote"] for row in cells] == [DENIES, SELLS]
    assert fineprint("survey", "AI", "training").out.count("Doesn't say") == 2


def test_an_unknown_practice_lists_the_known_ones(fineprint):
    run = fineprint("survey", "horoscopes")
    assert run.code == 2 and "horoscopes" in run.err and "ai_training" in run.err
