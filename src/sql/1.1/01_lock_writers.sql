
-- The update adds triggers to the captured tables and changes the queue, so writers must wait.
-- A writer locks its table first and ours later, and so does this script. A writer may also lock
-- two captured tables in either order: rather than deadlock with it, let go of all and try again.
DO $$
DECLARE
    own_timeout constant text := current_setting('lock_timeout');
    patience constant interval := current_setting('deadlock_timeout')::interval / 2;
    began constant timestamptz := clock_timestamp();
    tables regclass[] := ARRAY(SELECT stream FROM windowstream.streams
                               JOIN pg_class c ON c.oid = stream ORDER BY c.oid);
    deadline timestamptz;
    relation regclass;
BEGIN
    LOOP
        deadline := clock_timestamp() + patience;
        BEGIN
            FOREACH relation IN ARRAY tables LOOP
                PERFORM set_config('lock_timeout', greatest(1, round(
                    extract(epoch FROM deadline - clock_timestamp()) * 1000))::text, true);
                EXECUTE format('LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE', relation);
            END LOOP;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            IF own_timeout <> '0' AND clock_timestamp() - began >= own_timeout::interval THEN
                RAISE;
            END IF;
            tables := relation || array_remove(tables, relation);
        END;
    END LOOP;
    PERFORM set_config('lock_timeout', own_timeout, true);
END $$;
