# A backfill in many steps: it gives what one transaction would, and resumes, beside writers.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

my $node = start_node('backfill_steps', 'windowstream.backfill_step_rows = 500', 'max_locks_per_transaction = 20');

# The local clock of New York repeats an hour within these rows, which are stored in disorder.
sql($node, <<'SQL');
CREATE TABLE template (id serial, ts timestamptz, day date, epoch float8, k int);
INSERT INTO template (ts, day, epoch, k)
SELECT ts, date '2023-01-01' + i % 300, extract(epoch FROM ts), i % 5
FROM generate_series(1, 10000) i,
     LATERAL (SELECT timestamptz '2023-11-05Z' + pick(i, 1, 43200) * interval '1 s') t(ts);
CREATE TABLE indexed AS TABLE template;
CREATE INDEX ON indexed (ts);
CREATE INDEX ON indexed USING brin (day);
CREATE INDEX ON indexed (to_timestamp(epoch));
CREATE TABLE split (LIKE template) PARTITION BY RANGE (ts);
CREATE TABLE split_rest PARTITION OF split DEFAULT;
SELECT format('CREATE TABLE split_%s PARTITION OF split FOR VALUES FROM (%L) TO (%L)',
              hour, start, start + '1 hour')
FROM generate_series(1, 10) hour, LATERAL (SELECT timestamptz '2023-11-05Z' + hour * interval '1 h') s(start)
\gexec
INSERT INTO split TABLE template;

