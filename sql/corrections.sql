-- With correct_within, every window that has not closed follows the table.
CALL test.enter('corrections');
CREATE FUNCTION correcting(name text, query text, lateness interval DEFAULT '0') RETURNS regclass
LANGUAGE sql AS $$
    INSERT INTO definitions
    SELECT windowstream.create_view(name, query, watermark_delay => '0', allowed_lateness => lateness,
                                    correct_within => '1 day'), query
    RETURNING view
$$;

-- Aggregates that take a row back and those that cannot, in windows with and without state.
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k text, i int, b bigint, n numeric,
                     f float8, d interval, m mood);
CREATE AGGREGATE product(numeric) (SFUNC = numeric_mul, STYPE = numeric, COMBINEFUNC = numeric_mul);
SELECT count(correcting(concat_ws('_', list.name, shape.name, state.name),
                        format('SELECT k, %s FROM events GROUP BY k, windowstream.%s', aggregates, call),
                        lateness::interval))
FROM (VALUES
    ('sums', 'count(*) AS rows, count(n), sum(i) AS si, sum(b) AS sb, avg(i) AS ai, avg(b) AS ab,
              sum(n) AS sn, avg(n) AS an, var_samp(n), stddev_pop(i), sum(i) FILTER (WHERE m = ''low'')'),
    ('extremes', 'min(i), max(n), max(ts) AS last, min(k || i) AS first, bool_and(i > 2), max(m) AS mood'),
    ('others', 'sum(f), avg(d), count(DISTINCT i), array_agg(id ORDER BY id), product(sign(i)::numeric),
                percentile_disc(0.5) WITHIN GROUP (ORDER BY i), bit_xor(b)')) list(name, aggregates),
     (VALUES ('tumble', 'tumble(ts, ''1 min'')'), ('hop', 'hop(ts, ''30 s'', ''2 min'')'),
             ('cumulate', 'cumulate(ts, ''1 min'', ''3 min'')'),
             ('session', 'session(ts, ''4 s'', split_every => ''5 min'')')) shape(name, call),
     (VALUES ('held', '1 hour'), ('freed', '0')) state(name, lateness);
SELECT windowstream.sync() \gset
INSERT INTO events
SELECT id, t(id), 'k' || id % 3, nullif(pick(id, 1, 9), 0), 9223372036854775807 - id, pick(id, 2, 99),
       id / 7.0, id * interval '1 day', ('{low,high}'::mood[])[1 + id % 2]
FROM generate_series(1, 600) id;
SELECT * FROM differences();

-- A value's scale, a NaN, an infinity and a huge value leave no trace once they are gone.
UPDATE events SET n = ('{1.00000,NaN,Infinity,-Infinity,1e60,0.1e-30}'::numeric[])[1 + id / 50 % 6],
                  f = ('{1e150,NaN,Infinity}'::float8[])[1 + id / 50 % 3]
WHERE id % 50 = 0;
SELECT * FROM differences();
UPDATE events SET n = 2, f = 2 WHERE id % 50 = 0;
SELECT * FROM differences();

-- Keys and times change, windows empty, and rows come late.
UPDATE events SET k = nullif('k' || id % 5, 'k4'), ts = ts - interval '45 s' WHERE id % 7 = 0;
DELETE FROM events WHERE ts >= t(120) AND ts < t(300) OR id % 11 = 0;
INSERT INTO events (id, ts, k, i) VALUES (601, t(-3600), 'new', 1), (2, t(2), 'k2', 99)
ON CONFLICT (id) DO UPDATE SET i = excluded.i;
MERGE INTO events USING (VALUES (3), (4), (602)) s(id) ON events.id = s.id
WHEN MATCHED AND s.id = 3 THEN DELETE WHEN MATCHED THEN UPDATE SET i = NULL
WHEN NOT MATCHED THEN INSERT (id, ts, k) VALUES (s.id, t(200), 'k1');
SELECT * FROM differences(finish => true);
DROP TABLE events CASCADE;

-- Changes that the statement does not name: by a BEFORE trigger, and by foreign keys.
CREATE TABLE shops (shop text PRIMARY KEY);
CREATE TABLE orders (id int PRIMARY KEY, ts timestamptz, amount int, note text,
                     shop text REFERENCES shops ON UPDATE CASCADE ON DELETE CASCADE);
CREATE FUNCTION refund() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.amount := CASE NEW.note WHEN 'refunded' THEN 0 ELSE NEW.amount END;
    RETURN NEW;
END $$;
CREATE TRIGGER refund BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION refund();
INSERT INTO shops VALUES ('a'), ('b'), ('c');
INSERT INTO orders SELECT id, t(id * 10), id, NULL, chr(97 + id % 3) FROM generate_series(1, 30) id;
SELECT correcting('sales', $$ SELECT shop, sum(amount) FROM orders
    GROUP BY shop, windowstream.tumble(ts, '1 min') HAVING sum(amount) > 8 $$);
SELECT windowstream.sync() \gset
UPDATE orders SET note = 'refunded' WHERE id IN (6, 7, 20);
UPDATE shops SET shop = 'd' WHERE shop = 'b';
DELETE FROM shops WHERE shop = 'c';
SELECT * FROM differences();

-- Only result rows that change are written.
CREATE TABLE writes (operation text, start numeric, shop text, sum bigint);
CREATE FUNCTION log_write() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    r record := coalesce(NEW, OLD);
BEGIN
    INSERT INTO writes VALUES (TG_OP, s(r.window_start), r.shop, r.sum);
    RETURN NULL;
END $$;
CREATE TRIGGER log AFTER INSERT OR UPDATE OR DELETE ON sales FOR EACH ROW EXECUTE FUNCTION log_write();
SELECT corrections AS before FROM windowstream.stats \gset
UPDATE orders SET amount = amount + CASE id WHEN 12 THEN 1 ELSE -1 END WHERE id IN (12, 15);
UPDATE orders SET note = 'seen';
UPDATE orders SET amount = 100 WHERE id IN (1, 13);
DELETE FROM orders WHERE id IN (18, 21);
SELECT * FROM differences();
SELECT * FROM writes ORDER BY start, shop;
SELECT corrections - :before AS corrections, corrections_pending FROM windowstream.stats;
DELETE FROM definitions RETURNING windowstream.drop_view(view) \gset

-- A Top-N is ranked again.
SELECT windowstream.create_view('best', $$ SELECT shop, sum(amount) FROM orders
    GROUP BY shop, windowstream.tumble(ts, '2 min') ORDER BY sum(amount) DESC LIMIT 1 $$,
    allowed_lateness => '0', correct_within => '1 day') \gset
SELECT windowstream.sync() \gset
SELECT s(window_start), shop, sum FROM best ORDER BY 1;
DELETE FROM orders WHERE id IN (1, 13, 10);
SELECT windowstream.sync() \gset
SELECT s(window_start), shop, sum FROM best ORDER BY 1;
SELECT windowstream.drop_view('best') \gset

-- An edit of a joined table corrects nothing, but a correction then takes all keys of its window.
CREATE TABLE regions (shop text PRIMARY KEY, region text);
INSERT INTO regions VALUES ('a', 'north'), ('d', 'south');
CREATE FUNCTION region_of(text) RETURNS text STABLE RETURN (SELECT region FROM regions WHERE shop = $1);
SELECT windowstream.create_view(name, format(query, $$ windowstream.tumble(ts, '2 min') $$),
                                allowed_lateness => lateness, correct_within => '1 day')
FROM (VALUES ('joined', 'SELECT region, count(*) FROM orders JOIN regions USING (shop) GROUP BY 1, %s',
              interval '0'),
             ('called', 'SELECT region_of(shop), count(*) FROM orders GROUP BY 1, %s', '1 hour'))
     v(name, query, lateness);
CREATE VIEW both_views AS
SELECT s(window_start), region, j.count AS joined, c.count AS called
FROM joined j FULL JOIN called c(window_start, window_end, window_time, region) USING (window_start, region)
ORDER BY 1, 2;
SELECT windowstream.sync() \gset
UPDATE regions SET region = 'west' WHERE shop = 'd';
DELETE FROM orders WHERE id = 3;
SELECT windowstream.sync() \gset
TABLE both_views;

-- A row that raised when it came, and no longer does, was never counted.
CREATE TABLE labels (id int PRIMARY KEY, ts timestamptz, label text, v int);
SELECT correcting('moods', $$ SELECT count(*), sum(v) FROM labels WHERE label::mood <> 'low'
    GROUP BY windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync() \gset
INSERT INTO labels VALUES (1, t(1), 'high', 10), (2, t(2), 'high', 20), (3, t(3), 'odd', 5), (4, t(4), 'odd', 1);
SELECT windowstream.sync() \gset
ALTER TYPE mood ADD VALUE 'odd';
UPDATE labels SET v = 6 WHERE id = 3;
DELETE FROM labels WHERE id = 4;
SELECT * FROM differences();

-- After a key's function is replaced, a row leaves the key under which it was counted.
CREATE FUNCTION zone_of(text) RETURNS text IMMUTABLE RETURN 'old';
SELECT correcting('zones', $$ SELECT zone_of(label), sum(v) FROM labels
    GROUP BY zone_of(label), windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync() \gset
CREATE OR REPLACE FUNCTION zone_of(text) RETURNS text IMMUTABLE RETURN 'new';
UPDATE labels SET v = 11 WHERE id = 1;
SELECT * FROM differences();

-- Without a primary key, a row that was in quarantine twice loses both entries.
CREATE TABLE visits AS SELECT t(n) AS ts, chr(97 + n) AS shop, 0 AS v FROM generate_series(0, 1) n;
SELECT windowstream.create_view('by_region', $$ SELECT region, sum(v) FROM visits JOIN regions USING (shop)
    GROUP BY region, windowstream.tumble(ts, '1 min') $$, correct_within => '1 day') \gset
SELECT windowstream.sync() \gset
INSERT INTO regions VALUES ('b', 'east');
UPDATE visits SET v = 1 WHERE shop = 'a';
SELECT windowstream.sync() \gset
DELETE FROM regions WHERE shop = 'b';
UPDATE visits SET v = 2 WHERE shop = 'a';
SELECT windowstream.sync() \gset
SELECT reason, reconciled_at IS NOT NULL AS reconciled FROM by_region_quarantine ORDER BY quarantine_id;
DELETE FROM visits WHERE shop = 'b';
SELECT windowstream.sync() \gset
SELECT count(*) FROM by_region_quarantine;

-- One transaction changes an open session and frees its period.
CREATE TABLE clicks AS SELECT t(n * 10) AS ts, 1 AS v FROM generate_series(0, 3) n;
SELECT correcting('bursts', $$ SELECT count(*), sum(v) FROM clicks
    GROUP BY windowstream.session(ts, '30 s', split_every => '5 min') $$);
SELECT windowstream.sync() \gset
BEGIN;
UPDATE clicks SET v = 100 WHERE ts = t(0);
INSERT INTO clicks VALUES (t(900), 1);
COMMIT;

-- MSK was an hour further ahead in 2013 than it is now.
CREATE TABLE moscow AS SELECT generate_series(timestamptz '2013-03-01', '2013-03-01 12:00', '20 min') AS ts, 1 AS v;
CREATE INDEX ON moscow (ts);
SELECT correcting('msk', $$ SELECT sum(v) FROM moscow
    GROUP BY windowstream.tumble(ts AT TIME ZONE 'MSK', '1 hour') $$);
SELECT windowstream.sync() \gset
UPDATE moscow SET v = 5 WHERE ts = '2013-03-01 03:00';
SELECT * FROM differences();

-- A purge allows for that, and dropping an old partition gives no warning. VET was half an hour
-- behind, which must not make rows late.
CREATE TABLE abroad (ts timestamptz, v int) PARTITION BY RANGE (ts);
CREATE TABLE abroad_old PARTITION OF abroad FOR VALUES FROM ('2013-03-01') TO ('2013-03-02');
CREATE TABLE abroad_new PARTITION OF abroad FOR VALUES FROM ('2013-03-02') TO ('2013-04-01');
SELECT count(windowstream.create_view('in_' || lower(zone), format($$ SELECT sum(v) FROM abroad
    GROUP BY windowstream.tumble(ts AT TIME ZONE %L, '1 hour') $$, zone),
    watermark_delay => '0', allowed_lateness => '0', correct_within => within))
FROM (VALUES ('MSK', interval '1 day'), ('SGT', '1 day'), ('VET', '10 min')) v(zone, within);
SELECT windowstream.sync() \gset
INSERT INTO abroad SELECT generate_series(timestamptz '2013-03-01', '2013-03-04', '5 min'), 1;
INSERT INTO abroad VALUES ('2013-03-04 00:20', 1);
INSERT INTO abroad VALUES ('2013-03-04 00:21', 1);
SELECT windowstream.sync() \gset
DROP TABLE abroad_old;
DELETE FROM abroad WHERE ts < windowstream.purge_before('in_msk');
SELECT windowstream.sync() \gset
SELECT (SELECT sum(sum) FROM in_msk_live) AS msk, (SELECT sum(sum) FROM in_sgt_live) AS sgt,
       (SELECT sum(sum) FROM in_vet_live) AS vet, 3 * 24 * 12 + 3 AS inserted;

CALL test.leave();
