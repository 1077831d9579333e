"""The kinds of thing that the words around a route can speak of. The rankers weigh them.

The patterns are for text in lower case.
"""

import re

DELETION, ACCESS, OBJECTION = "deletion", "access", "objection"
_WHOLE = r"(account|profile|membership|registration)"

RIGHTS = {
    DELETION: re.compile(
        r"\b(delet|eras|forgotten|remov\w*(?=.{0,40}(data|information|account|database)))\w*"
        rf"|\b(clos|cancel|terminat|deactivat)\w*(?=( \S+){{0,3}} {_WHOLE})"
        r"|(?<=account )(clos|cancel)\w*|\bremoved(?= from our)|lösch\w*|\b(suppr|effac)\w*"
    ),
    ACCESS: re.compile(
        r"\b(access(?! token)(?!ing (the|our) )\w*|cop(y|ies)(?! of (the|this|these|our) )"
        r"|download\w*|export\w*|portab\w*|to know|archive of|auskunft\w*|accès)\b"
    ),
    OBJECTION: re.compile(r"\b(object(ions?|ing)?|widerspr\w*|opposition|opposer)\b"),
}
CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "account": rf"\b{_WHOLE}|\bkonto|\bcompte",
        "data": r"\b(personal|your|any|all|the) (\w+ )?(data|information)\b|\bdaten|\bdonnées",
        "all_rights": (
            r"\b(exercis|invok|assert|make use of)\w* (\S+ ){0,6}\W?rights?\b|\bdata subject"
            r"|\b(make|making|submit\w*|send|file) (\S+ ){0,4}requests?\b"
            r"|\b(rights?|data) requests?|\bany of these\b|\bdsa?r\b|\bexercer\b|\bausüb|\bgeltend"
        ),
        "questions": r"\b(question|quer(y|ies)|concern|[ie]nquir|comment|fragen)",
        "contact": (
            r"\b(contact|reach|writ(e|ing|ten)|e-?mail(ing)? (us|to|at)|in touch|send|call|kontakt)"
        ),
        "privacy": r"privac|data.?protect|\bdpo\b|gdpr|datenschutz|rgpd|\bdsa?r",
        "officer": r"\bofficer|\bdpo\b|\bdatenschutzbeauftragte|\bdélégué",
        "form": r"form\b|portal|requests?\b|ticket",
        "setting": (
            r"\b(settings?|dashboard|log(ged|ging)?[ -]?in|sign(ed|ing)?[ -]?in|button|tab|menu"
            r"|click|select|choos|tap|yourself|app\b|your (\w+ )?profile|einstellung|paramètre"
            r"|account\W? (page|section|area)|from (within )?(the|our) (web)?(site|service))"
        ),
        "post": r"\b(postal|letter|p\.? ?o\.? box|attn|fax|(by|regular) (mail|post)|\d{3}\W\d{4})",
        "support": r"support|help|hello|\binfo\b|service|care|legal|contact|team",
        "children": r"\b(child|minor|parent|guardian|under (the age|1\d)|kids?\b|student)",
        "region": (
            r"\b(californ|ccpa|nevada|virginia|resident|europ|eea\b|eu\b|uk\b|korea|brazil|canad"
            r"|australia|japan|turk|türk|china|shine the light|new zealand|colombia|mexic)"
        ),
        "representative": r"representative|data.?rep|\brep\b|prighter|verasafe|article 27",
        "authority": (
            r"authorit|commission|supervisor|regulator|attorney general|\.gov\b|\bico\b|edpb|cnil"
            r"|aufsichtsbehörde|\bdispute|arbitrat|unresolved|truste\b"
        ),
        "complaint": r"appeal|\b(complain|agent\b|privacy shield|framework|dpf\b|transfer)",
        "marketing": (
            r"opt.?out|unsubscri|newsletter|marketing|promotion|advertis|\bsell\b|\bsale|cookie"
            r"|browser|withdraw"
        ),
        "security": r"secur|vulnerab|abuse|fraud|copyright|dmca|\bpress\b|accessibility|compromis",
        "feature": (
            r"\b(conversation|message|post(s|ed)|photo|video|content|history|testimonial|forum"
            r"|public|payment|card|some of|certain|individual)"
        ),
        "document": r"\b(terms|policy|notice|statement|agreement|guidelines|pdf)\b",
        "whole": (
            r"\b(delet|eras|clos|cancel|remov)\w* (\w+ ){0,2}(your|my) (\w+ ){0,2}"
            r"(account|data|information)"
        ),
        "retention": r"\b(retain|retention|keep|kept|until|no longer (need|requir|necess)|inactiv)",
        "offer": (
            r"\b(can|may|wish|want|like|decide|should|please|simply|able|ability|option)\b"
            r"|^\W*to \w"
        ),
    }.items()
}


def cues_in(text: str) -> frozenset[str]:
    """Return the names of the RIGHTS and CUES that the text speaks of."""
    lower = text.lower()
    return frozenset(name for name, cue in (RIGHTS | CUES).items() if cue.search(lower))
