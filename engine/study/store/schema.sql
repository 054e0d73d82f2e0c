-- Format 1, which never changes. Each later format is a script that builds on the one before.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The columns that users add. Values lie in the `fields` of the scope's table, as a JSON object.
CREATE TABLE columns (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL CHECK (scope IN ('participant', 'visit', 'recording'))
);

-- A `key` is the name without differences of case or spacing.
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    fields TEXT NOT NULL DEFAULT '{}'
);

-- A token is random. Copies of a study share it, and it outlasts its participant, so that a merge
-- honours a withdrawal without anything being kept about the person.
CREATE TABLE tokens (
    token TEXT PRIMARY KEY,
    participant INTEGER REFERENCES participants ON DELETE SET NULL
) WITHOUT ROWID;
CREATE INDEX tokens_of_participant ON tokens (participant);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    fields TEXT NOT NULL DEFAULT '{}',
    UNIQUE (participant, key)
);

-- `location` is relative to the study where the audio was copied in, and absolute where it is
-- linked. `voice` is the participant's label in the turns tier.
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    visit INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    name TEXT NOT NULL,
    checksum TEXT NOT NULL,
    size INTEGER NOT NULL,
    location TEXT NOT NULL,
    linked INTEGER NOT NULL,
    original TEXT NOT NULL,
    duration REAL NOT NULL,
    rate INTEGER NOT NULL,
    channels INTEGER NOT NULL,
    baseline INTEGER NOT NULL DEFAULT 0,
    voice TEXT NOT NULL DEFAULT '',
    clipped REAL,
    snr_db REAL,
    speech_s REAL,
    fields TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX recordings_of_visit ON recordings (visit);
CREATE INDEX recordings_by_checksum ON recordings (checksum);

-- Further places that the same audio was imported from, to be named at a withdrawal.
CREATE TABLE other_originals (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (recording, path)
) WITHOUT ROWID;

CREATE TABLE tiers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('interval', 'point')),
    labels TEXT NOT NULL DEFAULT '[]',
    rated INTEGER NOT NULL DEFAULT 0
);

-- The rater with no name stands for the shared, final tier.
CREATE TABLE raters (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE);
INSERT INTO raters (name, key) VALUES ('', '');

-- One rater's work on one tier of one recording. `digest` sums its segments' hashes.
CREATE TABLE layers (
    id INTEGER PRIMARY KEY,
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    tier INTEGER NOT NULL REFERENCES tiers ON DELETE CASCADE,
    rater INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    digest INTEGER NOT NULL DEFAULT 0,
    UNIQUE (recording, tier, rater)
);
CREATE INDEX layers_of_tier ON layers (tier, rater);

-- The digests that a layer had before, by which a merge tells a later version from a rival one.
CREATE TABLE ancestors (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    PRIMARY KEY (layer, digest)
) WITHOUT ROWID;

-- Times are nanoseconds.
CREATE TABLE segments (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    label TEXT NOT NULL,
    machine INTEGER NOT NULL,
    confidence REAL NOT NULL,
    CHECK (start <= end)
);
CREATE INDEX segments_in_order ON segments (layer, start);

-- What a person turned down: a suggestion, which is not made again, or in a rater's layer a segment
-- that was settled as nothing.
CREATE TABLE dismissed (
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (layer, start, end)
) WITHOUT ROWID;

-- The other side's value, from an import or a merge. One that was `declined` is not raised again.
CREATE TABLE conflicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant INTEGER REFERENCES participants ON DELETE CASCADE,
    visit INTEGER REFERENCES visits ON DELETE CASCADE,
    recording INTEGER REFERENCES recordings ON DELETE CASCADE,
    layer INTEGER REFERENCES layers ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('field', 'baseline', 'voice', 'layer')),
    subject TEXT NOT NULL,
    theirs TEXT NOT NULL,
    source TEXT NOT NULL,
    declined INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX conflicts_of_participant ON conflicts (participant);
CREATE INDEX conflicts_of_visit ON conflicts (visit);
CREATE INDEX conflicts_of_recording ON conflicts (recording);
CREATE INDEX conflicts_of_layer ON conflicts (layer);

-- Models and results. `content` is a model file, or a result's files as a ZIP archive. Once one of
-- its `subjects` is withdrawn it is `outdated`, and a result's content, which names people, is gone.
CREATE TABLE outputs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('model', 'result')),
    name TEXT NOT NULL,
    created TEXT NOT NULL,
    summary TEXT NOT NULL,
    outdated INTEGER NOT NULL DEFAULT 0,
    content BLOB
);
CREATE TABLE subjects (
    output INTEGER NOT NULL REFERENCES outputs ON DELETE CASCADE,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    PRIMARY KEY (participant, output)
) WITHOUT ROWID;

-- Audio still to be deleted, noted with the withdrawal so that a crash cannot leave it behind.
CREATE TABLE discards (checksum TEXT NOT NULL, location TEXT NOT NULL);
