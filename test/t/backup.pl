# Every kind of backup, taken with windows open and rows queued, resumes without extra steps.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);
use Workload qw(install_workload carries_on);

my $primary = start_node('primary', 'wal_level = replica',
	'max_wal_senders = 4', 'max_prepared_transactions = 2', 'max_worker_processes = 16');
my $dumps = PostgreSQL::Test::Utils::tempdir();

$primary->enable_archiving;
$primary->restart;
install_workload($primary);
$primary->backup('base');
sql($primary, 'CALL leave_work()');

# The dumps see a view that is waiting for a transaction, but never that transaction.
sql($primary, <<'SQL');
BEGIN;
INSERT INTO events (id, ts) SELECT -1, max(ts) + '14 s' FROM events;
PREPARE TRANSACTION 'open';
CALL send(1);
SELECT windowstream.sync('tumbling');
SQL
run_client('pg_dump', "--file=$dumps/plain", 'postgres');
run_client('pg_dump', "--file=$dumps/directory", '--format=directory', '--jobs=2', 'postgres');
sql($primary, "COMMIT PREPARED 'open'; SELECT windowstream.sync('tumbling')");

sub run_client
{
	my @command = @_;

	local $ENV{PGPORT} = $primary->port;
	return system_or_bail(@command);
}

sub restore
{
	my ($database, @options) = @_;

	return run_client('pg_restore', '--exit-on-error', "--dbname=$database", @options,
		"$dumps/directory");
}

sql($primary, "CREATE DATABASE $_") for qw(plain parallel schema_only);
run_client('psql', '-Xq', '--set=ON_ERROR_STOP=1', "--file=$dumps/plain",
	"--output=$dumps/log", 'plain');
carries_on($primary, 'plain dump', 'plain');
restore('parallel', '--jobs=4');
carries_on($primary, 'parallel dump', 'parallel');

# A parallel restore may create the trigger first, and load the extension's tables in any order.
# Here each of them comes last once, and the workers get to look before it does.
my ($listing) = run_command([ 'pg_restore', '--list', "$dumps/directory" ]);
my @contents = grep { !/^;/ } split /^/, "$listing\n";

sub restore_entries
{
	my ($database, @entries) = @_;

	unlink "$dumps/list";
	append_to_file("$dumps/list", join '', @entries);
	return restore($database, "--use-list=$dumps/list");
}

for my $table (qw(view_catalog progress checkpoints streams stream_readers queue_commits queue_parts
	queue_floors))
{
	my $entry = qr/TABLE DATA windowstream $table /;

	sql($primary, "CREATE DATABASE $table");
	restore_entries($table, grep { !/$entry/ } @contents);
	sql($primary, "SELECT outcome('SELECT windowstream.sync(''tumbling'', ''100 ms'')')", $table);
	restore_entries($table, grep { /$entry/ } @contents);
	carries_on($primary, "$table restored last", $table);
	sql($primary, "DROP DATABASE $table");
}

# The trigger of a partitioned table does not wait for the partitions' rows.
my $partition = qr/TABLE DATA public events_1 /;
my @partition = grep { /$partition/ } @contents;
my @others = grep { !/$partition/ } @contents;

sql($primary, "CREATE DATABASE $_") for qw(same_job data_only other_job);
restore_entries('same_job', @others, @partition);
carries_on($primary, 'a partition restored last', 'same_job');
restore('data_only', '--schema-only');
restore_entries('data_only', grep { /TABLE DATA|SEQUENCE SET/ } @others, @partition);
carries_on($primary, 'rows restored after the schema', 'data_only');

# This session stands for a job that has loaded the streams, and waits for the other jobs.
my $streams = qr/TABLE DATA windowstream streams /;
my $job = $primary->background_psql('other_job');

restore_entries('other_job', grep { !/$streams/ } @others);
$job->query_safe('SET application_name = pg_restore');
$job->query_safe(sql($primary, <<'SQL', 'same_job'));
SELECT format('INSERT INTO windowstream.streams VALUES (%s, %s, %L, %L);',
              stream_id, epoch, stream, columns)
FROM windowstream.streams
SQL
restore_entries('other_job', @partition);
carries_on($primary, 'a partition restored by another job', 'other_job');
$job->quit;
sql($primary, "DROP DATABASE $_ WITH (FORCE)") for qw(same_job data_only other_job);

# A dump of a database without views has an empty list of streams, and its rows are new to a view.
# Schema zoo sorts after windowstream, so its rows are loaded after that list.
sql($primary, "CREATE DATABASE $_") for qw(giver taker);
sql($primary, 'CREATE EXTENSION windowstream; CREATE SCHEMA zoo; CREATE TABLE zoo.t (ts timestamptz)',
	$_)
  for qw(giver taker);
