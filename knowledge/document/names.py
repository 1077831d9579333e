"""Patterns that tell what a document is from its title, its address or a link's text."""

import re
from urllib.parse import unquote, urlsplit

# A few other languages, so that a foreign policy is reported as foreign and not as missing.
PRIVACY = re.compile(
    r"(?i)privac|privat(liv|nost)|data[ _-]?(protection|(use )?policy)|datenschutz"
    r"|confidentialité|données personnelles|prywatno|integritet|personvern|tietosuoja"
    r"|gizlilik|конфиденциальн"
    r"|プライバシー|個人情報|隐私|隱私|개인정보"
)
POLICY = re.compile(
    r"(?i)(privacy|data protection|data( use)?)( (&|and) cookies?)? (polic(y|ies)|notice|statement)"
)
PERSONAL_DATA = re.compile(r"(?i)\b(personal|your|user|member|customer) (data|information)\b")
TERMS = re.compile(r"(?i)\b(terms|conditions|tos|(user|service) agreement|t&cs?)\b")
LEGAL = re.compile(r"(?i)\b(legal|policies|(small|fine) print|disclaimer|imprint|impressum)\b")
OTHER_AUDIENCE = re.compile(
    r"(?i)applicant|candidate|career|recruit|employ(ee|ment)|\bstaff|\bjobs?\b|workforce|workplace"
    r"|\bhr\b|supplier|vendor|investor|shareholder|contractor"
)
OUTDATED = re.compile(
    r"(?i)\b(archived|superseded|(policy|notice|privacy) archives?|archives?$"
    r"|(previous|prior|earlier|old(er)?|past|former) (version|edition|privacy|polic|notice))"
)
ARTICLE = re.compile(r"(?i)/(blogs?|news|posts?|press|tags?|category|products?|forums?)/")
TOOL = re.compile(
    r"(?i)choices|settings|pref(erence)?s|request|do not sell|opt ?out|\bform\b|portal|metrics"
    r"|\bmanage\b|statistics|report|\bcontact|inquir|log ?in\b|sign ?in\b"
)
US_STATE = re.compile(
    r"(?i:california|\bc(cpa|pra)\b|virginia|colorado|connecticut|nevada|\btexas|\butah|oregon"
    r"|\bstates?[ -]?(specific|privacy|law|supplement|resident|notice|rights|disclosure|addendum)"
    r"|\bu\.?s\.? states?\b|united states (\w+ )?privacy|region[ -]specific)"
    r"|\b(US|U\.S\.|CA) (?i:privacy|resident|supplement|addendum|consumer|notice)"
)
CHILDREN = re.compile(r"(?i)\b(child|kids|coppa|minors)")
COOKIES = re.compile(r"(?i)cookie")
HEALTH = re.compile(r"(?i)health (\w+ )?(data|privacy)")


def path_words(url: str) -> str:
    """Return the end of an address's path as words: "us privacy" for /legal/us-privacy/."""
    last = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    return re.sub(r"[_+-]", " ", re.sub(r"\.\w{3,4}$", "", last))


def is_supplement(name: str) -> bool:
    """Return whether a document of this name covers only some readers or some data."""
    only_cookies = COOKIES.search(name) and not PRIVACY.search(name)
    return bool(
        only_cookies or any(pattern.search(name) for pattern in (US_STATE, CHILDREN, HEALTH))
    )
