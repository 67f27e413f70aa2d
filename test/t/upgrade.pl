# pg_upgrade with windows open, rows queued and corrections pending. WS_UPGRADE_TO names the prefix of
# a newer installation that has the extension; see test/upgrade. Without it, the version stays the same.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw(leave_corrections_pending catches_up);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(install_helpers start_node sql stop_cleanly);
use Workload qw(install_workload carries_on);

my $old = start_node('old', 'max_prepared_transactions = 1');
sql($old, 'CREATE DATABASE changing');
install_helpers($old, 'changing');
leave_corrections_pending($old, 'changing');
install_workload($old);
sql($old, 'CALL leave_work()');
sql($old, 'CREATE DATABASE dormant');
sql($old, (run_command([ 'pg_dump', '--schema-only', $old->connstr('postgres') ]))[0], 'dormant');
my $checksums = sql($old, 'SHOW data_checksums') eq 'on';

# 15.20 gives every column an option that 18.6 refuses, which stops any upgrade between the two.
sql($old, "UPDATE pg_attribute SET attoptions = NULL WHERE attoptions[1] LIKE 'pg_attver=%'", $_)
  for $ENV{WS_UPGRADE_TO} ? qw(postgres changing dormant) : ();

# These rows reach no view before the upgrade, and pg_upgrade's own servers must leave them alone.
sql($old, "SELECT windowstream.set_fail_point('queue.read', 'wait'); CALL send(300)");
stop_cleanly($old);

my $new = PostgreSQL::Test::Cluster->new('new', install_path => $ENV{WS_UPGRADE_TO});
my @alike = !$checksums && $new->pg_version >= 18 ? '--no-data-checksums' : ();
$new->init(extra => [ '--encoding=UTF8', '--locale=C', @alike ]);
$new->append_conf('postgresql.conf',
	"shared_preload_libraries = 'windowstream'\nsearch_path = 'public, test'\ntimezone = 'UTC'");

my ($old_programs) = run_command([ 'pg_config', '--bindir' ]);
chdir PostgreSQL::Test::Utils::tempdir() or die "chdir: $!";
$new->command_ok(
	[
		'pg_upgrade', '--no-sync', "--old-bindir=$old_programs",
		'--old-datadir=' . $old->data_dir, '--new-datadir=' . $new->data_dir,
		'--old-port=' . $old->port, '--new-port=' . $new->port, '--socketdir=' . $new->host
	],
	'pg_upgrade from ' . $old->pg_version . ' to ' . $new->pg_version);
chdir '/' or die "chdir: $!";

$new->start;
carries_on($new, 'after pg_upgrade');
catches_up($new, 'after pg_upgrade', 'changing');
is( sql($new, 'SELECT windowstream.start_views()', 'dormant'),
	sql($new, 'SELECT count(*) FROM windowstream.views'),
	'dormant views can be started');
sql($new, "SELECT windowstream.drop_view('of_parted')");
is(sql($new, "SELECT count(windowstream.drop_view(view_name)::text) FROM windowstream.stats
              WHERE view_name <> 'tumbling'::regclass"), 5, 'views can be dropped');
stop_cleanly($new);
done_testing();
