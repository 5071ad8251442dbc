-- Only an expectation has a comparator.
ALTER TABLE srm_output ADD COLUMN comparator VARCHAR DEFAULT '';
ALTER TABLE srm_test ADD COLUMN tags VARCHAR DEFAULT 'null'; -- JSON
-- The digest, in srm_source, of the text that a sample's source was made from.
ALTER TABLE srm_system ADD COLUMN completion VARCHAR DEFAULT '';
