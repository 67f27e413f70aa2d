# Whatever could make a slot miss rows stops the view, and each cause has a way back.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower start_publisher add_server add_view stat_of slot_of wait_for error_of
  stops_with $EVENTS);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql stop_cleanly);

my $node = start_follower('follower');
my $origin = start_publisher('origin');

add_server($node, $origin);
sql($node, <<"SQL");
$EVENTS
CREATE PUBLICATION everything FOR TABLE events;
CREATE FOREIGN TABLE far_events (ts timestamptz, k int) SERVER origin OPTIONS (table_name 'events');
SQL

# Each row has a key of its own, so a view's keys tell exactly which rows it has counted.
my ($view, $publisher, $key, @counted);

sub insert_row
{
	$key++;
	sql($publisher, "INSERT INTO events (ts, k) VALUES (t(1), $key)");
	return $key;
}

sub counts_on
{
	my ($title, $database) = @_;

	sql($node, "SELECT windowstream.sync('$view')", $database);
	push @counted, insert_row();
	sql($node, "SELECT windowstream.sync('$view')", $database);
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, "SELECT k FROM ${view}_live, generate_series(1, count) ORDER BY 1", $database),
		join("\n", @counted), "$view: $title");
}

sub call
{
	my ($function, $database) = @_;

	return sql($node, "SELECT windowstream.$function('$view')", $database);
}

sub stopped
{
	my ($pattern, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return stops_with($node, $view, $pattern, "$view: $title");
}

sub while_paused
{
	my ($action) = @_;
	my $slot = slot_of($node, $view);

	call('pause');
	$publisher->poll_query_until('postgres',
		"SELECT NOT active FROM pg_replication_slots WHERE slot_name = '$slot'")
	  or BAIL_OUT('the slot stays in use');
	$action->($slot);
	return call('resume');
}

sub restore_as
{
	my ($database, @options) = @_;
	my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

	sql($node, "CREATE DATABASE $database");
	$node->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'dump');
	return $node->command_ok([ 'pg_restore', @options, '-d', $database, $dump ], 'restore');
}

