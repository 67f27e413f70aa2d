-- An error costs a row only if the row's values caused it, and a window only if the window's did.
CALL test.enter('blame');
CREATE TABLE events (ts timestamptz, word text);
CREATE FUNCTION try(name text, query text) RETURNS regclass
RETURN windowstream.create_view(name, format(
    'SELECT %s FROM events GROUP BY windowstream.tumble(ts, ''10 s'')', query), watermark_delay => '0');

-- An error in the code stops the view, and the rows wait until it is mended.
CREATE TABLE orders AS SELECT 'SELECT 1' AS statement;
CREATE FUNCTION obey(anyelement) RETURNS int STABLE LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT statement FROM orders);
    RETURN 1;
END $$;
CREATE FUNCTION fail(code text) RETURNS void STABLE LANGUAGE plpgsql AS
    $$ BEGIN RAISE 'failed with %', code USING ERRCODE = code; END $$;
SELECT try('per_row', 'sum(obey(word))'), try('per_window', 'count(*) * obey(count(*)) AS sum');
CREATE TABLE failures (statement text, per_row text, per_window text);
DO $$
DECLARE
    broken text;
    seconds int := 0;
BEGIN
    FOREACH broken IN ARRAY ARRAY['TABLE missing', 'SELECT missing()', 'SELECT missing FROM orders',
        'SELEC', 'TABLE missing.t', 'SELECT current_setting(''app.missing'')', 'DELETE FROM orders',
        'SELECT fail(''XX000'')', 'SELECT fail(''42P01'')', 'SELECT fail(''55000'')']
    LOOP
        UPDATE orders SET statement = broken;
        seconds := seconds + 10;
        INSERT INTO events VALUES (t(seconds - 10), 'a'), (t(seconds), 'b');
        COMMIT;
        INSERT INTO failures VALUES (broken, split_part(error_text('SELECT windowstream.sync(''per_row'')'), '  ', 1),
                                     error_text('SELECT windowstream.sync(''per_window'')') LIKE '%has failed%');
        UPDATE orders SET statement = 'SELECT 1';
        COMMIT;
        PERFORM windowstream.resume('per_row'), windowstream.resume('per_window');
        COMMIT;
        PERFORM windowstream.sync();
    END LOOP;
END $$;
TABLE failures;
SELECT (SELECT sum(sum) FROM per_row_live) AS per_row, (SELECT sum(sum) FROM per_window_live) AS per_window,
       (SELECT sum(rows_quarantined) FROM windowstream.stats) AS quarantined, count(*) FROM events;
SELECT windowstream.drop_view('per_row'), windowstream.drop_view('per_window') \gset
TRUNCATE events;

-- Some errors in values have the codes of errors in statements.
CREATE EXTENSION hstore SCHEMA blame;
SELECT count(try(name, format('count(%s)', value))) FROM (VALUES
    ('pairs', $$ (CASE word WHEN 'events' THEN 'a=>1' ELSE 'a=>' END)::hstore $$),
    ('queries', 'word::tsquery'), ('paths', '(''$.'' || word)::jsonpath'), ('tables', 'word::regclass'),
    ('numbers', '(CASE word WHEN ''events'' THEN ''1'' ELSE ''NaN'' END)::numeric::int')) views(name, value);
INSERT INTO events VALUES (t(1), 'events'), (t(2), 'no&&&such');
SELECT windowstream.sync() \gset
SELECT view_name, rows_read, rows_error FROM windowstream.stats ORDER BY view_name::text;
SELECT count(windowstream.drop_view(view_name)) FROM windowstream.views;
TRUNCATE events;

-- A result row that is too wide for a page, or for an index, is a quarantined window.
SELECT try('paged', $$ string_agg(word, '|')::tsquery AS words $$), try('indexed', $$ string_agg(word, '|') AS words $$);
CREATE INDEX ON indexed (words);
INSERT INTO events SELECT t(1), md5(i::text) FROM generate_series(1, 300) i;
INSERT INTO events VALUES (t(11), 'a'), (t(21), 'b');
SELECT windowstream.sync() \gset
SELECT s(window_start), words::text FROM paged UNION ALL SELECT s(window_start), words FROM indexed;

-- One that grows too wide loses the row that it had.
INSERT INTO events SELECT t(12), md5(i::text) FROM generate_series(1, 300) i;
INSERT INTO events VALUES (t(100), 'c');
SELECT windowstream.sync() \gset
SELECT s(window_start), words::text FROM paged UNION ALL SELECT s(window_start), words FROM indexed;
SELECT reason, source_row ->> 'window_start' AS window_start, regexp_replace(detail, '\d+', 'N', 'g') AS detail
FROM (TABLE paged_quarantine UNION ALL TABLE indexed_quarantine) entries;

-- The repair functions get past it as well.
SELECT windowstream.replace_view('paged', $$ SELECT string_agg(word, '&')::tsquery AS words
    FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
SET client_min_messages = error;
SELECT windowstream.reconcile('paged', force => true) \gset
SELECT s(window_start), words FROM paged;

CALL test.leave();
