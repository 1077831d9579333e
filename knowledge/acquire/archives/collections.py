"""The Open Terms Archive's collections: which are recommended, and which region each records."""

from dataclasses import dataclass
from pathlib import Path

from knowledge.errors import SetupError, cause
from knowledge.regions import EU, UK, US, Region, parse_region


@dataclass(frozen=True)
class Repositories:
    """Where a collection is, as folders or git addresses. `regions` stand in for its own word."""

    versions: str
    declarations: str
    regions: tuple[Region, ...] = ()


def _published(name: str, *regions: Region) -> Repositories:
    stem = f"https://github.com/OpenTermsArchive/{name}"
    return Repositories(f"{stem}-versions.git", f"{stem}-declarations.git", regions)


# Each is under ODC-BY 1.0.
RECOMMENDED = {
    "vlopses-us": _published("vlopses-us", US),
    "contrib": _published("contrib", EU, UK),
    "genai-contrib": _published("genai-contrib", EU),
    "dating": _published("dating", EU),
    "france": _published("france", Region("FR")),
}


def collection_regions(declarations: Path) -> tuple[Region, ...]:
    """Return the regions that a collection's `metadata.yml` says it records, if it says.

    A site shows a recorder the policy for where its server stands. Of several jurisdictions, only
    those around that server therefore count. Raises SetupError if the file is damaged.
    """
    import yaml

    path = declarations / "metadata.yml"
    try:
        # This loader makes only text, so Norway's "NO" stays a code.
        metadata = (path.exists() and yaml.load(path.read_bytes(), yaml.BaseLoader)) or {}
        listed = metadata.get("jurisdictions") or []
        codes = listed.split(",") if isinstance(listed, str) else listed
        regions = [region for code in codes if (region := parse_region(code))]
        periods = [x for x in metadata.get("trackingPeriods") or () if "endDate" not in x]
        places = [period.get("serverLocation", "").rpartition(",")[2] for period in periods]
    except (OSError, yaml.YAMLError, AttributeError, TypeError):
        raise SetupError(cause("collection.bad_metadata")) from None
    server = next(filter(None, map(parse_region, places)), None)
    if server == UK and EU in regions:
        return EU, UK  # most sites give both the same policy
    return tuple([x for x in regions if server and x.covers(server)] or regions)