sub slot_faults
{
	while_paused(sub { insert_row(); sql($publisher, "SELECT pg_drop_replication_slot('$_[0]')") });
	stopped(qr/slot "\w+" .* does not exist.*skip_gap/s, 'a missing slot stops the view');
	is(sql($node, 'SELECT ' . stat_of($view, 'state')), 'failed', "$view: stats says so");
	call('resume');
	stopped(qr/does not exist/, 'resume does not skip');
	call('skip_gap');
	counts_on('skip_gap makes a new slot');

	while_paused(
		sub {
			insert_row();
			sql($publisher, "SELECT pg_replication_slot_advance('$_[0]', pg_current_wal_lsn())");
			push @counted, insert_row();
		});
	stopped(qr/ahead of the view's position/, 'a slot that has been moved stops the view');
	call('skip_gap');
	counts_on('skip_gap keeps what the slot still has');

	call('skip_gap');
	counts_on('without a gap, skip_gap skips nothing');
	while_paused(
		sub {
			insert_row();
			sql($publisher, "ALTER SYSTEM SET max_slot_wal_keep_size = 0");
			$publisher->reload;
			$publisher->poll_query_until('postgres', <<"SQL") or BAIL_OUT('the slot stays valid');
\\set QUIET on
DO 'BEGIN PERFORM pg_current_xact_id(), pg_switch_wal(); END';
CHECKPOINT;
SELECT wal_status = 'lost' FROM pg_replication_slots WHERE slot_name = '$_[0]';
SQL
			sql($publisher, 'ALTER SYSTEM RESET max_slot_wal_keep_size');
			$publisher->reload;
		});
	stopped(qr/has been invalidated/, 'an invalidated slot stops the view');

	# A failed attempt that rewrote these rows would wake the worker for the next one.
	my $records = 'SELECT xmin FROM windowstream.logical_tables';
	my $before = sql($node, $records);
	stopped(qr/has been invalidated/, 'sync tries again');
	is(sql($node, $records), $before, "$view: and that sets off no further attempt");
	call('skip_gap');
	return counts_on('skip_gap replaces it');
}

sub publication_faults
{
	sql($publisher, 'ALTER PUBLICATION everything DROP TABLE events');
	insert_row();
	stopped(qr/the publication does not include it/, 'a table that leaves the publication stops the view');
	sql($publisher, 'ALTER PUBLICATION everything ADD TABLE events');
	push @counted, insert_row();
	stopped(qr/may lack rows/, 'putting it back does not hide the gap');
	call('skip_gap');
	counts_on('skip_gap goes on');

	sql($publisher, "ALTER PUBLICATION everything SET (publish = 'update')");
	insert_row();
	stopped(qr/leaves out inserts/, 'so does a publication without inserts');
	sql($publisher, "ALTER PUBLICATION everything SET (publish = 'insert')");
	stopped(qr/may lack rows/, 'even when that is undone');
	call('skip_gap');
	counts_on('skip_gap goes on');

	while_paused(
		sub {
			sql($publisher, 'DROP PUBLICATION everything');
			insert_row();
			sql($publisher, 'CREATE PUBLICATION everything FOR TABLE events');
		});
	stopped(qr/may lack rows/, 'a publication that was made anew unseen stops the view');
	call('skip_gap');
	return counts_on('skip_gap goes on');
}

sub follow
{
	my ($name, $server, $table, @options) = @_;

	($view, $publisher) = ($name, $server);
	sql($node, 'SELECT windowstream.drop_view(view) FROM definitions; DELETE FROM definitions');
	sql($publisher, 'TRUNCATE events');
	@counted = (insert_row());
	sql($node, add_view($view, "SELECT k, count(*) FROM $table GROUP BY k, windowstream.tumble(ts, '1 day')", @options));
	return counts_on('the view runs');
}

follow('near', $node, 'events', publication => 'everything');
slot_faults();
publication_faults();

follow('own', $node, 'events');
sql($node, "SELECT format('DROP PUBLICATION %I', pubname) FROM pg_publication \\gexec");
insert_row();
stopped(qr/publication .*does not exist/, 'the view needs its own publication');
call('skip_gap');
counts_on('skip_gap makes it again');

restore_as('near_copy');
like(error_of($node, "SELECT windowstream.sync('own')", 'near_copy'),
	qr/does not exist.*skip_gap/s, 'a dump has no slots, so a restored local view stops');
call('skip_gap', 'near_copy');
is( sql($node, <<'SQL', 'near_copy'), @counted + 1, 'and goes on with its open windows');
DO 'BEGIN PERFORM windowstream.sync(); END';
INSERT INTO events (ts, k) VALUES (test.t(1), 0);
DO 'BEGIN PERFORM windowstream.sync(); END';
SELECT sum(count) FROM own_live;
SQL
sql($node, 'DROP EXTENSION windowstream CASCADE', 'near_copy');
counts_on('dropping the copy leaves the original alone');

follow('far', $origin, 'far_events', publication => 'everything');
slot_faults();
publication_faults();

sql($origin, 'ALTER TABLE events ALTER k TYPE numeric');
push @counted, insert_row();
stopped(qr/"k" .* published as type numeric, but the view reads int4/, 'a changed type stops the view');
sql($origin, 'ALTER TABLE events ALTER k TYPE int');
stopped(qr/published as type numeric.*accept_columns/s, 'as do rows that were written with it');
call('accept_columns');
counts_on('accept_columns converts them');
sql($origin, 'ALTER TABLE events ALTER k TYPE numeric; INSERT INTO events (ts, k) VALUES (t(1), 0.5)');
stopped(qr/invalid input syntax.*skip_backlog/s, 'a value that does not fit stops the view');
sql($node, "SELECT windowstream.skip_gap('far', skip_backlog => true)");
counts_on('skip_backlog passes over it');
sql($origin, 'ALTER TABLE events RENAME k TO key');
stopped(qr/has no column "k"/, 'a missing column stops the view');
sql($origin, 'ALTER TABLE events RENAME key TO k; TRUNCATE events; ALTER TABLE events ALTER k TYPE int');
counts_on('until it is back');

# The publisher fails over to a standby, which has no slot and a lower wal_level.
$origin->backup('backup');
my $standby = PostgreSQL::Test::Cluster->new('standby', install_path => $origin->install_path);
$standby->init_from_backup($origin, 'backup');
$standby->append_conf('postgresql.conf', 'wal_level = replica');
$standby->start;
$origin->stop;
sql($node, "ALTER SERVER origin OPTIONS (SET port '@{[ $standby->port ]}')");
$publisher = $standby;
stopped(qr/wal_level is not "logical" on server "origin"/, 'a wrong wal_level stops the view');
$standby->append_conf('postgresql.conf', 'wal_level = logical');
$standby->restart;
stopped(qr/does not exist/, 'so does a failover that loses the slot');
call('skip_gap');
counts_on('skip_gap follows the new primary');

call('pause');
push @counted, insert_row();
restore_as('far_copy', '--jobs=3');
call('resume', $_) for qw(far_copy postgres);
counts_on('a restored remote view resumes by itself', 'far_copy');
counts_on('beside the original');
sql($node, "SELECT windowstream.drop_view('far')", 'far_copy');
wait_for($standby, 'count(*) = 1 FROM pg_replication_slots', 'dropping the copy drops its own slot');
counts_on('and leaves the original alone');

# This server goes back to a backup, while the slot has moved on.
$node->backup('old');
insert_row();
call('sync');
my $reached = sql($standby, 'SELECT pg_current_wal_flush_lsn()');
call('sync');
wait_for($standby, "confirmed_flush_lsn >= '$reached' FROM pg_replication_slots", 'the slot moves on');
stop_cleanly($node);
my $restored = PostgreSQL::Test::Cluster->new('restored');
$restored->init_from_backup($node, 'old');
$restored->append_conf('postgresql.conf', 'wal_level = replica');
$restored->start;
$node = $restored;
stopped(qr/ahead of the view's position/, 'a view that is restored from a backup stops');
call('skip_gap');
counts_on('skip_gap goes on, and needs no wal_level here');
like(error_of($node, add_view('near', "SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 s')")),
	qr/wal_level is not "logical" in this database/, 'a local view does');

stop_cleanly($_) for $node, $standby;
done_testing();