sql($primary, 'INSERT INTO zoo.t SELECT now() FROM generate_series(1, 3)', 'giver');
sql($primary, <<'SQL', 'taker');
SELECT windowstream.create_view('v', $$
    SELECT count(*) FROM zoo.t GROUP BY windowstream.tumble(ts, '1 s') $$, backfill => false)
SQL
run_client('pg_dump', "--file=$dumps/rows", '--format=custom', '--data-only', 'giver');
run_client('pg_restore', '--exit-on-error', '--dbname=taker', "$dumps/rows");
sql($primary, 'SELECT windowstream.sync()', 'taker');
is(sql($primary, 'SELECT count FROM v_live', 'taker'), 3, 'rows that pg_restore adds are captured');
sql($primary, "DROP DATABASE $_") for qw(giver taker);

# A view that has yet to backfill waits for the whole restore, for which one psql stands here.
# The sleep gives the worker time to start too early. A worker that waits has nothing to poll for.
sql($primary, "CREATE DATABASE $_") for qw(unfilled filled);
sql($primary, <<'SQL', 'unfilled');
CREATE EXTENSION windowstream;
CREATE TABLE t AS SELECT now() AS ts FROM generate_series(1, 3);
BEGIN;
SELECT windowstream.pause(windowstream.create_view('v', $$
    SELECT count(*) FROM t GROUP BY windowstream.tumble(ts, '1 s') $$));
COMMIT;
SQL
run_client('pg_dump', "--file=$dumps/views", '--exclude-table-data=t', 'unfilled');
run_client('pg_dump', "--file=$dumps/table", '--data-only', '--table=t', 'unfilled');
run_client(
	'psql', '-Xq', '--set=ON_ERROR_STOP=1', "--output=$dumps/log", "--file=$dumps/views",
	"--command=SELECT windowstream.resume('public.v')", '--command=SELECT pg_sleep(1)',
	"--file=$dumps/table", 'dbname=filled application_name=pg_restore');
sql($primary, 'SELECT windowstream.sync()', 'filled');
is(sql($primary, 'SELECT count FROM v_live', 'filled'), 3, 'a backfill sees the whole table');
sql($primary, "DROP DATABASE $_") for qw(unfilled filled);

restore('schema_only', '--schema-only');
is( sql($primary, 'CALL send(500); SELECT count(*) FROM windowstream.queue_commits', 'schema_only'),
	0, 'a trigger restored without its views captures nothing');

# Recovery stops between two transactions, of which the view had consumed both.
sql($primary, "SELECT pg_create_restore_point('target')");
my $rows_at_target = sql($primary, 'SELECT count(*) FROM events');
sql($primary, "CALL send(100); SELECT windowstream.sync('tumbling')");
my $segment = sql($primary, 'SELECT pg_walfile_name(pg_switch_wal())');
$primary->poll_query_until('postgres',
	"SELECT last_archived_wal >= '$segment' FROM pg_stat_archiver")
  or die 'the WAL was not archived';

my $recovered = PostgreSQL::Test::Cluster->new('recovered');
$recovered->init_from_backup($primary, 'base', has_restoring => 1, standby => 0);
$recovered->append_conf('postgresql.conf',
	"recovery_target_name = 'target'\nrecovery_target_action = promote\narchive_mode = off");
$recovered->start;
$recovered->poll_query_until('postgres', 'SELECT NOT pg_is_in_recovery()')
  or die 'still recovering';
is(sql($recovered, 'SELECT count(*) FROM events'),
	$rows_at_target, 'recovery stopped at its target');
carries_on($recovered, 'point-in-time recovery');
stop_cleanly($recovered);

my $standby = PostgreSQL::Test::Cluster->new('standby');
$primary->backup('later');
$standby->init_from_backup($primary, 'later', has_streaming => 1);
$standby->append_conf('postgresql.conf', 'archive_mode = off');
$standby->start;
for my $round (1, 2)
{
	sql($primary, 'CALL send(100)');
	sql($primary, "SELECT windowstream.sync('$_')") for qw(tumbling running visits minutes);
	$primary->wait_for_catchup($standby, 'replay', $primary->lsn('insert'));
	for my $view (qw(tumbling_live sliding_live running_live visits_live minutes_live))
	{
		my $query = "SELECT r::text FROM $view r ORDER BY 1";

		is(sql($standby, $query), sql($primary, $query), "a standby reads $view, round $round");
	}
}
is(sql($standby, 'SELECT count(*) FROM windowstream.stats'), 7, 'a standby shows stats');
is(sql($standby, "SELECT outcome('SELECT windowstream.sync()')"),
	'refused with a hint', 'sync says that it cannot help there');

stop_cleanly($primary);
$standby->promote;
carries_on($standby, 'promotion');
stop_cleanly($standby);
done_testing();
