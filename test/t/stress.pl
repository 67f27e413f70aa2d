# Random kills, cancels and a full disk, under concurrent writers and routine maintenance, beside a
# view whose function never returns. No row may be lost or doubled, nor an update or delete missed.
# "make stress" runs it for longer, through WS_STRESS_FAULTS and WS_STRESS_SEED.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw($ORDERS $CHANGING_WRITER add_correcting_views);
use List::Util qw(min shuffle);
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(usleep);
use WindowStream qw(start_node sql is_exact start_pgbench);

# After so many the results are checked and the tables made anew, so that they stay small.
my $FAULTS_PER_STAGE = 100;

my $total = $ENV{WS_STRESS_FAULTS} // 16;
my $seed = $ENV{WS_STRESS_SEED} // 1;
my $scratch = PostgreSQL::Test::Utils::tempdir();

system_or_bail('cc', '-shared', '-fPIC', "-o$scratch/full_disk.so",
	"$FindBin::RealBin/../lib/full_disk.c", '-ldl');
local $ENV{WS_FULL_DISK} = "$scratch/full";
local $ENV{LD_PRELOAD} = join ' ', $ENV{LD_PRELOAD} // (), "$scratch/full_disk.so";

my $node = start_node('stress', 'max_prepared_transactions = 50',
	'restart_after_crash = on', 'autovacuum_naptime = 1', 'max_wal_size = 64MB',
	'windowstream.stall_timeout = 700ms', 'min_parallel_table_scan_size = 0',
	'max_worker_processes = 12');
srand $seed;

# The lateness covers any disorder, so that plain GROUP BY is the answer. "strict" has none, so
# there a row is either counted or in quarantine.
my $setup = <<'SQL';
SET client_min_messages = warning;
DROP SCHEMA public CASCADE;
CREATE SCHEMA public;
CREATE TABLE events (id bigserial PRIMARY KEY, ts timestamptz, k int, note text);
CREATE TABLE names (k int PRIMARY KEY, name text);
INSERT INTO names SELECT k, 'name ' || k % 5 FROM generate_series(0, 50) k;
CREATE TABLE unrelated (x int);
CREATE FUNCTION weight(id bigint) RETURNS bigint IMMUTABLE LANGUAGE sql AS 'SELECT id % 3';
CREATE FUNCTION gate(id bigint) RETURNS bigint IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN id; END';
CREATE SEQUENCE clock;
CREATE PROCEDURE send(n int) LANGUAGE sql AS $$
    INSERT INTO events (ts, k, note)
    SELECT t(now / 100.0 - (random() * 3)::int), random() * 50, repeat('n', (random() * 40)::int)
    FROM nextval('clock') now, generate_series(1, n)
