# Readers of the live view see whole transactions, and each window once, while windows fire.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

my $node = start_node('live_reads', 'windowstream.max_state_memory = 1MB',
	'wal_level = replica', 'max_wal_senders = 2');

# Each transaction has ten rows, and each row is in three hops.
sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, k int);
CREATE SEQUENCE clock;
CALL create_view('sliding', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.hop(ts, '5 s', '15 s') $$, '0', '1 hour');
CALL create_view('visits', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.session(ts, '1 s') $$, '0', '1 hour');
CREATE PROCEDURE inspect(live regclass, unit int) LANGUAGE plpgsql AS $$
DECLARE
    total bigint;
    doubled bigint;
BEGIN
    EXECUTE format('SELECT coalesce(sum(n), 0), count(*) - count(DISTINCT (k, window_start))
                    FROM %s', live) INTO total, doubled;
    ASSERT total % unit = 0 AND doubled = 0, format('%s: %s rows, %s doubled', live, total, doubled);
    ASSERT total >= coalesce(current_setting('seen.' || live::text, true)::bigint, 0), 'went back';
    PERFORM set_config('seen.' || live::text, total::text, false);
END $$;
SELECT windowstream.sync();
SQL

my $writers = start_pgbench($node, <<'SQL', '--client=2', '--transactions=400', '--rate=400');
INSERT INTO events SELECT t(now / 2.0 - (random() * 6)::int), i % 4
FROM nextval('clock') now, generate_series(1, 10) i;
SQL
my $readers = start_pgbench($node, <<'SQL', '--client=2', '--transactions=200', '--rate=200');
CALL inspect('sliding_live', 30);
BEGIN ISOLATION LEVEL REPEATABLE READ;
CALL inspect('visits_live', 10);
SELECT sum(n) AS before FROM (SELECT n FROM sliding_live UNION ALL SELECT 0) s \gset
SELECT 1 / (coalesce(sum(n), 0) = :before)::int FROM sliding_live;
SELECT 1 / (coalesce(sum((SELECT sum(n) FROM sliding_live WHERE k = i)), 0) = :before)::int
FROM generate_series(0, 3) i;
COMMIT;
SQL

ok($readers->finish, 'every read was consistent');
ok($writers->finish, 'every insert succeeded');
is_exact($node, 'final results are exact', finish => 1);

# One key is read alone from state that has spilled, and on a standby.
sql($node, slurp_file("$FindBin::RealBin/../lib/live_reads.sql") . <<'SQL');
CREATE TABLE visits_by_name (ts timestamptz, name text);
INSERT INTO visits_by_name SELECT t(1), md5((i % 30000)::text) FROM generate_series(1, 45000) i;
CALL create_view('named', $$ SELECT name, count(*) AS n FROM visits_by_name
    GROUP BY name, windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync();
SQL
is(sql($node, q{SELECT spilled_bytes > 0 FROM windowstream.stats WHERE view_name = 'named'::regclass}),
	't', 'the state has spilled');
$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;

my $some = 'SELECT sum(n) FROM named_live WHERE name = ANY (ARRAY(SELECT md5(i::text) '
  . 'FROM generate_series(14951, 15050) i))';
my $each = 'SELECT sum((SELECT n FROM named_live WHERE name = md5(i::text))) '
  . 'FROM generate_series(1, 40000) i';
for my $server ($node, $standby)
{
	my $name = $server->name;

	is(sql($server, "$some; SELECT keys, from_checkpoint FROM work_of(\$\$$some\$\$)"),
		"150\n100|t", "$name: keys are looked up in the checkpoint");
	is(sql($server, "$each; SELECT keys < 31000 FROM work_of(\$\$$each\$\$)"),
		"44999\nt", "$name: many probes read the checkpoint about once");
}

stop_cleanly($_) for $standby, $node;
done_testing();
