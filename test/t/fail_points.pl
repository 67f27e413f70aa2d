# An error, and then a crash, at every fail point in the source. No row may be lost or doubled.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use List::Util qw(uniq);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact);

my @points = uniq sort map { slurp_file($_) =~ /\bfail_point\("([^"]+)"\)/g }
  glob "$FindBin::RealBin/../../src/{*,*/*}/*.c";

# It takes a transaction larger than a batch, so logical_remote.pl stops there.
@points = grep { $_ ne 'logical.partly_saved' } @points;

# Only a parallel worker comes there, so parallel.pl stops there.
@points = grep { $_ ne 'scan.piece_claimed' } @points;
cmp_ok(scalar @points, '>', 10, 'the source has fail points');

my $node = start_node('fail_points', 'restart_after_crash = on', 'wal_level = logical',
	'max_replication_slots = 4', 'max_wal_senders = 4');

sql($node, <<'SQL');
CREATE TABLE events (id serial PRIMARY KEY, ts timestamptz, k int);
CREATE PROCEDURE send(n int) LANGUAGE sql AS $$
    INSERT INTO events (ts, k)
    SELECT t(start + i * 6.0 / n), i % 300
    FROM (SELECT coalesce(s(max(ts)), 0) FROM events) e(start), generate_series(1, n) i
$$;
CREATE PROCEDURE watch(name text, source text) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO definitions
    SELECT windowstream.create_view(name, query, watermark_delay => '0', allowed_lateness => '0',
                                    source => source), query
    FROM (VALUES ('SELECT k, count(*) AS n, sum(id) FROM events
                   GROUP BY k, windowstream.tumble(ts, ''10 s'')')) q(query);
END $$;
CREATE PROCEDURE forget(name text) LANGUAGE sql AS $$
    DELETE FROM definitions WHERE view = to_regclass(name) RETURNING windowstream.drop_view(view)
$$;
CALL send(2000);
CREATE TABLE changing AS SELECT t(i) AS ts, i AS v FROM generate_series(1, 100) i;
INSERT INTO definitions
SELECT windowstream.create_view('corrected', query, correct_within => '1 day'), query
FROM (VALUES ('SELECT sum(v) FROM changing GROUP BY windowstream.tumble(ts, ''10 s'')')) q(query);
CALL watch('parent', 'table');
SELECT windowstream.create_view('child', $$
    SELECT sum(n) AS n FROM parent GROUP BY windowstream.tumble(window_time, '1 minute') $$);
SELECT windowstream.sync();
SQL

# Points that only a new view passes, and its kind of source.
my %source_for = (backfill => 'table', logical => 'logical');

# Keeps rows coming, since some points are passed only now and then. Statements may fail.
sub stop_at
{
	my ($point, $action) = @_;
	my $source = $source_for{ $point =~ s/\..*//r };
	my $offset = -s $node->logfile;
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

	sql($node, "SELECT windowstream.set_fail_point('$point', '$action')");
	$node->psql('postgres', "CALL watch('fresh', '$source')") if $source;
	until (slurp_file($node->logfile, $offset) =~ /reached fail point "\Q$point\E"/)
	{
		die "fail point $point was not reached" if time > $deadline;
		$node->psql('postgres', 'UPDATE changing SET v = v + 1');
		$node->psql('postgres',
			'CALL send(1500); SELECT windowstream.sync(); SELECT pg_sleep(0.1)');
	}
	$node->wait_for_log(qr/ready to accept connections/, $offset) if $action eq 'crash';
	return;
}

# The views that met the error must recover by themselves.
my $totals = <<'SQL';
SELECT (SELECT sum(n) FROM parent_live) = (SELECT count(*) FROM events)
   AND NOT EXISTS (SELECT FROM windowstream.stats WHERE state <> 'running')
SQL

for my $point (@points)
{
	for my $action (qw(error crash))
	{
		stop_at($point, $action);
		sql($node, 'CALL send(5)');
		$node->poll_query_until('postgres', $totals) or die "no recovery from $action at $point";
		is_exact($node, "$action at $point")
		  if $action eq 'crash' || $source_for{ $point =~ s/\..*//r };
		sql($node, "CALL forget('fresh')");
	}
}

is_exact($node, 'final results are exact', finish => 1);
sql($node, 'SELECT windowstream.sync()');
is(sql($node, 'SELECT sum(n) FROM child'), sql($node, 'SELECT count(*) FROM events'),
	"and so are the cascade's");
ok($node->poll_query_until('postgres', 'SELECT count(*) = 0 FROM windowstream.queue_parts'),
	'the queue ends empty');

$node->stop;
is(join("\n", grep { /terminated by signal (?!9)|TRAP:|PANIC:/ } split /\n/,
		slurp_file($node->logfile)),
	'', 'no process crashed by itself');
done_testing();
