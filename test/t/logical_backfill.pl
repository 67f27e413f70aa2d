# A local table is backfilled in steps beside its slot. Every row is counted once or quarantined.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower stat_of slot_of wait_for error_of stop_writers);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql start_pgbench stop_cleanly);

# Only a commit that asks for the standby waits for it. Asynchronous ones stay unflushed for long.
my $node = start_follower('backfill', 'windowstream.backfill_step_rows = 200',
	'max_prepared_transactions = 2', "synchronous_standby_names = 'absent'", 'synchronous_commit = local',
	'wal_writer_delay = 10s', 'wal_writer_flush_after = 1GB');

# The view's function fails at the time in the table "gate", which holds the backfill there. At
# half a second it waits for an advisory lock, which holds a batch open.
sql($node, <<'SQL');
CREATE TABLE events (id serial, ts timestamptz, note text DEFAULT 'new');
CREATE INDEX ON events (ts);
CREATE TABLE gate (at timestamptz);
CREATE FUNCTION passes(ts timestamptz) RETURNS boolean STABLE LANGUAGE plpgsql AS $$
BEGIN
    IF ts = (SELECT at FROM gate) THEN
        RAISE insufficient_privilege;
    ELSIF ts = t(0.5) THEN
        PERFORM pg_advisory_xact_lock_shared(1);
    END IF;
    RETURN true;
END $$;

-- Rows on both sides of any step, and some without a time.
CREATE PROCEDURE scatter(n int, note text DEFAULT 'new') LANGUAGE sql AS $$
    INSERT INTO events (ts, note)
    SELECT CASE WHEN random() < 0.98 THEN t((random() * 10000)::int + 0.25) END, note
    FROM generate_series(1, n)
$$;
SQL

my $query = <<'SQL';
$$ SELECT array_agg(id) AS ids FROM events WHERE passes(ts) GROUP BY windowstream.tumble(ts, '10 s') $$
SQL
my $create = <<"SQL";
SELECT windowstream.create_view('v', $query, source => 'logical', watermark_delay => '0',
                                allowed_lateness => '500 s');
SQL
my $found = q{SELECT unnest(ids) FROM v_live UNION ALL SELECT (source_row->'id')::int FROM v_quarantine};

sub reach_gate
{
	my ($seconds) = @_;

	sql($node, "UPDATE gate SET at = t($seconds)");
	$node->poll_query_until('postgres',
		"SELECT outcome('SELECT windowstream.sync()') IS NOT NULL AND backfill_from > t($seconds - 500) "
		  . 'FROM windowstream.progress')
	  or BAIL_OUT('the backfill does not go on');
	return;
}

sub start_afresh
{
	sql($node, <<"SQL");
SELECT windowstream.drop_view(view_name) FROM windowstream.views;
TRUNCATE events, gate;
INSERT INTO gate VALUES (t(1000));
INSERT INTO events (ts, note) SELECT t(i), 'old' FROM generate_series(1, 10000) i;
INSERT INTO events (ts) VALUES (NULL), ('infinity'), ('-infinity'), ('2999-01-01');
$create
SQL
	return reach_gate(1000);
}

sub ends_exact
{
	my ($title, $condition, $database) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	sql($node, "DELETE FROM gate; SELECT windowstream.sync('v')", $database);
	return is(sql($node, "SELECT diff(\$\$ $found \$\$, \$\$ SELECT id FROM events WHERE $condition \$\$)", $database),
		'', $title);
}

# A step sees such commits before they are flushed, and so before the slot delivers them.
sub start_writers
{
	local $ENV{PGAPPNAME} = 'writer';
	return start_pgbench($node, <<'SQL', '--client=3', '--time=600', '--rate=100');
SET synchronous_commit = off;
BEGIN;
CALL scatter(5);
SAVEPOINT kept;
CALL scatter(5);
SAVEPOINT undone;
CALL scatter(1);
ROLLBACK TO undone;
SELECT pg_sleep(random() / 100);
COMMIT;
SQL
}

