# Views that correct, with a local logical source.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw($ORDERS $CHANGING_WRITER add_correcting_views);
use Logical qw(start_follower add_server slot_of wait_for error_of);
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
follows('DROP INDEX covering; UPDATE plain SET v = 1 WHERE id % 3 = 0', 'and can be dropped');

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
