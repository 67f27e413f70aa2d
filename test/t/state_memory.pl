# State many times larger than windowstream.max_state_memory still gives exact results.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('state_memory', "windowstream.max_state_memory = '1MB'", "work_mem = '64MB'");

sub send_rows
{
	my ($first, $last) = @_;

	# Keys come back long after they were last seen, and some rows revise fired windows.
	return sql($node, <<"SQL");
SELECT format('INSERT INTO events SELECT t(i / 1000 - pick(i, 1, 20)), pick(i, 2, 30000), i
               FROM generate_series(%s, %s) i', n, n + 4999)
FROM generate_series($first, $last - 1, 5000) n \\gexec
SQL
}

sql($node, 'CREATE TABLE events (ts timestamptz, k int, v int)');
send_rows(0, 20_000);
sql($node, <<'SQL');
CALL create_view('tumbling', $$ SELECT k, count(*), sum(v), min(v) FROM events
    GROUP BY k, windowstream.tumble(ts, '1 minute') $$, '5 s', '30 s');
CALL create_view('sliding', $$ SELECT md5(k::text) AS tag, avg(v::numeric), max(v::text) FROM events
    WHERE k < 10000 GROUP BY md5(k::text), windowstream.hop(ts, '30 s', '1 minute') $$, '5 s', '30 s');
CALL create_view('visits', $$ SELECT k, count(*), sum(v) FROM events
    GROUP BY k, windowstream.session(ts, '20 s') $$, '5 s', '1 minute');
CALL create_view('series', $$ SELECT k, windowstream.first(v, ts), windowstream.last(md5(v::text), ts),
    windowstream.increase(v, ts) FROM events
    WHERE k < 5000 GROUP BY k, windowstream.tumble(ts, '1 minute') $$, '5 s', '30 s');
CALL create_view('few_large_groups', $$ SELECT count(DISTINCT md5(v::text)),
    percentile_disc(0.5) WITHIN GROUP (ORDER BY v) FROM events
    GROUP BY windowstream.tumble(ts, '1 hour') $$, '5 s', '30 s');
SELECT windowstream.sync();
SQL

send_rows(20_000, 60_000);
is_exact($node, 'open windows are exact');

send_rows(60_000, 80_000);
$node->stop('immediate');
$node->start;
send_rows(80_000, 90_000);

sql($node, <<'SQL');
SELECT windowstream.sync();
ALTER SYSTEM SET windowstream.max_state_memory = '64MB';
SELECT pg_reload_conf();
SQL
send_rows(90_000, 100_000);
is_exact($node, 'final results are exact after a crash and a higher limit', finish => 1);
is(sql($node, 'SHOW windowstream.max_state_memory'), '64MB', 'a reload changes the limit');

# A small view that comes after a large, idle one still gets memory.
sql($node, <<'SQL');
ALTER SYSTEM SET windowstream.max_state_memory = '4MB';
SELECT pg_reload_conf();
SELECT windowstream.drop_view(view_name) FROM windowstream.views;
TRUNCATE events;
CALL create_view('large', $$ SELECT k, count(*) FROM events
    GROUP BY k, windowstream.tumble(ts, '1 minute') $$);
INSERT INTO events SELECT t(0), i, i FROM generate_series(1, 400000) i;
SELECT windowstream.sync();
CREATE TABLE few (LIKE events);
CALL create_view('small', $$ SELECT k, count(*) FROM few
    GROUP BY k, windowstream.tumble(ts, '1 minute') $$);
INSERT INTO few SELECT t(0), i, i FROM generate_series(1, 10000) i;
SQL
ok( $node->poll_query_until('postgres', <<'SQL'), 'a large view makes room for a small one');
SELECT windowstream.sync('small') IS NOT NULL AND open_keys = 10000 AND spilled_bytes = 0
FROM windowstream.stats WHERE view_name = 'small'::regclass
SQL
is( sql($node, <<'SQL'), 't|t', 'the large one has spilled, and all stay within the limit');
SELECT max(spilled_bytes) > 0, sum(state_reserved_bytes) <= 4 * 2^20 FROM windowstream.stats
SQL

$node->append_conf('postgresql.conf', 'dynamic_shared_memory_type = mmap');
sql($node, <<'SQL');
ALTER SYSTEM SET windowstream.max_state_memory = '256MB';
SELECT windowstream.pause('large');
SQL
$node->restart;

# A burst passes, and the view goes quiet.
sql($node, <<'SQL');
INSERT INTO few SELECT t(0), i, i FROM generate_series(1, 100000) i;
SELECT windowstream.sync('small');
INSERT INTO few VALUES (t(7200), 1, 1);
SQL
ok($node->poll_query_until('postgres', <<'SQL'), 'the burst has closed');
SELECT open_keys = 1 AND state_bytes < 2^20 FROM windowstream.stats
WHERE view_name = 'small'::regclass
SQL
is(sql($node, <<'SQL'), 't|0', 'its memory is given back, and the rest does not show as spilled');
SELECT state_reserved_bytes < 2^20, spilled_bytes FROM windowstream.stats
WHERE view_name = 'small'::regclass
SQL

# The system refuses further segments, as it does when /dev/shm is full.
$node->restart;
chmod 0500, $node->data_dir . '/pg_dynshmem' or die "chmod: $!";
sql($node, <<'SQL');
SELECT windowstream.resume('large');
INSERT INTO events SELECT t(1), i, i FROM generate_series(1, 400000, 7) i;
SELECT windowstream.sync();
SQL
is(sql($node, "SELECT spilled_bytes > 0 FROM windowstream.stats WHERE view_name = 'large'::regclass"),
	't', 'state spills when the system has no shared memory');
is_exact($node, 'results are exact then too', finish => 1);
chmod 0700, $node->data_dir . '/pg_dynshmem' or die "chmod: $!";

stop_cleanly($node);
done_testing();
