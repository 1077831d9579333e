"""/watch, /unwatch and /watching: start, stop and list a chat's watches, and set their pace."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.alerts.schedule import next_check
from bot.conversation.regions import region_names
from bot.conversation.targets import Site, Target, imported_names
from bot.messages import Line, Message, Reply, remark
from bot.replies.failures import failed
from bot.skills.skill import MOST_SITES, Skill, Turn
from bot.skills.watch.listing import export, listing
from bot.wording import current_language, explain, format_date, join_words, say
from knowledge.api.documents import parse_site_list
from knowledge.clock import now
from knowledge.errors import ReadError, SetupError, Status

MOST_WATCHES = 100
LARGEST_LIST = 100_000  # bytes
MOST_NAMED = 10


def _watch(turn: Turn) -> Reply:
    sites, notes, status = [], [], Status.ANSWERED
    for number, target in enumerate(turn.targets):
        policy = turn.policies[number] if turn.policies else None
        if not isinstance(target, Site):
            notes.append(Line(say("watch.address", site=target.site or "example.com")))
        elif isinstance(policy, ReadError):
            notes.append(Line(failed("watch", target, policy, turn.message).parts[0].text))
            notes.append(Line(say("watch.unread", site=target.subject)))
            status = policy.status
        else:
            sites.append(target.site)
    reply = _start(turn, sites, notes)
    return replace(reply, status=reply.status if sites else status, site=turn.targets[0].site)


def _watch_file(turn: Turn) -> Reply:
    upload, mentions = turn.message.upload, turn.request.mentions
    assert upload
    if upload.size > LARGEST_LIST:
        return remark("watch.too_large", "watch", Status.REFUSED, most=LARGEST_LIST // 1000)
    try:
        wanted = parse_site_list(upload.read(), say("watch.the_file"))
    except OSError:
        return remark("watch.not_downloaded", "watch", Status.UNREACHABLE)
    except SetupError as error:
        return Reply(Status.UNREADABLE, (Line(explain(error.cause)),), "watch")
    notes = []
    if not all(mention.site for mention in mentions):
        notes.append(Line(say("watch.names_with_file")))
    if wanted.skipped:
        notes.append(Line(say("watch.skipped", lines=_few([str(n) for n, _ in wanted.skipped]))))
    return _start(turn, [*(x.site for x in mentions if x.site), *wanted.sites], notes)


def _start(turn: Turn, sites: Sequence[str], closing: list[Line]) -> Reply:
    message, store, limits = turn.message, turn.store, turn.services.limits
    new = min(len(set(sites) - set(_watched(turn))), MOST_WATCHES)
    if limits and new and (refusal := limits.watch(message, new)):
        return refusal
    due, unread, files, notes = {}, [], [], []
    for site in dict.fromkeys(sites):
        stored = store.stored_site(site)
        if not stored:
            due[site] = now()
            unread.append(site)
        elif not stored.from_the_web:
            files.append(site)
        else:
            due[stored.site] = next_check(stored.site, now())
            if stored.site != site:
                notes.append(say("watch.parent", site=site, parent=stored.site))
            edition = stored.versions[0].edition
            if turn.region and edition.regions and not edition.covers(turn.region):
                regions = region_names(edition.regions)
                notes.append(say("region.source.watched", site=site, regions=regions))
            if stored.failure:
                notes.append(say("watch.failing", site=site, cause=stored.failure))
    with store.transaction():  # /forget marks the conversation first, and then waits for this
        if turn.conversation.forgotten:
            return remark("forget.withdrawn", "watch", Status.REFUSED)
        left_out = store.watches.add(message.chat, due.items(), MOST_WATCHES)
        store.chats.set_language(message.chat, current_language())
    if message.alerting and message.alerting.server:
        store.chats.place([message.chat], message.alerting.server)
    notes = notes[:MOST_SITES]
    unread = [site for site in unread if site not in left_out]
    for key, some in (("not_read_yet", unread), ("file", files), ("full", left_out)):
        if some:
            notes.append(say(f"watch.{key}", sites=_named(turn, some), most=MOST_WATCHES))
    lines = [*map(Line, notes), *closing]
    if started := [site for site in due if site not in left_out]:
        done = Line(say("watch.done", sites=_named(turn, started)), strong=True)
        lines = [done, _set_pace(turn), *lines]
    return Reply(Status.ANSWERED, tuple(lines), "watch")


def _change_pace(turn: Turn) -> Reply:
    if not _watched(turn):
        return remark("watch.pace_first", "watch")
    return Reply(Status.ANSWERED, (_set_pace(turn),), "watch")


def _set_pace(turn: Turn) -> Line:
    """Set the pace that the request asks for, if any, and say which now holds."""
    chat, outbox, options = turn.message.chat, turn.store.outbox, turn.request.options
    if options & {"weekly", "instant"}:
        outbox.set_weekly(chat, weekly="weekly" in options)
    if digest := outbox.digest_at(chat):
        return Line(say("watch.weekly", day=format_date(digest.date())))
    return Line(say("watch.at_once"))


def _unwatch(turn: Turn) -> Reply:
    watched = _watched(turn)
    if not watched:
        return remark("unwatch.nothing", "unwatch")
    if turn.request.intent == "unwatch_all":
        sites = watched
    elif not turn.targets or "everything" in turn.request.options:
        return remark("unwatch.confirm", "unwatch", Status.NEEDS_SITE)
    else:
        sites = []
        for site in filter(None, (target.site for target in turn.targets)):
            stored = None if site in watched else turn.store.stored_site(site)
            sites.append(stored.site if stored else site)  # a subdomain may use its parent's policy
    turn.store.watches.remove(turn.message.chat, sites)
    lines = []
    if stopped := [site for site in dict.fromkeys(sites) if site in watched]:
        lines.append(Line(say("unwatch.done", sites=_named(turn, stopped)), strong=True))
    if unknown := [site for site in dict.fromkeys(sites) if site not in watched]:
        lines.append(Line(say("unwatch.not_watched", sites=_named(turn, unknown))))
    return Reply(Status.ANSWERED, tuple(lines), "unwatch")


def _list(turn: Turn) -> Reply:
    if not turn.message.alerting:
        return remark("watch.undeliverable", "watch")
    watches = turn.store.watches.of(turn.message.chat)
    if not watches:
        return remark("watching.none", "watch")
    if "csv" in turn.request.options:
        file = export(watches, imported_names(turn.store))
        return replace(remark("watching.file", "watch"), files=(file,))
    return Reply(Status.ANSWERED, tuple(listing(turn.store, turn.message.chat, watches)), "watch")


def _managers_only(intent: str, change: Callable[[Turn], Reply]) -> Callable[[Turn], Reply]:
    """Return `change` behind the checks that the chat can get alerts and the asker may set them."""

    def answer(turn: Turn) -> Reply:
        if turn.request.intent == intent:
            turn.conversation.request = None  # a site named next is not one more to watch
        alerting = turn.message.alerting
        if not alerting:
            return remark(f"{intent}.undeliverable", intent)
        try:
            if not alerting.may_manage():
                return remark("watch.not_manager", intent, Status.REFUSED)
        except OSError:
            return remark("watch.manager_unknown", intent, Status.UNREACHABLE)
        if intent == "watch" and not alerting.can_post:
            return remark("watch.cannot_post", intent, Status.REFUSED)
        return change(turn)

    return answer


def _few_enough_to_load(message: Message, targets: Sequence[Target]) -> bool:
    """A few sites are read at once, so that a mistyped one is noticed. More wait for a check."""
    return bool(message.alerting) and len(targets) <= MOST_SITES


def _watched(turn: Turn) -> list[str]:
    return [watch.site for watch in turn.store.watches.of(turn.message.chat)]


def _named(turn: Turn, sites: Sequence[str]) -> str:
    names = imported_names(turn.store)
    return _few([names.get(site, site) for site in sites])


def _few(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], say("watch.others", count=len(names) - MOST_NAMED)]
    return join_words(names)


MOST_TAKEN = 10 * MOST_WATCHES  # more than a chat can watch, so as to say which were left out
WATCHES = (
    Skill(
        ["watch"],
        _managers_only("watch", _watch),
        fewest_sites=1,
        most_sites=MOST_TAKEN,
        needs_policies=_few_enough_to_load,
    ),
    Skill(["watch_file"], _managers_only("watch", _watch_file)),
    Skill(["watch_pace"], _managers_only("watch", _change_pace)),
    Skill(
        ["unwatch"],
        _managers_only("unwatch", _unwatch),
        most_sites=MOST_TAKEN,
        needs_policies=lambda *_: False,
    ),
    Skill(["unwatch_all"], _managers_only("unwatch", _unwatch)),
    Skill(["watching"], _list),
)
