# What happens when a view falls further behind than windowstream.max_backlog.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

my $node = start_node('backlog', 'windowstream.max_backlog = 100kB', 'autovacuum_naptime = 1');
my $insert = 'INSERT INTO events SELECT t(0), i FROM generate_series(1, 2000) i';
my $slow = "SET windowstream.backlog_action = slow_writers";

# A slowed writer waits a second for every 64kB, so this would take minutes.
my $flood = "SET statement_timeout = '${PostgreSQL::Test::Utils::timeout_default}s';
             INSERT INTO events SELECT t(0), i FROM generate_series(1, 150000) i";

sub backlog
{
	return sql($node, "SELECT queued_rows FROM windowstream.backlog('v')");
}

sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, v int, body text DEFAULT repeat('x', 100));
CALL create_view('v', $$ SELECT count(*), sum(v), max(body) FROM events
    GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync();
SELECT windowstream.pause('v');
SQL
is(backlog(), 0, 'a new view has no backlog');

sql($node, "$insert; BEGIN; $insert; ROLLBACK; INSERT INTO events VALUES (t(0), 1)");
is(backlog(), 2001, 'it counts committed rows');
$node->wait_for_log(qr/WARNING:  the backlog of view "v" exceeds windowstream.max_backlog/);

sql($node, "$slow; $flood");
is(backlog(), 152001, 'a paused view slows nobody, and keeps its rows');
sql($node, "SELECT windowstream.resume('v')");
is_exact($node, 'they are all counted');
is(backlog(), 0, 'and the backlog is gone');
ok( $node->poll_query_until('postgres',
		"SELECT pg_relation_size('windowstream.queue_parts') = 0"),
	'the queue shrinks again');

# The worker is running, but held up.
sql($node, "SELECT windowstream.set_fail_point('queue.read', 'wait'); $flood");
is(backlog(), 150000, 'by default writers are not slowed');

my $writer = start_pgbench($node, "SET application_name = writer; $slow; $insert;",
	'--transactions=50');
ok( $node->poll_query_until(
		'postgres',
		"SELECT count(*) = 1 FROM pg_stat_activity
		 WHERE application_name = 'writer' AND wait_event_type = 'Extension'"),
	'with slow_writers they wait');
sql($node, "SELECT windowstream.set_fail_point('queue.read', 'none')");
ok($writer->finish, 'and go on when the view has caught up');
is_exact($node, 'nothing is lost', finish => 1);

stop_cleanly($node);
done_testing();
