# Partitioned results over a year, in bulk, through a crash and a dump, and on a subscriber.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('partitions', 'max_prepared_transactions = 1', 'wal_level = logical',
	'max_wal_senders = 4', 'max_replication_slots = 4', 'max_locks_per_transaction = 10',
	'autovacuum = off');

sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz NOT NULL, k int NOT NULL);
CREATE PROCEDURE send(first_day int, days int) LANGUAGE sql AS $$
    INSERT INTO events SELECT t(hour * 3600), k
    FROM generate_series(first_day * 24, (first_day + days) * 24 - 1) hour, generate_series(1, 10) k
$$;
CREATE PROCEDURE define(name text, every interval, retention interval) LANGUAGE sql AS $$
    SELECT windowstream.create_view(name,
        'SELECT k, count(*) FROM events GROUP BY k, tumble(ts, ''1 hour'')', watermark_delay => '0',
        allowed_lateness => '0', partition_every => every, retention => retention, or_replace => true)
$$;
CREATE FUNCTION size_of(view regclass) RETURNS bigint
RETURN (SELECT sum(pg_total_relation_size(name)) FROM partitions_of(view));
CREATE TABLE sizes (day int, is_read bool, bytes bigint);
CALL define('year', '5 days', '20 days');
SQL

# A prepared transaction is the long reader. It lasts for ten days of every sixty.
my $year = '';
for (my $day = 0; $day < 365; $day += 5)
{
	my $is_read = $day % 60 >= 50 ? 'true' : 'false';

	$year .= "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM year_live LIMIT 1;
	          PREPARE TRANSACTION 'reader';\n" if $day % 60 == 50;
	$year .= "COMMIT PREPARED 'reader';\n" if $day % 60 == 0 && $day > 0;
	$year .= "CALL send($day, 5); SELECT windowstream.sync();
	          INSERT INTO sizes VALUES ($day + 5, $is_read, size_of('year'));\n";
}
sql($node, $year);
my ($least, $most, $peak) = split /\|/, sql($node, <<'SQL');
SELECT min(bytes), max(bytes) FILTER (WHERE NOT is_read), max(bytes) FROM sizes WHERE day > 20
SQL
note "over the year: $least to $most bytes, and $peak beside the reader";
is($most, $least, "the result's size stays level");
ok($peak > $most && $peak <= $most * 1.5, 'a long reader only postpones the drops');

# Without an index on the time, the backfill is one transaction.
sql($node, <<'SQL');
CALL define('backfilled', '5 days', '20 days');
CALL define('hourly', '1 hour', NULL);
SELECT windowstream.sync(timeout => '3 minutes');
SQL
cmp_ok(sql($node, "SELECT size_of('backfilled')"), '<=', $most, "a year's backfill ends as small");
is(sql($node, 'SELECT sum(count) FROM hourly_live'),
	365 * 24 * 10, 'a backfill that needs more partitions than there are locks ends too');
like(slurp_file($node->logfile), qr/new partitions of "hourly" each hold up to \d+ periods/,
	'with a warning');
sql($node, "SELECT windowstream.drop_view(view_name) FROM windowstream.views; TRUNCATE events");

# Rows that are written one by one take a command and two WAL records each.
sql($node, <<'SQL');
INSERT INTO events SELECT t(day * 86400), k FROM generate_series(0, 3) day, generate_series(1, 5000) k;
CREATE EXTENSION pg_walinspect;
CREATE EXTENSION amcheck;
SQL
my $before = $node->lsn('insert');
sql($node, "CALL define('wide', '1 day', NULL); SELECT windowstream.sync()");
is(sql($node, 'SELECT count(*), count(DISTINCT cmin::text) <= 3 FROM wide'),
	'15000|t', 'partitions are written in bulk');
cmp_ok(
	sql($node,
		"SELECT count(*) FROM pg_get_wal_records_info('$before', pg_current_wal_flush_lsn())
		 WHERE resource_manager = 'Btree'"),
	'<', 3000,
	'and their indexes a page at a time');
is(sql($node, <<'SQL'), 4, 'which leaves them sound');
SELECT count(bt_index_parent_check(indexrelid, heapallindexed => true))
FROM partitions_of('wide') JOIN pg_index ON indrelid = name
SQL
sql($node, "SELECT windowstream.drop_view('wide'); TRUNCATE events");

# The batch that adds and drops partitions is lost in a crash.
sql($node, <<'SQL');
CALL define('v', '1 day', '2 days');
CALL send(0, 3);
SELECT windowstream.sync(), windowstream.pause('v');
CALL send(3, 3);
SELECT windowstream.set_fail_point('batch.before_commit', 'wait');
SELECT windowstream.resume('v');
SQL
$node->poll_query_until('postgres',
	"SELECT count(*) > 0 FROM pg_locks WHERE relation = 'v'::regclass AND mode = 'AccessExclusiveLock'")
  or die 'no partition was dropped';
$node->stop('immediate');
$node->start;
my $contents = "SELECT count(*), sum(count), s(min(window_start)) / 86400 = 3 FROM v_live";
sql($node, 'SELECT windowstream.sync()');
is(sql($node, $contents), '720|720|t', 'a crash loses and doubles no partition');

# A dump of the schema has the partitions, and leaves the view dormant.
my ($schema) = run_command([ 'pg_dump', '--schema-only', $node->connstr('postgres') ]);
sql($node, 'CREATE DATABASE copy');
sql($node, $schema, 'copy');
sql($node, 'SELECT windowstream.start_views(); SELECT windowstream.sync()', 'copy');
sql($node, 'CALL send(3, 3); SELECT windowstream.sync()', 'copy');
is(sql($node, $contents, 'copy'), '720|720|t', 'a dormant view starts with its partitions');

# Through the root, a subscriber needs only a plain table. It keeps what retention drops.
my $subscriber = start_node('subscriber', 'wal_retrieve_retry_interval = 50ms');
my $connection = $node->connstr('postgres') =~ s/'/''/gr;
sql($node, 'CREATE PUBLICATION results FOR TABLE v WITH (publish_via_partition_root)');
sql($subscriber, <<"SQL");
CREATE TABLE v (window_start timestamptz, window_end timestamptz, window_time timestamptz, k int,
                count bigint, is_partial bool, emitted_at timestamptz,
                PRIMARY KEY (window_start, window_end, k));
CREATE SUBSCRIPTION results CONNECTION '$connection' PUBLICATION results;
SQL
$subscriber->wait_for_subscription_sync($node, 'results');
sql($node, <<'SQL');
SELECT windowstream.set_option('v', 'allowed_lateness', '1 day');
CALL send(6, 3);
SELECT windowstream.sync();
INSERT INTO events VALUES (t(8.5 * 86400), 1);
SELECT windowstream.sync();
SQL
$node->wait_for_catchup('results');
is(sql($subscriber, 'SELECT count(*), sum(count) FROM v'),
	'1430|1431', 'a subscriber gets the rows and revisions of new partitions');

stop_cleanly($subscriber);
stop_cleanly($node);
done_testing();
