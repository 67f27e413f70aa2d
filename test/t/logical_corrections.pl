# Views that correct, with a local logical source.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw($ORDERS $CHANGING_WRITER add_correcting_views);
use Logical qw(start_follower add_server slot_of stat_of wait_for error_of);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql is_exact start_pgbench stop_cleanly);

my $node = start_follower('node', 'max_prepared_transactions = 8');
my $views = add_correcting_views(q{source => 'logical'});

sub follows
{
	my ($change, $title, $server) = @_;

	sql($server //= $node, "SET client_min_messages = error; $change");
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is_exact($server, $title);
}

sql($node, $ORDERS);
my ($remedy) = error_of($node, $views) =~ /replica identity .* lacks a column.*HINT:  ([^\n]*)/s;
ok($remedy, 'a replica identity that lacks a column is refused');
follows("$remedy $views", 'and the hint mends it');

my $writers = start_pgbench($node, $CHANGING_WRITER, '--client=3', '--transactions=300');
ok($writers->finish, 'concurrent writers succeed');
is_exact($node, 'and are followed');
is(sql($node, 'SELECT rollup_differences()'), '', 'by a child too');

# An update's new row lacks an external value that it has left alone.
follows(<<'SQL', 'external values are followed');
ALTER TABLE orders ALTER amount SET STORAGE EXTERNAL;
UPDATE orders SET amount = repeat('7', 6000)::numeric WHERE id % 100 = 1;
UPDATE orders SET shop = 'other' WHERE id % 100 = 1;
DELETE FROM orders WHERE id % 200 = 1;
SQL

follows('TRUNCATE orders_1', 'so is the TRUNCATE of a partition');
follows('ALTER TABLE orders DETACH PARTITION orders_0', 'a detached partition');
follows(<<'SQL', 'and one that is attached or new, with no replica identity of its own');
ALTER TABLE orders_0 REPLICA IDENTITY NOTHING;
UPDATE orders_0 SET amount = 1;
ALTER TABLE orders ATTACH PARTITION orders_0 FOR VALUES FROM (MINVALUE) TO (t(200));
DROP TABLE orders_1;
CREATE TABLE orders_1 PARTITION OF orders FOR VALUES FROM (t(200)) TO (t(400));
INSERT INTO orders VALUES (DEFAULT, t(300), 'new', 1);
UPDATE orders SET amount = 2 WHERE ts < t(400);
SQL
follows(<<'SQL', 'also inside CREATE SCHEMA');
DROP TABLE orders_1;
CREATE SCHEMA made CREATE TABLE orders_1 PARTITION OF public.orders FOR VALUES FROM (t(200)) TO (t(400));
ALTER TABLE made.orders_1 SET SCHEMA public;
INSERT INTO orders VALUES (DEFAULT, t(300), 'new', 1);
SQL
is(sql($node, "SELECT relreplident FROM pg_class WHERE relname = 'orders_1'"), 'f', 'which gets one');

# A sync would fail the view now, as its periodic inspection may.
my $before = sql($node, 'SELECT now(); ALTER TABLE orders_1 SET UNLOGGED');
wait_for($node, stat_of('sums', "last_commit_at >= '$before' AND corrections_pending = 0 OR state = 'failed'"),
	'a view has met SET UNLOGGED');
follows(<<'SQL', 'a partition that was emptied while it was unlogged is followed');
DELETE FROM orders_1;
ALTER TABLE orders_1 SET LOGGED;
SQL
like(error_of($node, 'ALTER TABLE orders_1 REPLICA IDENTITY DEFAULT'),
	qr/needs the old values/, 'a weaker identity is refused');

sql($node, <<'SQL');
CREATE TABLE plain (id int PRIMARY KEY, ts timestamptz NOT NULL, v int NOT NULL, note text);
CREATE UNIQUE INDEX covering ON plain (id, ts, v);
ALTER TABLE plain REPLICA IDENTITY USING INDEX covering;
INSERT INTO plain SELECT i, t(i), i FROM generate_series(1, 200) i;
CREATE PUBLICATION named FOR TABLE plain WITH (publish = 'insert, update');
SQL
my $named = <<'SQL';
SELECT add_correcting('by_name', $$ SELECT sum(v) FROM plain GROUP BY windowstream.tumble(ts, '10 s') $$,
                      $$ source => 'logical', publication => 'named' $$);
SQL
($remedy) = error_of($node, $named) =~ /needs a publication of updates.*HINT:  ([^\n]*)/s;
ok($remedy, 'a publication that lacks deletes is refused');
like(error_of($node, "BEGIN; $remedy ALTER PUBLICATION named SET TABLE plain (id, ts, v); $named"),
	qr/no column list/, 'and so is a column list');
follows("$remedy $named", 'an index that has the columns is identity enough');
follows("UPDATE plain SET note = 'x'; UPDATE plain SET v = -v WHERE id % 2 = 0; DELETE FROM plain WHERE id < 15",
	'for any change');
follows(<<'SQL', 'a row filter that takes half of an update loses nothing');
SELECT windowstream.pause('by_name');
ALTER PUBLICATION named SET TABLE plain WHERE (v > 0);
UPDATE plain SET v = -v;
ALTER PUBLICATION named SET TABLE plain;
SELECT windowstream.resume('by_name');
SQL
follows('DROP INDEX covering; UPDATE plain SET v = 1 WHERE id % 3 = 0', 'and can be dropped');

# A column list forbids FULL. Only the first of the new partitions has an index that serves.
sql($node, <<'SQL');
CREATE TABLE listed (id int, ts timestamptz NOT NULL, v int NOT NULL, secret text, PRIMARY KEY (id))
    PARTITION BY LIST (id);
CREATE PUBLICATION others FOR TABLE listed (id, ts, v) WITH (publish_via_partition_root);
SELECT add_correcting('by_list', $$ SELECT sum(v) FROM listed GROUP BY windowstream.tumble(ts, '10 s') $$,
                      $$ source => 'logical' $$);
SELECT windowstream.sync('by_list');
CREATE TABLE listed_1 (LIKE listed, UNIQUE (id, ts, v));
SQL
like(error_of($node, <<'SQL'), qr/now has REPLICA IDENTITY USING INDEX.*can have no replica/s, 'new partitions');
ALTER TABLE listed ATTACH PARTITION listed_1 FOR VALUES IN (1);
CREATE TABLE listed_2 PARTITION OF listed FOR VALUES IN (2);
INSERT INTO listed VALUES (1, t(1), 1), (2, t(2), 2);
SQL
follows('UPDATE listed SET v = v * 10', 'can be updated, and are followed');

# Only the server can say that rows were removed. This message would spoil the owed window.
is(sql($node, <<'SQL'), '7|0', 'a forged message has no effect');
CREATE TABLE brief AS SELECT t(1) AS ts, 1 AS v;
ALTER TABLE brief REPLICA IDENTITY FULL;
SELECT windowstream.create_view('short', $$ SELECT sum(v) FROM brief GROUP BY windowstream.tumble(ts, '10 s') $$,
    source => 'logical', allowed_lateness => '0', correct_within => '1 min') \gset
INSERT INTO brief VALUES (t(20), 1);
SELECT windowstream.sync('short'), windowstream.pause('short') \gset
UPDATE brief SET v = 7;
INSERT INTO brief VALUES (t(500), 1);
SELECT pg_logical_emit_message(true, 'windowstream bulk change',
    set_byte(set_byte(decode(repeat('00', 96), 'hex'), 0, view_id), 8, 1))
FROM windowstream.view_catalog WHERE result = 'short'::regclass \gset
SELECT windowstream.resume('short') \gset
SELECT windowstream.sync('short') \gset
SELECT min(sum), (SELECT count(*) FROM short_quarantine) FROM short;
SQL

# The first row outlasts a batch, which so ends inside the transaction.
my $offset = -s $node->logfile;
sql($node, <<'SQL');
CREATE TABLE halves AS SELECT t(1) AS ts, 1 AS v;
ALTER TABLE halves REPLICA IDENTITY FULL;
CREATE FUNCTION slowly(v int) RETURNS int IMMUTABLE LANGUAGE plpgsql
AS 'BEGIN PERFORM pg_sleep(0.6) WHERE v = 3; RETURN v; END';
INSERT INTO definitions
SELECT windowstream.create_view('halved', query, source => 'logical'), query
FROM concat($$ SELECT sum(slowly(v)) FROM halves GROUP BY windowstream.tumble(ts, '10 s') $$) query;
SELECT windowstream.sync('halved'), windowstream.set_fail_point('logical.partly_saved', 'wait');
BEGIN;
UPDATE halves SET v = 2;
INSERT INTO halves SELECT t(2), generate_series(3, 20000);
COMMIT;
SQL
$node->wait_for_log(qr/reached fail point "logical.partly_saved"/, $offset);
my $turn_on = "SELECT windowstream.set_option('halved', 'correct_within', '1 day');";
like(error_of($node, "SELECT windowstream.pause('halved'); $turn_on"),
	qr/has read only part of a transaction/, 'the option is not turned on inside a transaction');
follows(<<"SQL", 'but after it');
SELECT windowstream.set_fail_point('logical.partly_saved', 'none'), windowstream.resume('halved');
$turn_on
DELETE FROM halves WHERE v = 3;
SQL

add_server($node, $node);
like(error_of($node, <<'SQL'), qr/cannot be combined with a source on another server/, 'a remote one is refused');
CREATE FOREIGN TABLE far (ts timestamptz) SERVER node OPTIONS (table_name 'plain');
SELECT add_correcting('remote', $$ SELECT count(*) FROM far GROUP BY windowstream.tumble(ts, '10 s') $$,
                      $$ source => 'logical', publication => 'named' $$);
SQL

my $slot = slot_of($node, 'sums');
sql($node, "SELECT windowstream.pause('sums')");
wait_for($node, "NOT active FROM pg_replication_slots WHERE slot_name = '$slot'", 'a slot is let go');
follows(<<"SQL", 'after a lost slot, the view goes on by itself');
UPDATE orders SET amount = 3 WHERE id % 2 = 0;
INSERT INTO orders VALUES (DEFAULT, t(9000), 'ahead', 1);
SELECT pg_drop_replication_slot('$slot');
SELECT windowstream.resume('sums');
SQL
is(sql($node, 'SELECT count(*) FROM sums_live WHERE is_partial'), 1, 'and the missed rows move the watermark');

# Both copies lack the slots, and the last changes were never read.
sql($node, 'SELECT windowstream.pause(view) FROM definitions; DELETE FROM orders WHERE id % 3 = 0');
my $resume = 'SELECT windowstream.resume(view) FROM definitions;';
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$node->command_ok([ 'pg_dump', "--file=$dump", '--format=custom', 'postgres' ], 'the views are dumped');
sql($node, 'CREATE DATABASE restored');
$node->command_ok([ 'pg_restore', '--exit-on-error', '--dbname=restored', $dump ], 'and restored');
sql($node, $resume, 'restored');
is_exact($node, 'they go on after a restore', database => 'restored');

$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;
$standby->promote;
follows($resume, 'and after a failover', $standby);
follows('UPDATE orders SET amount = 4 WHERE id % 5 = 0', 'where they follow new changes', $standby);

stop_cleanly($_) for $standby, $node;
done_testing();
