-- ORDER BY ... LIMIT within each window.
CALL test.enter('top_n');

CREATE TABLE sales (ts timestamptz, category text, item text, n int);
\set query 'SELECT category, item, sum(n) FROM sales GROUP BY category, item, windowstream.tumble(ts, ''10 s'') '
SELECT windowstream.create_view(name, :'query' || rest, watermark_delay => '0',
                                allowed_lateness => '10 s', limit_by => keys::text[])
FROM (VALUES ('two', 'ORDER BY 3 DESC LIMIT 2', NULL),
             ('ties', 'ORDER BY 3 DESC FETCH FIRST 2 ROWS WITH TIES', NULL),
             ('each', 'HAVING sum(n) < 100 ORDER BY sum(n) DESC LIMIT 1', '{category}'),
             ('fragile', 'ORDER BY 100 / sum(n) LIMIT 1', NULL)) v(name, rest, keys);
CREATE VIEW progress AS
SELECT name, span(window_start, window_end), string_agg(item || '=' || sum, ' ' ORDER BY item) AS top,
       is_partial, is_final
FROM (SELECT 'two' AS name, * FROM two_live UNION ALL SELECT 'ties', * FROM ties_live UNION ALL
      SELECT 'each', * FROM each_live) l
GROUP BY 1, 2, 4, 5 ORDER BY 2, 1;

-- Open windows are ranked in the live view. Without WITH TIES, the lower key wins a tie.
INSERT INTO sales VALUES (t(1), 'x', 'a', 5), (t(1), 'x', 'c', 3), (t(1), 'x', 'b', 3),
                         (t(1), 'y', 'd', 2), (t(1), 'y', 'e', 1);
SELECT windowstream.sync() \gset
TABLE progress;

-- A late row lifts a key that was not in the result, and pushes another out.
SELECT count(windowstream.advance_watermark(view_name, t(10))) FROM windowstream.views \gset
SELECT emitted_at AS first_emitted FROM two WHERE item = 'a' \gset
INSERT INTO sales VALUES (t(2), 'y', 'e', 3);
SELECT windowstream.sync() \gset
TABLE progress;
SELECT emitted_at = :'first_emitted' AS untouched FROM two WHERE item = 'a';

-- When a leader falls, or fails HAVING, a key that had no new row takes its place.
INSERT INTO sales VALUES (t(3), 'x', 'a', -5), (t(3), 'y', 'e', 100);
INSERT INTO sales VALUES (t(20), 'x', 'a', 1);
SELECT windowstream.sync() \gset
TABLE progress;

-- A key whose ordering raises is quarantined, and the rest are ranked.
SELECT item, sum FROM fragile;
SELECT DISTINCT reason, source_row->>'item' AS item, detail FROM fragile_quarantine;

-- Early results are ranked too.
SELECT windowstream.flush('two') \gset
INSERT INTO sales VALUES (t(21), 'x', 'b', 2), (t(21), 'x', 'c', 3);
SELECT windowstream.flush('two') \gset
SELECT item, sum FROM two WHERE is_partial ORDER BY 1;

CALL test.leave();
