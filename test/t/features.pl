# Every feature of the window model survives a crash, and a dump and restore, in mid-window.
# WS_SEEDS='FIRST' picks other views.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node install_helpers sql stop_cleanly);

my $node = start_node(
	'features',
	'wal_level = logical',
	'max_replication_slots = 40',
	'max_worker_processes = 40',
	'max_locks_per_transaction = 256');
my ($first) = split q{ }, $ENV{WS_SEEDS} // '1000';
my @seeds = split /\n/, sql($node, "SELECT covering_seeds($first)");

# Runs a script with each seed in place of SEED.
sub for_seeds
{
	my ($database, $script) = @_;

	return sql($node, join(";\n", map { $script =~ s/SEED/$_/gr } @seeds), $database);
}

for my $source (qw(table logical))
{
	my ($original, $copy) = ("${source}_original", "${source}_copy");
	my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump.sql';
	my $catch_up = 'CALL catch_up(SEED); CALL end_turn(begin_turn(SEED))';

	sql($node, "CREATE DATABASE $original; CREATE DATABASE $copy");
	install_helpers($node, $original);
	for_seeds($original, "CALL begin_property(SEED, '$source'); CALL send_part(SEED, 1, 3)");
	$node->stop('immediate');
	$node->start;
	for_seeds($original, 'CALL send_part(SEED, 2, 3)');

	# A dump holds queued rows, but not those that wait in a slot.
	for_seeds($original, $catch_up) if $source eq 'logical';
	$node->command_ok([ 'pg_dump', "--file=$dump", $original ], "$source: dump");
	sql($node, "DROP DATABASE $original");
	sql($node, slurp_file($dump), $copy);
	for_seeds($copy, "SELECT windowstream.skip_gap('property_SEED.v'); $catch_up")
	  if $source eq 'logical';

	for my $seed (@seeds)
	{
		my (undef, undef, $error) =
		  $node->psql($copy, "CALL send_part($seed, 3, 3); CALL end_property($seed)");
		is($error, '', "$source: seed $seed agrees with the model");
	}
}

# The model cannot set the commit times in the WAL, so these are checked against the real clock.
sql($node, <<'SQL');
CREATE TABLE events (id int, began_at timestamptz DEFAULT clock_timestamp());
SELECT windowstream.create_view('commits', $$ SELECT id, min(began_at) AS began_at FROM events
    GROUP BY id, windowstream.tumble(windowstream.commit_time(), '1 ms') $$, source => 'logical');
SELECT windowstream.sync();
SELECT windowstream.pause('commits');
INSERT INTO events VALUES (1);
INSERT INTO events VALUES (2);
SQL
$node->restart;
is( sql($node, <<'SQL'), "1|t\n2|t", 'logical: rows keep their commit times over a restart');
SELECT windowstream.resume('commits') \gset
SELECT windowstream.sync() \gset
SELECT id, window_end > began_at AND window_start < pg_postmaster_start_time()
FROM commits ORDER BY 1
SQL

stop_cleanly($node);
done_testing();
