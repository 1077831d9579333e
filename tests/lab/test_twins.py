from lab.twins import find_twins, unseen

POLICY = (
    "Acme collects your name and address when you order from the shop. We give them to the carrier "
    "that brings your parcel, and to nobody else. You may ask us to erase them at any time."
)
OTHER = "We collect your name when you order, and sell it to anyone who wants to pay for it."


def test_a_renamed_or_extended_copy_is_a_twin_but_a_text_on_the_same_subject_is_not():
    others = [OTHER, POLICY.replace("Acme", "Bolt"), f"{OTHER * 20} {POLICY}"]
    assert find_twins([POLICY], others) == [{1, 2}]


def test_a_text_that_only_quotes_a_little_of_another_is_unseen():
    assert unseen([POLICY, OTHER], [POLICY[:65], OTHER]) == [0]


def test_a_short_message_is_a_twin_only_of_an_equal_one():
    assert unseen(["Is it SAFE??", "is it sold", ""], ["is it safe", ""]) == [1, 2]
