# Views that correct: with corrections pending in dumps, on a standby and across a crash; under
# concurrent writers and readers; during a huge correction; and on a subscriber.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw($ORDERS $CHANGING_WRITER add_correcting_views leave_corrections_pending catches_up);
use Logical qw(wait_for);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

my $node = start_node('primary', 'wal_level = logical', 'max_wal_senders = 4',
	'max_worker_processes = 16', 'max_prepared_transactions = 8');
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

leave_corrections_pending($node);
$node->command_ok([ 'pg_dump', "--file=$dump", '--format=directory', 'postgres' ], 'they are dumped');
for my $jobs (1, 4)
{
	sql($node, "CREATE DATABASE jobs_$jobs");
	$node->command_ok([ 'pg_restore', '--exit-on-error', "--jobs=$jobs", "--dbname=jobs_$jobs", $dump ],
		'and restored');
	catches_up($node, "a restore with $jobs jobs", "jobs_$jobs");
	sql($node, "DROP DATABASE jobs_$jobs (FORCE)");
}

$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;
my $shown = q{SELECT r::text FROM sums_live r UNION ALL SELECT r::text FROM rollup_live r
              UNION ALL SELECT windowstream.purge_before('orders')::text ORDER BY 1};
is(sql($standby, $shown), sql($node, $shown), 'a standby shows the same');
$standby->promote;
catches_up($standby, 'a promoted standby');
stop_cleanly($standby);

$node->stop('immediate');
$node->start;
catches_up($node, 'after a crash');

# The updates keep each row in its window, and so a window's count.
sql($node, <<'SQL');
CREATE TABLE accounts AS SELECT id, t(id) AS ts, id % 3 AS k, id AS v FROM generate_series(0, 599) id;
ALTER TABLE accounts ADD PRIMARY KEY (id);
SELECT add_correcting('balances', $$ SELECT k, count(*), sum(v), max(v) FROM accounts
    GROUP BY k, windowstream.hop(ts, '1 min', '2 min') $$, $$ allowed_lateness => '4 min' $$);
SELECT windowstream.sync();
CREATE PROCEDURE look() LANGUAGE plpgsql AS $$
BEGIN
    ASSERT (SELECT max(n) <= 120 FROM (SELECT sum(count) AS n FROM balances_live GROUP BY window_start) w),
           'a window counts a row twice';
END $$;
SQL
my @clients = map { start_pgbench($node, $_, '--client=2', '--transactions=400') } $CHANGING_WRITER,
  "\\set id random(0, 599)\nUPDATE accounts SET k = random() * 3, v = random() * 999 WHERE id = :id;\n",
  'CALL look()';
ok($_->finish, 'a writer or reader has met no fault') for @clients;
is_exact($node, 'the views have followed concurrent writers', finish => 1);

# A writer outlasts a DETACH CONCURRENTLY, which gives up when it has hidden the partition.
sql($node, <<'SQL');
CREATE TABLE visits (ts timestamptz, v int) PARTITION BY RANGE (ts);
CREATE TABLE visits_rest PARTITION OF visits FOR VALUES FROM (t(60)) TO (MAXVALUE);
SELECT add_correcting('visitors', $$ SELECT sum(v) FROM visits GROUP BY windowstream.tumble(ts, '1 hour') $$);
INSERT INTO visits VALUES (t(60), 1);
SQL
for my $ending ('', 'DROP TABLE visits_0', 'ALTER TABLE visits DETACH PARTITION visits_0 FINALIZE')
{
	sql($node, <<'SQL');
DROP TABLE IF EXISTS visits_0;
CREATE TABLE visits_0 PARTITION OF visits FOR VALUES FROM (t(0)) TO (t(60));
SELECT windowstream.sync('visitors');
BEGIN; INSERT INTO visits VALUES (t(3), 100); PREPARE TRANSACTION 'writer';
SQL
	$node->psql('postgres', "SET lock_timeout = '1 s'; ALTER TABLE visits DETACH PARTITION visits_0 CONCURRENTLY");
	sql($node, "SELECT windowstream.sync('visitors'); SELECT windowstream.pause('visitors')");
	is(sql($node, 'SELECT count(*) FROM pg_inherits WHERE inhdetachpending'), 1, 'a detach is left pending');
	sql($node, "COMMIT PREPARED 'writer'; $ending; SELECT windowstream.resume('visitors')");
	is(sql($node, "SELECT windowstream.sync('visitors') \\gset\nSELECT sum(sum) FROM visitors_live"),
		1, "the hidden row does not count: $ending");
}

