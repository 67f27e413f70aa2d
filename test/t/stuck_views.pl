# Views whose code never returns, or ends their worker. Only they may suffer.
# At first no stall is a failure, so whatever gets done here was done because a view gave way.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $node = start_node('stuck_views', 'windowstream.stall_timeout = 0',
	'windowstream.workers_per_database = 1', 'max_worker_processes = 20', 'wal_level = logical',
	'max_replication_slots = 2', 'max_wal_senders = 2');

# misbehave() does so for zero. Each view is named after where, or how, it gets stuck.
sql($node, <<'SQL');
CREATE TABLE calm (ts timestamptz, x int);
CREATE TABLE events (ts timestamptz, x int);
CREATE TABLE names (x int PRIMARY KEY, name text);
CREATE TABLE old (ts timestamptz, x int) PARTITION BY LIST (x);
CREATE TABLE old_all PARTITION OF old DEFAULT;
INSERT INTO names VALUES (0, 'zero'), (1, 'one');
INSERT INTO old VALUES (t(1), 0), (t(11), 1);

CREATE FUNCTION misbehave(x int, how text DEFAULT 'sleep') RETURNS int IMMUTABLE LANGUAGE plpgsql
AS $$
BEGIN
    WHILE x = 0 LOOP
        CASE how
        WHEN 'spin' THEN NULL;
        WHEN 'sleep' THEN PERFORM set_config('statement_timeout', '0', true), pg_sleep(1000);
        WHEN 'lock' THEN PERFORM set_config('lock_timeout', '0', true), pg_advisory_xact_lock(1);
        WHEN 'exit' THEN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1000);
        ELSE
            BEGIN
                PERFORM pg_sleep(1000);
            EXCEPTION WHEN query_canceled THEN
                IF how = 'lie' THEN RETURN 1000; END IF;
                IF how = 'raise' THEN RAISE division_by_zero; END IF;
            END;
        END CASE;
    END LOOP;
    RETURN x;
END $$;
CREATE FUNCTION unit() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1; END';
CREATE FUNCTION add(int, int) RETURNS int IMMUTABLE LANGUAGE sql
    AS 'SELECT $1 + public.misbehave($2)';
CREATE AGGREGATE total(int) (STYPE = int, SFUNC = add, COMBINEFUNC = int4pl, INITCOND = 0);
CREATE FUNCTION on_result() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM public.misbehave(NEW.n::int); RETURN NEW; END';

CREATE TABLE cases (name, list, source, keys) AS VALUES
    ('in_filter', 'sum(x)', 'events WHERE misbehave(x, ''spin'') >= 0', ''),
    ('in_key', 'misbehave(x) AS k, sum(x)', 'events', 'misbehave(x),'),
    ('in_argument', 'sum(misbehave(x))', 'events', ''),
    ('in_aggregate', 'total(x)', 'events', ''),
    ('in_final', 'misbehave(sum(x)::int)', 'events', ''),
    ('in_lookup', 'sum(n.x)', 'events e JOIN names n ON n.x = misbehave(e.x)', ''),
    ('in_trigger', 'sum(x)', 'events', ''),
    ('in_constant', 'sum(x * unit())', 'events', ''),
    ('in_backfill', 'sum(misbehave(x))', 'old', ''),
    ('in_logical', 'sum(misbehave(x))', 'events', ''),
    ('by_lock', 'sum(misbehave(x, ''lock''))', 'events', ''),
    ('by_trap', 'sum(misbehave(x, ''trap''))', 'events', ''),
    ('by_lie', 'sum(misbehave(x, ''lie''))', 'events', ''),
    ('by_raise', 'sum(misbehave(x, ''raise''))', 'events', ''),
    ('by_exit', 'sum(misbehave(x, ''exit''))', 'events', '');
SELECT format($$ SELECT windowstream.create_view(%L, %L, watermark_delay => '0', source => %L) $$,
    name, format('SELECT %s AS n FROM %s GROUP BY %s windowstream.tumble(ts, ''10 s'')',
                 list, source, keys),
    CASE name WHEN 'in_logical' THEN 'logical' ELSE 'table' END) FROM cases \gexec
CREATE TRIGGER stick BEFORE INSERT ON in_trigger FOR EACH ROW EXECUTE FUNCTION on_result();
CALL create_view('healthy', $$ SELECT count(*) FROM calm GROUP BY windowstream.tumble(ts, '1 h') $$);
SELECT windowstream.sync(name::regclass) FROM cases WHERE name <> 'in_backfill';
SQL

sub healthy_view_runs
{
	my ($title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, <<'SQL'), 't', $title);
INSERT INTO calm VALUES (t(1), 1);
SELECT windowstream.sync('healthy') \gset
SELECT count = (SELECT count(*) FROM calm) FROM healthy_live;
SQL
}

sub await
{
	my ($query) = @_;

	$node->poll_query_until('postgres', $query)
	  or die "timed out on: $query\n"
	  . sql($node, 'SELECT view_name, state, pid, last_error FROM windowstream.stats');
	return;
}

