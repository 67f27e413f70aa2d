
-- The worker fills these in when it next inspects the publisher.
ALTER TABLE windowstream.logical_tables
    ADD evidence text,        -- what the publisher's catalogs held at the last inspection
    ADD skipped_until pg_lsn; -- skip_gap has accepted that earlier commits lack rows
