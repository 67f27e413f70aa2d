-- A key that may be null is counted, however it came to be so.
CALL test.enter('null_keys');
CREATE DOMAIN required AS int NOT NULL;

-- What only PostgreSQL 18 can do has an older equivalent, so the output is the same.
CREATE PROCEDURE by_version(from_18 text, before_18 text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE CASE WHEN current_setting('server_version_num')::int >= 180000 THEN from_18 ELSE before_18 END;
END $$;
CREATE PROCEDURE count_by_k(stream text) LANGUAGE sql AS $$
    CALL create_view(stream || '_counts', format(
        'SELECT k, count(*) FROM %s GROUP BY k, windowstream.tumble(ts, ''1 min'')', stream))
$$;

CREATE TABLE dropped (ts timestamptz, k int NOT NULL);
CALL count_by_k('dropped');
SELECT windowstream.create_view('child', $$ SELECT k, sum(count) FROM dropped_counts
    GROUP BY k, windowstream.tumble(window_time, '1 hour') $$) \gset
CALL by_version('ALTER TABLE dropped DROP CONSTRAINT dropped_k_not_null',
                'ALTER TABLE dropped ALTER k DROP NOT NULL');
INSERT INTO dropped VALUES (t(1), 1), (t(1), NULL);

CREATE TABLE not_valid (ts timestamptz, k int);
INSERT INTO not_valid VALUES (t(1), 1), (t(1), NULL);
CALL by_version('ALTER TABLE not_valid ADD CONSTRAINT nn NOT NULL k NOT VALID',
                'ALTER TABLE not_valid ADD CHECK (k IS NOT NULL) NOT VALID');
CALL count_by_k('not_valid');

CREATE TABLE whole (ts timestamptz, k int NOT NULL) PARTITION BY RANGE (ts);
CREATE TABLE part PARTITION OF whole DEFAULT;
CALL count_by_k('whole');
CALL count_by_k('part');
CALL by_version('ALTER TABLE whole DROP CONSTRAINT whole_k_not_null',
                'ALTER TABLE whole ALTER k DROP NOT NULL');
INSERT INTO whole VALUES (t(1), 1), (t(1), NULL);

CREATE TABLE keyed (ts timestamptz, k int PRIMARY KEY);
CALL count_by_k('keyed');
ALTER TABLE keyed DROP CONSTRAINT keyed_pkey;
ALTER TABLE keyed ALTER k DROP NOT NULL;
INSERT INTO keyed VALUES (t(1), 1), (t(1), NULL);

CREATE DOMAIN relaxed AS int NOT NULL;
CREATE TABLE typed (ts timestamptz, k relaxed);
CALL count_by_k('typed');
ALTER DOMAIN relaxed DROP NOT NULL;
INSERT INTO typed VALUES (t(1), 1), (t(1), NULL);

-- A joined table's column is null without a match, whatever it is declared as.
CREATE TABLE shops (id int PRIMARY KEY, region required, size int NOT NULL);
INSERT INTO shops VALUES (1, 1, 1);
SELECT windowstream.create_view('outer_join', $$ SELECT region, count(*) FROM dropped
    LEFT JOIN shops ON id = k GROUP BY region, windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.sync() \gset
SELECT windowstream.create_view('inner_join', $$ SELECT size, count(*) FROM keyed
    JOIN shops ON id = k GROUP BY size, windowstream.tumble(ts, '1 min') $$, backfill => false) \gset
ALTER TABLE shops ALTER size DROP NOT NULL;
INSERT INTO shops VALUES (2, 2, NULL);
INSERT INTO keyed VALUES (t(2), 2);

SELECT * FROM differences(finish => true);
SELECT windowstream.advance_watermark('outer_join', 'infinity'), windowstream.sync() \gset
SELECT k, sum FROM child ORDER BY 1;
SELECT region, count FROM outer_join ORDER BY 1;
SELECT size, count FROM inner_join_live;

CALL test.leave();
