
-- On PostgreSQL 18, 1.0 could leave a primary key on a result whose keys may be null.
CREATE FUNCTION windowstream.allow_null_keys(view regclass) RETURNS void STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_allow_null_keys';

DO $$
DECLARE
    view regclass;
BEGIN
    -- Parents come first, since a child's keys follow theirs.
    FOR view IN SELECT result FROM windowstream.view_catalog ORDER BY view_id LOOP
        BEGIN
            PERFORM windowstream.allow_null_keys(view);
        EXCEPTION WHEN OTHERS THEN
            RAISE WARNING 'could not let view % take null keys: %', view, SQLERRM
            USING HINT = 'Remove the cause, and run ALTER TABLE ... DROP NOT NULL on the key''s column in the stream.';
        END;
    END LOOP;
END $$;

DROP FUNCTION windowstream.allow_null_keys;
