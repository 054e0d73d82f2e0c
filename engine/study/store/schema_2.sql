-- What format 2 adds to schema.sql: visits recorded by a protocol. Times are ISO 8601, in UTC.

-- Each protocol file's text, as it was run.
CREATE TABLE protocols (id INTEGER PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL UNIQUE);

-- One sitting. It begins with consent, so nothing can be filed without. `token` is random, is the
-- same in every copy of the study, and seeds the prompts. `steps` is the running order, as JSON.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    protocol INTEGER NOT NULL REFERENCES protocols,
    steps TEXT NOT NULL,
    consent_text TEXT NOT NULL,
    consent_given TEXT NOT NULL,
    consent_taken_by TEXT NOT NULL
);
CREATE INDEX runs_of_visit ON runs (visit);

-- One go at a step. `recording` is NULL for a step without audio. `facts` is a JSON object.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    recording INTEGER UNIQUE REFERENCES recordings ON DELETE CASCADE,
    step TEXT NOT NULL,
    number INTEGER NOT NULL,
    counts INTEGER NOT NULL DEFAULT 0,
    facts TEXT NOT NULL
);
CREATE INDEX attempts_of_run ON attempts (run, step);

-- Apart from attempts, since a rating can be given while its take is still being filed.
CREATE TABLE ratings (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    step TEXT NOT NULL,
    scale TEXT NOT NULL,
    given TEXT NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (run, step, scale, given)
) WITHOUT ROWID;

-- Steps that the assistant passed over, so that a continued visit does not ask for them again.
CREATE TABLE skips (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    step TEXT NOT NULL,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;

-- Runs whose unfiled takes are still to be deleted, so that a crash cannot leave them behind.
CREATE TABLE discarded_runs (token TEXT NOT NULL);
