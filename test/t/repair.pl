# verify, reconcile and replace_view beside running writers and workers, and across a crash.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql start_pgbench stop_cleanly);

my $node = start_node('repair', 'wal_level = logical', 'autovacuum = off');
my %windows = (
	tumbling => "tumble(ts, '10 s')",
	decoded => "tumble(ts, '10 s')",
	hopping => "hop(ts, '10 s', '30 s')",
	visits => "session(ts, '1 s')");
my @views = sort keys %windows;

sub query
{
	my ($view, $aggregates) = @_;

	return "\$\$ SELECT k, count(*) AS n$aggregates FROM events "
	  . "GROUP BY k, windowstream.$windows{$view} \$\$";
}

sql($node, 'CREATE TABLE events (ts timestamptz, k int, v int); CREATE SEQUENCE clock');
for my $view (@views)
{
	my $source = $view eq 'decoded' ? 'logical' : 'table';

	sql($node, "SELECT windowstream.create_view('$view', ${\query($view, '')}, "
		  . "watermark_delay => '1 s', allowed_lateness => '5 s', source => '$source')");
}
sql($node, <<'SQL');
CALL create_view('child', $$
    SELECT sum(n) AS n FROM tumbling GROUP BY windowstream.tumble(window_time, '1 min') $$);
SELECT windowstream.sync();
SQL

my $writers = start_pgbench($node, <<'SQL', '--client=3', '--time=600', '--rate=150');
INSERT INTO events
SELECT t(now / 4.0 - (random() ^ 8 * 60)::int), random() * 5, random() * 100
FROM nextval('clock') now, generate_series(1, 5);
SQL

# At every moment, each row that a view has read is counted or waits in the quarantine.
my $unaccounted = <<'SQL';
SELECT rows_read - (SELECT sum(n) FROM tumbling_live)
       - (SELECT count(*) FROM tumbling_quarantine WHERE reconciled_at IS NULL)
FROM windowstream.stats WHERE view_name = 'tumbling'::regclass
SQL

for my $round (1 .. 4)
{
	$node->poll_query_until('postgres', "SELECT last_value > 150 * $round FROM clock")
	  or BAIL_OUT('the writers have stopped');
	for my $view (@views)
	{
		my $query = query($view, $round % 2 ? ', sum(v)' : '');

		sql($node, "SELECT windowstream.verify('$view'); SELECT windowstream.reconcile('$view');"
			  . "SELECT windowstream.replace_view('$view', $query)");
	}
	is(sql($node, $unaccounted), '0', "round $round: no row is lost or doubled");
}
$writers->kill_kill;
sql($node, 'SELECT windowstream.sync()');
$node->stop('immediate');
$node->start;

sql($node, "SELECT windowstream.advance_watermark('$_', 'infinity')") for @views;
is(sql($node, $unaccounted), '0', 'nor after a crash');
is( sql($node, 'SELECT (SELECT sum(n) FROM decoded) <= count(*) FROM events'),
	't', 'a logical source counts no row twice');
cmp_ok(sql($node, 'SELECT count(reconciled_at) FROM tumbling_quarantine'),
	'>', 0, 'late rows were reconciled');
for my $view (@views)
{
	sql($node, "SELECT windowstream.reconcile('$view')");
	is( sql($node, "SELECT diff('SELECT window_start, window_end, k, n FROM $view', "
			  . "batch_query(${\query($view, '')}))"),
		'', "$view equals plain GROUP BY");
}
is(sql($node, 'SELECT * FROM differences(finish => true)'), '', 'the child has followed');

stop_cleanly($node);
done_testing();
