# What the TAP tests of logical sources share.
package Logical;

use strict;
use warnings;

use Exporter qw(import);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql start_pgbench $FICKLE_WRITER);

our @EXPORT_OK = qw(start_follower start_publisher add_server add_view stat_of slot_of wait_for
  error_of stops_with start_writers stop_writers $EVENTS);

my @replication = ('wal_level = logical', 'max_wal_senders = 10', 'max_replication_slots = 20');

our $EVENTS = 'CREATE TABLE events (id bigserial PRIMARY KEY, ts timestamptz, k int, v numeric);';

sub start_follower
{
	my ($name, @settings) = @_;

	return start_node($name, @replication, 'max_worker_processes = 20', @settings);
}

# A server without the extension, with a published table "events". WS_PUBLISHER names the prefix
# of another PostgreSQL installation to run it from.
sub start_publisher
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name,
		$ENV{WS_PUBLISHER} ? (install_path => $ENV{WS_PUBLISHER}) : ());

	$node->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
	$node->append_conf('postgresql.conf',
		join("\n", @replication, 'log_statement = none', 'shared_buffers = 16MB', @settings));
	$node->start;
	note "$name runs PostgreSQL " . sql($node, 'SHOW server_version');
	sql($node, <<"SQL");
CREATE FUNCTION t(seconds numeric) RETURNS timestamptz IMMUTABLE
RETURN (timestamp '2024-01-01' + seconds * interval '1 second') AT TIME ZONE 'UTC';
$EVENTS
CREATE PUBLICATION everything FOR TABLE events WITH (publish_via_partition_root);
SQL
	return $node;
}

# A foreign server with the publisher's name.
sub add_server
{
	my ($node, $publisher) = @_;
	my ($name, $host, $port) = ($publisher->name, $publisher->host, $publisher->port);

	sql($node, <<"SQL");
CREATE EXTENSION IF NOT EXISTS postgres_fdw;
CREATE SERVER $name FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host '$host', port '$port', dbname 'postgres', fetch_size '10000');
CREATE USER MAPPING FOR CURRENT_USER SERVER $name;
SQL
	return;
}

# The statement that creates a view for is_exact(). The lateness covers the writers' disorder.
sub add_view
{
	my ($name, $query, %options) = @_;

	%options = (source => 'logical', watermark_delay => '1 s', allowed_lateness => '1 day', %options);
	my $arguments = join ', ', map { "$_ => '$options{$_}'" } sort keys %options;
	return "INSERT INTO definitions SELECT windowstream.create_view('$name', q, $arguments), q "
	  . "FROM (VALUES (\$\$ $query \$\$)) v (q);";
}

sub stat_of
{
	my ($view, $column) = @_;

	return "(SELECT $column FROM windowstream.stats WHERE view_name = '$view'::regclass)";
}

sub slot_of
{
	my ($node, $view, $server) = @_;

	return sql($node,
		"SELECT slot_name FROM windowstream.slots WHERE view_name = '$view'::regclass"
		  . ($server ? " AND server = '$server'" : ''));
}

sub wait_for
{
	my ($node, $condition, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return ok($node->poll_query_until('postgres', "SELECT $condition"), $title);
}

# Errors and warnings.
sub error_of
{
	my ($node, $script, $database) = @_;
	my (undef, undef, $errors) = $node->psql($database // 'postgres', $script);

	return $errors;
}

sub stops_with
{
	my ($node, $view, $pattern, $title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return like(error_of($node, "SELECT windowstream.sync('$view')"), $pattern, $title);
}

# Inserts into "events", with rollbacks, until stop_writers() or the end of the server.
sub start_writers
{
	my ($node) = @_;

	sql($node, 'CREATE SEQUENCE IF NOT EXISTS clock');
	local $ENV{PGAPPNAME} = 'writer';
	return start_pgbench($node, $FICKLE_WRITER, '--client=3', '--time=180', '--rate=300');
}

sub stop_writers
{
	my ($node, $writers) = @_;

	$writers->kill_kill;
	$node->poll_query_until('postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = 'writer'")
	  or BAIL_OUT('the writers do not stop');
	return;
}

1;
