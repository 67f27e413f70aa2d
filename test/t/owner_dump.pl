# A database's owner can dump it, and can read nothing through the extension's tables that is closed
# to that role otherwise.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node install_helpers sql stop_cleanly);
use Workload qw(install_workload carries_on);

my $node = start_node('owner_dump');
my $dumps = PostgreSQL::Test::Utils::tempdir();
my $no_views = '--exclude-table-data=windowstream.*';
my $denied = qr/ERROR:  permission denied for table/;

local $ENV{PGPORT} = $node->port;
sql($node, <<'SQL');
CREATE ROLE admin LOGIN SUPERUSER;
CREATE ROLE keeper LOGIN;
CREATE ROLE tenant LOGIN;
CREATE ROLE reader LOGIN IN ROLE pg_read_all_data;
CREATE DATABASE shop OWNER keeper;
SQL
install_helpers($node, 'shop');

# What a client program wrote to its standard error.
sub errors_of
{
	my @command = @_;

	return (run_command(\@command))[1];
}

sub dump_as
{
	my ($role, $file, @options) = @_;

	return errors_of('pg_dump', "--username=$role", "--file=$dumps/$file", @options, 'shop');
}

sub restore_as
{
	my ($role, $file, $database) = @_;

	sql($node, "CREATE DATABASE $database OWNER keeper");
	return errors_of('pg_restore', "--username=$role", "--dbname=$database", "$dumps/$file")
	  if -d "$dumps/$file";
	return errors_of('psql', '-X', "--username=$role", "--file=$dumps/$file", $database);
}

# The output and the errors of a script.
sub as_role
{
	my ($role, $script) = @_;
	my (undef, $output, $errors) = $node->psql('shop', $script, extra_params => [ '-U', $role ]);

	return $output . $errors;
}

