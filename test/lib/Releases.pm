# Servers that run an earlier release, as built from its commit, and are then upgraded in place.
#
#   my $node = start_release('1.0', 'name', @settings);   # as start_node
#   upgrade_library($node);                               # install this checkout, and restart
#   update_extension($node);                              # ALTER EXTENSION ... UPDATE
#
# test/releases lists the releases, and test/run builds them for the tests that use this module.
package Releases;

use strict;
use warnings;

use Exporter qw(import);
use File::Basename qw(dirname);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node_in sql);

our @EXPORT_OK = qw(releases release_files start_release install_release upgrade_library
  update_extension);

my $list = dirname(__FILE__) . '/../releases';

# Each node has an installation of its own, so that no other test sees its files change.
my %root_of;

sub releases
{
	return slurp_file($list) =~ /^([^#\s]+) /gm;
}

# The DESTDIR of a release, or of "current". If it was not built, the whole test is skipped, so
# call this or start_release before the first assertion.
sub release_files
{
	my ($version) = @_;

	plan skip_all => 'only test/run builds earlier releases' unless $ENV{WS_RELEASES};
	plan skip_all => "release $version is built from the git history, which is not here"
	  unless -d "$ENV{WS_RELEASES}/$version";
	return "$ENV{WS_RELEASES}/$version";
}

# Links to the installation under test. The programs are copied, since they look for their files
# near their real path. Returns the root and the prefix.
sub copy_installation
{
	my $root = PostgreSQL::Test::Utils::tempdir('root');
	my ($programs) = grep { index($_, $ENV{WS_ROOT}) == 0 } split /:/, $ENV{PATH};
	my $bindir = $root . substr($programs, length $ENV{WS_ROOT});

	system_or_bail('cp', '-Rs', "$ENV{WS_ROOT}/.", $root);
	system_or_bail('cp', '-RP', '--remove-destination', "$programs/.", $bindir);

	# See relocate_padded in harness.sh.
	my $server = slurp_file("$bindir/postgres");
	my $room = length($root) - length($ENV{WS_ROOT});
	if ($server =~ s/\Q$ENV{WS_ROOT}\E([^\0]+)\0{$room}(?=\0)/$root$1/g)
	{
		truncate "$bindir/postgres", 0 or die "truncate: $!";
		append_to_file("$bindir/postgres", $server);
	}
	return ($root, dirname($bindir));
}

sub install_files
{
	my ($root, $files) = @_;

	system_or_bail('cp', '-R', '--remove-destination', "$files/.", $root);
	return;
}

sub start_release
{
	my ($version, $name, @settings) = @_;
	my $files = release_files($version);
	my ($root, $prefix) = copy_installation();

	system_or_bail('find', $root, '-name', 'windowstream[.-]*', '!', '-type', 'd', '-delete');
	install_files($root, $files);
	$root_of{$name} = $root;
	return start_node_in($prefix, $name, @settings);
}

# Installs a release, or "current", over the node's. A running server keeps the library it has.
sub install_release
{
	my ($node, $version) = @_;

	return install_files($root_of{ $node->name }, release_files($version));
}

# The node may be stopped or running. The mode is that of pg_ctl stop.
sub upgrade_library
{
	my ($node, $mode) = @_;

	install_release($node, 'current');
	$node->stop($mode // 'fast');
	$node->start;
	return;
}

sub update_extension
{
	my ($node, $database) = @_;

	return sql($node, 'ALTER EXTENSION windowstream UPDATE', $database);
}

1;
