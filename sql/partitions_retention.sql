-- With partition_every, retention drops whole partitions.
CALL test.enter('partitions_retention');

CREATE TABLE events (ts timestamptz, x int);
CREATE INDEX ON events (ts);
CREATE FUNCTION add_events(first int, last int) RETURNS void LANGUAGE sql AS $$
    INSERT INTO events SELECT t(i), 1 FROM generate_series(first, last, 10) i $$;
CREATE FUNCTION starts(view regclass) RETURNS numeric[]
RETURN ARRAY(SELECT s(split_part(bounds, '''', 2)::timestamptz) FROM partitions_of(view));
CREATE FUNCTION findings(view regclass) RETURNS text
RETURN (SELECT finding FROM windowstream.diagnose(view) WHERE topic = 'postponed_drop');
SELECT windowstream.create_view(name, 'SELECT sum(x) FROM events GROUP BY ' || key,
    watermark_delay => '0', allowed_lateness => '0', retention => '30 s', partition_every => '1 min')
FROM (VALUES ('v', $$tumble(ts, '10 s')$$), ('hops', $$hop(ts, '10 s', '100 s')$$),
             ('rolls', $$rolling(ts, '100 s')$$)) v(name, key);
SELECT windowstream.sync() \gset

-- A partition goes once the last window that could start in it is past retention.
SELECT add_events(0, 80) \gset
SELECT windowstream.sync() \gset
SELECT starts('v'), starts('hops'), starts('rolls');
SELECT add_events(90, 90) \gset
SELECT windowstream.sync() \gset
SELECT starts('v'), starts('hops'), starts('rolls');
SELECT add_events(100, 170) \gset
SELECT windowstream.sync() \gset
SELECT starts('v'), starts('hops'), starts('rolls');
SELECT add_events(180, 190) \gset
SELECT windowstream.sync() \gset
SELECT starts('v'), starts('hops'), starts('rolls');
SELECT windowstream.drop_view('hops'), windowstream.drop_view('rolls') \gset

-- Expired rows stay until then. Their source rows may be purged, and a new child can use them.
SELECT min(s(window_start)) FROM v;
DELETE FROM events WHERE ts < t(160);
SELECT count(*) FROM windowstream.verify('v');
SELECT outcome($$SELECT windowstream.reset_view('v')$$);
SELECT windowstream.create_view('child', $$SELECT sum(sum) FROM v GROUP BY tumble(window_time, '1 min')$$);
SELECT windowstream.sync() \gset
SELECT s(window_start), sum FROM child_live ORDER BY 1;

-- What a child has yet to read stays. One sync then drops more than one transaction does.
SELECT windowstream.pause('child') \gset
SELECT add_events(200, 1500) \gset
SELECT windowstream.sync('v') \gset
SELECT cardinality(starts('v')), findings('v');
SELECT windowstream.resume('child') \gset
SELECT windowstream.sync('child'), windowstream.pause('child') \gset
SELECT windowstream.sync('v') \gset
SELECT starts('v'), count(*), min(sum), max(sum) FROM child;
SELECT windowstream.drop_view('child') \gset

-- A partition on which something depends stays, and holds up neither the view nor later drops.
CREATE VIEW pin AS TABLE v_p20240101_002400;
SELECT add_events(1510, 1700) \gset
SELECT windowstream.sync() \gset
SELECT starts('v'), findings('v');

-- The drop is tried again with no row or request.
DROP VIEW pin;
SELECT windowstream.set_clock(now() + interval '1 hour') \gset
CALL wait_for($$starts('v') = '{1620,1680}'$$);
SELECT findings('v'), last_error FROM windowstream.stats;
SELECT windowstream.set_clock(NULL) \gset
SELECT windowstream.drop_view('v') \gset

-- A follower does not take a dropped partition for a deletion.
TRUNCATE events;
SELECT windowstream.create_view('parent', $$SELECT sum(x) FROM events GROUP BY tumble(ts, '10 s')$$,
    watermark_delay => '0', allowed_lateness => '0', correct_within => '1 min', retention => '0',
    partition_every => '1 min'),
       windowstream.create_view('follower', $$
    SELECT sum(sum) FROM parent GROUP BY tumble(window_time, '5 min')$$);
-- The follower's own batch is a reader too, so it is kept away while the parent drops.
CREATE PROCEDURE settle() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync(), windowstream.pause('follower');
    COMMIT;
    PERFORM windowstream.sync('parent'), windowstream.resume('follower');
END $$;
SELECT add_events(0, 550) \gset
CALL settle();
SELECT starts('parent');
UPDATE events SET x = 100 WHERE ts = t(540);
SELECT add_events(560, 700) \gset
CALL settle();
SELECT starts('parent');
SELECT s(window_start), sum FROM follower_live ORDER BY 1;
SELECT changes_ignored, rows_quarantined FROM windowstream.stats WHERE view_name = 'follower'::regclass;

-- Hops by months do not end in the order of their starts. A child still takes each row once.
CREATE TABLE days AS SELECT generate_series(t(0), '2024-04-01', '6 hours') AS ts;
SET client_min_messages = error;
SELECT windowstream.create_view('months', $$
    SELECT count(*) FROM days GROUP BY hop(ts, '12 hours', '1 month')$$, partition_every => '7 days',
    watermark_delay => '0', allowed_lateness => '0'),
       windowstream.create_view('ends', $$
    SELECT count(*), sum(count) FROM months GROUP BY tumble(window_time, '1 hour')$$);
SET client_min_messages = warning;
SELECT windowstream.sync() \gset
SELECT diff('SELECT window_end, count, sum FROM ends_live',
            'SELECT window_end, count(*), sum(count) FROM months GROUP BY 1');

CALL test.leave();