sub refused_for
{
	my ($table, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return like(
		as_role('keeper', 'COPY windowstream.checkpoints TO STDOUT'),
		qr/^psql.*permission denied to dump.*may hold data of \Q$table\E,.*--exclude-table-data/s, $title);
}

is(dump_as('keeper', 'empty'), '', 'the owner dumps a database with no views');
is(restore_as('admin', 'empty', 'empty'), '', '... and a superuser restores it');

install_workload($node, 'shop');
sql($node, 'CALL leave_work()', 'shop');
sql($node, 'GRANT SELECT ON ALL TABLES IN SCHEMA public TO keeper', 'shop');
is(dump_as('keeper', 'schema', '--schema-only'), '', 'the owner dumps the schema alone');

sql($node, 'GRANT SELECT ON ALL TABLES IN SCHEMA public TO tenant', 'shop');
like(dump_as('tenant', 'by_tenant'), qr/permission denied for table/, 'another role cannot dump the views');
is(dump_as('tenant', 'by_tenant', $_), '', "... but can dump with $_")
  for '--schema-only', $no_views;
is(restore_as('admin', 'by_tenant', 'by_tenant'), '', '... and that dump restores');

my %ways = (
	plain => ['keeper'],
	inserts => [ 'keeper', '--column-inserts', '--rows-per-insert=100' ],
	parallel => [ 'keeper', '--format=directory', '--jobs=2' ],
	read_all => ['reader']);
for my $way (sort keys %ways)
{
	my ($role, @options) = @{ $ways{$way} };

	is(dump_as($role, $way, @options), '', "$way: $role dumps the views");
	is(restore_as('admin', $way, $way), '', "$way: a superuser restores them");
	carries_on($node, $way, $way);
	sql($node, "DROP DATABASE $way");
}
like(
	restore_as('keeper', 'empty', 'by_keeper'),
	qr/permission denied to create extension "windowstream"/,
	'only a superuser can restore');

# Dumping is all that the owner can do with the tables.
for my $statement (
	'TABLE %s',
	'COPY (TABLE %s) TO STDOUT',
	'COPY %s FROM STDIN',
	'DELETE FROM %s',
	'TRUNCATE %s',
	'BEGIN; LOCK %s IN SHARE MODE',
	'BEGIN; LOCK %s, pg_authid IN ACCESS SHARE MODE',
	'BEGIN; DECLARE _pg_dump_cursor CURSOR FOR SELECT length(data) FROM %s',
	'BEGIN; DECLARE _pg_dump_cursor CURSOR FOR SELECT data FROM %s WHERE length(data) > 0',
	'BEGIN; DECLARE _pg_dump_cursor CURSOR FOR SELECT data FROM %s FOR UPDATE')
{
	like(as_role('keeper', sprintf $statement, 'windowstream.queue_commits'), $denied, $statement);
}
like(
	as_role('keeper', "COPY windowstream.progress TO '$dumps/file'"),
	qr/pg_write_server_files/, 'COPY to a file');
like(
	as_role('keeper', 'COPY windowstream.progress (to_jsonb) TO STDOUT'),
	qr/column "to_jsonb" of relation "progress" does not exist/, 'a column that is none');
like(
	as_role('keeper', "SELECT nextval('windowstream.view_ids')"),
	qr/permission denied for sequence/, 'nextval');
is( as_role('keeper', <<'SQL'), '0', 'the statistics stay closed');
ANALYZE windowstream.queue_commits, windowstream.checkpoints;
SELECT count(*) FROM pg_stats WHERE schemaname = 'windowstream';
SQL
like(as_role('keeper', 'COPY windowstream.streams (epoch) TO STDOUT; SELECT current_user'),
	qr/^\d+\nkeeper$/, 'the session keeps its own role');
like(as_role('tenant', 'COPY windowstream.streams TO STDOUT'), $denied, 'other roles get no help');

# Each thing that a view's state comes from must be readable.
sql($node, <<'SQL', 'shop');
CREATE SCHEMA private AUTHORIZATION tenant;
SET ROLE tenant;
CREATE TABLE private.payments (ts timestamptz, k int, note text);
CREATE TABLE private.names (k int PRIMARY KEY, name text);
SELECT windowstream.create_view('private.paid', $$
    SELECT count(DISTINCT note) AS notes, count(DISTINCT name) AS names
    FROM private.payments LEFT JOIN private.names USING (k)
    GROUP BY windowstream.tumble(ts, '1 day') $$);
CREATE TABLE private.other ();
GRANT SELECT ON ALL TABLES IN SCHEMA private TO keeper;
SQL
refused_for('private.payments', 'a schema without USAGE');
like(
	dump_as('keeper', 'refused', '--exclude-schema=private', $_),
	qr/permission denied to dump the tables of extension windowstream/,
	"pg_dump $_ passes the refusal on") for '--no-sync', '--inserts';
is(dump_as('keeper', 'no_views', '--exclude-schema=private', $no_views), '', 'the hint works');
sql($node, 'GRANT USAGE ON SCHEMA private TO keeper', 'shop');
for my $table (map { "private.$_" } qw(payments names paid paid_quarantine other))
{
	sql($node, "REVOKE SELECT ON $table FROM keeper", 'shop');
	refused_for($table, "$table without SELECT");
	sql($node, "GRANT SELECT ON $table TO keeper; ALTER TABLE $table ENABLE ROW LEVEL SECURITY",
		'shop');
	refused_for($table, "$table under row security");
	sql($node, "ALTER TABLE $table DISABLE ROW LEVEL SECURITY", 'shop');
}
sql($node, 'REVOKE SELECT ON events FROM keeper', 'shop');
unlike(as_role('keeper', 'COPY windowstream.streams TO STDOUT'),
	qr/ERROR/, 'a stream can be readable through its partitions');

# A transaction can see a view that has been dropped since.
sql($node, <<'SQL', 'shop');
REVOKE SELECT ON private.payments FROM keeper;
SELECT windowstream.sync('private.paid');
SELECT windowstream.pause('private.paid');
INSERT INTO private.payments SELECT t(i), i, 'confidential' || i FROM generate_series(1, 5000) i;
SQL
like(as_role('keeper', <<'SQL'), qr/view was dropped during the dump/, 'a view dropped meanwhile');
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT;
\! psql -Xq -U admin shop -c "SELECT windowstream.set_fail_point('trim.parts', 'wait')" -c "SELECT windowstream.drop_view('private.paid')"
COPY windowstream.queue_parts TO STDOUT;
SQL

# With only views of its own, the owner need not be able to read unrelated tables.
sql($node, <<'SQL', 'shop');
GRANT SELECT, TRIGGER ON events TO keeper;
SELECT format('ALTER TABLE %s OWNER TO keeper', view_name) FROM windowstream.views \gexec
SQL
is(dump_as('keeper', 'own', '--exclude-schema=private'), '', 'a dump of its own views');

my $queue = 'COPY windowstream.queue_parts TO STDOUT; COPY windowstream.queue_commits TO STDOUT';
my $secret = unpack 'H*', 'confidential';
ok(as_role('admin', $queue) =~ /$secret/, 'the queue outlives its last view');
ok(as_role('keeper', $queue) !~ /$secret|ERROR/, '... and is left out for the owner');

$node->append_conf('postgresql.conf', "shared_preload_libraries = ''");
$node->restart;
like(as_role('keeper', 'COPY windowstream.queue_parts TO STDOUT'),
	$denied, 'without the library the tables are closed');

stop_cleanly($node);
done_testing();
