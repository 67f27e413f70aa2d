# Work inside a batch that must not damage or bloat it: triggers that read the view itself, rows
# that raise after a lookup, and large values.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('main', 'windowstream.max_state_memory = 1MB');

# The state is spilled, so the batch rewrites its checkpoint before the trigger reads it.
sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, k int);
CREATE TABLE seen (id serial, windows text);
CALL create_view('few', $$ SELECT k, count(*) FROM events
                           GROUP BY k, windowstream.tumble(ts, '10 s') HAVING k = 1 $$);
CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO seen (windows)
    SELECT string_agg(s(window_start) || ':' || count, ' ' ORDER BY window_start) FROM few_live;
    RETURN NULL;
END $$;
CREATE TRIGGER look AFTER INSERT ON few FOR EACH ROW EXECUTE FUNCTION look();
INSERT INTO events SELECT t(1), i FROM generate_series(1, 50000) i;
SELECT windowstream.sync();
INSERT INTO events VALUES (t(2), 1), (t(300), 1);
SELECT windowstream.sync();
SQL
is(sql($node, 'SELECT windows FROM seen'), '0:2 300:1', "a result's trigger sees each window once, up to date");

# Quarantined rows are written in the middle of a batch.
sql($node, <<'SQL');
INSERT INTO events SELECT t(301), i FROM generate_series(1, 50000) i;
SELECT windowstream.sync();
TRUNCATE seen;
DROP TRIGGER look ON few;
CREATE TRIGGER look AFTER INSERT ON few_quarantine FOR EACH ROW EXECUTE FUNCTION look();
SELECT windowstream.pause('few');
INSERT INTO events VALUES (t(600), 2);
INSERT INTO events VALUES (NULL, 1);
SELECT windowstream.resume('few');
SELECT windowstream.sync();
SQL
like(sql($node, 'SELECT windows FROM seen'), qr/^0:2( 300:2)?$/, "a quarantine's trigger sees no window twice");
sql($node, "SELECT windowstream.drop_view('few'); TRUNCATE definitions");

sub peak_kb
{
	my ($view) = @_;
	my $pid = sql($node, "SELECT pid FROM windowstream.stats WHERE view_name = '$view'::regclass");

	return (slurp_file("/proc/$pid/status") =~ /^VmHWM:\s*(\d+)/m)[0];
}

sql($node, <<'SQL');
CREATE TABLE shops AS SELECT 1 AS id, 0 AS weight;
ALTER TABLE shops ADD PRIMARY KEY (id);
CREATE TABLE sales (ts timestamptz, shop int);
CALL create_view('joined', $$ SELECT sum(1 / weight) FROM sales JOIN shops ON id = shop
                              GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync();
SQL
my $before = peak_kb('joined');
sql($node, 'INSERT INTO sales SELECT t(1), 1 FROM generate_series(1, 4000); SELECT windowstream.sync()');
is(sql($node, 'SELECT count(*) FROM joined_quarantine'), 4000, 'every row raises');
SKIP:
{
	skip 'the sanitizers hold on to freed memory', 1 if $ENV{LD_PRELOAD};
	cmp_ok(peak_kb('joined') - $before, '<', 40_000, 'and none leaves its executor behind');
}
sql($node, "SELECT windowstream.drop_view('joined'); TRUNCATE definitions");

# Repair holds the entries of one event time in memory together.
my $daily = q{$$ SELECT sum(a + b + c) FROM days GROUP BY windowstream.tumble(day, '1 day') $$};
my $own_peak = q{SELECT substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')};
sql($node, <<"SQL");
CREATE TABLE days (day timestamptz, a int, b int, c int);
SELECT windowstream.create_view('daily', $daily);
INSERT INTO days VALUES (t(1000000));
SELECT windowstream.sync();
INSERT INTO days SELECT t(0), i, i, i FROM generate_series(1, 50000) i;
SELECT windowstream.sync();
SQL
my ($rewritten, $peak) = split /\n/, sql($node, "SELECT windowstream.reconcile('daily'); $own_peak");
is($rewritten, 1, '50,000 late rows of one time are reconciled');
SKIP:
{
	skip 'the sanitizers hold on to freed memory', 1 if $ENV{LD_PRELOAD};
	cmp_ok($peak, '<', 150_000, 'in little memory for each');
	note "peak: $peak kB";
}
sql($node, "SELECT windowstream.drop_view('daily')");

sql($node, <<'SQL');
CREATE TYPE page AS (body text);
CREATE TABLE documents (ts timestamptz, body text, page page);
CREATE TABLE stored AS SELECT repeat('long', 2000000) AS long, repeat('short', 1000) AS short;
CALL create_view('lengths', $$ SELECT sum(length(body)) AS body, max(md5((page).body)) AS page
                               FROM documents GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync();
SELECT windowstream.pause('lengths');
SQL
my $queue_bytes = <<'SQL';
SELECT coalesce(sum(length(data)), 0)
FROM (SELECT data FROM windowstream.queue_commits UNION ALL SELECT data FROM windowstream.queue_parts) chunks
SQL
for my $values (
	'long, NULL FROM stored',
	"repeat('long', 2000000), NULL",
	'short, NULL FROM stored, generate_series(1, 1600)',
	'NULL, ROW(long)::page FROM stored')
{
	my $queued = sql($node, $queue_bytes);

	sql($node, "INSERT INTO documents SELECT t(1), $values");
	cmp_ok(sql($node, $queue_bytes) - $queued, '<', 400_000, "8MB are queued compressed: $values");
}
sql($node, "SELECT windowstream.resume('lengths')");
is_exact($node, 'and are read whole');

stop_cleanly($node);
done_testing();
