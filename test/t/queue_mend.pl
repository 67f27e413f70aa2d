# The update mends the queues that release 1.0 damaged under REINDEX CONCURRENTLY, and so does the
# restore of a dump of them.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use IPC::Run;
use PostgreSQL::Test::Utils;
use Test::More;
use Releases qw(start_release upgrade_library);
use WindowStream qw(sql stop_cleanly);

my $node = start_release('1.0', 'mend', 'autovacuum = off', 'max_prepared_transactions = 1');
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
my @streams = qw(paused resumed shared unsure intact);
my @views = (@streams, 'holder');

sub write_rows
{
	my ($stream, $count) = @_;

	return sql($node,
		"INSERT INTO ${stream}_rows SELECT t(0), nextval('ids') FROM generate_series(1, $count)");
}

sub start_psql
{
	my (@commands) = @_;

	return IPC::Run::start(
		[ 'psql', '-XAtq', $node->connstr('postgres'), map { ('-c', $_) } @commands ],
		'<', \undef, '>&', '/dev/null');
}

# Runs the code once the reindex has filled its new index, while it waits for an older snapshot.
# The reindex is cancelled once it has swapped the indexes, which leaves the old one behind.
sub during_reindex
{
	my ($table, $code) = @_;
	my $holder = start_psql('SELECT pg_sleep(3600)');

	sql($node, "BEGIN; LOCK windowstream.$table IN ACCESS SHARE MODE; PREPARE TRANSACTION 'reader'");
	$node->poll_query_until('postgres',
		"SELECT count(*) = 1 FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(3600)' AND backend_xmin IS NOT NULL"
	) or die 'no snapshot is held';
	my $reindex = start_psql("REINDEX TABLE CONCURRENTLY windowstream.$table");
	$node->poll_query_until('postgres',
		"SELECT phase = 'waiting for old snapshots' FROM pg_stat_progress_create_index")
	  or die 'the reindex does not wait';
	$code->();
	sql($node,
		"SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(3600)'"
	);
	$node->poll_query_until('postgres',
		"SELECT pg_cancel_backend(pid) FROM pg_stat_progress_create_index
		 WHERE phase = 'waiting for readers before marking dead'")
	  or die 'the reindex does not swap';
	$_->finish for $holder, $reindex;
	sql($node, "ROLLBACK PREPARED 'reader'");
	return;
}

# The views whose rows differ from their table's, with how many they lack.
sub wrong_views
{
	my ($database) = @_;

	sql($node, 'SELECT windowstream.resume(view_name) FROM windowstream.views', $database);
	sql($node, 'SELECT windowstream.sync()', $database);
	return sql(
		$node,
		join(
			' UNION ALL ',
			map {
				my $table = ($_ eq 'holder' ? 'shared' : $_) . '_rows';
				"SELECT '$_', t.n - v.n FROM (SELECT count(*) n, sum(id) FROM $table) t, ${_}_live v
				 WHERE (t.n, t.sum) <> (v.n, v.sum)"
			} @views),
		$database);
}

sub warned_views
{
	my ($messages, $pattern) = @_;

	return join ' ', sort $messages =~ /WARNING:  windowstream view "(\w+)" $pattern/g;
}

sub check_mended
{
	my ($title, $database, $messages) = @_;

	is(warned_views($messages, 'gets back rows'), 'holder paused resumed shared',
		"$title: the views that get rows back are named");
	is(warned_views($messages, 'may lack rows'), 'unsure', "$title: so is the one in doubt");
	like($messages, qr/verify\('public.unsure'\).*reconcile\('public.unsure'\)/, "$title: with the remedy");
	is(wrong_views($database), 'unsure|1', "$title: every other view has each row once");
	sql($node, "CALL wait_for('NOT EXISTS (SELECT FROM windowstream.queue_commits WHERE stream_id <> 0
	                                       UNION ALL SELECT FROM windowstream.queue_parts)')", $database);
	sql($node, "SELECT windowstream.advance_watermark('unsure', 'infinity')", $database);
	is(sql($node, "SELECT windowstream.reconcile('unsure')", $database), 1, "$title: the remedy works");
	sql($node, 'UPDATE intact_rows SET id = id; TRUNCATE intact_rows', $database);
	sql($node, 'SELECT windowstream.sync()', $database);
	is(sql($node, "SELECT updates = rows_read, truncates FROM windowstream.stats WHERE view_name = 'intact'::regclass", $database),
		't|1', "$title: changes are counted from now on");
	return;
}

sql($node, 'CREATE SEQUENCE ids');
sql($node, "CREATE TABLE ${_}_rows (ts timestamptz, id bigint)") for @streams;
write_rows($_, 5000) for @streams;
for my $view (@views)
{
	my $table = ($view eq 'holder' ? 'shared' : $view) . '_rows';

	sql($node, "CALL create_view('$view', \$\$ SELECT count(*) AS n, sum(id) FROM $table
	            GROUP BY windowstream.tumble(ts, '1 min') \$\$)");
}
sql($node, 'SELECT windowstream.sync()');
sql($node, "SELECT windowstream.pause('$_')") for qw(paused resumed holder unsure);

# The index of commits misses these. View "shared" reads them, and "holder" keeps them from trimming.
during_reindex(
	'queue_commits',
	sub {
		write_rows('paused', 3000) for 1 .. 2;
		write_rows('resumed', 3000);
		write_rows('shared', 10) for 1 .. 2;
		write_rows('unsure', 1);
		sql($node, "SELECT windowstream.sync('shared')");
	});

# Their numbers are given out again. "shared" passes over one, and the others read and trim theirs.
write_rows($_, 1) for qw(paused resumed shared unsure unsure);
sql($node, "SELECT windowstream.resume('$_')") for qw(resumed unsure);
sql($node, "SELECT windowstream.sync('$_')") for qw(resumed unsure shared);
sql($node, "CALL wait_for('count(*) = 2 FROM windowstream.queue_floors WHERE number > 0')");
is(sql($node, 'SELECT n FROM resumed_live'), 5001, 'release 1.0 has lost rows');

during_reindex('queue_parts', sub { write_rows('paused', 3000) });
$node->run_log([ 'pg_dump', '--format=custom', "--file=$dump", 'postgres' ]) or die 'no dump';

# This one fails on the duplicates, and leaves an invalid index.
$node->psql('postgres', 'REINDEX TABLE CONCURRENTLY windowstream.queue_commits');
my $invalid = 'SELECT count(*) FROM pg_index WHERE NOT indisvalid';
isnt(sql($node, $invalid), 0, 'invalid indexes are left over');

# Writers on the new library also give numbers out again, which the old index still holds.
upgrade_library($node);
write_rows($_, 7) for qw(paused shared intact);

my $messages;
$node->psql('postgres', 'ALTER EXTENSION windowstream UPDATE', stderr => \$messages, on_error_die => 1);
is(sql($node, $invalid), 0, 'the update drops them');
check_mended('update', 'postgres', $messages);

sql($node, 'CREATE DATABASE restored');
my $log_start = -s $node->logfile;
$node->command_ok([ 'pg_restore', '--exit-on-error', '--dbname=restored', $dump ], 'the dump is restored');
check_mended('restore', 'restored', slurp_file($node->logfile, $log_start));

$node->run_log([ 'pg_dump', "--file=$dump.sql", 'restored' ]) or die 'no dump';
sql($node, 'CREATE DATABASE again');
$node->command_ok([ 'psql', '-Xq', '--set=ON_ERROR_STOP=1', "--file=$dump.sql", 'again' ],
	'the triggers that the restore added can be dumped and restored');

# A parallel restore may create the triggers before it has loaded the queue.
sql($node, 'CREATE DATABASE reordered');
my ($contents) = run_command([ 'pg_restore', '--list', $dump ]);
$contents =~ s/^(.* TABLE DATA windowstream queue_parts .*\n)((?s:.*))/$2\n$1/m or die 'no queue';
append_to_file("$dump.list", $contents);
$node->run_log([ 'pg_restore', '--exit-on-error', "--use-list=$dump.list", '--dbname=reordered', $dump ])
  or die 'no restore';
like(sql($node, "SELECT error_text('SELECT windowstream.sync(''resumed'')')", 'reordered'),
	qr/damaged by a concurrent reindex.*repair_capture/, 'a queue that could not be mended stops its views');
sql($node, "SELECT windowstream.repair_capture('$_')", 'reordered') for qw(paused resumed);
is(wrong_views('reordered'), 'unsure|1', 'repair_capture mends it');

stop_cleanly($node);
done_testing();
