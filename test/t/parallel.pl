# Parallel workers read large scans. The results do not show who read what, whatever befalls them.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

# Without the leader's help, the workers are sure to read something.
my $node = start_node(
	'parallel', 'min_parallel_table_scan_size = 400kB',
	'parallel_leader_participation = off', 'log_min_messages = debug1',
	'autovacuum = off', 'max_worker_processes = 16', 'max_logical_replication_workers = 0',
	'windowstream.workers_per_database = 1');

sql($node, <<'SQL');
CREATE TABLE events (id int, gone int, ts timestamptz, k int, x float8, note text, tag uuid);
INSERT INTO events
SELECT i, 0, t(i / 10 + pick(i, 1, 50)), i % 7, 1.0 / i, CASE WHEN i % 5 > 0 THEN 'note ' || i END, md5(i::text)::uuid
FROM generate_series(1, 20000) i;
ALTER TABLE events DROP gone;
DELETE FROM events WHERE id % 11 = 0;
UPDATE events SET note = repeat('compressed', 1000) WHERE id % 1000 = 1;
UPDATE events SET note = (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 500) i) WHERE id % 1000 = 2;
CREATE INDEX ON events (ts);
CREATE INDEX ON events (k, ts);
ANALYZE events;

-- Its partitions number their columns differently, and one is empty.
CREATE TABLE split (LIKE events) PARTITION BY RANGE (ts);
CREATE TABLE split_1 PARTITION OF split FOR VALUES FROM (MINVALUE) TO (t(600));
CREATE TABLE split_2 (tag uuid, note text, x float8, k int, ts timestamptz, id int);
ALTER TABLE split ATTACH PARTITION split_2 FOR VALUES FROM (t(600)) TO (t(6000));
CREATE TABLE split_3 PARTITION OF split DEFAULT;
INSERT INTO split TABLE events;

-- The default is in no page, so a piece's rows are too large to hand over.
CREATE TABLE padded AS SELECT id, ts, k, x, tag FROM events;
ALTER TABLE padded ADD note text DEFAULT repeat('wide', 100);

