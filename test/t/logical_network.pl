# A publisher that is reached over TCP and TLS on the loopback interface, and has awkward settings.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use IO::Select;
use IO::Socket::INET;
use Logical qw(start_follower start_publisher add_view stat_of wait_for error_of stops_with);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql stop_cleanly);

my $keys = PostgreSQL::Test::Utils::tempdir();

# Self-signed, so each certificate is its own authority.
for my $name (qw(server reader stranger))
{
	system_or_bail('openssl', 'req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1',
		'-nodes', '-days', '2', '-subj', "/CN=$name", '-addext', 'subjectAltName = DNS:publisher.test',
		'-keyout', "$keys/$name.key", '-out', "$keys/$name.crt");
	chmod 0600, "$keys/$name.key";
}

my $node = start_follower('follower');
my $origin = start_publisher('origin', "listen_addresses = '127.0.0.1'", 'log_connections = on', 'ssl = on',
	"ssl_cert_file = '$keys/server.crt'", "ssl_key_file = '$keys/server.key'", "ssl_ca_file = '$keys/reader.crt'");
my $port = $origin->port;
my $rows = 0;

sub allow
{
	my ($rule) = @_;
	my $rules = $origin->data_dir . '/pg_hba.conf';

	unlink $rules;
	append_to_file($rules, "local all all trust\n$rule\n");
	return $origin->restart;
}

sub insert_rows
{
	my ($count) = @_;

	$rows += $count;
	return "INSERT INTO events (ts, k, v) SELECT t(1), 1, 1 FROM generate_series(1, $count);";
}

sub counts_on
{
	my ($title, $view) = @_;

	$view //= 'sums';
	sql($origin, insert_rows(10));
	sql($node, "SELECT windowstream.sync('$view')");
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, "SELECT sum FROM ${view}_live"), $rows, $title);
}

sub set_options
{
	return sql($node, "ALTER SERVER origin OPTIONS (@_)");
}

# Once the worker's two connections are the only ones.
sub connected_with
{
	my ($condition, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return wait_for($origin, "count(*) = 2 AND bool_and(client_addr = '127.0.0.1' AND $condition) "
		  . "FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE usename = 'reader'", $title);
}

sub add_sums
{
	my ($name, $filter) = @_;

	return 'SET ROLE alice;' . add_view($name,
		"SELECT sum(v) FROM events WHERE $filter GROUP BY windowstream.tumble(ts, '1 day')", publication => 'everything');
}

sql($origin, "CREATE ROLE reader LOGIN REPLICATION PASSWORD 'secret'; GRANT SELECT ON events TO reader;" . insert_rows(100));
sql($node, <<"SQL");
CREATE EXTENSION postgres_fdw;
CREATE SERVER origin FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host '127.0.0.1', port '$port', dbname 'postgres', sslmode 'disable', gssencmode 'disable');
CREATE ROLE alice;
CREATE USER MAPPING FOR alice SERVER origin OPTIONS (user 'reader', password 'secret');
CREATE FOREIGN TABLE events (ts timestamptz, v numeric) SERVER origin;
GRANT CREATE ON SCHEMA public TO alice;
GRANT SELECT ON events TO alice;
SQL
allow('host all reader 127.0.0.1/32 scram-sha-256');
sql($node, add_sums('sums', 'true'));
counts_on('a backfill over TCP, with a password');
counts_on('and the stream');
connected_with('NOT ssl', 'neither connection is encrypted');

my $offset = -s $origin->logfile;
my $connections = sub { scalar(() = slurp_file($origin->logfile, $offset) =~ /connection authorized: user=reader/g) };
sql($node, 'SELECT state, rows_read FROM windowstream.stats');
is($connections->(), 0, 'the counters in stats need no connection');
sql($node, 'TABLE windowstream.stats');
is($connections->(), 1, 'and all of stats needs one');
is( sql($node, <<'SQL'), '0|', 'a stranger learns nothing of the slots');
CREATE ROLE stranger;
SELECT view_id FROM windowstream.view_catalog \gset
SET ROLE stranger;
SELECT count(*), windowstream.shard_name(:view_id, 0) FROM windowstream.slot_status(:view_id);
SQL
is($connections->(), 1, 'and causes no connection');

# It lets a connection be made, and never answers.
my $silent = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 100) or die "listen: $!";
my $silent_port = $silent->sockport;
set_options("SET host '127.0.0.1,127.0.0.1', SET port '$silent_port,$port', ADD connect_timeout '1'");
counts_on('a silent host is passed over');
is(sql($node, 'SELECT reachable FROM windowstream.slots'), 't', 'also by slots');
set_options("SET host '127.0.0.1', SET port '$silent_port'");
stops_with($node, 'sums', qr/did not answer in time/, 'a silent host alone is reported');
set_options("SET port '$port', DROP connect_timeout");

allow('hostssl all reader 127.0.0.1/32 scram-sha-256');
stops_with($node, 'sums', qr/no pg_hba.conf entry.*no encryption/, 'a server that demands TLS says so');
set_options("SET host 'publisher.test', ADD hostaddr '127.0.0.1', SET sslmode 'verify-full', "
	  . "ADD sslrootcert '$keys/stranger.crt'");
