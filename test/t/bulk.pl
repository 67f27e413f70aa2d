# The paths that only large batches take: remembered panes, the radix sort and index appends.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('bulk', "wal_consistency_checking = 'btree, generic'", 'wal_level = replica');

sql($node, <<'SQL');
CREATE EXTENSION amcheck;
CREATE TABLE events (ts timestamptz, few int2, many int8, label text, v int,
                     a bool, b bool, c bool, d bool, e bool, f bool);
SELECT format('CALL create_view(%L, %L, ''2 s'', ''1 min'')', name, format(
    'SELECT %s, count(*), sum(v), min(v), max(v) FROM events GROUP BY %1$s, windowstream.%s',
    keys, call))
FROM (VALUES ('few', 'few', $$tumble(ts, '10 s')$$),
             ('few_hop', 'few', $$hop(ts, '5 s', '20 s')$$),
             ('flags', 'a, b, c, d, e, f', $$cumulate(ts, '5 s', '20 s')$$),
             ('many', 'many', $$tumble(ts, '10 s')$$),
             ('reversed', 'many', $$tumble(ts, '10 s')$$),
             ('pairs', 'few, many', $$tumble(ts, '20 s')$$),
             ('labels', 'label', $$tumble(ts, '10 s')$$),
             ('visits', 'many', $$session(ts, '3 s')$$)) v(name, keys, call) \gexec

CREATE FUNCTION backwards(a int8, b int8) RETURNS int IMMUTABLE RETURN btint8cmp(b, a);
CREATE OPERATOR CLASS backwards FOR TYPE int8 USING btree AS
    OPERATOR 1 >, OPERATOR 2 >=, OPERATOR 3 =, OPERATOR 4 <=, OPERATOR 5 <,
    FUNCTION 1 backwards(int8, int8);
BEGIN;
ALTER TABLE reversed DROP CONSTRAINT reversed_window_start_window_end_many_key;
CREATE UNIQUE INDEX ON reversed (window_start, window_end, many backwards) NULLS NOT DISTINCT;
COMMIT;

-- One row in 500 revises a fired window. Keys are negative, null and the highest too.
-- Only some runs have a null value.
CREATE PROCEDURE send(part int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT t(i / 1000.0 - pick(i, 1, 2000) / 1000.0 - CASE WHEN i % 500 = 0 THEN 30 ELSE 0 END),
           nullif(pick(i, 2, 40) - 20, 7),
           CASE pick(i, 3, 900) WHEN 0 THEN NULL WHEN 1 THEN 9223372036854775807
                ELSE (pick(i, 4, 4000) - 2000) * 1000003::int8 END,
           repeat('x', CASE WHEN i % 700 = 0 THEN 300 ELSE 1 END) || pick(i, 5, 3000),
           CASE WHEN i % 9000 > 0 THEN pick(i, 6, 100) - 50 END, false, false, false,
           nullif(false, pick(i, 7, 2) = 0), nullif(false, pick(i, 8, 2) = 0),
           nullif(false, pick(i, 9, 2) = 0)
    FROM generate_series(part * 15000, part * 15000 + 14999) i
$$;
SELECT windowstream.sync();
SQL

sub indexes_are_sound
{
	my ($title) = @_;

	return is(sql($node, <<'SQL'), 8, $title);
SELECT count(bt_index_parent_check(indexrelid, heapallindexed => true, rootdescend => true))
FROM pg_index JOIN windowstream.views ON indrelid = view_name
SQL
}

sql($node, "CALL send($_)") for 0 .. 2;
is_exact($node, 'large transactions give exact results');
indexes_are_sound('and sound indexes');

sql($node, 'CHECKPOINT');
sql($node, "CALL send($_)") for 3 .. 4;
sql($node, 'SELECT windowstream.sync()');
$node->stop('immediate');
$node->start;
indexes_are_sound('which recovery rebuilds');

# The window's own row must replace this one, not stand beside it.
sql($node, <<'SQL');
INSERT INTO many (window_start, window_end, window_time, is_partial, many, count, sum, emitted_at)
SELECT window_start, window_end, window_time, false, many, 0, 0, now()
FROM many_live WHERE is_partial AND many IS NOT NULL ORDER BY window_start, many DESC LIMIT 1
SQL
sql($node, "CALL send($_)") for 5 .. 6;
is_exact($node, 'a row in the way is replaced', finish => 1);
indexes_are_sound('and the indexes stay sound');

stop_cleanly($node);
done_testing();
