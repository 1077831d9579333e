"""The schema's history. A released step never changes, and its number is the store's format.

Times are ISO 8601 in UTC, to the second, so that they sort as text.
"""

from sqlite_utils import Database, Migrations

CURRENT_FORMAT = 6

migrations = Migrations("fineprint")


def format_of(db: Database) -> int:
    """Return the number of the last step applied, or 0 if `db` is not Fineprint's. Never writes."""
    if not db.execute("pragma table_info(_sqlite_migrations)").fetchall():
        return 0
    steps = db.execute("select name from _sqlite_migrations where migration_set = 'fineprint'")
    return max((int(name[1:4]) for (name,) in steps), default=0)


@migrations()
def m004_leases(db: Database) -> None:
    """Create format 4, the first that was released. Its databases record this step's name."""
    db.execute("""
        create table sites (
            id integer primary key autoincrement,  -- never reused, so that readers notice a new one
            site text not null unique,
            falls_back_to text references sites (site),  -- a subdomain with no policy of its own
            fell_back_at text,
            addresses text not null default '[]',  -- JSON: where an archive says the policy is
            unread text,  -- JSON: linked parts that couldn't be fetched; null if none was tried
            failed_at text,  -- the last refresh, if it failed
            failure text
        )""")
    db.execute("""
        create table names (  -- what an archive calls a site
            id integer primary key autoincrement,
            name text not null unique,
            site text not null references sites (site)
        )""")
    db.execute("""
        create table documents (
            id integer primary key,
            site text not null references sites (site),
            url text not null,
            version integer references versions (id),  -- the one that is current, if any is
            position integer,  -- among the current ones; the lowest is the main policy
            unique (site, url),
            check ((version is null) = (position is null))
        )""")
    db.execute("""
        create table versions (  -- a document's history is in order of (first_fetched_at, id)
            id integer primary key autoincrement,
            document integer not null references documents (id),
            sha256 text not null references contents (sha256),
            format text not null,
            charset text,
            origin text not null,  -- fetched, added or imported
            first_fetched_at text not null,  -- if imported, when the archive recorded it
            fetched_at text not null,
            etag text,
            last_modified text,
            dated integer not null default 1,  -- 0: its times are only an upper bound
            technical integer not null default 0,  -- 1: only an archive's extraction changed
            screened integer not null default 1  -- 0: imported history, which may be no policy
        )""")
    db.execute("create index versions_by_document on versions (document, first_fetched_at)")
    db.execute("""
        create table contents (
            sha256 text primary key,  -- of the bytes before compression
            zlib blob not null
        )""")
    db.execute("""
        create table homes (  -- only the latest: it is kept for its footer, and changes daily
            site text primary key references sites (site),
            url text not null,
            format text not null,
            charset text,
            fetched_at text not null,
            etag text,
            last_modified text,
            zlib blob not null
        )""")
    db.execute("""
        create table analyses (  -- derived from contents: safe to delete
            version integer primary key references versions (id),
            models_version text not null,
            analysis text not null,  -- JSON
            vectors blob not null  -- little-endian float16, a row for each sentence
        )""")
    db.execute("""
        create table chats (  -- all that is kept of people: deleting a row deletes the rest
            address text primary key,  -- platform:chat, and :topic where it is in one
            digest_at text,  -- its next digest; null if alerts come at once
            server text  -- its Discord server, so that leaving one erases all of its channels
        )""")
    db.execute("create index chats_by_digest on chats (digest_at)")
    db.execute("""
        create table watched (
            site text primary key,
            due_at text not null,  -- its next check
            alerts integer not null default 0,  -- changes that its watchers were told of
            alerted_at text,
            failures integer not null default 0,  -- checks in a row
            failure text,
            editions text not null default '[]'  -- JSON: what new copies are compared with
        )""")
    db.execute("create index watched_by_time on watched (due_at)")
    db.execute("""
        create table watches (
            chat text not null references chats (address) on delete cascade,
            site text not null references watched (site) on delete cascade,
            primary key (chat, site)
        )""")
    db.execute("create index watches_by_site on watches (site)")
    db.execute("""
        create trigger unwatched after delete on watches begin
            delete from watched where site = old.site
                and not exists (select 1 from watches where site = old.site);
            delete from chats where address = old.chat
                and not exists (select 1 from watches where chat = old.chat);
        end""")
    db.execute("""
        create table outbox (  -- a row is deleted once it is sent
            id integer primary key autoincrement,
            chat text not null references chats (address) on delete cascade,
            site text,  -- null for a digest
            parts text not null,  -- JSON: a list
            due_at text,  -- null while it waits for a digest
            pages_sent integer not null default 0,
            attempts integer not null default 0,  -- that failed in a row
            foreign key (chat, site) references watches (chat, site) on delete cascade
        )""")
    db.execute("create index outbox_by_chat on outbox (chat, site)")
    db.execute("""
        create table facts (  -- what the adapters remember between runs; nothing about people
            name text primary key,
            value text not null
        )""")
    db.execute("""
        create table leases (  -- sites that are with a worker; a row goes when its job ends
            site text primary key,
            lapses integer not null default 0  -- workers that fell silent while they held it
        )""")