sub set_timeout
{
	my ($value) = @_;

	return sql($node,
		"ALTER SYSTEM SET windowstream.stall_timeout = '$value'; SELECT pg_reload_conf()");
}

sub await_sleep
{
	my ($view) = @_;

	return await(<<"SQL");
SELECT wait_event = 'PgSleep' FROM windowstream.stats JOIN pg_stat_activity USING (pid)
WHERE view_name = '$view'::regclass
SQL
}

my $input = "SELECT pg_advisory_lock(1);\n";
my $holder = IPC::Run::start([ 'psql', '-XAtq', $node->connstr('postgres') ], \$input, \my $output);
$holder->pump until $output;

sql($node, <<'SQL');
CREATE OR REPLACE FUNCTION unit() RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN RETURN public.misbehave(0) + 1; END';
INSERT INTO events VALUES (t(1), 0), (t(11), 1);
SQL
healthy_view_runs('another view of the same worker goes on');

sql($node, <<'SQL');
CREATE TABLE older (ts timestamptz) PARTITION BY RANGE (ts);
CREATE TABLE older_all PARTITION OF older DEFAULT;
INSERT INTO older VALUES (t(1));
SELECT windowstream.create_view('later', $$
    SELECT count(*) FROM older GROUP BY windowstream.tumble(ts, '1 h') $$);
SELECT windowstream.sync('later');
SQL
is(sql($node, 'SELECT count FROM later_live'), 1, 'and so does another backfill');

await_sleep('by_trap');
sql($node, 'ALTER TABLE events ADD y int; VACUUM FULL names');
pass('DDL on the stream gets its turn');
for my $view (qw(by_trap in_logical in_constant))
{
	await_sleep($view);
	sql($node, "SELECT windowstream.pause('$view'); SELECT windowstream.resume('$view')");
	pass("$view can be paused");
}
await_sleep('in_key');
sql($node, <<'SQL');
SELECT windowstream.drop_view('in_key');
DELETE FROM cases WHERE name = 'in_key';
SQL
pass('a stuck view can be dropped');
await_sleep('in_argument');
is(sql($node, <<'SQL'), 2, 'or given a query that ends');
SELECT windowstream.replace_view('in_argument', $$
    SELECT count(*) AS n, max(x) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
DELETE FROM cases WHERE name = 'in_argument';
SELECT windowstream.sync('in_argument') \gset
SELECT sum(n) FROM in_argument_live;
SQL

# A worker takes up a new setting between two turns, so the lock ends those under way.
set_timeout('1s');
sql($node, 'SELECT windowstream.resume(name::regclass) FROM cases');
my $of_cases = 'FROM windowstream.stats JOIN cases ON view_name = name::regclass';
await("SELECT bool_and(state = 'failed') $of_cases");
is( sql($node, <<"SQL"), "by_exit\nby_lock", 'each view fails, with the cause');
SELECT name $of_cases WHERE last_error !~ '^a function did not return within 1 s' ORDER BY 1
SQL
like(sql($node, "SELECT last_error $of_cases WHERE name = 'by_lock'"),
	qr/^a lock was not granted within 1 s/, 'a wait for a lock is called that');
is( sql($node, <<"SQL"), "by_lie\nby_raise", 'which names the function, unless that hid the cancel');
SELECT name $of_cases WHERE last_error !~ 'misbehave' ORDER BY 1
SQL
like(
	sql($node, "SELECT finding FROM windowstream.diagnose('by_exit') WHERE topic = 'failed'"),
	qr/its worker exited repeatedly: terminating .*misbehave/,
	'diagnose tells of a function that ends its worker');
like(
	sql($node, q{SELECT error_text('SELECT windowstream.sync(''by_lie'')')}),
	qr/has failed: a function did not return.*stall_timeout/,
	'sync gives the cause');
is(sql($node, "SELECT state, last_error FROM windowstream.stats WHERE view_name = 'healthy'::regclass"),
	'running|', 'the healthy view has had no error');

$holder->kill_kill;
set_timeout(0);
await_sleep('in_aggregate');
sql($node, "SET lock_timeout = '1 min'; REINDEX TABLE CONCURRENTLY names");
pass('a concurrent reindex does not wait for views that have failed as stuck');
$node->restart;
healthy_view_runs('after a restart, too, the others go on');

sql($node, <<'SQL');
CREATE OR REPLACE FUNCTION misbehave(x int, how text DEFAULT 'sleep') RETURNS int IMMUTABLE
    LANGUAGE plpgsql AS 'BEGIN RETURN x; END';
SELECT windowstream.resume(name::regclass) FROM cases WHERE name <> 'by_exit';
SQL
await("SELECT bool_and(state = 'running' AND rows_read = 2 AND rows_quarantined = 0) $of_cases");
is( sql($node, <<'SQL'), '', 'once the function is corrected, every row is counted');
SELECT name, diff(format('SELECT s(window_start), n FROM %I', name || '_live'),
                  'VALUES (0, 0), (10, 1)') FROM cases
SQL

stop_cleanly($node);
done_testing();
