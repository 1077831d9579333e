"""Follow leads until one is the whole policy, and remember why the others were not."""

from collections.abc import Sequence
from dataclasses import replace

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.network.transport import TooSlow
from knowledge.acquire.site.leads.anchors import Anchor, anchors_of
from knowledge.acquire.site.leads.chapters import SHORT_OPENING, chapter_links, loose_links
from knowledge.acquire.site.leads.links import Lead, named_links, onward_links, policy_links
from knowledge.acquire.site.leads.locales import marks_of
from knowledge.acquire.site.leads.offers import asks_for_a_country, is_only_a_part, listed_offers
from knowledge.acquire.site.leads.owners import Owner
from knowledge.acquire.site.parts import STANDS_ALONE, with_chapters, with_supplements
from knowledge.acquire.site.sheets import with_linked_styles
from knowledge.acquire.site.variants import after_scripts, in_english, with_scripted_parts
from knowledge.document.formats import Format, packed_format
from knowledge.document.names import LEGAL, OUTDATED, PRIVACY, TERMS, is_supplement
from knowledge.document.page import Page
from knowledge.document.refusals import require_policy
from knowledge.document.text import PolicyPage, has_scripts
from knowledge.editions import ANYONE, Asker, Offer, best_offers
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import same_author

MOST_LINKS = 3  # from one page
MOST_FAILURES = 3
DEEPEST = 2  # hubs between a link and the policy

Pages = list[PolicyPage]


