# What the TAP tests share: servers with the extension and the SQL helpers, and writers.
package WindowStream;

use strict;
use warnings;

use Exporter qw(import);
use File::Basename qw(dirname);
use IPC::Run;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

our @EXPORT_OK = qw(start_node start_node_in install_helpers sql is_exact start_pgbench
  stop_cleanly $FICKLE_WRITER);

# A pgbench script that undoes some of its work. It needs table events and sequence clock.
our $FICKLE_WRITER = <<'SQL';
\set rows random(1, 20)
\set fate random(1, 10)
BEGIN;
INSERT INTO events (ts, k, v)
SELECT t(now / 4.0 - (random() * 3)::int), random() * 5, (random() * 100)::numeric(5, 2)
FROM nextval('clock') now, generate_series(1, :rows);
SAVEPOINT a;
INSERT INTO events (ts, k, v) VALUES (t(currval('clock') / 4.0), 0, 1);
\if :fate = 1
ROLLBACK;
\elif :fate = 2
ROLLBACK TO a;
COMMIT;
\else
COMMIT;
\endif
SQL

# The extension knows pg_restore by its name, which PostgreSQL::Test::Utils overrides.
delete $ENV{PGAPPNAME};

my $lib = dirname(__FILE__);

# A running server with the given extra settings.
sub start_node
{
	my ($name, @settings) = @_;

	return start_node_in(undef, $name, @settings);
}

# The same from the installation at a prefix, such as $ENV{WS_UPGRADE_TO}: see test/upgrade.
sub start_node_in
{
	my ($prefix, $name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name, install_path => $prefix);

	$node->init(extra => [ '--encoding=UTF8', '--locale=C' ]);
	$node->append_conf(
		'postgresql.conf',
		join("\n",
			"shared_preload_libraries = 'windowstream'",
			"search_path = 'public, test'",
			"timezone = 'UTC'",
			'log_statement = none',
			'shared_buffers = 32MB',
			'max_connections = 20',
			@settings));
	$node->start;
	install_helpers($node, 'postgres');
	return $node;
}

sub install_helpers
{
	my ($node, $database) = @_;

	$node->safe_psql($database, slurp_file("$lib/$_.sql")) for qw(helpers property);
	return;
}

sub sql
{
	my ($node, $script, $database) = @_;

	return $node->safe_psql($database // 'postgres', $script);
}

# Passes if every view from test.create_view equals plain GROUP BY.
sub is_exact
{
	my ($node, $title, %options) = @_;
	my $finish = $options{finish} ? 'true' : 'false';

	# differences() writes, so a view that has yet to make its slot would wait for it.
	sql($node, "SELECT windowstream.sync(view, '3 minutes') FROM definitions", $options{database});
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, "SELECT * FROM differences($finish)", $options{database}), '', $title);
}

# Runs a pgbench script in the background; call finish() on the result.
sub start_pgbench
{
	my ($node, $script, @options) = @_;
	my $file = PostgreSQL::Test::Utils::tempdir() . '/script';

	append_to_file($file, $script);
	return IPC::Run::start(
		[ 'pgbench', '--no-vacuum', "--file=$file", @options, $node->connstr('postgres') ],
		'<', \undef);
}

# A crash that the server recovered from would otherwise go unnoticed.
sub stop_cleanly
{
	my ($node) = @_;

	$node->stop;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(join("\n", grep { /terminated by signal|TRAP:|PANIC:/ } split /\n/,
			slurp_file($node->logfile)),
		'', 'no process crashed');
}

1;
