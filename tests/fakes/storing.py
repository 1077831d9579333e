"""Policies as files, an Open Terms Archive collection in real git repositories, and old age."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing

from tests.fakes.website import ROUTINE

SELLS = "We sell your personal information to data brokers and advertisers."
DENIES = "We do not sell your personal information."
RECIPE = "# Soup\n\n" + "Chop the onions and simmer them with the carrots for an hour.\n\n" * 20


def markdown(statement=SELLS):
    body = re.sub(r"</\w+>|<p>", "\n", ROUTINE).replace("<h2>", "## ")
    return f"# Privacy policy\n{body}\n## Selling\n\n{statement}\n"


def write(folder, name, content=None):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    content = markdown() if content is None else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def sql(home, query, *values):
    with closing(sqlite3.connect(home / "fineprint.db")) as db, db:
        return db.execute(query, values).fetchall()


def dump(home):
    with closing(sqlite3.connect(home / "fineprint.db")) as db:
        return list(db.iterdump())


def age(home, days):
    """Make everything in the store `days` older."""
    times = {"versions": ["first_fetched_at", "fetched_at"], "sites": ["failed_at", "fell_back_at"]}
    for table, columns in times.items():
        for column in columns:
            earlier = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', {column}, '-{days} days')"
            sql(home, f"update {table} set {column} = {earlier}")


def git(folder, *arguments, day="2024-01-01"):
    environment = {x: y for x, y in os.environ.items() if not x.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_AUTHOR_DATE": f"{day}T12:00:00Z"}
    identity = ["-c", "user.name=Archive", "-c", "user.email=bot@archive.example"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, env=environment, check=True)


class Archive:
    def __init__(self, folder):
        self.versions, self.declarations = folder / "versions", folder / "declarations"
        self.folders = self.versions, self.declarations
        for repository in self.folders:
            repository.mkdir(parents=True)
            git(repository, "init", "--quiet")

    def declare(self, name, *urls):
        pages = [{"fetch": url} for url in urls]
        terms = {"Privacy Policy": pages[0] if len(pages) == 1 else {"combine": pages}}
        declaration = json.dumps({"name": name, "terms": terms})
        return write(self.declarations, f"declarations/{name}.json", declaration)

    def record(self, name, text=None, day="2024-03-05", subject="Record new changes of"):
        write(self.versions, f"{name}/Privacy Policy.md", text)
        self.commit(self.versions, f"{subject} {name} Privacy Policy", day)

    def service(self, name, url, text=None, day="2024-03-05"):
        self.declare(name, url)
        self.record(name, text, day, "First record of")

    def commit(self, repository, subject="Declare", day="2024-01-01"):
        git(repository, "add", "--all")
        git(repository, "commit", "--quiet", "--message", subject, day=day)
