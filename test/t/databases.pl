# Views in more databases than there are worker slots.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node install_helpers sql is_exact stop_cleanly);

my $node = start_node('databases', 'max_worker_processes = 4');
my @databases = map { "db$_" } 1 .. 6;

sub send_rows
{
	my ($first, $last) = @_;

	sql($node, "INSERT INTO events SELECT t(i), '$_' FROM generate_series($first, $last) i", $_)
	  for @databases;
	return;
}

# Polls rather than syncs, so that only commits and the launcher can have started the work.
sub all_fire
{
	my ($rows, $title) = @_;
	my $fired = "SELECT sum(count) = $rows FROM tumbling";

	return is_deeply([ grep { !$node->poll_query_until($_, $fired) } @databases ], [], $title);
}

sql($node, 'CREATE DATABASE without_extension');
for my $database (@databases)
{
	sql($node, "CREATE DATABASE $database");
	install_helpers($node, $database);
	sql($node, <<'SQL', $database);
CREATE TABLE events (ts timestamptz, k text);
CALL create_view('tumbling', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
CALL create_view('sliding', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.hop(ts, '5 s', '20 s') $$);
SQL
}

send_rows(0, 25);
all_fire(20, 'windows fire in every database');
send_rows(26, 45);
all_fire(40, 'and again, once each has had its turn');

$node->restart;
send_rows(46, 65);
all_fire(60, 'and after a restart');
is_exact($node, "$_ is exact", database => $_) for @databases;
is(sql($node, 'SELECT count(*) FROM windowstream.stats', 'db1'),
	2, 'a database sees only its own views');

sql($node, 'DROP DATABASE ' . pop @databases);
send_rows(66, 85);
all_fire(80, 'the others go on when one is dropped');

sql($node, <<'SQL', 'db1');
SELECT format('CALL create_view(''many_%s'', %L)', i,
              format('SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, ''%s s'')', i))
FROM generate_series(1, 50) i \gexec
SQL
send_rows(86, 90);
is_exact($node, 'many views share the workers', database => 'db1', finish => 1);

stop_cleanly($node);
done_testing();
