-- A row that makes an aggregate raise is quarantined, and counts in none of its window's aggregates.
CALL test.enter('raising_rows');

CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k text, x int, arr int[], doc json);

-- In SQL, since such a function keeps an executor between calls.
CREATE FUNCTION add_share(total int8, x int) RETURNS int8 IMMUTABLE LANGUAGE sql
AS 'SELECT total + 60 / x FROM generate_series(1, 1)';
CREATE AGGREGATE shares(int) (sfunc = add_share, stype = int8, initcond = 0);
CREATE AGGREGATE running_shares(int) (sfunc = add_share, stype = int8, initcond = 0, combinefunc = int8pl);
CREATE AGGREGATE biased_shares(int) (sfunc = add_share, stype = int8, initcond = 1, combinefunc = int8pl);
CREATE AGGREGATE ordered_shares(ORDER BY int) (sfunc = add_share, stype = int8, initcond = 0);

CREATE TABLE cases AS
SELECT 'v' || row_number() OVER () AS name, *
FROM (VALUES ('jsonb_object_agg(k, x)'), ('json_object_agg(k, x ORDER BY id)'), ('jsonb_agg(doc)'),
             ('array_agg(arr)'), ('array_agg(nullif(arr, ''{3}''))'), ('array_agg(arr[2:])'),
             ('shares(x)'), ('shares(DISTINCT x)'), ('running_shares(x)'),
             ('running_shares(x ORDER BY id)'), ('ordered_shares() WITHIN GROUP (ORDER BY x)'),
             ('shares(x) FILTER (WHERE x <> 0)')) a(call),
     (VALUES ('tumble(ts, ''1 min'')', '')) w(window_call, options);
INSERT INTO cases
SELECT 'w' || row_number() OVER (), *
FROM (VALUES ('jsonb_object_agg(k, x)'), ('running_shares(x)'), ('biased_shares(x)')) a(call),
     (VALUES ('hop(ts, ''2 s'', ''1 min'')', ''), ('session(ts, ''1 min'')', ''),
             ('count_window(ts, 4, 2)', ''), ('tumble(ts, ''1 min'')', ', keep_within => ''1 min'''))
         w(window_call, options);
DO $$
DECLARE c record;
BEGIN
    FOR c IN TABLE cases LOOP
        EXECUTE format('SELECT windowstream.create_view(%L, %L %s)', c.name,
                       format('SELECT count(*), sum(id), (%s)::text AS value FROM events GROUP BY windowstream.%s',
                              c.call, c.window_call), c.options);
    END LOOP;
END $$;

-- The window with the most rows, and what is in quarantine.
CREATE FUNCTION outcome_of(name text, suffix text, OUT count int8, OUT sum int8, OUT value text,
                           OUT quarantined text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count, sum, value FROM %I ORDER BY 1 DESC LIMIT 1', name || suffix)
    INTO count, sum, value;
    EXECUTE format('SELECT string_agg(concat_ws('' '', reason, source_row->>''id'', '
                   'CASE WHEN source_row ? ''window_end'' THEN ''window'' END, detail), ''; '') '
                   'FROM %I', name || '_quarantine') INTO quarantined;
    -- Major versions word this differently.
    quarantined := replace(quarantined, 'null value not allowed for object key', 'field name must not be null');
END $$;

INSERT INTO events VALUES (1, t(1), 'a', 1, '{1,1}', '1');
SELECT windowstream.sync() \gset
INSERT INTO events VALUES (2, t(2), 'b', 2, '{2,2}', '2'), (3, t(3), NULL, 0, '{3}', '"\u0000"'),
                          (4, t(4), 'd', 4, '{4,4}', '4');
SELECT windowstream.sync() \gset
INSERT INTO events VALUES (5, t(5), 'e', 5, '{5,5}', '5');
SELECT windowstream.sync() \gset
CREATE TABLE shown AS SELECT name, o.* FROM cases, outcome_of(name, '_live') o;
SELECT count(windowstream.advance_watermark(name::regclass, 'infinity')) FROM cases;
\pset format unaligned
SELECT call, window_call || options AS window, o.* FROM cases, outcome_of(name, '') o;
\pset format aligned
SELECT name, o.* FROM cases, outcome_of(name, '') o EXCEPT TABLE shown;
SELECT name, v.* FROM (SELECT name FROM cases WHERE window_call NOT LIKE 'count%' OFFSET 0) c,
                      windowstream.verify(name::regclass) v;

-- A withdrawal raises as a first row, but is not to blame if the rows before it cover it. What
-- depends on all of a window's rows quarantines the window.
CREATE TABLE moves (id int PRIMARY KEY, ts timestamptz, amount int);
CREATE FUNCTION move(balance int, amount int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    IF balance + amount < 0 THEN
        RAISE 'overdrawn';
    END IF;
    RETURN balance + amount;
END $$;
CREATE AGGREGATE balance(int) (sfunc = move, stype = int, initcond = 0);
CREATE TABLE accounts AS
SELECT windowstream.create_view(name, 'SELECT count(*), sum(id), balance(amount ORDER BY id)::text AS value '
                                      'FROM moves GROUP BY windowstream.' || call, keep_last => keep)::text AS name
FROM (VALUES ('by_minute', 'tumble(ts, ''1 min'')', NULL), ('so_far', 'cumulate(ts, ''20 s'', ''1 min'')', NULL),
             ('last_ten', 'tumble(ts, ''1 min'')', 10)) v(name, call, keep);
INSERT INTO moves VALUES (1, t(1), 10), (2, t(21), -4), (3, t(22), -100), (4, t(41), -6),
                         (5, t(101), 2000000000), (6, t(102), 2000000000);
SELECT count(windowstream.advance_watermark(name::regclass, 'infinity')) FROM accounts;
SELECT name, o.* FROM accounts, outcome_of(name, '') o;

CALL test.leave();