start_afresh();
is(sql($node, 'SELECT count(*) BETWEEN 50 AND 100 FROM v'), 't', 'results show while it is under way');
is(sql($node, 'SELECT count(*) FROM pg_replication_slots WHERE xmin IS NOT NULL'), 0, 'the slot keeps no dead rows');

my $writers = start_writers();
my $long = $node->background_psql('postgres');

sql($node, "BEGIN; CALL scatter(500); PREPARE TRANSACTION '$_'") for qw(during after);
$long->query_safe('BEGIN; CALL scatter(500)');
reach_gate(2000);
sql($node, "COMMIT PREPARED 'during'");
reach_gate(3000);
$long->query_safe('CALL scatter(500); COMMIT');
$long->quit;
for my $point (qw(batch.after_commit logical.backfill backfill.read))
{
	my $offset = -s $node->logfile;

	sql($node, "SELECT windowstream.set_fail_point('$point', 'error'); UPDATE gate SET at = at + '500 s'");
	error_of($node, 'SELECT windowstream.sync()');
	$node->wait_for_log(qr/reached fail point/, $offset);
	reach_gate(sql($node, 'SELECT extract(epoch FROM at - t(0)) FROM gate'));
}
is(sql($node, "SELECT count(*) FROM windowstream.progress WHERE backfill_from < t(5000)"), 1, 'it is not half done');
$writers->kill_kill;

my $first_row = 'SELECT xmin FROM v ORDER BY window_start LIMIT 1';
my $written = sql($node, $first_row);

$node->stop('immediate');
$node->start;
$writers = start_writers();
reach_gate($_) for 5500, 6000, 6500, 7000, 7500;
is(sql($node, $first_row), $written, 'it resumes after a crash');
sql($node, "DELETE FROM gate; SELECT windowstream.sync('v'); COMMIT PREPARED 'after'");
stop_writers($node, $writers);
$node->restart;
ends_exact('beside writers, long and prepared transactions, errors and a crash', 'true');
is(sql($node, "SELECT count(*) FROM v_quarantine JOIN events ON id = (source_row->'id')::int WHERE note = 'old'"),
	0, "none of the table's own rows was late");
cmp_ok(sql($node, 'SELECT ' . stat_of('v', 'rows_late')), '>', 0, 'some new rows were');

my $holder = $node->background_psql('postgres');
my $is_held = "count(*) = 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";

# The batch has its snapshot, and is held at a decoded row before its step.
start_afresh();
$holder->query_safe('SELECT pg_advisory_lock(1)');
sql($node, <<'SQL');
SELECT windowstream.pause('v');
BEGIN; CALL scatter(2000); PREPARE TRANSACTION 'running';
INSERT INTO events (ts) VALUES (t(0.5));
DELETE FROM gate;
SELECT windowstream.resume('v');
SQL
wait_for($node, $is_held, 'a batch is held before its step');
sql($node, "COMMIT PREPARED 'running'; CALL scatter(2000)");
$holder->query_safe('SELECT pg_advisory_unlock(1)');
ends_exact("commits between a step's snapshot and its reading count", 'true');

# Two times make two steps. The last sees a commit whose first row then stops the view at the gate.
$holder->query_safe('SELECT pg_advisory_lock(1)');
sql($node, <<"SQL");
SELECT windowstream.drop_view('v');
TRUNCATE events;
INSERT INTO gate VALUES (t(1));
INSERT INTO events (ts) SELECT t(at) FROM unnest('{0.5, 100}'::numeric[]) at, generate_series(1, 300);
$create
SQL
wait_for($node, $is_held, 'a batch is held in the first step');
sql($node, 'SET synchronous_commit = off; INSERT INTO events (ts) VALUES (t(1)), (t(2)), (t(100)), (NULL)');
$holder->quit;
wait_for($node, stat_of('v', "state = 'failed'"), 'the view stops before it has consumed that commit');
$node->restart;
ends_exact('what the last step saw is remembered through a restart', 'true');

