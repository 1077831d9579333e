"""Follow leads until one is the whole policy, and remember why the others were not."""

from collections.abc import Sequence

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.network.transport import TooSlow
from knowledge.acquire.site.leads.anchors import Anchor, anchors_of
from knowledge.acquire.site.leads.chapters import chapter_links, loose_links
from knowledge.acquire.site.leads.links import Lead, named_links, onward_links, policy_links
from knowledge.acquire.site.leads.owners import Owner
from knowledge.acquire.site.parts import STANDS_ALONE, with_chapters, with_supplements
from knowledge.acquire.site.variants import after_scripts, in_english
from knowledge.document.formats import Format
from knowledge.document.formats.pdf import is_pdf
from knowledge.document.names import LEGAL, OUTDATED, PRIVACY, TERMS, is_supplement
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage, has_scripts, require_policy
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import same_author

MOST_LINKS = 3  # from one page
MOST_FAILURES = 3
DEEPEST = 2  # hubs between a link and the policy

Pages = list[PolicyPage]


class Search:
    """`home` is the site's home page. With `given`, a page is read whoever it is written for."""

    def __init__(self, visit: Visit, home: Page | None, given: bool = False) -> None:
        self.terms: list[str] = []  # those linked from the pages on the way
        self.is_stuck = False  # a page that should be the policy could not be read
        self._visit, self._home, self._given = visit, home, given
        self._owner = Owner(home or Page("", b"", Format.HTML))
        self._failures: list[ReadError] = []
        self._dead_link = ""
        self._tried: set[str] = set()
        self._footers: list[Anchor] = []

    def note(self, error: ReadError) -> None:
        if error.status is not Status.NO_POLICY:
            self._failures.append(error)

    @property
    def is_failing(self) -> bool:
        """Whether the site has failed so often that guessing on would only waste time."""
        return len(self._failures) >= MOST_FAILURES

    def failure(self) -> ReadError:
        reason = cause("finder.no_link")
        if self._dead_link:
            reason = cause("finder.dead_link", url=self._dead_link)
        return next(iter(self._failures), ReadError(Status.NO_POLICY, reason))

    def follow(self, page: Page) -> Pages | None:
        """Try the policy links on one of the site's own pages."""
        anchors = anchors_of(page)
        self._footers += anchors
        self.terms += named_links(anchors, page.url, TERMS)[:1]
        for lead in policy_links(anchors, page.url, self._owner)[:MOST_LINKS]:
            if (lead.plain or not self.is_stuck) and (pages := self.attempt(lead)):
                return pages
        return None

    def look_through(self, url: str) -> Pages | None:
        """Try the policy links on a page such as a legal hub."""
        if self.is_stuck:
            return None
        try:
            page = self._visit.fetch(url)
        except TooSlow:
            raise
        except ReadError:
            return None
        # A sign-in link may lead on to another company's page, with that company's policy.
        return self.follow(page) if same_author(url, page.url) else None

    def attempt(self, lead: Lead) -> Pages | None:
        """As `read`, but notes a failure. Raises only when time has run out."""
        if lead.url in self._tried:
            return None
        try:
            return self.read(lead)
        except TooSlow:
            raise
        except ReadError as error:
            self.note(error)
            if lead.plain and not lead.guessed:
                self._dead_link = self._dead_link or lead.url
                if error.status is not Status.NO_POLICY and not self.is_stuck:
                    self.is_stuck = True
                    self._failures.insert(0, error)
            # A guess fails in these ways only at a page that calls itself the policy.
            elif lead.guessed and error.status in (Status.UNREADABLE, Status.UNSUPPORTED_LANGUAGE):
                self.is_stuck = True
        return None

    def read(self, lead: Lead, depth: int = 0) -> Pages:
        """The whole policy that `lead` is or leads to. Raises ReadError."""
        self._tried.add(lead.url)
        found, fault = self._open(lead)
        misfit = self._misfit(found, lead, is_whole=not fault)
        fault = misfit or fault
        if fault and not (self._is_on_privacy(found, lead) and _may_lead_on(fault)):
            raise fault
        anchors = anchors_of(found.page)
        onward = self._onward(found, anchors, is_whole=not fault) if depth < DEEPEST else []
        chapters = [] if misfit else chapter_links(found, anchors, is_whole=not fault)
        if chapters:  # one chapter reads like a policy too, and a breadcrumb leads away from it
            onward = [x for x in onward if x.plain and not found.page.url.startswith(x.url)]
        elif fault and not misfit and not onward:
            chapters = loose_links(found)
            if len(chapters) == 1:  # it has moved
                chapters, onward = [], [Lead(x, plain=False) for x in chapters if depth < DEEPEST]
        for other in [x for x in onward if x.url not in chapters][:MOST_LINKS]:
            self._footers += anchors if fault and not self._given else []
            try:
                pages = self.read(other, depth + 1)
            except ReadError as error:
                exists = other.plain and error.status is not Status.NO_POLICY
                if exists and found.words < STANDS_ALONE:  # a summary can't answer for the whole
                    raise
                continue
            if fault or sum(x.words for x in pages) > found.words:
                return pages
        if fault and not chapters:
            raise fault
        self._tried.update(chapters)  # if one is lost, another must not answer alone
        pages = with_chapters(found, chapters, self._visit, self._home)
        if fault:
            pages[1:] = [x for x in pages[1:] if not self._owner.is_for_others(x.name)]
            require_policy(found.title, [x for page in pages for x in page.sentences])
        own = self._home and same_author(self._home.url, found.page.url)
        footers = [*self._footers, *(x for x in anchors if own or (fault and x.in_body))]
        return with_supplements(pages, self._visit, self._home, footers)

    def _open(self, lead: Lead) -> tuple[PolicyPage, ReadError | None]:
        """The page's text, in English and after its scripts, and its fault if it has one."""
        page = self._visit.fetch(lead.url)
        if lead.guessed and not page.content.strip():
            raise ReadError(Status.NO_POLICY, cause("page.not_found"))
        found = PolicyPage.from_page(page)
        fault = found.refusal()
        if not fault or fault.status in (Status.BLOCKED, Status.REFUSED):
            return found, fault
        # Many sites answer every address with their home page. An app's shell is the same too.
        is_home = self._home is not None and page.content == self._home.content
        named = not is_home and (bool(PRIVACY.search(found.name)) or is_pdf(page.content))
        routed = is_home and found.is_shell and not (lead.guessed and anchors_of(page))
        if not named and not routed and (lead.guessed or is_home):
            raise ReadError(Status.NO_POLICY, cause("page.not_found"))
        if error := found.soft_error():
            raise error
        if fault.status is Status.UNSUPPORTED_LANGUAGE:
            found = in_english(found, self._visit)
        elif found.is_shell or (named and self._visit.can_render and has_scripts(page)):
            anchors = anchors_of(page)
            is_hub = any(x.plain for x in self._onward(found, anchors, is_whole=False))
            if not is_hub and len(chapter_links(found, anchors, is_whole=False)) < 2:
                found = after_scripts(found, self._visit)
        return found, found.refusal()

    def _onward(self, found: PolicyPage, anchors: Sequence[Anchor], is_whole: bool) -> list[Lead]:
        leads = onward_links(found, anchors, self._owner, is_whole)
        return [lead for lead in leads if lead.url not in self._tried]

    def _is_on_privacy(self, found: PolicyPage, lead: Lead) -> bool:
        linked = lead.plain and not lead.guessed and not self._given
        return linked or bool(PRIVACY.search(found.name) or LEGAL.search(found.name))

    def _misfit(self, found: PolicyPage, lead: Lead, is_whole: bool) -> ReadError | None:
        """Why a page is not the policy for this site's users, however much it reads like one."""
        if self._given:
            return None
        if self._owner.is_for_others(found.name) or (is_supplement(found.name) and not lead.plain):
            return ReadError(Status.NO_POLICY, cause("finder.other_audience"))
        if OUTDATED.search(found.name):
            return ReadError(Status.NO_POLICY, cause("finder.old_edition"))
        if is_whole and not lead.plain and not found.says_it_is_a_policy:
            return ReadError(Status.NO_POLICY, cause("finder.article"))
        if is_whole and self._home and not self._owner.is_named_in(lead.url, found.sentences):
            return ReadError(Status.NO_POLICY, cause("finder.other_company"))
        return None


def _may_lead_on(fault: ReadError) -> bool:
    return fault.status in (Status.NO_POLICY, Status.UNREADABLE)