class PolicySearch:
    """The state of one search for a policy: the addresses tried, and how they failed.

    `home` is the site's home page. With `given`, a person chose the address, so its page is
    accepted whoever it is written for. `on_site` says that the leads are the site's own, though
    there is no `home`. From a list of editions, the search takes the best for `asker`.
    """

    def __init__(
        self,
        visit: Visit,
        home: Page | None,
        *,
        given: bool = False,
        on_site: bool = False,
        asker: Asker = ANYONE,
    ) -> None:
        self.terms_links: list[str] = []  # to terms of service, from the pages on the way
        self.is_stuck = False  # a page that should be the policy could not be read
        self._visit, self._home, self._given = visit, home, given
        self._on_site, self._asker = on_site, asker
        self._owner = Owner(home or Page("", b"", Format.HTML))
        self._failures: list[ReadError] = []
        self._dead_link = ""
        self._tried: set[str] = set()
        self._footers: list[Anchor] = []

    def note_failure(self, error: ReadError) -> None:
        """Remember a failure, unless it only says that a page is not the policy."""
        if error.status is not Status.NO_POLICY:
            self._failures.append(error)

    @property
    def is_failing(self) -> bool:
        """Whether the site has failed so often that guessing on would only waste time."""
        return len(self._failures) >= MOST_FAILURES

    def best_error(self) -> ReadError:
        """Return the error that best explains why the search found nothing."""
        reason = cause("finder.no_link")
        if self._dead_link:
            reason = cause("finder.dead_link", url=self._dead_link)
        return next(iter(self._failures), ReadError(Status.NO_POLICY, reason))

    def try_links_on(self, page: Page) -> Pages | None:
        """Try the policy links on one of the site's own pages, and return the first policy."""
        anchors = anchors_of(page)
        self._footers += anchors
        self.terms_links += named_links(anchors, page.url, TERMS)[:1]
        leads = policy_links(anchors, page.url, self._owner)
        on_privacy = [x for x in anchors if PRIVACY.search(f"{x.label} {x.href}")]
        offers = _unless_beside_a_policy(listed_offers(page, on_privacy), leads)
        offers = [offer for offer in offers if PRIVACY.search(offer.url)]
        for lead in [*self._leads_to(offers), *leads[:MOST_LINKS]]:
            if (lead.plain or not self.is_stuck) and (pages := self.try_lead(lead)):
                return _offering(pages, offers)
        return None

    def try_links_at(self, url: str) -> Pages | None:
        """Fetch a page such as a legal hub, and try the policy links on it."""
        if self.is_stuck:
            return None
        try:
            page = self._visit.fetch(url)
        except TooSlow:
            raise
        except ReadError:
            return None
        # A sign-in link may lead on to another company's page, with that company's policy.
        return self.try_links_on(page) if same_author(url, page.url) else None

    def try_lead(self, lead: Lead) -> Pages | None:
        """Return the policy that `lead` leads to, or remember the failure and return None.

        Raises ReadError only when time has run out.
        """
        if lead.url in self._tried:
            return None
        try:
            return self.fetch_policy(lead)
        except TooSlow:
            raise
        except ReadError as error:
            self.note_failure(error)
            if lead.plain and not lead.guessed:
                self._dead_link = self._dead_link or lead.url
                if error.status is not Status.NO_POLICY and not self.is_stuck:
                    self.is_stuck = True
                    self._failures.insert(0, error)
            # A guess fails in these ways only at a page that calls itself the policy.
            elif lead.guessed and error.status in (Status.UNREADABLE, Status.UNSUPPORTED_LANGUAGE):
                self.is_stuck = True
        return None

    def fetch_policy(self, lead: Lead, depth: int = 0) -> Pages:
        """Return the whole policy that `lead` is or leads to. Raises ReadError.

        A hub or a summary gives way to the policy that it links to. `depth` counts those so far.
        """
        pages = self._follow(lead, depth)
        main = pages[0]
        if lead.edition is None or main.edition.regions:
            return pages
        if marks_of(main.page.url).edition.differs_from(lead.edition):
            return pages  # the site sent us on to the edition for our own address
        return [replace(main, edition=lead.edition), *pages[1:]]

    def _follow(self, lead: Lead, depth: int) -> Pages:
        self._tried.add(lead.url)
        text, refusal = self._fetch_text(lead)
        mismatch = self._mismatch(text, lead, is_whole=not refusal)
        refusal = mismatch or refusal
        if refusal and not (self._is_on_privacy(text, lead) and _may_lead_on(refusal)):
            raise refusal
        anchors = anchors_of(text.page)
        onward = self._onward_leads(text, anchors, is_whole=not refusal) if depth < DEEPEST else []
        chapters = [] if mismatch else chapter_links(text, anchors, is_whole=not refusal)
        offers = [] if mismatch else _editions_listed(text, anchors, onward, is_whole=not refusal)
        if offers and depth < DEEPEST:
            onward, chapters = self._leads_to(offers), []
            refusal = refusal or ReadError(Status.NO_POLICY, cause("page.not_a_policy"))
            # In this list, a bare "California" is a privacy notice too.
            self._footers += [replace(x, label=f"{x.label} privacy") for x in anchors if x.in_body]
        elif chapters:  # one chapter reads like a policy too, and a breadcrumb leads away from it
            onward = [
                link for link in onward if link.plain and not text.page.url.startswith(link.url)
            ]
        elif refusal and not mismatch and not onward:
            chapters = loose_links(text)
            if len(chapters) == 1:  # the policy has moved
                moved_to = chapters.pop()
                if depth < DEEPEST:
                    onward = [Lead(moved_to, plain=False)]
        for other in [link for link in onward if link.url not in chapters][:MOST_LINKS]:
            if refusal and not self._given:
                self._footers += anchors
            try:
                pages = self.fetch_policy(other, depth + 1)
            except ReadError as error:
                exists = other.plain and error.status is not Status.NO_POLICY
                if exists and text.words < STANDS_ALONE:  # a summary can't answer for the whole
                    raise
                continue
            if refusal or sum(part.words for part in pages) > text.words:
                return _offering(pages, offers)
        if refusal and not chapters:
            raise refusal
        return self._with_parts(text, anchors, chapters, is_whole=not refusal)

    def _with_parts(
        self,
        text: PolicyPage,
        anchors: Sequence[Anchor],
        chapters: Sequence[str],
        *,
        is_whole: bool,
    ) -> Pages:
        """Add chapters and supplements. Unless `is_whole`, the chapters must make it a policy."""
        self._tried.update(chapters)  # if one is lost, another must not answer alone
        pages = with_chapters(text, chapters, self._visit, self._home)
        if not is_whole:
            pages[1:] = [part for part in pages[1:] if not self._owner.is_for_others(part.name)]
            require_policy(text.title, [sentence for page in pages for sentence in page.sentences])
        by_site = self._on_site or (self._home and same_author(self._home.url, text.page.url))
        footers = [
            *self._footers,
            *(anchor for anchor in anchors if by_site or (not is_whole and anchor.in_body)),
        ]
        return with_supplements(pages, self._visit, self._home, footers)

    def _fetch_text(self, lead: Lead) -> tuple[PolicyPage, ReadError | None]:
        """Return the page's text, in English and after its scripts, with its refusal or None."""
        page = self._visit.fetch(lead.url)
        if lead.guessed and not page.content.strip():
            raise ReadError(Status.NO_POLICY, cause("page.not_found"))
        text = PolicyPage.from_page(with_linked_styles(page, self._visit))
        refusal = text.refusal()
        if not refusal:
            return with_scripted_parts(text, self._visit), None
        if refusal.status in (Status.BLOCKED, Status.REFUSED):
            return text, refusal
        # Many sites answer every address with their home page. An app's shell is the same too.
        is_home = self._home is not None and page.content == self._home.content
        named_privacy = not is_home and bool(
            PRIVACY.search(text.name) or packed_format(page.content)
        )
        is_app_route = is_home and text.is_shell and not (lead.guessed and anchors_of(page))
        if not named_privacy and not is_app_route and (lead.guessed or is_home):
            raise ReadError(Status.NO_POLICY, cause("page.not_found"))
        if error := text.soft_error():
            raise error
        if refusal.status is Status.UNSUPPORTED_LANGUAGE:
            text = in_english(text, self._visit)
        elif text.is_shell or (named_privacy and self._visit.can_render and has_scripts(page)):
            anchors = anchors_of(page)
            onward = self._onward_leads(text, anchors, is_whole=False)
            is_hub = any(link.plain for link in onward) or _editions_listed(
                text, anchors, onward, is_whole=False
            )
            if not is_hub and len(chapter_links(text, anchors, is_whole=False)) < 2:
                text = after_scripts(text, self._visit)
        return text, text.refusal()

    def _onward_leads(
        self, text: PolicyPage, anchors: Sequence[Anchor], *, is_whole: bool
    ) -> list[Lead]:
        """Return the untried addresses at which the page says that the policy itself is."""
        leads = onward_links(text, anchors, self._owner, is_whole=is_whole)
        return [lead for lead in leads if lead.url not in self._tried]

    def _leads_to(self, offers: Sequence[Offer]) -> list[Lead]:
        best = best_offers(offers, self._asker)[:MOST_LINKS]
        return [Lead(offer.url, edition=offer.edition) for offer in best]

    def _is_on_privacy(self, text: PolicyPage, lead: Lead) -> bool:
        linked = lead.plain and not lead.guessed and not self._given
        return linked or bool(PRIVACY.search(text.name) or LEGAL.search(text.name))

    def _mismatch(self, text: PolicyPage, lead: Lead, *, is_whole: bool) -> ReadError | None:
        """Return why a page is not the policy for this site's users, or None if it may be."""
        if lead.edition is not None and is_only_a_part(text.name, text.sentences):
            return ReadError(Status.NO_POLICY, cause("finder.only_a_part"))
        if self._given:
            return None
        if self._owner.is_for_others(text.name) or (is_supplement(text.name) and not lead.plain):
            return ReadError(Status.NO_POLICY, cause("finder.other_audience"))
        if OUTDATED.search(text.name):
            return ReadError(Status.NO_POLICY, cause("finder.old_edition"))
        if is_whole and not lead.plain and not text.says_it_is_a_policy:
            return ReadError(Status.NO_POLICY, cause("finder.article"))
        if is_whole and self._home and not self._owner.is_named_in(lead.url, text.sentences):
            return ReadError(Status.NO_POLICY, cause("finder.other_company"))
        return None


