-- The database is a temporary file that no other process sees, so nothing need survive a crash.
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -65536;

-- An id may come with several texts, so a record is known by a key: a hash of scope, id and text.
CREATE TABLE records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT UNIQUE,
    scope TEXT,
    id TEXT,
    time REAL,
    judged REAL,
    source TEXT,
    story TEXT,
    hidden INTEGER,
    relation TEXT,
    score REAL,
    revised TEXT,
    -- For a hidden record, the first of its group. The key is null until that record is here.
    fact_id TEXT,
    fact TEXT,
    -- The record that hid this one, or the one that it updates.
    earlier_id TEXT,
    earlier_key TEXT,
    -- The place of its latest verdict among all that were read. An edit may be undone.
    heard INTEGER,
    text TEXT
);
CREATE INDEX by_id ON records (id, scope, heard);
CREATE INDEX facts ON records (story, scope) WHERE NOT hidden;
CREATE INDEX wordings ON records (fact, coalesce(time, judged)) WHERE fact IS NOT NULL;
CREATE INDEX updates ON records (earlier_key) WHERE NOT hidden AND earlier_key IS NOT NULL;
CREATE INDEX merges ON records (coalesce(score, 1), number DESC) WHERE hidden;
CREATE INDEX lacks_fact ON records (fact_id) WHERE fact IS NULL AND fact_id IS NOT NULL;
CREATE INDEX lacks_earlier ON records (earlier_id)
    WHERE earlier_key IS NULL AND earlier_id IS NOT NULL;

CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'ascii', columnsize = 0);

CREATE TABLE pairs (
    number INTEGER PRIMARY KEY,
    later TEXT,
    earlier TEXT,
    score REAL,
    route TEXT,
    UNIQUE (later, earlier)
);
CREATE INDEX by_route ON pairs (route);

CREATE TABLE stories (
    scope TEXT,
    id TEXT,
    -- The story that it has been merged into, or its own id.
    root TEXT,
    -- The number of the latest record when its last event came, or that of its last fact.
    seen INTEGER,
    size INTEGER,
    growth INTEGER,
    pace REAL,
    title TEXT,
    title_id TEXT,
    keywords TEXT,
    facts INTEGER,
    sources INTEGER,
    first_time REAL,
    last_time REAL,
    closed INTEGER,
    PRIMARY KEY (id, scope)
);
CREATE INDEX by_seen ON stories (seen);
CREATE INDEX by_root ON stories (root, scope);
CREATE INDEX by_size ON stories (size DESC, last_time DESC, id) WHERE root = id AND size > 1;
CREATE INDEX by_pace ON stories (pace DESC, size DESC, last_time DESC, id)
    WHERE root = id AND size > 1;

CREATE TABLE rejected (
    number INTEGER PRIMARY KEY,
    place TEXT,
    id TEXT,
    time REAL,
    cause TEXT,
    UNIQUE (place, cause)
);
CREATE INDEX rejected_ids ON rejected (id);

CREATE TABLE deleted (
    number INTEGER PRIMARY KEY,
    scope TEXT,
    id TEXT,
    time REAL,
    UNIQUE (id, scope)
);
