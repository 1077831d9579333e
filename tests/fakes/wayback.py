"""A Wayback Machine on loopback: playback by the nearest time, and the index of captures."""

import json
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import parse_qs, urlsplit

from tests.fakes.website import Response, Website, redirect

FIELDS = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"]


def _key(url):
    return re.sub(r"^https?://(www\.)?", "", url)


class Wayback(Website):
    """Set `trouble` to a Response to have it answer every request."""

    def __init__(self):
        super().__init__({"*": self._respond})
        self.captures, self.trouble = {}, None

    def capture(self, site, pages, day="2025-06-01"):
        """Keep {path: HTML or Response} as the site's pages at noon of that day."""
        stamp = day.replace("-", "") + "120000"
        for path, page in pages.items():
            response = Response(page.encode()) if isinstance(page, str) else page
            self.captures.setdefault(_key(site + path), {})[stamp] = site + path, response

    def _respond(self, request):
        if self.trouble:
            return self.trouble
        if request.path.startswith("/cdx/search/cdx?"):
            return self._search(parse_qs(urlsplit(request.path).query))
        wanted, url = re.fullmatch(r"/web/(\d{14})id_/(.+)", request.path).groups()
        captures = self.captures.get(_key(url))
        if not captures:
            return Response(b"The Wayback Machine has not archived that URL.", 404)
        stamp = min(captures, key=lambda other: abs(int(other) - int(wanted)))
        original, response = captures[stamp]
        if stamp != wanted:
            return redirect(f"{self.url}/web/{stamp}id_/{original}")
        taken = datetime.strptime(stamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        headers = {**response.headers, "Memento-Datetime": format_datetime(taken, usegmt=True)}
        return Response(response.body, response.status, headers)

    def _search(self, query):
        rows = [
            ["", stamp, original, "text/html", str(response.status), "", "0"]
            for stamp, (original, response) in sorted(
                self.captures.get(_key(query["url"][0]), {}).items()
            )
            if query["filter"] == [f"statuscode:{response.status}"]
        ]
        rows = rows[int(query["limit"][0]) :]
        return Response(json.dumps([FIELDS, *rows] if rows else []).encode())
