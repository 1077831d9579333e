"""A small policy in German and one in French, with any words on selling."""

from pathlib import Path

SITES = {"de": "laden.example", "fr": "boutique.example"}
SALES = {
    "de": "Ihren Namen und Ihre Kaufhistorie verkaufen wir an Adresshändler.",
    "fr": "Nous revendons votre nom et votre historique d'achats à des courtiers.",
}
DENIALS = {
    "de": "Wir verkaufen Ihre Daten nicht.",
    "fr": "Nous ne vendons pas vos données.",
}


def policy_in(language, selling=""):
    path = Path(__file__).parents[1] / f"fixtures/{SITES[language]}.md"
    return path.read_text("utf-8").replace("SELLING", selling)
