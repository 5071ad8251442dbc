-- How to repeat each change. It names the owner's files, so no view shows it.
CREATE TABLE srm_journal (
    number INTEGER NOT NULL,
    edit BIGINT NOT NULL, -- shared by an edit and each undo and redo of it
    turn INTEGER NOT NULL, -- 0 for the edit, 1 for its undo, 2 for the redo, and so on
    calls VARCHAR NOT NULL -- JSON, or '' for all that came before the journal
);
INSERT INTO srm_journal SELECT 1, 0, 0, '' WHERE EXISTS (FROM srm_abstraction) OR EXISTS (FROM srm_change);
