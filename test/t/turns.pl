# Long work that does get somewhere, a shortage of processes, and rounds under constant DDL.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

# The launcher and one worker.
my $node = start_node('turns', 'windowstream.stall_timeout = 1s', 'max_worker_processes = 2',
	'max_logical_replication_workers = 0', 'windowstream.workers_per_database = 1');

sql($node, <<'SQL');
CREATE TABLE calm (ts timestamptz);
CREATE TABLE events (ts timestamptz, x int);
CREATE TABLE unrelated (x int);
CREATE FUNCTION dawdle(ms int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_sleep(ms / 1000.0); RETURN ms; END';
CREATE PROCEDURE watch(name text, list text, source text) LANGUAGE plpgsql AS $$
BEGIN
    CALL create_view(name, format('SELECT %s FROM %s GROUP BY windowstream.tumble(ts, ''1 h'')',
                                  list, source));
END $$;
CALL watch('slow', 'sum(dawdle(x))', 'events');
SELECT format($$ CALL watch('calm_%s', 'count(*)', 'calm') $$, i) FROM generate_series(1, 4) i \gexec
SELECT windowstream.sync();
SQL

my $slow = "FROM windowstream.stats WHERE view_name = 'slow'::regclass";
my $errors = 'SELECT string_agg(last_error, \'; \') FROM windowstream.stats';

# One run of rows takes twice the stall timeout, and longer than a waiter is at first kept waiting.
my $maintenance = start_pgbench($node, 'VACUUM FULL events', '--time=600', '--rate=10');
sql($node, 'INSERT INTO events SELECT t(1), 20 FROM generate_series(1, 100)');
ok($node->poll_query_until('postgres', "SELECT rows_read = 100 $slow"),
	'a slow function gets to its end in spite of VACUUM FULL in a loop');
$maintenance->kill_kill;
is(sql($node, $errors), '', 'and is no failure');

my $ddl = start_pgbench($node, 'ALTER TABLE unrelated SET (fillfactor = 50)', '--time=600');
$maintenance = start_pgbench($node, "BEGIN;\nLOCK calm_4;\n\\sleep 20 ms\nEND;",
	'--time=600', '--client=3');
sql($node, 'INSERT INTO calm VALUES (t(1)); SELECT windowstream.sync();' x 2);
$_->kill_kill for $ddl, $maintenance;
is_exact($node, 'every view runs under DDL in a loop, and one whose lock is never free');

# The endless view and the others must share the one process.
sql($node, 'INSERT INTO events VALUES (t(2), 1000000000)');
sql($node, "INSERT INTO calm VALUES (t(1)); SELECT windowstream.sync('calm_1')")
  until sql($node, "SELECT state $slow") eq 'failed';
like(sql($node, $errors), qr/^a function did not return[^;]*dawdle[^;]*$/,
	'with one process, the others run, and only the stuck view fails');

sql($node, <<'SQL');
CREATE OR REPLACE FUNCTION dawdle(ms int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN RETURN ms; END';
SQL
ok($node->poll_query_until('postgres', "SELECT state = 'running' $slow"),
	'it recovers by itself when the function is replaced');
is_exact($node, 'and has lost nothing');

stop_cleanly($node);
done_testing();
