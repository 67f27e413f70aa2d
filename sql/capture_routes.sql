-- DDL that reaches a captured table's columns without naming the table.
CALL test.enter('capture_routes');

CREATE PROCEDURE pause(view regclass) LANGUAGE sql AS
'SELECT windowstream.sync(); SELECT windowstream.pause(view)';

-- A typed table, and a child of one, with rows queued all along.
CREATE TYPE reading AS (ts timestamptz, v int, note text, tag text);
CREATE TABLE typed OF reading;
CREATE TABLE parent OF reading;
CREATE TABLE child () INHERITS (parent);
SELECT windowstream.create_view('of_typed', $$
    SELECT sum(v) FROM typed GROUP BY windowstream.tumble(ts, '1 min') $$,
    quarantine_columns => '{note,tag}') \gset
SELECT windowstream.create_view('of_child', $$
    SELECT sum(v) FROM child GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
CALL pause('of_typed');
INSERT INTO typed VALUES (t(0), 1, '1'), (NULL, 0, '1');
ALTER TYPE reading RENAME ATTRIBUTE v TO w CASCADE;
INSERT INTO typed VALUES (t(0), 2);
INSERT INTO child VALUES (t(0), 5);
ALTER TYPE reading ALTER ATTRIBUTE note TYPE varchar CASCADE;
ALTER TYPE reading DROP ATTRIBUTE tag CASCADE;
INSERT INTO typed VALUES (t(0), 4), (NULL, 0);
INSERT INTO typed VALUES (NULL, 0, 'new');
SELECT windowstream.resume('of_typed') \gset
SELECT windowstream.sync() \gset
SELECT (SELECT sum FROM of_typed_live) AS typed, (SELECT sum FROM of_child_live) AS child;
SELECT source_row FROM of_typed_quarantine ORDER BY quarantine_id;

-- A child keeps the column that its parent drops, and so do the queued rows.
CREATE TABLE base (ts timestamptz, a int, b int);
CREATE TABLE derived (b int) INHERITS (base);
SELECT windowstream.create_view('of_derived', $$
    SELECT sum(a) AS a, sum(b) AS b FROM derived GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
CALL pause('of_derived');
INSERT INTO derived VALUES (t(0), 1, 10);
ALTER TABLE base RENAME a TO renamed;
ALTER TABLE ONLY base DROP renamed;
ALTER TABLE base DROP b, ADD b int;
INSERT INTO derived VALUES (t(0), 2, 20);
SELECT windowstream.resume('of_derived') \gset
SELECT windowstream.sync() \gset
SELECT a, b FROM of_derived_live;

-- A virtual column, from PostgreSQL 18, comes to read another column.
DO $$
BEGIN
    IF current_setting('server_version_num')::int < 180000 THEN
        RETURN;
    END IF;
    EXECUTE 'CREATE TABLE computed (ts timestamptz, a int, b int, r int GENERATED ALWAYS AS (a) VIRTUAL)';
    PERFORM windowstream.create_view('of_computed',
        $q$ SELECT sum(r) FROM computed GROUP BY windowstream.tumble(ts, '1 min') $q$);
    COMMIT;
    CALL pause('of_computed');
    COMMIT;
    FOR committed IN 0..1 LOOP
        IF committed = 0 THEN
            INSERT INTO computed VALUES (t(0), 2, 2);
        END IF;
        ASSERT error_text('ALTER TABLE computed ALTER r SET EXPRESSION AS (b)')
               LIKE 'cannot change the expression while rows wait%lack column "b"%';
        COMMIT;
    END LOOP;
    PERFORM windowstream.resume('of_computed');
    COMMIT;
    LOCK computed IN SHARE MODE;
    PERFORM windowstream.sync('of_computed');
    EXECUTE 'ALTER TABLE computed ALTER r SET EXPRESSION AS (b)';
    INSERT INTO computed VALUES (t(0), 4, 100);
    COMMIT;
    PERFORM windowstream.sync('of_computed');
    ASSERT (SELECT sum FROM of_computed_live) = 102;
END $$;

-- A virtual column of a joined table is null without a match, and is computed only where it is read.
DO $$
BEGIN
    IF current_setting('server_version_num')::int < 180000 THEN
        RETURN;
    END IF;
    EXECUTE 'CREATE TABLE rates (id int PRIMARY KEY, a int, filled int GENERATED ALWAYS AS (coalesce(a, 7)),
                 fixed int GENERATED ALWAYS AS (5), inverse int GENERATED ALWAYS AS (10 / a))';
    EXECUTE 'CREATE TABLE priced (ts timestamptz, id int, home oid GENERATED ALWAYS AS (tableoid))';
    INSERT INTO rates VALUES (1, NULL), (2, 0), (3, 2);
    INSERT INTO priced SELECT t(0), generate_series(1, 4);
    PERFORM windowstream.create_view('of_priced', $q$
        SELECT filled, fixed, sum(inverse) FILTER (WHERE a <> 0) FROM priced LEFT JOIN rates USING (id)
        GROUP BY filled, fixed, windowstream.tumble(ts, '1 min') $q$);
    COMMIT;
    PERFORM windowstream.sync('of_priced');
    ASSERT ARRAY(SELECT ROW(filled, fixed, sum)::text FROM of_priced_live ORDER BY filled)
           = ARRAY['(0,5,)', '(2,5,5)', '(7,5,)', '(,,)'];
    ASSERT error_text($s$ SELECT windowstream.create_view('by_home', $q$ SELECT home FROM priced
        GROUP BY home, windowstream.tumble(ts, '1 min') $q$) $s$) LIKE '%cannot read system columns%';
END $$;

CALL test.leave();
