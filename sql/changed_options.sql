-- Hops, sessions and rankings under a change of the delay or the lateness.
CALL test.enter('changed_options');

CREATE TABLE events (ts timestamptz, k int DEFAULT 1);
SELECT windowstream.create_view(name, 'SELECT k, count(*) FROM events GROUP BY k, windowstream.' || call,
                                watermark_delay => '20 s', allowed_lateness => '0')
FROM (VALUES ('hops', $$hop(ts, '10 s', '20 s')$$), ('visits', $$session(ts, '5 s')$$),
             ('top', $$tumble(ts, '10 s') ORDER BY 2 DESC LIMIT 1$$)) v(name, call);
SELECT windowstream.sync() \gset
CREATE PROCEDURE change(option text, value text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    PERFORM windowstream.set_option(view_name, option, value) FROM windowstream.views;
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE VIEW times AS
SELECT DISTINCT s(watermark) AS watermark, s(windowstream.closed_until(view_name)) AS closed_until
FROM windowstream.stats;
CREATE VIEW progress AS
SELECT name, span(window_start, window_end), k, count, is_partial, is_final
FROM (SELECT 'hops' AS name, * FROM hops_live UNION ALL SELECT 'visits', * FROM visits_live
      UNION ALL SELECT 'top', * FROM top_live) l ORDER BY 1, 2, 3;

-- A shorter delay moves the watermark at once. A longer one does not move it back.
INSERT INTO events VALUES (t(1)), (t(12));
CALL change('watermark_delay', '0');
TABLE times;
CALL change('watermark_delay', '5 s');
TABLE times;

-- With more lateness, closed windows stay closed, and the others wait longer.
CALL change('allowed_lateness', '1 minute');
INSERT INTO events VALUES (t(45));
INSERT INTO events VALUES (t(2), 1), (t(13), 2), (t(13), 2);
SELECT windowstream.sync() \gset
TABLE times;
TABLE progress;
SELECT view_name, rows_quarantined FROM windowstream.stats ORDER BY view_name::text;

-- With less, they close at once and keep their results.
CREATE TABLE before AS SELECT name, span, k, count FROM progress;
CALL change('allowed_lateness', '0');
TABLE times;
INSERT INTO events VALUES (t(14));
SELECT windowstream.sync() \gset
SELECT diff('SELECT name, span, k, count FROM progress', 'TABLE before');
SELECT view_name, rows_quarantined, open_windows FROM windowstream.stats ORDER BY view_name::text;

CALL test.leave();