# No snapshot sees such a commit until its wait is cancelled, though it is in the WAL.
sub commit_unseen
{
	my $session = $node->background_psql('postgres', on_error_stop => 0);

	$session->query_until(qr/sent/, "SET synchronous_commit = on;\n\\echo sent\nCALL scatter(500);\n");
	wait_for($node, "count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'", 'a commit waits for a standby');
	return $session;
}

sub reveal
{
	my ($session) = @_;

	sql($node, "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
	return $session->quit;
}

sub is_awaited
{
	my ($xid, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return wait_for($node, "count(*) = 1 FROM pg_locks WHERE transactionid = ($xid) AND NOT granted", $title);
}

my $unseen_xid = "SELECT backend_xid FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

start_afresh();
my $unseen = commit_unseen();

sql($node, "SELECT windowstream.pause('v'); DELETE FROM gate; SELECT windowstream.resume('v')");
is_awaited($unseen_xid, 'the backfill waits for that commit');
sql($node, "SELECT windowstream.pause('v'); SELECT windowstream.resume('v')");
reveal($unseen);
ends_exact('and then finds its rows', 'true');

# PostgreSQL makes a slot in two rounds of waiting. A commit during the second precedes its start.
my $prepare = "BEGIN; CALL scatter(10); PREPARE TRANSACTION '%s';";

sql($node, "SELECT windowstream.drop_view('v');" . sprintf($prepare, 'first') . $create);
is_awaited('SELECT transaction FROM pg_prepared_xacts', 'a new slot waits');
sql($node, sprintf($prepare, 'second') . "COMMIT PREPARED 'first'");
is_awaited('SELECT transaction FROM pg_prepared_xacts', 'and waits again');
$unseen = commit_unseen();
sql($node, "COMMIT PREPARED 'second'");
is_awaited($unseen_xid, 'the backfill waits for a commit that the slot will not deliver');
reveal($unseen);
ends_exact('and finds its rows too', 'true');

# The transaction is larger than the buffer, and its rows take longer than one batch reads.
start_afresh();
reach_gate(8000);
sql($node, <<'SQL');
SELECT windowstream.pause('v');
CALL scatter(120000);
VACUUM FULL events;
DELETE FROM gate;
SELECT windowstream.resume('v');
SQL
sql($node, "SELECT windowstream.replace_view('v', " . ($query =~ s/ AS ids/ AS ids, max(note)/r) . ')');
ends_exact('a huge transaction, a rewrite and replace_view', 'true');

start_afresh();
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

sql($node, "SELECT windowstream.pause('v'); CALL scatter(500, 'unread'); CREATE DATABASE restored TEMPLATE template0");
is(sql($node, "SELECT count(*) FROM windowstream.verify('v')"), sql($node, <<'SQL'), 'verify sees only closed windows');
SELECT count(DISTINCT window_start) FROM v, events, windowstream.stats
WHERE note = 'unread' AND ts >= window_start AND ts < window_end AND window_end <= closed_until
SQL
run_log([ 'pg_dump', "--file=$dump", $node->connstr('postgres') ]) or BAIL_OUT('pg_dump has failed');
sql($node, slurp_file($dump), 'restored');
wait_for($node, 'NOT bool_or(active) FROM pg_replication_slots', 'a paused view lets go of its slot');
sql($node, "SELECT pg_drop_replication_slot('" . slot_of($node, 'v') . "')");

my $reached = sql($node, 'SELECT backfill_from FROM windowstream.progress');

for my $database (qw(postgres restored))
{
	like(error_of($node, "SELECT windowstream.resume('v'); SELECT windowstream.sync('v')", $database),
		qr/slot .* does not exist/, "$database: without its slot the backfill stops");
	sql($node, "SELECT windowstream.skip_gap('v')", $database);
	ends_exact("$database: after skip_gap it lacks only the unread rows that it had passed",
		"(note = 'unread' AND ts < '$reached') IS NOT TRUE", $database);
}
sql($node, 'DROP DATABASE restored');

start_afresh();
sql($node, "SELECT windowstream.drop_view('v')");
wait_for($node, 'count(*) = 0 FROM pg_replication_slots', 'a drop in the middle leaves no slot');

stop_cleanly($node);
done_testing();
