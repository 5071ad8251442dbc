-- The tables are private; users read the views. They have no keys or indexes,
-- which would slow bulk loads: the one writer keeps ids unique.

CREATE TABLE srm_format (version INTEGER NOT NULL);
INSERT INTO srm_format VALUES (1);

CREATE TABLE srm_abstraction (
    id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    interface VARCHAR NOT NULL,
    environment VARCHAR NOT NULL
);

CREATE TABLE srm_test (
    id INTEGER NOT NULL,
    abstraction INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    origin VARCHAR NOT NULL,
    folder VARCHAR NOT NULL, -- the study folder that it was imported from, or ''
    retired BOOLEAN NOT NULL,
    digest VARCHAR NOT NULL,
    sheet VARCHAR NOT NULL, -- JSON
    calls VARCHAR NOT NULL -- JSON, a label for each row
);

CREATE TABLE srm_system (
    id INTEGER NOT NULL,
    abstraction INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    origin VARCHAR NOT NULL,
    folder VARCHAR NOT NULL,
    retired BOOLEAN NOT NULL,
    digest VARCHAR NOT NULL, -- of language and source; '' without source
    language VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    sample INTEGER NOT NULL,
    tags VARCHAR NOT NULL -- JSON
);

CREATE TABLE srm_source (digest VARCHAR NOT NULL, text VARCHAR NOT NULL);

-- The environments of a system that has no source. One with source is in all.
CREATE TABLE srm_presence (
    abstraction INTEGER NOT NULL,
    system INTEGER NOT NULL,
    environment VARCHAR NOT NULL
);

CREATE TABLE srm_output (
    id INTEGER NOT NULL,
    digest VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);

CREATE TABLE srm_setup (
    id INTEGER NOT NULL,
    runtime VARCHAR NOT NULL,
    limits VARCHAR NOT NULL,
    execution VARCHAR NOT NULL,
    action VARCHAR NOT NULL
);

-- A cell's identity is its system's digest, its test's digest, its setup and
-- its repetition.
CREATE TABLE srm_observation (
    abstraction INTEGER NOT NULL,
    environment VARCHAR NOT NULL,
    test INTEGER NOT NULL,
    system INTEGER NOT NULL,
    repetition INTEGER NOT NULL,
    step INTEGER NOT NULL, -- the sheet's row, from 1
    output INTEGER NOT NULL,
    setup INTEGER NOT NULL,
    stale BOOLEAN NOT NULL,
    nanoseconds BIGINT,
    peak_kb BIGINT,
    printed VARCHAR,
    changed VARCHAR
);

-- What another tool recorded besides outputs: measurements, resolved
-- operations and inputs.
CREATE TABLE srm_record (
    abstraction INTEGER NOT NULL,
    environment VARCHAR NOT NULL,
    test INTEGER, -- NULL where sheet names no test
    system INTEGER, -- NULL for a record about the abstraction
    setup INTEGER NOT NULL,
    sheet VARCHAR NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    type VARCHAR NOT NULL,
    value VARCHAR
);

CREATE TABLE srm_oracle (id INTEGER NOT NULL, name VARCHAR NOT NULL);
INSERT INTO srm_oracle VALUES (1, 'expected');

CREATE TABLE srm_expectation (
    oracle INTEGER NOT NULL,
    abstraction INTEGER NOT NULL,
    test INTEGER NOT NULL,
    step INTEGER NOT NULL,
    output INTEGER NOT NULL
);

CREATE TABLE srm_setting (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
