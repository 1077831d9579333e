"""The home page, and the list of sites."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from math import ceil
from urllib.parse import urlencode

from aiohttp import web

from adapters.web.front import Front
from adapters.web.incoming import bad_request
from bot.replies.html import SitePages
from bot.skills.survey.listing import ListedSite, PublicSites
from knowledge.errors import cause
from knowledge.sites import site_of

ON_A_PAGE, ON_THE_HOME_PAGE = 40, 6
ORDERS: dict[str, Callable[[ListedSite], int | str]] = {
    "riskiest": lambda site: -(site.rating.score or 0),
    "least_risky": lambda site: site.rating.score or 0,
    "name": lambda site: site.name.casefold(),
}


class Browsing:
    """With no `public_sites`, no site is listed."""

    def __init__(self, front: Front, public_sites: PublicSites | None) -> None:
        self._front, self._public = front, public_sites

    async def home(self, request: web.Request) -> web.Response:
        visitor = self._front.visitor(request)
        sites = sorted(await self._sites(), key=ORDERS["riskiest"])
        half = ON_THE_HOME_PAGE // 2
        return self._front.page(
            "home.html",
            sites=sites[:half] + sites[half:][-half:],
            listed=len(sites),
            pages_of=self._pages_of,
            has_conversation=bool(visitor and visitor.entries),
        )

    async def sites(self, request: web.Request) -> web.Response:
        query = {name: request.query.get(name, "").strip() for name in ("q", "verdict", "sort")}
        verdicts = self._public.verdicts() if self._public else {}
        topic, _, outcome = query["verdict"].lower().partition(":")
        order, page = query["sort"].lower() or "riskiest", request.query.get("page", "1")
        if topic and outcome not in verdicts.get(topic, ("", []))[1]:
            raise bad_request(cause("web.choice", field="verdict"))
        if order not in ORDERS:
            raise bad_request(cause("web.choice", field="sort"))
        if not (page.isdecimal() and len(page) < 6 and int(page)):
            raise bad_request(cause("web.choice", field="page"))
        words = (site_of(query["q"]) or query["q"]).casefold()
        sites = [
            site
            for site in sorted(await self._sites(topic, outcome), key=ORDERS[order])
            if words in site.name.casefold() or words in site.rating.site
        ]
        last = max(ceil(len(sites) / ON_A_PAGE), 1)
        number = min(int(page), last)
        return self._front.page(
            "sites.html",
            HTTPStatus.OK,
            section="sites",
            query=query | {"sort": order},
            verdicts=verdicts,
            orders=ORDERS,
            sites=sites[(number - 1) * ON_A_PAGE : number * ON_A_PAGE],
            found=len(sites),
            number=number,
            last=last,
            page_url=lambda to: f"{self._front.home}sites?{urlencode(query | {'page': to})}",
            pages_of=self._pages_of,
        )

    async def _sites(self, topic: str = "", outcome: str = "") -> list[ListedSite]:
        return await asyncio.to_thread(self._public.sites, topic, outcome) if self._public else []

    def _pages_of(self, site: ListedSite) -> SitePages:
        return SitePages(self._front.home, site.rating.site)
