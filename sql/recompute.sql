-- The engine's recomputation of some keys over a span of time, against plain GROUP BY.
CALL test.enter('recompute');

CREATE FUNCTION recompute(view regclass, since timestamptz, until timestamptz, keys anyarray)
RETURNS SETOF anyelement LANGUAGE c AS '$libdir/windowstream', 'windowstream_recompute';

CREATE TABLE events (ts timestamptz, device int, site text, v int);
INSERT INTO events
SELECT t(pick(i, 1, 600)), pick(i, 2, 200), nullif('site ''' || pick(i, 3, 4), 'site ''0'), i
FROM generate_series(1, 20000) i;
CREATE INDEX ON events (device, ts);
ANALYZE events;
CALL create_view('by_device', $$
    SELECT device, count(*) AS n, sum(v) FROM events
    GROUP BY device, windowstream.hop(ts, '30 s', '1 min') $$);
CALL create_view('by_site', $$
    SELECT upper(site) AS name, site, count(*) AS n, sum(v) FROM events WHERE v % 50 = 0
    GROUP BY 1, 2, windowstream.session(ts, '5 s') $$);
SELECT windowstream.sync() \gset

-- The keys and the span limit the rows. An index finds them, so few are read.
BEGIN;
SELECT pg_stat_get_xact_tuples_fetched('events'::regclass)
       + pg_stat_get_xact_tuples_returned('events'::regclass) AS before \gset
CREATE TABLE found AS
SELECT * FROM recompute('by_device', t(60), t(300),
    ARRAY(SELECT jsonb_populate_record(NULL::by_device, jsonb_build_object('device', d))
          FROM unnest('{7, 8, 999}'::int[]) d));
SELECT pg_stat_get_xact_tuples_fetched('events'::regclass)
       + pg_stat_get_xact_tuples_returned('events'::regclass) - :before < 200 AS read_few;
COMMIT;
SELECT diff('SELECT window_start, window_end, device, n, sum FROM found', batch_query($$
    SELECT device, count(*) AS n, sum(v) FROM events
    WHERE device IN (7, 8) AND ts >= t(60) AND ts < t(300)
    GROUP BY device, windowstream.hop(ts, '30 s', '1 min') $$));

-- A key may be computed, have quotes, or be null.
SELECT site, (SELECT sum(n) FROM recompute('by_site', '-infinity', 'infinity', ARRAY[
                  jsonb_populate_record(NULL::by_site, jsonb_build_object('name', upper(site), 'site', site))]))
             = count(*) AS has_its_rows
FROM events WHERE v % 50 = 0 GROUP BY site ORDER BY site;

-- Rows that wait in the queue are left out, even beside counted rows with the same values.
SELECT windowstream.pause('by_device') \gset
INSERT INTO events SELECT * FROM events WHERE device = 7;
SELECT sum(n) / 2 = (SELECT count(*) / 2 FROM events WHERE device = 7) AS only_consumed
FROM recompute('by_device', '-infinity', 'infinity',
               ARRAY[jsonb_populate_record(NULL::by_device, '{"device": 7}')]);
SELECT windowstream.resume('by_device') \gset
DROP TABLE found;

CALL test.leave();