@migrations()
def m005_causes_and_footers(db: Database) -> None:
    """Store a failure as a Cause in JSON, and a home page with the opt-outs in its footer."""
    for table in ("sites", "watched"):
        db.execute(f"""
            update {table} set failure = json_object(
                'code', 'store.as_recorded', 'values', json_object('text', failure))
            where failure is not null""")
    # JSON. Format 4's analyses are all out of date, and analysing a site again fills this in.
    db.execute("alter table homes add column footer text not null default '[]'")


@migrations()
def m006_editions_and_profiles(db: Database) -> None:
    """Add editions, profiles, verdicts, candidates and each chat's language, and drop leases."""
    _add_editions(db)
    _add_profiles(db)
    _drop_leases(db)
    _add_verdicts(db)
    _add_candidates(db)
    _widen_pdf_causes(db)
    _add_chats_language(db)


def _add_chats_language(db: Database) -> None:
    db.execute("alter table chats add column language text")  # of its alerts; null for English


def _widen_pdf_causes(db: Database) -> None:
    """These failures are any packed format's, and name it."""
    for table in ("sites", "watched"):
        db.execute(f"""
            update {table} set failure = json_set(failure, '$.values.name', 'PDF',
                '$.code', replace(json_extract(failure, '$.code'), 'pdf.', 'format.'))
            where json_extract(failure, '$.code')
                in ('pdf.too_slow', 'pdf.too_large', 'pdf.encrypted', 'pdf.damaged')""")


def _add_editions(db: Database) -> None:
    """A further edition is a row of `sites` under its key: see knowledge/editions.py."""
    db.execute("alter table sites add column offers text")  # JSON: the editions that it links
    db.execute("alter table versions add column edition text")  # a tag; null in earlier formats
    db.execute("alter table versions add column archived_at text")  # by the Wayback Machine


def _add_profiles(db: Database) -> None:
    db.execute("""
        create table profiles (  -- only people who have chosen something have a row
            person text primary key,  -- platform:ID
            region text,  -- as in knowledge/regions.py
            language text
        )""")


def _add_verdicts(db: Database) -> None:
    db.execute("""
        create table verdicts (  -- derived, and safe to delete: see VerdictRow
            site text not null references sites (site) on delete cascade,
            topic text not null,
            stamp text not null,
            answer text,
            sell text,
            risk text not null,
            score integer,
            sure integer not null,
            quote text,
            url text not null,
            region text,
            fetched_at text not null,
            recorded integer not null,
            primary key (topic, site)
        ) without rowid""")
    db.execute("create index verdicts_by_site on verdicts (site)")


def _drop_leases(db: Database) -> None:
    """A check that was with a worker had been put off, and is due again."""
    db.execute("""
        update watched set due_at = strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now')
        where site in (select site from leases)""")
    db.execute("drop table leases")


def _add_candidates(db: Database) -> None:
    db.execute("""
        create table candidates (  -- new texts that wait for a second fetch: see Candidate
            site text primary key references sites (site) on delete cascade,
            digests text not null,  -- JSON
            warning text,  -- a kind of unread part, if the latest text is worse
            url text,
            due_at text not null,
            fetches integer not null default 0  -- since the first, that settled nothing
        )""")
    # JSON: the versions that a site's watchers know. They may lag behind the current ones.
    db.execute("alter table watched add column told text not null default '[]'")
    db.execute("""
        update watched set told = coalesce((
            select json_extract(value, '$.versions') from json_each(editions)
            where not json_extract(value, '$.outdated') order by key), '[]')""")
    db.execute("alter table watched drop column editions")
