# What stats and diagnose say of troubles that need a server of their own.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Cluster;
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $node = start_node('monitoring', 'wal_level = logical', 'autovacuum = off',
	'max_wal_senders = 10', 'max_worker_processes = 12',
	'windowstream.max_state_memory = 4MB');

sub finds
{
	my ($view, $topic) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return ok(
		$node->poll_query_until(
			'postgres', "SELECT bool_or(topic = '$topic') FROM windowstream.diagnose('$view')"),
		"diagnose finds $topic");
}

sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, k int);
INSERT INTO events SELECT t(1), i FROM generate_series(1, 200000) i;
ANALYZE events;
SELECT windowstream.set_fail_point('batch.before_commit', 'wait');
CALL create_view('v', $$ SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '1 min') $$);
SQL
ok( $node->poll_query_until(
		'postgres',
		"SELECT state = 'backfilling' AND backfill_progress BETWEEN 0.9 AND 1 FROM windowstream.stats"
	),
	'stats shows how far a backfill is');
finds('v', 'backfilling');
sql($node, "SELECT windowstream.set_fail_point('batch.before_commit', 'none'); SELECT windowstream.sync()");
finds('v', 'spill');
ok( $node->poll_query_until(
		'postgres',
		"SELECT backend_type LIKE 'windowstream%' AND wait_event_type = 'Extension'
		 FROM pg_stat_activity JOIN windowstream.stats USING (pid)"),
	'the worker is in pg_stat_activity, with a wait event');

# Neither the passing of minutes nor a look at the history writes anything.
is(sql($node, <<'SQL'), '', 'an idle view takes no transaction id');
SELECT pg_snapshot_xmax(pg_current_snapshot()) AS before \gset
SELECT windowstream.set_clock(now() + interval '5 min'), windowstream.sync() \gset
SELECT count(*) FROM windowstream.stats_history, windowstream.diagnose('v') \gset
SELECT windowstream.set_clock(NULL) \gset
SELECT 'wrote' WHERE pg_snapshot_xmax(pg_current_snapshot()) <> :'before';
SQL

sql($node, <<'SQL');
SELECT windowstream.create_view('decoded', $$ SELECT count(*) FROM events
    GROUP BY windowstream.tumble(ts, '1 min') $$, source => 'logical', backfill => false);
SELECT windowstream.sync();
SELECT windowstream.pause('decoded');
INSERT INTO events VALUES (t(2), 1);
SQL
finds('decoded', 'retained_wal');

# Two shards, which are both this server. One of them is behind, and then out of reach.
for my $shard (qw(east west))
{
	sql($node, <<"SQL");
CREATE EXTENSION IF NOT EXISTS postgres_fdw;
CREATE TABLE IF NOT EXISTS sharded (ts timestamptz, region text) PARTITION BY LIST (region);
CREATE TABLE $shard (ts timestamptz, region text DEFAULT '$shard');
CREATE SERVER $shard FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host '${\$node->host}', port '${\$node->port}', dbname 'postgres');
CREATE USER MAPPING FOR CURRENT_USER SERVER $shard;
CREATE FOREIGN TABLE remote_$shard PARTITION OF sharded FOR VALUES IN ('$shard')
    SERVER $shard OPTIONS (table_name '$shard');
SQL
}
sql($node, <<'SQL');
CREATE PUBLICATION shards FOR TABLE east, west;
SELECT windowstream.create_view('regions', $$ SELECT count(*) FROM sharded
    GROUP BY windowstream.tumble(ts, '1 min') $$, source => 'logical', publication => 'shards');
SELECT windowstream.sync('regions');
INSERT INTO east VALUES (t(500));
INSERT INTO west VALUES (t(10));
SELECT windowstream.sync('regions');
SQL
like(sql($node, "SELECT finding FROM windowstream.diagnose('regions') WHERE topic = 'held_watermark'"),
	qr/by[ ]shard[ ]"west"/x, 'diagnose names the shard that holds the watermark');
sql($node, "ALTER SERVER west OPTIONS (SET dbname 'missing')");
finds('regions', 'unreachable');

sql($node, "SELECT windowstream.advance_watermark('v', t(60)); DELETE FROM events WHERE k = 7");
$node->backup('copy');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'copy', has_streaming => 1);
$standby->start;
is( sql($standby, "SELECT key FROM windowstream.verify('v') WHERE in_source IS NULL"),
	'{"k": 7}', 'verify works on a standby');
like(sql($standby, "SELECT topic FROM windowstream.diagnose('v')"), qr/standby/x, 'and so does diagnose');
stop_cleanly($standby);

# The launcher takes the only slot.
$node->append_conf('postgresql.conf',
	"max_worker_processes = 1\nmax_logical_replication_workers = 0");
$node->restart;
finds('v', 'no_worker');

$node->append_conf('postgresql.conf', "shared_preload_libraries = ''");
$node->restart;
like(sql($node, "SELECT remedy FROM windowstream.diagnose('v') WHERE topic = 'no_worker'"),
	qr/shared_preload_libraries/x, 'and a library that is not preloaded');

stop_cleanly($node);
done_testing();
