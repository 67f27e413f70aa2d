# Without a backfill, a rebuild counts just the rows that came after the view, even if the snapshot
# of create_view lacked subtransactions: it lists only 64 of each transaction.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz DEFAULT '2024-01-01Z', v int);
    CREATE TABLE s.other ();
    CREATE FUNCTION s.query() RETURNS text
    RETURN $$ SELECT sum(v) FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$;
}

teardown { DROP SCHEMA s CASCADE; }

session writer
step overflow
{
    BEGIN;
    DO $$ BEGIN
        FOR i IN 1 .. 70 LOOP
            BEGIN INSERT INTO s.other DEFAULT VALUES; EXCEPTION WHEN division_by_zero THEN END;
        END LOOP;
    END $$;
    SAVEPOINT unlisted;
    INSERT INTO s.other DEFAULT VALUES;
}
step write_after { INSERT INTO s.events (v) VALUES (1); COMMIT; }

session owner
setup { SET client_min_messages = warning; }
step write_before { INSERT INTO s.events (v) VALUES (100); }
step create { SELECT windowstream.create_view('s.v', s.query(), backfill => false); }
step replace { SELECT windowstream.replace_view('s.v', s.query()); }
step look { SELECT sum FROM s.v_live; }

permutation overflow write_before create write_after replace look
