-- However a query or a name is written, it means what it means to PostgreSQL.
CALL test.enter('spelling');

CREATE SCHEMA "Odd Schema";
CREATE TABLE "Odd Schema"."My ""Events""" ("When" timestamptz, "group" text, "größe" int);
INSERT INTO "Odd Schema"."My ""Events""" VALUES (t(1), 'a', 1), (t(2), 'a', 2), (t(11), 'b', 4);
SELECT windowstream.create_view('"Odd Schema"."Sales; 100%"', $$
    SELECT "group" AS "select", sum("größe") AS "Σ 'x' %s" FROM "Odd Schema"."My ""Events"""
    GROUP BY "group", windowstream.tumble("When", '10 s') $$);
SELECT windowstream.sync() \gset
INSERT INTO "Odd Schema"."My ""Events""" VALUES (NULL, 'c', 8);
SELECT windowstream.sync() \gset
SELECT "select", "Σ 'x' %s" FROM "Odd Schema"."Sales; 100%_live" ORDER BY 1;
SELECT source_row FROM "Odd Schema"."Sales; 100%_quarantine";
DROP SCHEMA "Odd Schema" CASCADE;

-- These are all one query.
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k int, v int);
CREATE TABLE spellings (n serial, query text);
INSERT INTO spellings (query) VALUES
    ($$select K, SUM(V) total from EVENTS group by K, WindowStream.TUMBLE(TS, '10s');$$),
    (E'-- a comment\r\nSELECT k, /* ; */ sum(v) AS total\r\nFROM events\r\n'
      'GROUP BY k, windowstream.tumble(ts, ''10 s'') ;  -- another'),
    ($$SELECT k, sum(v) AS total FROM events GROUP BY windowstream.tumble(ts, 'PT10S'), 1$$),
    ($$SELECT k, sum(v) AS total FROM events GROUP BY (k, windowstream.tumble(ts, '0:00:10')), k$$),
    ($$SELECT e.b AS k, sum(e.c) AS total FROM ONLY spelling.events AS e(i, a, b, c)
       GROUP BY k, windowstream.tumble(e.a, INTERVAL '10' SECOND)$$),
    ($$SELECT k, sum(v) AS total FROM events
       GROUP BY k, windowstream.tumble(time_zone => 'utc', size => 2 * interval '5 s', ts => ts)$$),
    ($$(SELECT ALL k, sum(ALL v) AS total FROM events WHERE true
        GROUP BY k, tumble(ts::timestamptz(3), make_interval(secs => 10)))$$),
    ($$SELECT k, sum((to_jsonb(ROW(events.*))->>'f4')::int) AS total FROM events
       GROUP BY k, tumble(ts, '10 s')$$);
SET search_path = spelling, windowstream, test;
SELECT n, windowstream.create_view('  Spelled_' || n, query) FROM spellings;
SET search_path = spelling, test;
SELECT windowstream.sync() \gset
INSERT INTO events SELECT i, t(i), i % 2, i FROM generate_series(1, 40) i;
SELECT windowstream.sync() \gset
SELECT n, difference FROM spellings, compare(format('spelled_%s_live', n)::regclass, batch_query($$
    SELECT k, sum(v) AS total FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$)) difference;

-- A primary key in GROUP BY lets the select list use the table's other columns.
CALL create_view('by_row', $$
    SELECT id, v, count(*) FROM events GROUP BY id, windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
SELECT diff('SELECT id, v, count FROM by_row_live', 'SELECT id, v, 1 FROM events');

-- Stable expressions keep the settings of the create_view call, and functions their identity.
CREATE TABLE texts (at text, length interval);
CREATE FUNCTION label() RETURNS text IMMUTABLE RETURN 'from this schema';
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'German, DMY';
SET IntervalStyle = 'iso_8601';
SELECT windowstream.create_view('settings', $$
    SELECT min(at::timestamptz::text) AS at, min(length::text) AS length, label() FROM texts
    WHERE at::date > '01.02.2024'
    GROUP BY windowstream.tumble(at::timestamptz, '1 hour') $$);
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, MDY';
SET IntervalStyle = 'postgres';
SELECT windowstream.sync() \gset
INSERT INTO texts VALUES ('03.02.2024 09:30', '90 minutes'), ('31.01.2024 09:30', '1 s');
SELECT windowstream.sync() \gset
SET search_path = pg_catalog;
SELECT window_start, at, length, label FROM spelling.settings_live;
SET search_path = spelling, test;

CALL test.leave();
