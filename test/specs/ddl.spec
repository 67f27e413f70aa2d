# A transaction that holds one of a view's relations while the worker has rows to write can go on
# to take the others: the worker waits for it without holding any.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, k int);
    CREATE TABLE s.names (k int PRIMARY KEY, name text);
    INSERT INTO s.names VALUES (1, 'one');
    DO $do$ BEGIN
        PERFORM windowstream.create_view('s.v', $$
            SELECT name, count(*) FROM s.events JOIN s.names USING (k)
            GROUP BY name, windowstream.tumble(ts, '10 s') $$, watermark_delay => '0');
    END $do$;
}

teardown { DROP SCHEMA s CASCADE; }

session owner
setup { SET client_min_messages = warning; }
step hold_result { BEGIN; LOCK s.v; }
step hold_quarantine { BEGIN; LOCK s.v_quarantine; }
step hold_joined { BEGIN; LOCK s.names; }
step pause { BEGIN; SELECT windowstream.pause('s.v'); }
step change
{
    ALTER TABLE s.events RENAME k TO key;
    ALTER TABLE s.names ADD note text;
    CREATE INDEX ON s.v (count);
    TRUNCATE s.events, s.v_quarantine;
    SELECT windowstream.set_option('s.v', 'retention', '1 year'), windowstream.resume('s.v');
}
step drop_view { SELECT windowstream.drop_view('s.v'); }
step drop_result { DROP TABLE s.v CASCADE; }
step drop_joined { DROP TABLE s.names CASCADE; }
step drop_stream { DROP TABLE s.events CASCADE; }
step commit { COMMIT; }

session writer
step insert
{
    INSERT INTO s.events VALUES ('2024-01-01 00:00:01Z', 1), ('2024-01-01 00:00:11Z', 1), (NULL, 1);
}

# This gives the worker its turn, which it cannot finish.
step kept_out
{
    DO $$ BEGIN
        PERFORM windowstream.sync('s.v', '100 ms');
        RAISE 'the worker got past the lock';
    EXCEPTION WHEN query_canceled OR lock_not_available OR object_not_in_prerequisite_state THEN
    END $$;
}
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step look
{
    SELECT name, count, (SELECT count(*) FROM s.v_quarantine) AS quarantined,
           (SELECT last_error FROM windowstream.stats)
    FROM s.v;
}
step gone { SELECT count(*) AS views FROM windowstream.views; }
step also_drop { SELECT windowstream.drop_view('s.v'); }

permutation sync hold_result insert kept_out change commit sync look
permutation sync hold_quarantine insert kept_out change commit sync look
permutation sync hold_joined insert kept_out change commit sync look
permutation sync pause insert kept_out change commit sync look
permutation sync hold_result insert kept_out drop_view commit sync gone
permutation sync hold_quarantine insert kept_out drop_result commit sync gone
permutation sync hold_joined insert kept_out drop_joined commit sync gone
permutation sync hold_result insert kept_out drop_stream commit sync gone

# The second of two changes sees what the first did.
permutation pause also_drop commit gone
