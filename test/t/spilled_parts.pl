# A small commit into spilled state reads little of it, and the results stay exact.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('spilled_parts', "windowstream.max_state_memory = '1MB'", "work_mem = '64MB'");

# Every view's state is larger than the budget.
sql($node, <<'SQL');
CREATE TABLE events (id serial PRIMARY KEY, ts timestamptz, k int, x float8);
CREATE FUNCTION wide(id int) RETURNS text IMMUTABLE RETURN rpad(id::text, 100);
CALL create_view('many_keys', $$ SELECT k, count(*), sum(x), min(x), max(x), avg(id) FROM events
    GROUP BY k, windowstream.tumble(ts, '1 hour') HAVING k % 100 = 0 $$, '0', '1 hour');
CALL create_view('kept_rows', $$ SELECT k % 40 AS part, count(DISTINCT wide(id)), sum(id),
    windowstream.increase(id, ts) FROM events
    GROUP BY k % 40, windowstream.tumble(ts, '1 hour') $$, '0', '1 hour');
CALL create_view('visits', $$ SELECT k % 40 AS part, md5(string_agg(wide(id), '' ORDER BY id))
    FROM events GROUP BY k % 40, windowstream.session(ts, '10 min') $$, '0', '1 hour');
CALL create_view('hot_key', $$ SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY wide(id))
    FROM events GROUP BY windowstream.tumble(ts, '1 hour') $$, '0', '1 hour');
CALL create_view('hot_windows', $$ SELECT count(*), max(id), avg(id), min(x), max(x) AS x, min(ts) AS ts FROM events
    GROUP BY windowstream.tumble(ts, '1 ms') HAVING max(id) % 100 = 0 OR max(id) > 20000 $$,
    '0', '1 hour');
SELECT windowstream.create_view('counted', $$ SELECT count(DISTINCT wide(id)) FROM events
    GROUP BY windowstream.count_window(ts, 100000) $$);
CREATE TABLE edited (LIKE events INCLUDING ALL);
CREATE INDEX ON edited (k);
INSERT INTO definitions
SELECT windowstream.create_view('corrected', query, correct_within => '1 day'), query
FROM (VALUES ($$ SELECT k, count(*), sum(x), min(x), max(x) FROM edited
                 GROUP BY k, windowstream.tumble(ts, '1 hour') HAVING k % 100 = 0 $$)) q(query);
INSERT INTO events (ts, k, x) SELECT t(i / 100.0), i, i FROM generate_series(1, 20000) i;
INSERT INTO edited SELECT * FROM events;
SQL

sub commits
{
	my ($first, $last, $keys) = @_;

	return sql($node, join q{}, map { <<"SQL" } $first .. $last);
INSERT INTO events (ts, k, x)
SELECT t(200 + $_), k, $_ FROM generate_series($_ * 100, $_ * 100 + $keys - 1) k
UNION ALL VALUES (t(200 + $_), 100000 + $_, 0);
DELETE FROM edited WHERE k BETWEEN $_ * 100 AND $_ * 100 + $keys - 1;
SELECT windowstream.sync();
SQL
}

# The workers report their statistics late, but all those of one table together.
sub pieces_read
{
	my $statistics = "pg_stat_all_tables WHERE relid = 'windowstream.checkpoints'::regclass";

	$node->poll_query_until('postgres',
		"SELECT n_tup_ins - n_tup_del = (SELECT count(*) FROM windowstream.checkpoints)
		 FROM $statistics") or die 'the statistics never came';
	return sql($node, "SELECT idx_tup_fetch FROM $statistics");
}

# These reach every bucket often enough to divide it.
commits(1, 4, 40);
is(sql($node, 'SELECT count(*) FROM windowstream.stats WHERE spilled_bytes > 2^20 / 2'),
	7, 'all views have spilled');
my ($read, $wal) = (pieces_read(), sql($node, 'SELECT pg_current_wal_insert_lsn()'));
commits(5, 14, 1);
cmp_ok(sql($node, "SELECT pg_current_wal_insert_lsn() - '$wal'"), '<', 1_000_000, 'commits write little');

# One whole load of one view would read over 120 pieces.
cmp_ok(pieces_read() - $read, '<', 10 * 40, 'and read a few pieces for each row');
is(sql($node, "SELECT open_keys FROM windowstream.stats WHERE view_name = 'many_keys'::regclass"),
	20_014, 'keys are counted');
is(sql($node, 'SELECT count FROM counted_live'), 20_184, 'a count window has all of its rows');

sql($node, <<'SQL');
INSERT INTO events (ts, k, x) VALUES (t(220), 700, 1e308);
INSERT INTO events (ts, k, x) VALUES (t(220), 700, 1e308);
SELECT windowstream.sync();
SQL
is(sql($node, 'SELECT count(*) FROM many_keys_quarantine'), 1, 'a row that overflows its sum is quarantined');

# The other views have counted it.
sql($node, <<'SQL');
DELETE FROM many_keys_quarantine;
UPDATE definitions SET query = replace(query, 'FROM events', 'FROM events WHERE id <> 20186')
WHERE view = 'many_keys'::regclass;
SQL

# These rows need those kept before: they fire sessions and windows, revise them, and join sessions.
sql($node, join q{}, map { <<"SQL" } 1200, 1300, 700, 3700, 100, 3800);
INSERT INTO events (ts, k, x) VALUES (t($_), 100, 1), (t($_), 200 + $_, 1);
SELECT windowstream.sync();
SQL
$node->stop('immediate');
$node->start;
commits(15, 18, 1);
is_exact($node, 'results are exact, also after a crash', finish => 1);
is(sql($node, 'SELECT count(*) FROM windowstream.checkpoints JOIN windowstream.view_catalog USING (view_id)
               WHERE result <> \'counted\'::regclass'), 0, 'no piece is left behind');

# The overflow has each row folded alone. The last transaction revises a window, and closes it.
is(sql($node, <<'SQL') =~ s/^\s+//r, '80|2', 'a revision is written although its bucket spills within a run');
DO $$ BEGIN PERFORM windowstream.drop_view(view_name) FROM windowstream.views; END $$;
TRUNCATE events;
CALL create_view('doubled', $$ SELECT count(*), sum(x), length(max(repeat('x', k)))
    FROM events, generate_series(1, 2) GROUP BY windowstream.tumble(ts, '10 s') $$, '0', '30 s');
INSERT INTO events (ts, k, x) VALUES (t(100), 900000, 0);
SELECT windowstream.sync();
INSERT INTO events (ts, k, x) VALUES (t(100), 1, 1e308);
INSERT INTO events (ts, k, x) VALUES (t(85), 1, 0), (t(125), 1, 0);
SELECT windowstream.sync();
SELECT s(window_start), count FROM doubled WHERE window_start < t(100);
SQL

stop_cleanly($node);
done_testing();
