-- What all seeds share: the tables that a stream is joined to, and the rows of streams.

-- Backfills take several steps.
ALTER SYSTEM SET windowstream.backfill_step_rows = 10;
SELECT pg_reload_conf();

-- Shops 5 and 6 are unknown.
CREATE TABLE shops (shop int PRIMARY KEY, region text, weight int);
INSERT INTO shops VALUES (0, 'north', 1), (1, 'north', 2), (2, 'south', 3), (3, NULL, 4), (4, 'west', NULL);
CREATE VIEW heavy_shops AS SELECT shop, upper(region) AS region, weight FROM shops WHERE weight > 1;

-- A shop has from none to four, and two are alike.
CREATE TABLE offers (seller int, code text, low int, high int);
INSERT INTO offers VALUES (0, 'x', 0, 3), (0, 'y', 2, 5), (0, 'y', 2, 5), (0, NULL, 4, 6), (1, 'x', 1, 1),
    (2, 'z', 3, 7), (2, 'x', 5, 6), (3, 'y', 0, 2), (5, 'z', 6, 7), (NULL, 'x', 1, 2);

CREATE TABLE words (word text, score int);
INSERT INTO words VALUES ('a', 1), ('b', 2), ('b', 3), ('d', 4);
ANALYZE shops, offers;

CREATE FUNCTION pick(seed int, id int, salt int, n int) RETURNS int IMMUTABLE
RETURN (hashint8extended(seed * 1000::bigint + id, salt) & 2147483647) % n;

-- A row's time is up to `disorder` steps before its place, and its stamps up to 8 steps after that.
CREATE FUNCTION events(seed int, first_id int, last_id int, step interval, disorder int)
RETURNS TABLE (id int, ts timestamptz, local_ts timestamp, day date, stamps timestamptz[],
               shop int, k text, v int, tags text[], items jsonb)
LANGUAGE sql STABLE AS $$
    SELECT i, t, t::timestamp, t::date,
           (ARRAY[t, t + 8 * step, t + 3 * step, t])[1:pick(seed, i, 1, 5)],
           nullif(pick(seed, i, 2, 8), 7),
           (ARRAY['a', 'a', 'A', 'b', 'c'])[1 + pick(seed, i, 3, 6)],
           nullif(pick(seed, i, 4, 11), 10),
           CASE WHEN pick(seed, i, 5, 9) > 0 THEN
               (ARRAY['a', 'b', 'a', 'c', NULL, 'd'])[1 + pick(seed, i, 6, 4):1 + pick(seed, i, 7, 6)]
           END,
           (SELECT coalesce(jsonb_agg(jsonb_build_object('sku', 's' || pick(seed, i, 10 + n, 3),
                                                         'quantity', pick(seed, i, 20 + n, 9))), '[]')
            FROM generate_series(1, pick(seed, i, 8, 4)) n)
    FROM generate_series(first_id, last_id) i,
         LATERAL (SELECT timestamptz '2012-01-09 00:00Z' + (i - pick(seed, i, 0, disorder + 1)) * step) x(t)
$$;

-- Both raise for a 3: one as an expression, and one after other aggregates may have taken the row.
CREATE FUNCTION risky(x bigint) RETURNS bigint IMMUTABLE RETURN x + 0 / (x - 3);
CREATE FUNCTION add_picky(total bigint, x bigint) RETURNS bigint IMMUTABLE STRICT RETURN total + risky(x);
CREATE AGGREGATE picky_sum(bigint) (sfunc = add_picky, stype = bigint, combinefunc = int8pl, initcond = 0);

-- increase and time_weighted_avg, of a group's values and their times.
CREATE FUNCTION plain_increase(readings float8[], times anyarray) RETURNS float8 LANGUAGE sql AS $$
    SELECT sum(CASE WHEN v < before THEN v ELSE v - before END)
    FROM (SELECT v, lag(v, 1, v) OVER (ORDER BY t, v) AS before
          FROM unnest(readings, times) p(v, t) WHERE p IS NOT NULL) steps
$$;
CREATE FUNCTION plain_mean(readings float8[], times anyarray) RETURNS float8 LANGUAGE sql AS $$
    SELECT coalesce(sum(v * held) / nullif(sum(held), 0), max(v))
    FROM (SELECT v, lead(at) OVER (ORDER BY at, v) - at AS held
          FROM unnest(readings, times) p(v, t), extract(epoch FROM t) at WHERE p IS NOT NULL) steps
$$;

-- The odd addend keeps exact halves, which floats may miss, from the rounding.
CREATE FUNCTION rounded(x float8) RETURNS numeric IMMUTABLE RETURN round(x::numeric + 0.000000123456, 6);

CREATE FUNCTION halves(n int) RETURNS SETOF int IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    WHILE n > 0 LOOP
        RETURN NEXT n;
        n := n / 2;
    END LOOP;
END $$;