stops_with($node, 'sums', qr/certificate verify failed/, 'a certificate from another authority is refused');
set_options("SET host 'other.test', SET sslrootcert '$keys/server.crt'");
stops_with($node, 'sums', qr/does not match host name "other.test"/, 'so is one for another host');
set_options("SET host 'publisher.test', ADD channel_binding 'require'");
counts_on('the stream goes on over TLS');
connected_with('ssl', 'both connections are encrypted');
sql($origin, insert_rows(20000));
counts_on('a transaction of many TLS records');
sql($origin, 'SELECT pg_terminate_backend(pid) FROM pg_stat_replication');
counts_on('a lost connection is made again');

allow('hostssl all reader 127.0.0.1/32 scram-sha-256 clientcert=verify-full');
stops_with($node, 'sums', qr/requires a valid client certificate/, 'the server can demand a certificate');
sql($node, "ALTER USER MAPPING FOR alice SERVER origin OPTIONS (sslcert '$keys/reader.crt', sslkey '$keys/reader.key')");
counts_on('which the user mapping gives');
connected_with("client_dn = '/CN=reader'", 'on both connections');

# Only the WAL writer would flush such a commit.
my $wal_writer = sql($origin, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'");
kill 'STOP', $wal_writer;
sql($origin, 'SET synchronous_commit = off;' . insert_rows(1));
my $error = error_of($node, "SELECT windowstream.sync('sums', '20 s')");
kill 'CONT', $wal_writer;
is($error . sql($node, 'SELECT sum FROM sums_live'), $rows, 'sync does not wait for the WAL writer');
sql($node, "SELECT windowstream.drop_view('sums')");

# An array of a domain makes all values travel as text.
my @timeouts = (qw(statement lock idle_in_transaction_session idle_session), $origin->pg_version >= 17 ? 'transaction' : ());
sql($origin, join '', <<'SQL', map { "ALTER ROLE reader SET ${_}_timeout = '300 ms';" } @timeouts);
CREATE DOMAIN positive AS int;
ALTER TABLE events ADD extra positive[] DEFAULT '{-1}';
ALTER ROLE reader SET DateStyle = 'SQL, DMY';
ALTER ROLE reader SET TimeZone = 'Asia/Kolkata';
ALTER ROLE reader SET default_transaction_isolation = serializable;
ALTER ROLE reader SET default_transaction_deferrable = on;
ALTER ROLE reader SET default_transaction_read_only = on;
ALTER ROLE reader SET search_path = nowhere;
SQL

# The publisher has accepted the values, so a constraint here is not checked.
sql($node, 'CREATE DOMAIN positive AS int CHECK (VALUE > 0); ALTER FOREIGN TABLE events ADD extra positive[]');

# The slot waits for a prepared transaction, inside the transaction of the backfill.
$origin->append_conf('postgresql.conf', 'max_prepared_transactions = 1');
$origin->restart;
sql($origin, 'BEGIN;' . insert_rows(1) . "PREPARE TRANSACTION 'slow'");
$offset = -s $origin->logfile;
sql($node, add_sums('patient', 'extra[1] = -1'));
wait_for($origin, "count(*) = 1 FROM pg_stat_activity WHERE backend_type = 'walsender' AND wait_event = 'transactionid' "
	  . "AND query_start < now() - interval '600 ms'", "a backfill outlasts the publisher's timeouts");
sql($origin, "COMMIT PREPARED 'slow'");
counts_on('and has every row, over TLS', 'patient');
is(sql($node, 'SELECT window_start FROM patient_live'), '2024-01-01 00:00:00+00', 'at its right time');
unlike(slurp_file($origin->logfile, $offset), qr/due to .*timeout/, 'no timeout has struck');

sql($origin, "REVOKE EXECUTE ON FUNCTION $_ FROM PUBLIC")
  for split /\n/, sql($origin, "SELECT oid::regprocedure FROM pg_proc WHERE proname = 'pg_logical_emit_message'");
sql($node, "SELECT windowstream.pause('patient'); SELECT windowstream.resume('patient')");
counts_on('a role that may not make the publisher flush can still sync', 'patient');

# Passing over all of these hosts takes the first worker longer than sync waits.
my @silent = map { IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 100) or die "listen: $!" } 1 .. 10;
sql($node, "SELECT windowstream.pause('patient')");
wait_for($origin, 'count(*) = 0 FROM pg_stat_replication', 'a paused view lets go of its slot');
set_options("SET host 'other.test'");
sql($node, "SET client_min_messages = error; SELECT windowstream.drop_view('patient')");
set_options(sprintf "DROP hostaddr, SET host '%s', SET port '%s'",
	join(',', ('127.0.0.1') x @silent), join(',', map { $_->sockport } @silent));
ok(IO::Select->new(@silent)->can_read($PostgreSQL::Test::Utils::timeout_default), 'the slot is to be dropped');
is(error_of($node, <<'SQL'), '', 'other views run meanwhile');
SET client_min_messages = warning;
CREATE TABLE near (ts timestamptz);
SELECT windowstream.create_view('near' || i, $$
    SELECT count(*) FROM near GROUP BY windowstream.tumble(ts, '1 day') $$) FROM generate_series(1, 2) i;
SELECT windowstream.sync(timeout => '20 s');
SQL
set_options("SET host 'publisher.test', ADD hostaddr '127.0.0.1', SET port '$port'");
close $_ for @silent;
wait_for($origin, 'count(*) = 0 FROM pg_replication_slots', 'and it is, once the server answers');

stop_cleanly($_) for $node, $origin;
done_testing();
