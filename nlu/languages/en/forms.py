"""The form of an English question: does it want a yes or no, or a way to do something?"""

import re

from knowledge.verdicts.verdict import Form

HOW_TO = re.compile(r"(?i)\b(how|where) (do|can|would|should|could) (i|we|you|one)\b|\bhow to\b")
# "Is my data safe from…?" and "can I stop…?" are left out: a yes to them may mean either thing.
YES_OR_NO = re.compile(
    r"(?i)(and |so |ok,? )?(do|does|did|will|(is|are) (?!my\b)|can (i|we) (delete|see|get))\b"
)
TURNED_ROUND = re.compile(
    r"(?i)n['’]t\b|\b(not|never|no|without|safe|private|secret|protect\w*|stop|avoid|free|only"
    r"|promise|refuse|ignore|deny|away|themselves|itself|or)\b"
)
AMBIGUOUS = re.compile(
    r"(?i)^\W*((so|and|but|wait),? )*(not|no|never|nothing)\b(?![,.!])"
    r"|\bor (just|only|merely|is|are|can|do|does|will)\b(?! (it |they )?not\b)"
)
POLICY_DATE = re.compile(
    r"(?i)\bwhen (was|did|is) (it|this|(\S+ ){1,4}(policy|notice)) (last )?"
    r"(updated|revised|written|dated|take effect)|\bhow (old|recent) is (\S+ ){1,4}policy"
)
FOR_A_CHILD = re.compile(
    r"(?i)\b(ok(ay)?|safe|fine|suitable|appropriate|alright|good) (to use |enough )?for "
    r"(my |our |a )?(little |young |teenage )?"
    r"(kid|child|son|daughter|teen|minor|tween|grand)\w*\W*$"
    r"|\bshould (i|we) (let|allow) (my|our) \w+ (to )?(use|join|play|have|get|download|on)\b"
    r"|\b(should|do|does) (a parent|parents) (need to )?know\b"
)
OPTING_OUT = {
    "ai_training": "my data being used to train AI models",
    "biometrics": "the collection of my biometric data",
    "location": "the collection of my location",
    "transfers": "my data being sent to other countries",
}


def form_of(text: str) -> Form:
    """Return "yes_no" only where a yes would mean that the practice happens."""
    if POLICY_DATE.search(text):
        return "date"
    if FOR_A_CHILD.search(text):
        return "for_a_child"
    if HOW_TO.search(text):
        return "how_to"
    if AMBIGUOUS.search(text):
        return "ambiguous"
    return "yes_no" if YES_OR_NO.match(text) and not TURNED_ROUND.search(text) else ""


def opt_out_question(topic: str, earlier: str) -> str:
    """Return "can I opt out of that?" as a question that stands alone."""
    if topic in OPTING_OUT:
        return f"can I opt out of {OPTING_OUT[topic]}?"
    return f"I asked: {earlier.rstrip('?. ')}. Can I opt out of that or turn it off?"
