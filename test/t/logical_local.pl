# A table of this database, read through a slot.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower add_view stat_of slot_of wait_for error_of stops_with start_writers
  stop_writers $EVENTS);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_follower('local', 'max_prepared_transactions = 2');
my $sums = "SELECT k, count(*), sum(v) FROM events GROUP BY k, windowstream.tumble(ts, '10 s')";
my $leftovers = '(SELECT count(*) FROM pg_replication_slots) + (SELECT count(*) FROM pg_publication)'
  . ' + (SELECT count(*) FROM windowstream.logical_slots)';

sub drop_views
{
	return sql($node,
		'SELECT windowstream.drop_view(view_name) FROM windowstream.stats; DELETE FROM definitions');
}

sql($node, $EVENTS);
my $writers = start_writers($node);
wait_for($node, 'count(*) > 500 FROM events', 'the table has rows before the view exists');
sql($node, add_view('sums', $sums));
for my $round (1 .. 2)
{
	my $target = sql($node, 'SELECT count(*) + 1000 FROM events');

	wait_for($node, stat_of('sums', 'rows_read') . " > $target", "round $round: rows flow");
	$node->stop('immediate');
	$writers->finish;
	$node->start;
	$writers = start_writers($node);
}
stop_writers($node, $writers);
is_exact($node, 'a backfill beside writers, then crashes: every row counts once');
is(sql($node, "SELECT count(*) FROM pg_trigger WHERE tgrelid = 'events'::regclass"),
	0, 'nothing is put on the table');

for my $point (qw(slot_created backfill before_confirm))
{
	my $offset = -s $node->logfile;

	sql($node, "SELECT windowstream.pause('sums')");
	sql($node, "SELECT windowstream.set_fail_point('logical.$point', 'exit');" . add_view($point, $sums));
	$node->wait_for_log(qr/reached fail point/, $offset);
	sql($node, "SELECT windowstream.resume('sums'); INSERT INTO events (ts, k) SELECT max(ts), 1 FROM events");
	sql($node, 'SELECT windowstream.sync()');
	is_exact($node, "the worker exits at $point");
	sql($node, "DELETE FROM definitions WHERE view = '$point'::regclass; SELECT windowstream.drop_view('$point')");
}

sql($node, <<'SQL');
BEGIN;
INSERT INTO events (ts, k, v) SELECT max(ts), 100, 1 FROM events;
PREPARE TRANSACTION 'slow';
SET synchronous_commit = off;
INSERT INTO events (ts, k, v) SELECT max(ts), 101, 1 FROM events;
SELECT windowstream.sync();
COMMIT PREPARED 'slow';
INSERT INTO events (ts, k, v) SELECT max(ts), 102, 1 FROM events;
SQL
is_exact($node, 'prepared transactions and commits that wait for no flush');

# The reader keeps the buffer of such a record beyond the transaction in which it read it.
for my $size (map { $_ * 100_000 } 1 .. 10)
{
	sql($node, <<"SQL");
DO \$\$ BEGIN
    INSERT INTO events (ts, k, v) SELECT max(ts), 103, 1 FROM events;
    COMMIT;
    PERFORM pg_logical_emit_message(false, 'large', repeat('x', $size));
END \$\$;
SELECT windowstream.sync();
SQL
}
is_exact($node, 'large WAL records that follow a commit');

my $quiet = sql($node, <<'SQL');
CREATE TABLE other AS SELECT generate_series(1, 10000);
SELECT pg_current_wal_lsn();
SQL
wait_for($node, "bool_and(confirmed_flush_lsn >= '$quiet') FROM pg_replication_slots",
	'the slot advances while the table is quiet');

sql($node, "SELECT windowstream.pause('sums'); INSERT INTO other SELECT generate_series(1, 10000)");
is(sql($node, 'SELECT ' . stat_of('sums', 'lag_bytes > 400000 AND retained_wal_bytes >= lag_bytes')),
	't', 'stats shows the lag and the retained WAL');

# Larger than the buffer, so it overflows to a file.
my $offset = -s $node->logfile;
sql($node, <<'SQL');
INSERT INTO events (ts, k, v)
SELECT t(100000 - i / 1000), i % 3, i FROM generate_series(1, 250000) i;
SELECT windowstream.set_option('sums', 'allowed_lateness', '0');
SELECT windowstream.set_fail_point('batch.before_commit', 'exit');
SELECT windowstream.resume('sums');
SQL
$node->wait_for_log(qr/reached fail point/, $offset);
is_exact($node, 'a huge transaction goes through an exit, and none of its rows is late', finish => 1);

