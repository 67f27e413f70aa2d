-- Nexmark's tables and a deterministic generator for them. In psql:
--
--   \set rows 20000
--   \set rate 200
--   \i tables.sql
--   \i q5.sql
--   \i data.sql
--   SELECT windowstream.advance_watermark('q5_hot', 'infinity');
--   (TABLE q5 EXCEPT ALL TABLE q5_batch) UNION ALL (TABLE q5_batch EXCEPT ALL TABLE q5);
--
-- Each qN.sql makes windowstream views named qN_*, their answer qN, and the batch answer qN_batch.

CREATE TABLE person (
    id bigint NOT NULL, name text NOT NULL, date_time timestamptz NOT NULL);
CREATE TABLE auction (
    id bigint NOT NULL, seller bigint NOT NULL, date_time timestamptz NOT NULL);
CREATE TABLE bid (
    auction bigint NOT NULL, bidder bigint NOT NULL, price bigint NOT NULL,
    date_time timestamptz NOT NULL);

-- As in Nexmark, of 50 events one is a person, three are auctions and the rest are bids. Half the
-- bids go to a hot auction, and the others to the latest 100. Three in four bidders and sellers
-- are the hot one, and the others are among the latest 1,000 people. Events are up to a second
-- out of order, and are committed in 100 parts.
CREATE PROCEDURE nexmark_generate(events bigint, per_second bigint) LANGUAGE plpgsql AS $$
BEGIN
    FOR part IN 0..99 LOOP
        WITH event AS (
            SELECT i % 50 AS kind, i / 50 AS newest_person, i / 50 * 3 + 2 AS newest_auction, h,
                   CASE WHEN h / 7 % 4 > 0 THEN i / 5000 * 100
                        ELSE i / 50 - h / 29 % least(i / 50 + 1, 1000) END AS someone,
                   timestamptz '2024-01-01 00:00+00'
                       + (i * 1000 / per_second - h % 997) * interval '1 ms' AS date_time
            FROM (SELECT i, (a * a + i) % 2147483647 AS h
                  FROM (SELECT i, i * 48271 % 2147483647 AS a
                        FROM generate_series(events * part / 100,
                                             events * (part + 1) / 100 - 1) i) x) y
        ), people AS (
            INSERT INTO person
            SELECT newest_person, 'Person ' || h % 10007, date_time FROM event WHERE kind = 0
        ), auctions AS (
            INSERT INTO auction
            SELECT newest_auction - 3 + kind, someone, date_time
            FROM event WHERE kind BETWEEN 1 AND 3
        )
        INSERT INTO bid
        SELECT CASE WHEN h % 2 = 0 THEN newest_auction / 100 * 100
                    ELSE newest_auction - h / 3 % least(newest_auction + 1, 100) END,
               someone, 100 + h % 9999991, date_time
        FROM event WHERE kind > 3;
        COMMIT;
    END LOOP;
END
$$;
