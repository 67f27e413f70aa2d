-- emit_every, emit_every_event_time and emit_every_rows.
CALL test.enter('early_results');
SELECT windowstream.set_clock(t(1000)) \gset

CREATE TABLE events (ts timestamptz, k text, v int DEFAULT 1);
CREATE TABLE writes (id serial, what text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    r record := coalesce(NEW, OLD);
BEGIN
    INSERT INTO writes (what) VALUES (concat_ws(' ', TG_OP, span(r.window_start, r.window_end), r.k,
                                                r.sum, CASE WHEN r.is_partial THEN 'partial' END));
    RETURN NULL;
END $$;
CREATE PROCEDURE start(window_call text, option text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM windowstream.views;
    EXECUTE format($q$ SELECT windowstream.create_view('v', %L, watermark_delay => '0',
                                                       allowed_lateness => '0', backfill => false, %s) $q$,
                   'SELECT k, sum(v) FROM events GROUP BY k, windowstream.' || window_call
                       || ' HAVING sum(v) > 0', option);
    CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON v FOR EACH ROW EXECUTE FUNCTION note();
END $$;

-- What was written since the last call.
CREATE FUNCTION written() RETURNS SETOF text LANGUAGE sql AS $$
    SELECT windowstream.sync();
    WITH taken AS (DELETE FROM writes RETURNING *) SELECT what FROM taken ORDER BY id;
$$;

-- By the clock: the first change at once, and then no more often than asked.
CALL start($$ tumble(ts, '1 minute') $$, $$ emit_every => '10 s' $$);
INSERT INTO events VALUES (t(1), 'a'), (t(1), 'b'), (t(1), 'c');
SELECT written();
INSERT INTO events VALUES (t(2), 'a', 1), (t(2), 'c', -5);
SELECT windowstream.set_clock(t(1009.999999)) \gset
SELECT written();

-- The live view is never behind, and has each window once.
SELECT k, sum, is_partial, emitted_at FROM v_live ORDER BY k;

-- Only windows that changed are written, and one that no longer passes HAVING goes.
SELECT windowstream.set_clock(t(1010)) \gset
SELECT written();
SELECT windowstream.set_clock(t(1100)) \gset
SELECT written();

-- The firing replaces them.
SELECT windowstream.advance_watermark('v', t(60)) \gset
SELECT written();

-- The option can be turned off, and another on, while the view runs.
SELECT windowstream.set_option('v', 'emit_every', NULL) \gset
INSERT INTO events VALUES (t(61), 'a');
SELECT written();
SELECT windowstream.set_option('v', 'emit_every_event_time', '10 s') \gset

-- By the watermark: whenever it passes a multiple of the interval.
INSERT INTO events VALUES (t(69.999999), 'a');
SELECT written();
INSERT INTO events VALUES (t(70), 'b');
SELECT written();
INSERT INTO events VALUES (t(85), 'b');
SELECT written();

-- By rows: each window counts its own.
CALL start($$ hop(ts, '10 s', '20 s') $$, 'emit_every_rows => 2');
INSERT INTO events VALUES (t(1), 'a'), (t(11), 'a'), (t(2), 'b');
SELECT written();
INSERT INTO events VALUES (t(12), 'a');
SELECT written();
SELECT windowstream.set_option('v', 'emit_every_rows', '4') \gset
INSERT INTO events VALUES (t(13), 'a');
SELECT written();

-- A session's early result moves with its bounds.
CALL start($$ session(ts, '10 s') $$, 'emit_every_rows => 2');
INSERT INTO events VALUES (t(1), 'a'), (t(2), 'a');
SELECT written();
INSERT INTO events VALUES (t(9), 'a');
SELECT written();

-- It is renewed before the watermark passes its end, so that it never passes for a closed window.
SELECT windowstream.advance_watermark('v', t(12)) \gset
SELECT written();
SELECT span(window_start, window_end), sum, is_partial, is_final FROM v_live;

-- The live view hides a count window's early result once HAVING rejects the window.
CALL start('count_window(ts, 5)', 'emit_every_rows => 2');
INSERT INTO events VALUES (t(1), 'a', 1), (t(2), 'a', 1), (t(3), 'a', -9);
SELECT written();
SELECT count(*) FROM v_live;
INSERT INTO events VALUES (t(4), 'a', 1);
SELECT written();
INSERT INTO events VALUES (t(5), 'a', 10);
SELECT written();

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
