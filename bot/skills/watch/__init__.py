"""What a chat asks of its watches: start, stop, list, or change the pace."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.alerts.schedule import next_check
from bot.conversation.commands import command_in
from bot.conversation.limits import Limits
from bot.conversation.targets import Site, Target, subjects
from bot.messages import Line, Message, Reply, remark
from bot.replies.failures import failed
from bot.skills.skill import MOST_SITES, Job, TaskSkill
from bot.skills.watch.listing import export, listing
from bot.storage import Store
from bot.wording import explain, format_date, join_words, say
from knowledge.acquire.site_lists import parse_site_list
from knowledge.clock import now
from knowledge.errors import ReadError, SetupError, Status
from knowledge.sites import site_of

WATCH, UNWATCH = "watch", "unwatch"
MOST_WATCHES = 100
LARGEST_LIST = 100_000  # bytes
MOST_NAMED = 10

PACE = re.compile(r"(?i)(?<![\w./-])(?:(?P<weekly>weekly|digest)|instant(?:ly)?)(?![\w/-]|\.\w)")
EVERYTHING = re.compile(r"(?i)(?<![\w./-])(all|everything)(?![\w/-]|\.\w)")
LIST = re.compile(
    r"(?i)\W*((what|which)( sites)? (am i|are we) (watching|following|subscribed to)"
    r"|((list|show)( me)? |what are )?(my|our) (watches|watch ?list|alerts|subscriptions))\W*"
)


class Watching:
    def __init__(self, store: Store, limits: Limits | None = None) -> None:
        self._store, self._watches, self._limits = store, store.watches, limits

    def skills(self) -> dict[str, TaskSkill]:
        """They take more sites than a chat can watch, so that they can say which were left out."""
        most = 10 * MOST_WATCHES
        return {
            WATCH: TaskSkill(self._watch, 1, most, reads=_read_on_the_spot, takes_list=True),
            UNWATCH: TaskSkill(self._unwatch, 0, most, reads=lambda *_: False, takes_list=True),
        }

    def shortcut(self, message: Message) -> Reply | None:
        """The requests that name no site, so that none is taken from the conversation."""
        name, rest = command_in(message.text)
        if name == "watching" or LIST.fullmatch(message.text):
            return self._list(message, as_file=rest.lower() == "csv")
        if name == WATCH and message.upload:
            return _refusal(message, WATCH) or self._watch_list(message, rest)
        if name == WATCH and PACE.fullmatch(rest):
            return _refusal(message, WATCH) or self._change_pace(message.chat, rest)
        if name == UNWATCH and EVERYTHING.fullmatch(rest):
            return _refusal(message, UNWATCH) or self._stop(message.chat, self._sites(message.chat))
        return None

    def _watch(self, job: Job) -> Reply:
        job.conversation.questions = []  # a site named next is not one more to watch
        if refusal := _refusal(job.message, WATCH):
            return refusal
        sites, notes, status = [], [], Status.ANSWERED
        for number, target in enumerate(job.targets):
            found = job.found[number] if job.found else None
            if not isinstance(target, Site):
                notes.append(Line(say("watch.address", site=target.site or "example.com")))
            elif isinstance(found, ReadError):
                notes.append(Line(failed(WATCH, target, found, job.message).parts[0].text))
                notes.append(Line(say("watch.unread", site=target.subject)))
                status = found.status
            else:
                sites.append(target.site)
        if refusal := self._too_many(job.message, sites):
            return refusal
        lines = self._start(job.message, sites, job.questions[0].text) + notes
        return Reply(Status.ANSWERED if sites else status, tuple(lines), WATCH, job.targets[0].site)

    def _watch_list(self, message: Message, typed: str) -> Reply:
        assert message.upload
        if message.upload.size > LARGEST_LIST:
            return remark("watch.too_large", WATCH, Status.REFUSED, most=LARGEST_LIST // 1000)
        try:
            wanted = parse_site_list(message.upload.read(), say("watch.the_file"))
        except OSError:
            return remark("watch.not_downloaded", WATCH, Status.UNREACHABLE)
        except SetupError as error:
            return Reply(Status.UNREADABLE, (Line(explain(error.cause)),), WATCH)
        words = {word: site_of(word) for word in re.findall(r"[^\s,;]+", PACE.sub("", typed))}
        sites = [*filter(None, words.values()), *wanted.sites]
        if refusal := self._too_many(message, sites):
            return refusal
        lines = self._start(message, sites, typed)
        if not all(words.values()):
            lines.append(Line(say("watch.names_with_file")))
        if wanted.skipped:
            lines.append(
                Line(say("watch.skipped", lines=_few([str(n) for n, _ in wanted.skipped])))
            )
        return Reply(Status.ANSWERED, tuple(lines), WATCH)

    def _too_many(self, message: Message, sites: Sequence[str]) -> Reply | None:
        new = min(len(set(sites) - set(self._sites(message.chat))), MOST_WATCHES)
        return self._limits.watch(message, new) if self._limits and new else None

    def _start(self, message: Message, sites: Sequence[str], words: str) -> list[Line]:
        """`words` may ask for a pace."""
        chat = message.chat
        due, unread, files, notes = {}, [], [], []
        for site in dict.fromkeys(sites):
            if not (held := self._store.stored_site(site)):
                due[site] = now()
                unread.append(site)
            elif not held.from_the_web:
                files.append(site)
            else:
                due[held.site] = next_check(held.site, now())
                if held.site != site:
                    notes.append(say("watch.parent", site=site, parent=held.site))
                if held.failure:
                    notes.append(say("watch.failing", site=site, cause=held.failure))
        left_out = self._watches.add(chat, due.items(), MOST_WATCHES)
        if message.alerting and message.alerting.server:
            self._store.chats.place([chat], message.alerting.server)
        notes = notes[:MOST_SITES]
        unread = [site for site in unread if site not in left_out]
        for key, some in (("not_read_yet", unread), ("file", files), ("full", left_out)):
            if some:
                notes.append(say(f"watch.{key}", sites=self._named(some), most=MOST_WATCHES))
        lines = [Line(note) for note in notes]
        if started := [site for site in due if site not in left_out]:
            done = Line(say("watch.done", sites=self._named(started)), strong=True)
            lines = [done, self._pace(chat, words), *lines]
        return lines

    def _change_pace(self, chat: str, words: str) -> Reply:
        if not self._sites(chat):
            return remark("watch.pace_first", WATCH)
        return Reply(Status.ANSWERED, (self._pace(chat, words),), WATCH)

    def _pace(self, chat: str, words: str) -> Line:
        """Sets the pace that `words` ask for, if any, and says which now holds."""
        if asked := PACE.search(words):
            self._store.outbox.set_weekly(chat, bool(asked["weekly"]))
        digest = self._store.outbox.digest_at(chat)
        return Line(
            say("watch.weekly", day=format_date(digest.date())) if digest else say("watch.at_once")
        )

    def _unwatch(self, job: Job) -> Reply:
        job.conversation.questions = []
        if refusal := _refusal(job.message, UNWATCH):
            return refusal
        watched = self._sites(job.message.chat)
        if watched and (not job.targets or EVERYTHING.search(job.questions[0].text)):
            return remark("unwatch.confirm", UNWATCH, Status.NEEDS_SITE)
        named = [target.site for target in job.targets if target.site]
        held = {x: self._store.stored_site(x) for x in named if x not in watched}
        return self._stop(job.message.chat, [y.site if (y := held.get(x)) else x for x in named])

    def _stop(self, chat: str, sites: Sequence[str]) -> Reply:
        if not (watched := self._sites(chat)):
            return remark("unwatch.nothing", UNWATCH)
        self._watches.remove(chat, sites)
        lines = [
            Line(say(f"unwatch.{key}", sites=self._named(some)), strong=known)
            for key, known in (("done", True), ("not_watched", False))
            if (some := [site for site in dict.fromkeys(sites) if (site in watched) is known])
        ]
        return Reply(Status.ANSWERED, tuple(lines), UNWATCH)

    def _list(self, message: Message, as_file: bool) -> Reply:
        if not message.alerting:
            return remark("watch.undeliverable", WATCH)
        if not (watches := self._watches.of(message.chat)):
            return remark("watching.none", WATCH)
        if as_file:
            file = export(watches, subjects(self._store))
            return replace(remark("watching.file", WATCH), files=(file,))
        return Reply(Status.ANSWERED, tuple(listing(self._store, message.chat, watches)), WATCH)

    def _sites(self, chat: str) -> list[str]:
        return [watch.site for watch in self._watches.of(chat)]

    def _named(self, sites: Sequence[str]) -> str:
        names = subjects(self._store)
        return _few([names.get(site, site) for site in sites])


def _read_on_the_spot(message: Message, targets: Sequence[Target]) -> bool:
    """A few sites are, so that a mistyped one is noticed at once. More wait for their check."""
    return bool(message.alerting) and len(targets) <= MOST_SITES


def _refusal(message: Message, intent: str) -> Reply | None:
    if not message.alerting:
        return remark(f"{intent}.undeliverable", intent)
    if not message.alerting.may_manage():
        return remark("watch.not_manager", intent, Status.REFUSED)
    if intent == WATCH and not message.alerting.can_post:
        return remark("watch.cannot_post", intent, Status.REFUSED)
    return None


def _few(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], say("watch.others", number=len(names) - MOST_NAMED)]
    return join_words(names)