-- How many transactions wrote the rows of a result table.
CREATE FUNCTION steps(view regclass, OUT n bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count(DISTINCT xmin::text) FROM %s', view) INTO n;
END $$;
SQL

my %windows = (
	tumbling => [ indexed => "tumble(ts, '7 min')" ],
	hopping => [ indexed => "hop(ts, '10 min', '1 hour')" ],
	visits => [ indexed => "session(ts, '40 s')" ],
	local_time => [ indexed => "tumble(ts AT TIME ZONE 'America/New_York', '10 min')" ],
	dated => [ indexed => "tumble(day, '7 days')" ],
	computed => [ indexed => "tumble(to_timestamp(epoch), '7 min')" ],
	partitioned => [ split => "cumulate(ts, '10 min', '2 hours')" ]);

for my $view (sort keys %windows)
{
	my ($table, $window) = @{ $windows{$view} };

	sql($node, "CALL create_view('$view', \$\$ SELECT k, count(*), sum(id) FROM $table "
		  . "GROUP BY k, windowstream.$window \$\$); SELECT windowstream.sync('$view')");
	cmp_ok(sql($node, "SELECT steps('$view')"), '>', 5, "$view took several steps");
}
is_exact($node, 'each equals plain GROUP BY', finish => 1);
is(sql($node, 'SELECT DISTINCT rows_read FROM windowstream.stats'), '10000', 'and read each row once');
sql($node, 'SELECT windowstream.drop_view(view_name) FROM windowstream.views');

sql($node, <<'SQL');
SELECT windowstream.create_view('recent', $$
    SELECT k, count(*) FROM indexed GROUP BY k, windowstream.tumble(ts, '1 min') $$, retention => '1 hour');
SELECT windowstream.create_view('unindexed', $$
    SELECT k, count(*) FROM template GROUP BY k, windowstream.tumble(ts, '1 min') $$, retention => '1 hour');
CREATE INDEX ON indexed ((ts AT TIME ZONE 'Asia/Tokyo'));
SELECT windowstream.create_view('eastern', $$
    SELECT k, count(*) FROM indexed GROUP BY k, windowstream.tumble(ts AT TIME ZONE 'Asia/Tokyo', '1 min') $$,
    retention => '1 hour');
SELECT windowstream.sync();
SQL
for my $view (qw(recent unindexed eastern))
{
	is( sql($node, "SELECT rows_written = count, count BETWEEN 250 AND 310 "
			  . "FROM windowstream.stats, (SELECT count(*) FROM $view) c WHERE view_name = '$view'::regclass"),
		't|t', "$view wrote only what retention keeps");
}
sql($node, 'SELECT windowstream.drop_view(view_name) FROM windowstream.views');

# These partitions and indexes are more than the server has locks for.
sql($node, <<'SQL');
CREATE TABLE crowded (ts timestamptz, k int) PARTITION BY RANGE (ts);
SELECT 'CREATE INDEX ON crowded (ts)' FROM generate_series(1, 30) \gexec
SELECT format('CREATE TABLE crowded_%s PARTITION OF crowded FOR VALUES FROM (%L) TO (%L)', i, t(i), t(i + 1)),
       format('INSERT INTO crowded VALUES (%L)', t(i))
FROM generate_series(1, 150) i \gexec
SELECT windowstream.create_view('v', $$ SELECT count(*) FROM crowded GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync();
SQL
is(sql($node, 'SELECT sum(count) FROM v_live'), '150', 'a table with too many indexes to lock is backfilled');
sql($node, "SELECT windowstream.drop_view('v')");

# The view's function holds the backfill at a time, for as long as the table "gate" says so.
my $query = <<'SQL';
$$ SELECT array_agg(id) AS ids FROM events WHERE passes(ts) GROUP BY windowstream.tumble(ts, '10 s') $$
SQL
sql($node, <<"SQL");
CREATE TABLE events (id serial, ts timestamptz, note text);
INSERT INTO events (ts) SELECT t(i / 2.0) FROM generate_series(1, 20000) i;
INSERT INTO events (ts) VALUES (NULL), ('infinity'), ('-infinity'), ('2999-01-01');
CREATE INDEX ON events (ts);
CREATE TABLE gate AS SELECT t(2000) AS at;
CREATE FUNCTION passes(ts timestamptz) RETURNS boolean STABLE LANGUAGE plpgsql AS \$\$
BEGIN
    IF ts = (SELECT at FROM gate) THEN
        RAISE insufficient_privilege;
    END IF;
    RETURN true;
END \$\$;
SELECT windowstream.create_view('v', $query, watermark_delay => '0', allowed_lateness => '500 s');
SQL

sub reach_gate
{
	my ($seconds) = @_;

	sql($node, "UPDATE gate SET at = t($seconds)");
	$node->poll_query_until('postgres',
		"SELECT outcome('SELECT windowstream.sync()') IS NOT NULL AND watermark > t($seconds - 1000) "
		  . "FROM windowstream.stats")
	  or BAIL_OUT('the backfill does not go on');
	return;
}

my $writer = <<'SQL';
BEGIN;
INSERT INTO events (ts)
SELECT CASE WHEN random() < 0.98 THEN t((random() * 10000)::int + 0.25) END FROM generate_series(1, 5);
SELECT pg_sleep(random() / 50);
COMMIT;
SQL
my $writers = start_pgbench($node, $writer, '--client=3', '--time=600');

reach_gate(2000);
is(sql($node, 'SELECT count(*) BETWEEN 100 AND 200 FROM v'), 't', 'results show while it is under way');
sql($node, "SELECT windowstream.pause('v'); ALTER TABLE events ADD other int; SELECT windowstream.resume('v')");
reach_gate(4000);
sql($node, "SELECT windowstream.replace_view('v', " . ($query =~ s/ AS ids/ AS ids, max(note)/r) . ')');
reach_gate(6000);
$writers->kill_kill;

my $first_row = 'SELECT xmin FROM v ORDER BY window_start LIMIT 1';
my $written = sql($node, $first_row);

$node->stop('immediate');
$node->start;
$writers = start_pgbench($node, $writer, '--client=3', '--time=600');
reach_gate(8000);
is(sql($node, $first_row), $written, 'it resumes after a crash');
sql($node, 'DROP INDEX events_ts_idx; SELECT windowstream.set_option(\'v\', \'max_future\', \'2 hours\')');
sql($node, "DELETE FROM gate; SELECT windowstream.sync('v')");
$writers->kill_kill;
$node->restart;

is( sql($node, <<'SQL'), '', 'every row is counted once or quarantined');
SELECT windowstream.sync() \gset
SELECT diff('SELECT unnest(ids) FROM v_live UNION ALL SELECT (source_row->''id'')::int FROM v_quarantine',
            'SELECT id FROM events');
SQL
is(sql($node, "SELECT count(*) FROM v_quarantine WHERE (source_row->'id')::int <= 20000"),
	'0', "none of the table's own rows was late");
cmp_ok(sql($node, "SELECT count(*) FROM v_quarantine WHERE reason = 'late'"), '>', 0, 'some new rows were');

like(
	sql($node, <<'SQL'), qr/in the middle of its backfill/, 'the zone that a backfill keeps its place in stays');
CREATE INDEX ON events (ts);
INSERT INTO gate VALUES (t(5000));
SELECT windowstream.create_view('readings', $$
    SELECT count(*) FROM events WHERE passes(ts) GROUP BY windowstream.tumble(ts::timestamp, '1 min') $$);
SELECT outcome('SELECT windowstream.sync(''readings'')');
SELECT error_text('SELECT windowstream.set_option(''readings'', ''time_zone'', ''Asia/Tokyo'')');
SQL

sql($node, <<'SQL');
SELECT windowstream.drop_view('readings');
SELECT windowstream.create_view('expiring', $$
    SELECT count(*) FROM events WHERE passes(ts) GROUP BY windowstream.tumble(ts, '10 s') $$, retention => '1 min');
SELECT outcome('SELECT windowstream.sync(''expiring'')'), windowstream.pause('expiring');
SQL
is(sql($node, "SELECT count(*) FROM windowstream.verify('expiring')"),
	'0', 'windows that a backfill spares do not differ');

stop_cleanly($node);
done_testing();