CREATE PROCEDURE watch(name text, stream text, corrects interval DEFAULT NULL) LANGUAGE sql AS $$
    SELECT windowstream.create_view(name, format(
        $q$ SELECT k, array_agg(id) AS ids, sum(x) AS x, count(note) AS notes,
                   sum(hashtext(note) # hashtext(tag::text)) AS hash
            FROM %I GROUP BY k, windowstream.tumble(ts, '5 min') $q$, stream), correct_within => corrects)
$$;

-- How many rows differ from GROUP BY over the rows in their order of storage.
CREATE FUNCTION wrong(view text, stream text, OUT n bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($q$
        SELECT count(*)
        FROM (SELECT window_start, k, ids, x, notes, hash FROM %I) v
        NATURAL FULL JOIN (SELECT date_bin('5 min', ts, 'epoch') AS window_start, k, array_agg(id ORDER BY ctid) AS ids,
                                  sum(x ORDER BY ctid) AS x, count(note) AS notes,
                                  sum(hashtext(note) # hashtext(tag::text)) AS hash
                           FROM %I GROUP BY 1, 2) b
        WHERE v.k IS NULL OR b.k IS NULL $q$, view || '_live', stream) INTO n;
END $$;
SQL

# Runs the script, and returns how many pieces the server's parallel workers read meanwhile.
sub pieces_read_for
{
	my ($script) = @_;
	my $offset = -s $node->logfile;
	my $pieces = 0;

	sql($node, $script);
	$pieces += $_ for slurp_file($node->logfile, $offset) =~ /parallel workers, which read (\d+) of/g;
	return $pieces;
}

sub configure
{
	my ($name, $value) = @_;

	sql($node, "ALTER SYSTEM SET $name = '$value'; SELECT pg_reload_conf()");
	$node->poll_query_until('postgres', "SHOW $name", $value) or die "$name has not changed";
	return;
}

sub is_right
{
	my ($view, $stream, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, "SELECT windowstream.sync('$view') \\gset\n SELECT wrong('$view', '$stream')"), '0', $title);
}

my $workers = "pg_stat_activity WHERE backend_type = 'windowstream parallel worker'";

sub await
{
	my ($condition) = @_;

	$node->poll_query_until('postgres', "SELECT $condition") or die "never true: $condition";
	return;
}

# One step, so that the order of storage holds throughout.
configure('windowstream.backfill_step_rows', 100_000_000);
for my $stream (qw(events split))
{
	ok(pieces_read_for("CALL watch('of_$stream', '$stream', '1 day'); SELECT windowstream.sync()"),
		"workers read the backfill of $stream");
	is_right("of_$stream", $stream, 'and its rows come in their order of storage');
}
cmp_ok(pieces_read_for("CALL watch('of_padded', 'padded'); SELECT windowstream.sync()"),
	'<=', 1, 'workers give up pieces that do not fit, which are all but the last');
is_right('of_padded', 'padded', 'and the leader reads those');

# With the index of events, these find whole pages and single rows. Partitions are scanned.
for my $stream (qw(events split))
{
	for my $rows ('ts < t(1500)', 'k IN (1, 2)')
	{
		ok(pieces_read_for("UPDATE $stream SET ts = ts + '1 ms' WHERE $rows; SELECT windowstream.sync()"),
			"workers read a correction of $stream where $rows");
		is_right("of_$stream", $stream, 'which is exact');
	}
}
is(pieces_read_for("UPDATE events SET ts = ts + '1 ms' WHERE id = 5; SELECT windowstream.sync()"),
	0, 'a small correction has no workers');

sql($node, <<'SQL');
SELECT windowstream.drop_view(view_name) FROM windowstream.views;
CREATE ROLE analyst;
GRANT CREATE ON SCHEMA public TO analyst;
GRANT SELECT (ts, k), TRIGGER ON events TO analyst;
CALL create_view('counts', $$ SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '5 min') $$);
ALTER TABLE counts OWNER TO analyst;
SELECT windowstream.sync();
CREATE PROCEDURE verified(view text DEFAULT 'counts') LANGUAGE plpgsql AS $$
BEGIN
    ASSERT NOT EXISTS (SELECT FROM windowstream.verify(view::regclass));
END $$;
SQL
ok(pieces_read_for('CALL verified()'), 'workers read for verify');
ok(pieces_read_for("SELECT windowstream.reconcile('counts')"), 'for reconcile');
ok(pieces_read_for("SELECT windowstream.reset_view('counts'); SELECT windowstream.sync()"), 'for reset_view');
sql($node, <<'SQL');
SELECT windowstream.create_view('unclosed', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '5 min') $$, allowed_lateness => '1 day');
SELECT windowstream.sync();
SQL
ok( pieces_read_for(
		q{SELECT windowstream.replace_view('unclosed',
		      $$ SELECT k, count(*) FROM events WHERE k >= 0 GROUP BY k, windowstream.tumble(ts, '5 min') $$)}),
	'and for replace_view');

ok(pieces_read_for('BEGIN; ALTER TABLE events SET (fillfactor = 90); CALL verified()'),
	"a table's other storage parameters do not limit the workers");

my %alone = (
	'they are turned off' => 'SET max_parallel_maintenance_workers = 0',
	'the server allows none' => 'SET max_parallel_workers = 0',
	'the table allows none' => 'BEGIN; ALTER TABLE events SET (parallel_workers = 0)',
	'the table is small' => 'SET min_parallel_table_scan_size = 10000',
	'the caller is serializable' => 'BEGIN ISOLATION LEVEL SERIALIZABLE',
	'the caller has written to the table' => 'BEGIN; DELETE FROM events WHERE false');
is(pieces_read_for("$alone{$_}; CALL verified()"), 0, "no workers read if $_") for sort keys %alone;

# Workers share a search of the index too. In "scattered" one part finds more than can be handed over.
sql($node, <<'SQL');
CREATE TABLE scattered AS SELECT t(i % 4 * 1000 + i % 397) AS ts FROM generate_series(1, 100000) i;
INSERT INTO scattered VALUES (t(-100000));
CREATE INDEX ON scattered (ts DESC);
ANALYZE scattered;
SELECT windowstream.create_view('of_scattered', $$
    SELECT count(*) FROM scattered GROUP BY windowstream.tumble(ts, '100 s') $$);
SELECT windowstream.sync();
SQL
my $by_index = 'SET enable_seqscan = off; SET min_parallel_table_scan_size = 0';
my %searches = (
	'rows in order' => [ '', 'counts', 300, 1500 ],
	'scattered rows' => [ '', 'of_scattered', 0, 400 ],
	'too many rows' => [ '', 'of_scattered', -100000, 1000 ],
	'an index that is not committed' => [ 'BEGIN; REINDEX TABLE scattered', 'of_scattered', 0, 400 ]);