drop_views();
wait_for($node, "$leftovers = 0", 'a drop leaves no slot or publication');
sql($node, 'BEGIN;' . add_view('undone', $sums) . 'ROLLBACK');
is(sql($node, "SELECT $leftovers"), 0, 'nor does a creation that is rolled back');

sql($node, <<"SQL");
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE DOMAIN amount AS numeric(6, 2);
CREATE TABLE "Wide" (gone int, ts timestamptz, k mood, body text, span interval, a amount,
                     tags text[], f float4, b boolean, small int2, day date)
    PARTITION BY LIST (k);
ALTER TABLE "Wide" DROP gone;
CREATE TABLE low PARTITION OF "Wide" FOR VALUES IN ('low');
ALTER TABLE low ALTER body SET STORAGE EXTERNAL;
CREATE PROCEDURE fill(k mood, second int) LANGUAGE sql AS \$\$
    INSERT INTO "Wide" SELECT t(second + i), k, repeat(md5(i::text) || 'é', 500), make_interval(days => -i, hours => i),
           i / 3.0, ARRAY[i::text, NULL], i / -7.0, nullif(i % 2 = 0, i = 3), -i, date '1999-01-01' + i
    FROM generate_series(1, 20) i \$\$;
CALL fill('low', 0);
SET DateStyle = 'SQL, DMY';
SET IntervalStyle = sql_standard;
@{[ add_view('wide', q{SELECT k, max(md5(body)), sum(span) AS span, sum(a), min(tags), min(f) AS f,
    count(b), min(small) AS small, max(day) AS day FROM "Wide" GROUP BY k, windowstream.tumble(ts, '10 s')}) ]}
SELECT windowstream.sync();
SELECT windowstream.pause('wide');
CALL fill('low', 10);
CREATE TABLE high (day date, small int2, b boolean, f float4, tags text[], a amount, span interval,
                   body text, k mood, ts timestamptz);
ALTER TABLE "Wide" ATTACH PARTITION high FOR VALUES IN ('high');
CALL fill('high', 20);
ALTER TABLE "Wide" ADD extra int DEFAULT 7, ADD rights aclitem[] DEFAULT '{}';
CALL fill('low', 30);
ALTER TABLE "Wide" RENAME body TO swap;
ALTER TABLE "Wide" ADD body int;
CALL fill('high', 40);
UPDATE "Wide" SET extra = 8;
UPDATE definitions SET query = replace(query, 'body', 'swap');
SELECT windowstream.resume('wide');
SQL
is_exact($node, 'toasted values, partitions, and added and renamed columns, sent as text');
sql($node, qq{ALTER TABLE "Wide" DROP rights; SELECT windowstream.sync();
    SELECT windowstream.pause('wide'); SELECT windowstream.resume('wide'); CALL fill('high', 50)});
$node->restart;
sql($node, "CALL fill('low', 60)");
is_exact($node, 'and in binary');
drop_views();

sql($node, <<"SQL");
TRUNCATE events;
CREATE PUBLICATION "It's all" FOR ALL TABLES;
SELECT windowstream.create_view('changes', \$\$ $sums \$\$, source => 'logical', publication => 'It''s all');
SELECT windowstream.sync();
INSERT INTO events (ts, k, v) SELECT t(i), 1, i FROM generate_series(1, 30) i;
UPDATE events SET v = 0 WHERE v <= 3;
DELETE FROM events WHERE v > 28;
TRUNCATE other, events;
SELECT windowstream.sync();
SQL
is( sql($node, 'SELECT sum(sum), ' . stat_of('changes', '(rows_read, updates, deletes, truncates)::text')
		  . ' FROM changes_live'),
	'465|(30,3,2,1)',
	'updates, deletes and truncates are counted, and change no result');
my $generation = "(SELECT generation FROM windowstream.progress)";
my $first = sql($node, "SELECT $generation");
is(sql($node, "DO 'BEGIN PERFORM windowstream.sync() FROM generate_series(1, 20); END'; SELECT $generation - $first < 25"),
	't', 'the view\'s own writes cause no batches, though they are published');
drop_views();
sql($node, q{DROP PUBLICATION "It's all"});

