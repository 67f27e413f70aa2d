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

CALL test.leave();