$$;
CREATE PROCEDURE watch(name text, call text) LANGUAGE plpgsql AS $$
BEGIN
    CALL create_view(name, format('SELECT k, count(*), sum(id), bit_xor(hashint8(id)), max(note),
        sum(weight(id)) AS weight, count(DISTINCT id %% 7) AS kinds
        FROM events GROUP BY k, windowstream.%s', call), '1 s', '1 day');
END $$;
CALL watch('tumbling', $$tumble(ts, '10 s')$$);
CALL watch('sliding', $$hop(ts, '20 s', '1 minute')$$);
CALL create_view('visits', $$ SELECT k, count(*), sum(id) FROM events WHERE id % 64 = 0
    GROUP BY k, windowstream.session(ts, '1 s') $$, '1 s', '1 day');
CALL create_view('recent', $$ SELECT k, count(*), sum(id) FROM events WHERE id % 64 = 0
    GROUP BY k, windowstream.rolling(ts, '2 s') $$, '1 s', '1 day');
CALL create_view('gated', $$ SELECT sum(gate(id)) FROM events
    GROUP BY windowstream.tumble(ts, '10 s') $$, '1 s', '1 day');
SELECT windowstream.create_view('named', $$ SELECT name, count(*) AS n FROM events JOIN names USING (k)
    GROUP BY name, windowstream.tumble(ts, '1 minute') $$, allowed_lateness => '1 day');
SELECT windowstream.create_view('strict', $$ SELECT count(*) AS n, array_agg(id) AS ids FROM events
    GROUP BY windowstream.tumble(ts, '2 s') $$, watermark_delay => '2 s', allowed_lateness => '0');
SELECT windowstream.create_view('minutes', $$ SELECT sum(n) AS n FROM strict
    GROUP BY windowstream.tumble(window_time, '1 minute') $$);
SQL
$setup .= $ORDERS . 'CREATE INDEX ON orders (ts);' . add_correcting_views() . 'SELECT windowstream.sync()';

my $writer = <<'SQL';
\set rows CASE WHEN random(1, 30) = 1 THEN random(300, 2000) ELSE random(1, 10) END
\set fate random(1, 20)
\set name random(1, 1000000000000)
BEGIN;
CALL send(:rows);
SAVEPOINT a;
CALL send(:rows);
\if :fate % 4 = 0
ROLLBACK TO a;
CALL send(1);
\endif
\if :fate <= 2
ROLLBACK;
\elif :fate <= 6
PREPARE TRANSACTION ':name';
\sleep 2 ms
\if :fate = 3
ROLLBACK PREPARED ':name';
\else
COMMIT PREPARED ':name';
\endif
\else
COMMIT;
\endif
SQL

# Each of these gives the same values.
my @weights = (
	q{LANGUAGE sql AS 'SELECT id % 3'},
	q{LANGUAGE sql STRICT AS 'SELECT id - id / 3 * 3'},
	q{LANGUAGE plpgsql AS 'BEGIN RETURN id % 3; END'});

# The view "gated" is stuck with all but the first.
my @gates = (
	'RETURN id;',
	'LOOP END LOOP;',
	'LOOP PERFORM pg_sleep(100); END LOOP;',
	'LOOP BEGIN PERFORM pg_sleep(100); EXCEPTION WHEN query_canceled THEN END; END LOOP;');

my %processes =
  (worker => "backend_type LIKE 'windowstream%'", writer => "application_name = 'writer'");

# The node's own psql() dies of a broken pipe if the server refuses it at the wrong moment.
sub try_sql
{
	my ($query) = @_;
	my ($output) = run_command([ 'psql', '-XAt', "--command=$query", $node->connstr('postgres') ]);

	return $output;
}

# poll_query_until() sleeps for too long to get through a thousand faults.
sub await
{
	my ($query, $complaint) = @_;
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

	until (try_sql($query) eq 't')
	{
		die "$complaint\n" . sql($node, 'TABLE windowstream.stats') if time > $deadline;
		usleep(20_000);
	}
	return;
}

sub any_process
{
	my ($kind) = @_;
	my @pids = split /\n/, sql($node, "SELECT pid FROM pg_stat_activity WHERE $processes{$kind}");

	return $pids[ rand @pids ];
}

sub signal_one
{
	my ($signal, $kind) = @_;
	my $offset = -s $node->logfile;
	my $pid = any_process($kind) or return 0;

	kill $signal, $pid or return 0;
	return 1 if $signal ne 'KILL';

	# A process that was exiting anyway causes no restart. The postmaster has logged the death of
	# any other by the time it answers a new connection.
	usleep(1000) while kill 0, $pid;
	try_sql('SELECT');
	$node->wait_for_log(qr/all server processes terminated/, $offset)
	  if slurp_file($node->logfile, $offset) =~ /PID $pid\) was terminated/;
	return 1;
}

sub restart_server
{
	$node->stop('immediate', fail_ok => 1);
	$node->start;
	return 1;
}

# A full disk that the WAL runs into takes the server down, and it stays down.
sub fill_disk
{
	my $offset = -s $node->logfile;

	append_to_file($ENV{WS_FULL_DISK}, '');
	try_sql('CALL send(5000)');
	$node->wait_for_log(qr/No space left on device/, $offset);
	usleep(rand 300_000);
	unlink $ENV{WS_FULL_DISK};
	return slurp_file($node->logfile, $offset) =~ /PANIC/ ? restart_server() : 1;
}

my %faults = (
	'kill a worker' => sub { signal_one('KILL', 'worker') },
	'kill a writer' => sub { signal_one('KILL', 'writer') },
	'kill the server' => \&restart_server,
	'end a worker' => sub { signal_one('TERM', 'worker') },
	'end a writer' => sub { signal_one('TERM', 'writer') },
	'cancel a worker' => sub { signal_one('INT', 'worker') },
	'cancel a writer' => sub { signal_one('INT', 'writer') },
	'fill the disk' => \&fill_disk);

# Some stay open across the next fault.
sub end_prepared
{
	my ($share) = @_;

	for my $name (split /\n/, sql($node, 'SELECT gid FROM pg_prepared_xacts ORDER BY prepared'))
	{
		try_sql((rand() < 0.7 ? 'COMMIT' : 'ROLLBACK') . " PREPARED '$name'")
		  if rand() < $share;
	}
	return;
}

# Its backfill is likely to meet the next fault.
sub renew_view
{
	end_prepared(1);
	return sql($node, <<'SQL');
SET client_min_messages = warning;
DELETE FROM definitions WHERE view = to_regclass('renewed') RETURNING windowstream.drop_view(view);
CALL watch('renewed', $$cumulate(ts, '1 minute', '2 minutes')$$);
SQL
}

sub start_writers
{
	local $ENV{PGAPPNAME} = 'writer';
	return map { start_pgbench($node, @$_, '--time=600', '--random-seed=' . int rand 1e9) }
	  [ $writer, '--client=4', '--rate=400' ], [ $CHANGING_WRITER, '--client=2', '--rate=100' ];
}

sub set_gate
{
	my ($body) = @_;

	return sql($node, "CREATE OR REPLACE FUNCTION gate(id bigint) RETURNS bigint IMMUTABLE
	                   LANGUAGE plpgsql AS 'BEGIN $body END'");
}

sub set_budget
{
	my ($size) = @_;

	sql($node, "ALTER SYSTEM SET windowstream.max_state_memory = '$size'");
	return $node->reload;
}

sub pick
{
	my (@choices) = @_;

	return $choices[ rand @choices ];
}

# The user's tables, the views' and the extension's, each with its unique index.
my %index_of;

sub maintenance_statement
{
	my $table = rand() < 0.2 ? pick('events', 'events', 'orders_2') : pick(sort keys %index_of);

	return pick(
		"REINDEX TABLE CONCURRENTLY $table", "VACUUM FULL $table",
		"CLUSTER $table USING $index_of{$table}", "ANALYZE $table",
		'CREATE OR REPLACE FUNCTION weight(id bigint) RETURNS bigint IMMUTABLE ' . pick(@weights));
}

# Statements may fail, and prepared transactions may hold locks across a fault, so none waits long.
sub start_session
{
	my ($name, @statements) = @_;
	my $script = join ";\n", "SET lock_timeout = '1s'", @statements, '';
	my $file = "$scratch/$name.sql";

	local $ENV{PGAPPNAME} = 'maintenance';
	unlink $file;
	append_to_file($file, $script);
	return IPC::Run::start([ 'psql', '-X', "--file=$file", $node->connstr('postgres') ],
		'<', \undef, '>>', "$scratch/maintenance", '2>>', "$scratch/maintenance");
}

# A concurrent reindex that is cut short leaves an index behind. Some stay for a while.
sub start_maintenance
{
	my @leftovers = split /\n/, sql($node, <<'SQL');
SELECT 'DROP INDEX ' || indexrelid::regclass FROM pg_index WHERE NOT indisvalid
SQL
	my @unrelated = (
		'CREATE TABLE IF NOT EXISTS passing (x int PRIMARY KEY)', 'DROP TABLE passing',
		'ALTER TABLE unrelated SET (fillfactor = 50)', 'DO $$ BEGIN PERFORM pg_sleep(0.01); END $$');

	return (
		start_session('upkeep', (grep { rand() < 0.3 } @leftovers),
			map { (maintenance_statement(), 'DO $$ BEGIN PERFORM pg_sleep(0.02); END $$') } 1 .. 6),
		start_session('ddl', (@unrelated) x 200));
}

# Nothing here calls sync, so the workers must have come back by themselves.
sub inject
{
	my ($fault) = @_;
	my $target = sql($node, 'SELECT count(*) FROM events');
	my @clients = (start_writers(), start_maintenance());

	await("SELECT rows_read > $target FROM windowstream.stats WHERE view_name = 'tumbling'::regclass",
		"the view stalled before: $fault");
	usleep(rand 200_000);
	my $done = $faults{$fault}->();
	usleep(rand 50_000);
	$_->signal('KILL') for @clients;
	$_->finish for @clients;
	await(<<'SQL', "the server did not recover from: $fault");
SELECT count(CASE WHEN application_name = 'writer' THEN true ELSE pg_cancel_backend(pid) END) = 0
FROM pg_stat_activity WHERE application_name IN ('writer', 'maintenance')
SQL
	return $done;
}

my (%injected, @deck);

sub run_stage
{
	my ($count) = @_;

	sql($node, $setup);
	%index_of = split /[|\n]/, sql($node, <<'SQL');
SELECT indrelid::regclass, relname FROM pg_index JOIN pg_class ON oid = indexrelid
WHERE indisunique AND indisvalid AND relnamespace::regnamespace::text IN ('public', 'windowstream')
SQL
	set_gate($gates[1]);
	while ($count > 0)
	{
		@deck = shuffle(sort keys %faults) if !@deck;
		my $fault = pop @deck;

		rand() < 0.15 ? renew_view() : end_prepared(0.7);
		set_gate(pick(@gates)) if rand() < 0.2;
		set_budget(pick('1MB', '256MB')) if rand() < 0.2;
		next if !inject($fault);
		$injected{$fault}++;
		$count--;
	}
	end_prepared(1);
	set_gate($gates[0]);
	sql($node, "SELECT windowstream.resume('gated')");
	return;
}

sub check_stage
{
	is(sql($node, 'SELECT rollup_differences()'), '', "a cascade has followed its parent's corrections");
	is_exact($node, 'open and fired windows are exact', finish => 1);
	is(sql($node, <<'SQL'), '', 'each row is counted or quarantined, once');
DO 'BEGIN PERFORM windowstream.advance_watermark(''strict'', ''infinity''); END';
SELECT diff($$ SELECT unnest(ids) FROM strict
               UNION ALL SELECT (source_row->>'id')::bigint FROM strict_quarantine $$,
            'SELECT id FROM events');
SQL
	sql($node, 'SELECT windowstream.sync()');
	is(sql($node, 'SELECT sum(n) FROM minutes'), sql($node, 'SELECT sum(n) FROM strict'),
		'the cascade took each window once');
	is(sql($node, 'SELECT sum(n) FROM named_live'), sql($node, 'SELECT count(*) FROM events'),
		'every row found its match');
	ok( $node->poll_query_until(
			'postgres',
			'SELECT NOT EXISTS (TABLE windowstream.queue_parts)
			    AND NOT EXISTS (SELECT FROM windowstream.queue_commits WHERE stream_id <> 0)'),
		'the queue ends empty');
	return;
}

my ($rows, $changes) = (0, 0);
for (my $done = 0; $done < $total; $done += $FAULTS_PER_STAGE)
{
	run_stage(min($FAULTS_PER_STAGE, $total - $done));
	check_stage();
	$rows += sql($node, 'SELECT count(*) FROM events');
	$changes += sql($node, "SELECT updates + deletes FROM windowstream.stats WHERE view_name = 'sums'::regclass");
}

cmp_ok($changes, '>', 0, 'rows were updated and deleted');
$node->stop;
my $log = slurp_file($node->logfile);
my %out_of_space = map { $_ => 1 } $log =~ /\[(\d+)\].* PANIC:.*No space/g;
my @crashes = grep { /\(PID (\d+)\) was terminated by signal (?!9)/ && !$out_of_space{$1} }
  split /\n/, $log;
is_deeply(\@crashes, [], 'no process crashed by itself');

my %completed;
$completed{$_}++
  for slurp_file("$scratch/maintenance") =~ /^(REINDEX|VACUUM|CLUSTER|ANALYZE|CREATE FUNCTION)$/mg;
if ($ENV{WS_STRESS_FAULTS})
{
	diag("seed $seed, $rows rows, $changes changes; " . join ', ', map { "$_: $injected{$_}" } sort keys %injected);
	diag('completed ' . join ', ', map { "$_: $completed{$_}" } sort keys %completed);
}
done_testing();
