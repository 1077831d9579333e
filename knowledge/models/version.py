"""The stamp on a stored analysis. It changes when an analysis can, so nobody has to bump it.

tests/knowledge/models/test_version.py fails if the analysis uses a file that is missing here.
"""

import ast
import hashlib
import json
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from knowledge.taxonomy.gdpr import concepts
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.topics import topics

ROOT = Path(__file__).parents[1]
CODE = (
    "acquire/site/footer.py",
    "acquire/site/leads/anchors.py",
    "acquire/site/leads/supplements.py",
    "analysis/**/*.py",
    "decoding.py",
    "document/**/*.py",
    "editions.py",
    "ingest/analysing.py",
    "languages/*.py",
    "models/encoder.py",  # which pins the pretrained model's files
    "models/linear.py",
    "models/multilingual.py",
    "models/session.py",
    "models/tokens.py",
    "regions.py",
    "sites.py",
)
# These accept or refuse a page, or print it. None changes the analysis of one that is stored.
NOT_CODE = tuple(f"document/{name}.py" for name in ("detector", "export", "refusals", "screening"))
WEIGHTS = tuple(
    f"models/weights/{name}*.npz"
    for name in (
        "categories", "disclosure_", "gdpr", "opt_out_", "practice-", "selling", "share_", "topics",
        "uses", "multilingual/",
    )
)  # fmt: skip
TAXONOMY = ("taxonomy/**/*.py", "taxonomy/**/*.toml")
LANGUAGES = ("languages/*/*.toml",)
SAVED = ROOT / "models/__pycache__/stamp.txt"


@cache
def models_version() -> str:
    """Return a digest of the code, taxonomy and weights that an analysis depends on.

    Parsing the code would slow every start, so the digest is saved until a file changes. The
    weights are large, so their size and time of change stand for their bytes, as in a .pyc file.
    """
    code, weights = stamped_code(), stamped_weights()
    texts = [*code, *_files(TAXONOMY), *_files(LANGUAGES), Path(__file__)]
    sources = _digest(
        [
            *(path.relative_to(ROOT).as_posix().encode() + path.read_bytes() for path in texts),
            *(f"{x.name} {x.stat().st_size} {x.stat().st_mtime_ns}".encode() for x in weights),
        ]
    )
    with suppress(OSError, ValueError):
        saved = json.loads(SAVED.read_bytes())
        if sources in saved:
            return str(saved[sources])
    stamp = _digest(
        [
            *(syntax_of(path.read_bytes()).encode() for path in code),
            *(path.name.encode() + path.read_bytes() for path in weights),
            json.dumps(_taxonomy_in_use()).encode(),
            json.dumps([tomllib.loads(x.read_text("utf-8")) for x in _files(LANGUAGES)]).encode(),
        ]
    )
    with suppress(OSError):  # the installation may be read-only
        SAVED.parent.mkdir(exist_ok=True)
        SAVED.write_text(json.dumps({sources: stamp}))
    return stamp


def stamped_code() -> list[Path]:
    return [path for path in _files(CODE) if path.relative_to(ROOT).as_posix() not in NOT_CODE]


def stamped_weights() -> list[Path]:
    return _files(WEIGHTS)


def syntax_of(source: bytes | str) -> str:
    """Return the code's syntax tree as text, with no comment, docstring or layout.

    Unlike `ast.dump`, it is the same in every Python version, which workers need not share.
    """
    return _spell(ast.parse(source))


def _spell(node: object) -> str:
    if isinstance(node, list):
        return f"[{','.join(_spell(item) for item in node)}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = []
    for name, value in sorted(ast.iter_fields(node)):
        if name == "body" and isinstance(value, list):
            value = [statement for statement in value if not _is_docstring(statement)]
        elif isinstance(node, ast.JoinedStr):  # some versions put empty strings in an f-string
            value = [part for part in value if getattr(part, "value", None) != ""]
        if value is not None and value != []:  # as is each field that a later version adds
            fields.append(f"{name}={_spell(value)}")
    return f"{type(node).__name__}({','.join(fields)})"


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _taxonomy_in_use() -> list[object]:
    """Return what analysis/ reads of the taxonomy. Titles, risks and examples are no part of it."""
    return [
        [(name, practice.cue.pattern) for name, practice in shipped_practices().items()],
        [(name, x.cues, x.anywhere, list(x.sub_topics)) for name, x in topics().items()],
        [(name, x.cues, x.anywhere, x.ancestors) for name, x in concepts().items()],
    ]


def _files(patterns: Iterable[str]) -> list[Path]:
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    return sorted(found, key=Path.as_posix)


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
