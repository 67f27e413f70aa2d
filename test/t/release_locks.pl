# ALTER EXTENSION ... UPDATE deadlocks with no transaction, whatever that writes and reads, and in
# whichever order.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use IPC::Run;
use Logical qw(error_of);
use Test::More;
use WindowStream qw(sql is_exact stop_cleanly);
use Releases qw(releases start_release upgrade_library);

my $node = start_release((releases())[-1], 'release_locks', 'max_prepared_transactions = 1');
my $update = 'ALTER EXTENSION windowstream UPDATE';

sql($node, <<"SQL") for qw(a b);
CREATE TABLE $_ (ts timestamptz);
CALL create_view('of_$_', 'SELECT count(*) FROM $_ GROUP BY windowstream.tumble(ts, ''1 s'')');
SELECT windowstream.sync();
SQL
upgrade_library($node);

my %steps = (
	'insert a' => 'INSERT INTO a VALUES (t(0))',
	'insert b' => 'INSERT INTO b VALUES (t(0))',
	'read live' => 'TABLE of_a_live',
	'read stats' => 'TABLE windowstream.stats',
	'read slots' => 'TABLE windowstream.slots');

# Starts a transaction that takes its second step once the update waits for it.
sub start_transaction
{
	my ($first, $then, $errors) = @_;
	my $script = <<"SQL";
BEGIN;
$steps{$first};
SELECT pg_advisory_xact_lock(1);
DO \$\$ BEGIN
    WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP
        PERFORM pg_sleep(0.01);
    END LOOP;
END \$\$;
$steps{$then};
COMMIT;
SQL
	my $psql = IPC::Run::start([ 'psql', '-Xq', $node->connstr('postgres') ],
		'<', \$script, '>', '/dev/null', '2>', $errors);

	$psql->pump_nb while length $script;
	$node->poll_query_until('postgres', "SELECT count(*) = 1 FROM pg_locks WHERE locktype = 'advisory'")
	  or die "the transaction did not start: $$errors";
	return $psql;
}

for my $order (
	[ 'insert b', 'insert a' ],
	[ 'insert a', 'read live' ],
	[ 'insert a', 'read stats' ],
	[ 'read live', 'insert b' ],
	[ 'read stats', 'insert a' ],
	[ 'read stats', 'read live' ],
	[ 'read slots', 'insert a' ])
{
	my $errors = '';
	my $transaction = start_transaction(@$order, \$errors);

	# If the update needed nothing that the transaction holds, its wait for the lock releases that.
	my $update_errors = error_of($node, "BEGIN; $update; ROLLBACK; SELECT pg_advisory_xact_lock(1)");
	$transaction->finish;
	is($errors . $update_errors, '', "$order->[0], then $order->[1]");
}

sql($node, "BEGIN; $steps{'insert a'}; PREPARE TRANSACTION 'pending'");
like(error_of($node, "SET lock_timeout = 10; $update"),
	qr/canceling statement due to lock timeout/, 'lock_timeout ends the wait');
sql($node, "COMMIT PREPARED 'pending'");

# With writers of both orders, the two tables are never free together.
sub start_writer
{
	my ($first, $then) = @_;

	return IPC::Run::start([ 'psql', '-Xq', $node->connstr('postgres'), '-c', <<"SQL" ], '<', \undef);
DO \$\$ BEGIN
    WHILE NOT EXISTS (TABLE stop) LOOP
        $steps{$first};
        PERFORM pg_sleep(0.05 + random() / 20);
        $steps{$then};
        COMMIT;
    END LOOP;
END \$\$
SQL
}

sql($node, 'CREATE TABLE stop ()');
my @writers = map { (start_writer('insert a', 'insert b'), start_writer('insert b', 'insert a')) } 1 .. 3;
$node->poll_query_until('postgres', 'SELECT count(*) > 30 FROM a') or die 'nothing is written';
is(error_of($node, "SET lock_timeout = '1 min'; $update"), '', 'busy writers do not starve the update');
ok( $node->poll_query_until(
		'postgres', "SELECT count(*) = 8 FROM pg_trigger WHERE tgname ^@ 'windowstream_capture'"),
	'their tables get the new triggers');
sql($node, 'INSERT INTO stop DEFAULT VALUES');
ok($_->finish, 'a writer met no error') for @writers;
is( sql($node, "UPDATE a SET ts = ts; UPDATE b SET ts = ts; SELECT windowstream.sync() \\gset
	            SELECT bool_and(updates = rows_read) FROM windowstream.stats"),
	't', 'which count the updates');
is_exact($node, 'every row is counted', finish => 1);
stop_cleanly($node);
done_testing();
