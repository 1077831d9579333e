"""The schema's history. Append only: a released step never changes."""

from sqlite_utils import Database, Migrations

migrations = Migrations("fineprint")


@migrations()
def m001_sites_documents_versions_analyses(db: Database) -> None:
    db.execute("""
        create table sites (
            site text primary key,
            falls_back_to text references sites (site)  -- for a subdomain with no policy of its own
        )""")
    db.execute("""
        create table documents (
            id integer primary key,
            site text not null references sites (site),
            url text not null,
            position integer,  -- the lowest is the main policy; null once it no longer answers
            unique (site, url)
        )""")
    db.execute("""
        create table versions (
            id integer primary key,  -- a document's highest is its current one
            document integer not null references documents (id),
            sha256 text not null,
            format text not null,
            charset text,
            first_fetched_at text not null,
            fetched_at text not null,
            content blob not null
        )""")
    db.execute("create index versions_by_document on versions (document)")
    db.execute("""
        create table analyses (  -- derived from versions.content: safe to delete
            version integer primary key references versions (id),
            models_version text not null,
            analysis text not null,
            vectors blob not null
        )""")
