# Installing and dropping the extension, drops after a restore, and a subscriber with its own views.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node install_helpers sql is_exact start_pgbench stop_cleanly);

my $node = start_node('ddl', 'wal_level = logical', 'windowstream.max_views = 16',
	'max_worker_processes = 16', 'max_wal_senders = 8', 'max_replication_slots = 8',
	'wal_retrieve_retry_interval = 100ms');
my $query = q{$$ SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$};
my $remains = <<'SQL';
SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class
WHERE relkind IN ('r', 'v') AND (relnamespace = 'public'::regnamespace OR relname ~ '^definition_\d');
SELECT count(*) FROM pg_trigger WHERE tgrelid = to_regclass('events');
SQL

sub error_of
{
	my ($script, $database) = @_;
	my (undef, undef, $error) = $node->psql($database // 'postgres', $script);

	return $error;
}

sub copy_database
{
	my ($to, @options) = @_;
	my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

	sql($node, "CREATE DATABASE $to");
	system_or_bail('pg_dump', '-Fc', '-f', $dump, @options, $node->connstr('postgres'));
	system_or_bail('pg_restore', '--exit-on-error', '-d', $node->connstr($to), $dump);
	return $dump;
}

sql($node, 'CREATE ROLE ordinary; CREATE DATABASE fresh');
for my $setup ('AUTHORIZATION ordinary', '; GRANT CREATE ON SCHEMA windowstream TO PUBLIC')
{
	like(error_of("BEGIN; CREATE SCHEMA windowstream $setup; CREATE EXTENSION windowstream", 'fresh'),
		qr/an ordinary role owns schema/, "refused after CREATE SCHEMA $setup");
}
is(sql($node, <<'SQL', 'fresh'), '', 'default privileges do not open the tables');
ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO ordinary, PUBLIC;
CREATE EXTENSION windowstream;
SELECT relname FROM pg_class WHERE relnamespace = 'windowstream'::regnamespace AND relkind = 'r'
AND has_table_privilege('ordinary', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER');
SQL

sql($node, <<"SQL");
CREATE TABLE events (ts timestamptz, k int);
CALL create_view('a', $query);
CALL create_view('b', $query);
SELECT windowstream.sync();
INSERT INTO events SELECT t(i), i % 2 FROM generate_series(0, 24) i;
SELECT windowstream.sync();
SQL
like(error_of("SELECT windowstream.create_view('v' || i, $query) FROM generate_series(1, 15) i"),
	qr/already 16 views.*max_views/s, 'the number of views is limited');

my $dump = copy_database('restored');
system_or_bail('pg_restore', '--clean', '--if-exists', '--exit-on-error', '-d',
	$node->connstr('restored'), $dump);
sql($node, 'INSERT INTO events VALUES (t(25), 1)', 'restored');
is_exact($node, 'a restore over an earlier one works', database => 'restored');
like(error_of('DROP VIEW a_live', 'restored'), qr/cannot drop the live view/, 'parts are protected');
is(sql($node, "DROP TABLE a CASCADE; SELECT windowstream.drop_view('b'); $remains", 'restored'),
	"\nevents\n0", 'drops leave nothing after a restore');

# The subscriber has the publisher's tables, and a view of its own with the same id as "a".
copy_database('subscriber', '--schema-only');
sql($node, <<"SQL", 'subscriber');
CREATE SCHEMA own;
CALL create_view('own.counts', $query);
SELECT windowstream.sync();
SQL
sql($node, <<'SQL');
DELETE FROM test.definitions;
CREATE PUBLICATION everything FOR ALL TABLES;
SELECT pg_create_logical_replication_slot('everything', 'pgoutput');
SQL
my $publisher = $node->connstr('postgres');
sql($node, <<"SQL", 'subscriber');
CREATE SUBSCRIPTION everything CONNECTION \$\$$publisher\$\$ PUBLICATION everything WITH (create_slot = false);
CALL wait_for(\$\$ bool_and(srsubstate IN ('s', 'r')) FROM pg_subscription_rel \$\$);
SQL
sql($node, <<'SQL');
INSERT INTO events SELECT t(i), i % 2 FROM generate_series(25, 44) i;
SELECT windowstream.sync(), windowstream.pause('b'), windowstream.resume('b');
SQL
$node->wait_for_catchup('everything');
is_exact($node, 'a subscriber counts each row once', database => 'subscriber');
is(sql($node, 'SELECT view_name FROM windowstream.views; SELECT sum(count) FROM a', 'subscriber'),
	"own.counts\n40", 'and gets the results, but not the views, of its publisher');
sql($node, 'DROP SUBSCRIPTION everything', 'subscriber');

sql($node, 'DROP PUBLICATION everything');
my $insert = 'INSERT INTO events VALUES (test.t(50), 1)';
my $writers = start_pgbench($node, $insert, '--client=2', '--transactions=500', '--rate=1000');
sql($node, <<"SQL" x 20);
SELECT windowstream.create_view('passing', $query);
ALTER TABLE events RENAME k TO key;
ALTER TABLE events RENAME key TO k;
BEGIN; LOCK a_quarantine; ALTER TABLE a ADD note text; ALTER TABLE events ADD note text; COMMIT;
BEGIN; ALTER TABLE events DROP note; ALTER TABLE a DROP note; TRUNCATE a_quarantine; COMMIT;
SELECT windowstream.set_option('a', 'quarantine_columns', '{*}');
VACUUM FULL a, events;
DROP TABLE passing CASCADE;
SQL
ok($writers->finish, 'DDL runs beside writers and workers');
is(sql($node, 'SELECT windowstream.sync(); SELECT sum(count) FROM a_live'), "\n1045", 'and loses no row');

$writers = start_pgbench($node, $insert, '--client=2', '--transactions=500', '--rate=2000');
$node->poll_query_until('postgres', 'SELECT count(*) > 1045 FROM events');
sql($node, 'DROP EXTENSION windowstream CASCADE');
ok($writers->finish, 'writers outlive DROP EXTENSION');
is(sql($node, $remains), "a a_quarantine b b_quarantine events\n0", 'which keeps only the results');

sql($node, "CREATE EXTENSION windowstream; CALL create_view('c', $query)");
is_exact($node, 'the extension can be created again');
sql($node, 'BEGIN; INSERT INTO events VALUES (t(51), 1); DROP SCHEMA windowstream CASCADE; COMMIT');
is(sql($node, 'SELECT count(*) FROM events'), 2046, 'and dropped by a transaction that has inserted');

unlike(slurp_file($node->logfile), qr/deadlock detected/, 'nothing deadlocked');
stop_cleanly($node);
done_testing();