def _may_lead_on(refusal: ReadError) -> bool:
    """Return whether a page refused for this reason could be a hub or a table of contents."""
    return refusal.status in (Status.NO_POLICY, Status.UNREADABLE)


def _editions_listed(
    text: PolicyPage, anchors: Sequence[Anchor], leads: Sequence[Lead], *, is_whole: bool
) -> list[Offer]:
    """Return the editions that a page lists in place of a policy."""
    if is_whole and not (text.words < SHORT_OPENING and asks_for_a_country(text.sentences)):
        return []
    offers = listed_offers(text.page, [anchor for anchor in anchors if anchor.in_body])
    elsewhere = [offer for offer in offers if offer.url != text.page.url]
    if is_whole and len(elsewhere) < len(offers):
        return []  # it is itself one of them
    return _unless_beside_a_policy(elsewhere, leads)


def _unless_beside_a_policy(offers: list[Offer], leads: Sequence[Lead]) -> list[Offer]:
    """Beside a link to the policy for everyone, those that name regions lead to its supplements."""
    urls = {offer.url for offer in offers}
    return [] if any(lead.plain and lead.url not in urls for lead in leads) else offers


def _offering(pages: Pages, offers: Sequence[Offer]) -> Pages:
    return [replace(pages[0], offers=tuple(offers) or pages[0].offers), *pages[1:]]