for my $case (sort keys %searches)
{
	my ($before, $view, $since, $until) = @{ $searches{$case} };

	is(sql($node, "$by_index; $before; SELECT count(*) FROM windowstream.verify('$view', t($since), t($until))"),
		'0', "a shared search is exact with $case");
}

for my $action (qw(error exit))
{
	my $offset = -s $node->logfile;

	sql($node, "SELECT windowstream.set_fail_point('scan.piece_claimed', '$action'); CALL verified()");
	like(slurp_file($node->logfile, $offset), qr/reached fail point/, "a scan outlives a worker's $action");
}

# Starts a backfill, and returns when a worker holds one of its pieces.
sub hold_backfill
{
	my ($view) = @_;

	sql($node, 'SELECT windowstream.drop_view(view_name) FROM windowstream.views');
	await("count(*) = 0 FROM $workers");
	sql($node, "SELECT windowstream.set_fail_point('scan.piece_claimed', 'wait'); CALL watch('$view', 'events')");
	await("count(*) = 2 FROM $workers AND state = 'active' AND wait_event = 'Extension'");
	return;
}

my $release = "SELECT windowstream.set_fail_point('', 'none')";

hold_backfill('killed');
sql($node, "SELECT pg_terminate_backend(pid) FROM $workers");
is_right('killed', 'events', 'the leader reads on when all its workers are killed');

hold_backfill('interrupted');
sql($node, "SELECT windowstream.pause('interrupted')");
sql($node, "VACUUM FULL events; $release");
await("count(*) = 0 FROM $workers");
sql($node, "SELECT windowstream.resume('interrupted')");
is_right('interrupted', 'events', 'pause cuts short a leader that waits for its workers');

# The leader inserts a row while the workers have yet to read the last page.
sql($node, <<'SQL');
CREATE TABLE long AS SELECT i AS id, t(i) AS ts, repeat('x', 900) AS filler FROM generate_series(1, 10001) i;
CREATE TABLE orders_to_write ();
CREATE FUNCTION write_once() RETURNS void LANGUAGE sql AS $$
    WITH due AS (DELETE FROM orders_to_write RETURNING 1) INSERT INTO long SELECT -1, t(10001) FROM due
$$;
CREATE FUNCTION writing(ts timestamptz, id int) RETURNS timestamptz IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    PERFORM write_once() WHERE id = 1;
    RETURN ts;
END $$;
SELECT windowstream.create_view('writes', $$
    SELECT count(*) FROM long GROUP BY windowstream.tumble(writing(ts, id), '5 min') $$);
SELECT windowstream.sync();
SQL
ok(pieces_read_for("BEGIN; INSERT INTO orders_to_write DEFAULT VALUES; CALL verified('writes'); COMMIT"),
	'workers read while the leader writes');
is(sql($node, 'SELECT count(*) FROM long WHERE id = -1'), '1', 'and do no harm to its row');

# The leader stands still, and its two workers have the last processes.
sql($node, <<'SQL');
CREATE DATABASE other;
SELECT windowstream.drop_view('writes');
ALTER SYSTEM SET max_worker_processes = 4;
SQL
$node->restart;
sql($node, 'SELECT windowstream.sync()');
await("count(*) = 1 FROM pg_stat_activity WHERE backend_type = 'windowstream worker'");
sql($node, <<'SQL');
SELECT windowstream.set_fail_point('batch.rows_read', 'wait');
SELECT windowstream.create_view('held', $$ SELECT count(*) FROM long GROUP BY windowstream.tumble(ts, '1 day') $$);
SQL
await("count(*) = 2 FROM $workers AND state = 'active'");
await("count(*) = 1 FROM pg_locks WHERE relation = 'long'::regclass");
pass('idle workers let go of the table');
sql($node, <<'SQL', 'other');
CREATE EXTENSION windowstream;
CREATE TABLE events (ts timestamptz);
SELECT windowstream.create_view('v', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 day') $$);
SELECT windowstream.sync();
SQL
await("count(*) = 0 FROM $workers");
is(sql($node, "$release \\gset\n SELECT windowstream.sync() \\gset\n SELECT sum(count) FROM held_live"),
	'10002', "they give their processes to another database's views, and the leader goes on");

stop_cleanly($node);
done_testing();