sql($node, <<"SQL");
CREATE ROLE alice LOGIN;
CREATE ROLE watcher IN ROLE pg_monitor;
CREATE ROLE stranger;
GRANT CREATE ON SCHEMA public TO alice;
GRANT SELECT ON events TO alice;
CREATE PUBLICATION given FOR TABLE events;
CREATE UNLOGGED TABLE unlogged (ts timestamptz);
CREATE TABLE computed (ts timestamptz, k int GENERATED ALWAYS AS (1) STORED, v int);
CREATE PUBLICATION filtered FOR TABLE events WHERE (id > 1);
CREATE PUBLICATION narrow FOR TABLE events (id, ts, k);
CREATE PUBLICATION leaves FOR TABLE "Wide";
CREATE PUBLICATION updates FOR TABLE events WITH (publish = 'update');
SQL
my $count = "SELECT count(*) FROM %s GROUP BY windowstream.tumble(ts, '1 s')";
for (
	[ $sums, 'absent', qr/the publication does not exist/ ],
	[ $sums, 'leaves', qr/does not include it/ ],
	[ $sums, 'filtered', qr/row filter/ ],
	[ $sums, 'narrow', qr/has no column "v"/ ],
	[ $sums, 'updates', qr/leaves out inserts/ ],
	[ sprintf($count, '"Wide"'), 'leaves', qr/publish_via_partition_root/ ],
	[ sprintf($count, 'unlogged'), undef, qr/is not logged/ ])
{
	my ($query, $publication, $cause) = @$_;

	like(error_of($node, add_view('bad', $query, $publication ? (publication => $publication) : ())),
		qr/(?=.*HINT).*$cause/s, "refused: $cause");
}
sql($node, 'DROP PUBLICATION filtered, narrow, leaves, updates');

my $as_alice = 'SET ROLE alice;';
like(error_of($node, $as_alice . add_view('hers', $sums, publication => 'given')),
	qr/may not read a replication slot/, 'the owner needs REPLICATION');
sql($node, 'ALTER ROLE alice REPLICATION');
like(error_of($node, $as_alice . add_view('hers', $sums)),
	qr/HINT.*publication that exists/, 'and the right to publish, unless a publication is given');
sql($node, $as_alice . add_view('hers', $sums, publication => 'given')
	  . "SELECT windowstream.sync('hers'); RESET ROLE; INSERT INTO events (ts, k) VALUES (t(1), 1)");
is_exact($node, 'an ordinary role has a view');
is(join(' ', map { sql($node, "SET ROLE $_; SELECT count(*) FROM windowstream.slots") } qw(alice watcher stranger)),
	'1 1 0', 'the owner and pg_monitor see its slot');
like(error_of($node, "SET ROLE stranger; SELECT windowstream.$_('hers')"), qr/must be owner/,
	"$_ is for the owner")
  for qw(skip_gap accept_columns);
sql($node, 'ALTER ROLE alice NOREPLICATION');
stops_with($node, 'hers', qr/may not read a replication slot/, 'the view stops when the right is revoked');

sql($node, 'DROP PUBLICATION given; DROP OWNED BY alice CASCADE; DELETE FROM definitions;'
	  . add_view('last', $sums) . 'SELECT windowstream.sync()');
sql($node, <<'SQL');
BEGIN; SAVEPOINT a; DROP EXTENSION windowstream CASCADE; ROLLBACK TO a; COMMIT;
INSERT INTO events (ts, k) VALUES (t(2), 1);
SQL
is_exact($node, 'a DROP EXTENSION that is rolled back keeps the slot');
wait_for($node, 'count(*) = 1 FROM pg_replication_slots', 'DROP OWNED leaves no slot');
sql($node, 'DROP EXTENSION windowstream CASCADE');
is(sql($node, 'SELECT slot_name FROM pg_replication_slots UNION ALL SELECT pubname FROM pg_publication'),
	'', 'DROP EXTENSION leaves no slot or publication');

sql($node, 'CREATE DATABASE doomed');
sql($node, "CREATE EXTENSION windowstream; $EVENTS SELECT windowstream.create_view('sums', \$\$ $sums \$\$, "
	  . "source => 'logical'); SELECT windowstream.sync()", 'doomed');
sql($node, 'DROP DATABASE doomed');
is(sql($node, 'SELECT count(*) FROM pg_replication_slots'), 0, 'nor does DROP DATABASE');

stop_cleanly($node);
done_testing();