# The first windows are slow to compute again, so the correction takes several batches.
sql($node, <<'SQL');
CREATE TABLE readings AS
SELECT t(minute * 60) AS ts, k, minute + 1 AS v FROM generate_series(0, 40) minute, generate_series(1, 1000) k;
CREATE INDEX ON readings (ts);
CREATE FUNCTION slowly(k int, total bigint) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_sleep(0.3) WHERE k = 1 AND total BETWEEN -8 AND -1;
    RETURN true;
END $$;
SELECT add_correcting('wide', $$ SELECT k, sum(v) FROM readings
    GROUP BY k, windowstream.tumble(ts, '1 min') HAVING slowly(k, sum(v)) $$);
SELECT windowstream.sync();
SQL
my $offset = -s $node->logfile;
sql($node, <<'SQL');
SELECT windowstream.set_fail_point('corrections.step', 'wait');
UPDATE readings SET v = -v WHERE ts < t(39 * 60);
SQL
$node->wait_for_log(qr/reached fail point "corrections.step"/, $offset);
sql($node, <<'SQL');
INSERT INTO readings VALUES (t(42 * 60), 1, 100);
SELECT windowstream.set_fail_point('corrections.step', 'none');
SQL
is( sql($node, <<'SQL'), 't', 'a window fires during a huge correction');
SELECT windowstream.sync() \gset
SELECT max(emitted_at) FILTER (WHERE window_start = t(40 * 60))
       < min(emitted_at) FILTER (WHERE window_start = t(38 * 60)) FROM wide
SQL
is( sql($node, <<'SQL'), 't', 'and so does one that the correction concerns too');
SELECT windowstream.pause('wide') \gset
UPDATE readings SET v = CASE WHEN ts < t(8 * 60) THEN -9 - v ELSE v + 100 END;
INSERT INTO readings VALUES (t(44 * 60), 1, 100);
SELECT windowstream.resume('wide') \gset
SELECT windowstream.sync() \gset
SELECT max(emitted_at) FILTER (WHERE window_start = t(42 * 60))
       < min(emitted_at) FILTER (WHERE window_start = t(38 * 60)) FROM wide
SQL
is(sql($node, 'SELECT sum(sum) FROM wide_live'), sql($node, 'SELECT sum(v) FROM readings'), 'which ends');

my $subscriber = start_node('subscriber', 'max_worker_processes = 16', 'wal_retrieve_retry_interval = 50ms');
my $connection = $node->connstr('postgres') =~ s/'/''/gr;
sql($node, 'CREATE PUBLICATION orders FOR TABLE orders');
sql($subscriber, "$ORDERS TRUNCATE orders;" . add_correcting_views() . <<"SQL");
CREATE SUBSCRIPTION orders CONNECTION '$connection' PUBLICATION orders;
SQL
wait_for($subscriber, "bool_and(srsubstate = 'r') FROM pg_subscription_rel", 'a subscriber has copied');
for my $change ('UPDATE orders SET amount = 7, ts = ts + \'20 s\' WHERE id % 2 = 0',
	'DELETE FROM orders WHERE id % 11 = 0', 'TRUNCATE orders_0',
	"BEGIN; TRUNCATE orders; INSERT INTO orders VALUES (DEFAULT, t(5), 'last', 1); COMMIT")
{
	sql($node, $change);
	$node->wait_for_catchup('orders');
	is_exact($subscriber, "and follows $change");
}

stop_cleanly($_) for $subscriber, $node;
done_testing();
