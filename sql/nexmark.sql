-- The benchmark's Nexmark queries equal their batch answers.
CALL test.enter('nexmark');
\getenv checkout PG_ABS_SRCDIR
\cd :checkout/test/bench/nexmark
\set ECHO none
\i tables.sql
\i q5.sql
\i q7.sql
\i q8.sql
\i q11.sql
\i q12.sql
\set ECHO all
CALL nexmark_generate(10000, 100);

-- The joins show only the windows that both sides have closed.
SELECT windowstream.sync() \gset
SELECT diff('TABLE q7', 'SELECT * FROM q7_batch WHERE window_end <= t(90)');
SELECT diff('TABLE q8', 'SELECT * FROM q8_batch WHERE window_end <= t(90)');

SELECT count(windowstream.advance_watermark(view_name, 'infinity')) FROM windowstream.views;
SELECT name, diff('TABLE ' || name, format('TABLE %s_batch', name))
FROM unnest('{q5, q7, q8, q11, q12}'::text[]) name;
SELECT sum(rows_quarantined) FROM windowstream.stats;

CALL test.leave();
