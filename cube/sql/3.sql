-- Random numbers that change with an abstraction's tests, systems and
-- observations, and with its expectations and notes.
ALTER TABLE srm_abstraction ADD COLUMN recorded BIGINT DEFAULT 0;
ALTER TABLE srm_abstraction ADD COLUMN annotated BIGINT DEFAULT 0;

-- A copy of one abstraction that reads quickly. It can be deleted at any time.
CREATE TABLE srm_grid (abstraction INTEGER NOT NULL, environment VARCHAR NOT NULL, packed BLOB NOT NULL);

-- Who set a cell, when (in UTC) and how. A vote also keeps its count.
ALTER TABLE srm_expectation ADD COLUMN author VARCHAR DEFAULT '';
ALTER TABLE srm_expectation ADD COLUMN set_at TIMESTAMP;
ALTER TABLE srm_expectation ADD COLUMN method VARCHAR DEFAULT '';
ALTER TABLE srm_expectation ADD COLUMN votes INTEGER DEFAULT 0;
ALTER TABLE srm_expectation ADD COLUMN voters INTEGER DEFAULT 0;

-- The digest, in srm_source, of code that was attached to a recorded system.
ALTER TABLE srm_system ADD COLUMN attached VARCHAR DEFAULT '';

CREATE TABLE srm_note (
    abstraction INTEGER NOT NULL,
    kind VARCHAR NOT NULL, -- test, system or cluster
    subject VARCHAR NOT NULL, -- a name; for a cluster, that of one of its systems
    label VARCHAR NOT NULL,
    note VARCHAR NOT NULL
);

CREATE TABLE srm_view (name VARCHAR NOT NULL, definition VARCHAR NOT NULL); -- JSON

CREATE TABLE srm_change (made TIMESTAMP NOT NULL, author VARCHAR NOT NULL, action VARCHAR NOT NULL, detail VARCHAR NOT NULL);
