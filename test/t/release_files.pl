# What a release installed stays as it was, and the files agree on the version.
use strict;
use warnings;

use File::Find;
use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use Releases qw(releases release_files);

# The installed files of a release whose names match, by name.
sub installed
{
	my ($version, $pattern) = @_;
	my %files;

	find(sub { $files{$_} = slurp_file($_) if /$pattern/ }, release_files($version) . '/');
	return \%files;
}

my %released = map { $_ => installed($_, qr/\.sql$/) } releases();
my $scripts = installed('current', qr/\.sql$/);

for my $version (releases())
{
	my @names = sort keys %{ $released{$version} };

	ok(scalar @names, "$version installed scripts");
	ok(($scripts->{$_} // '') eq $released{$version}{$_}, "$_ is as $version installed it")
	  for @names;
}

my ($control) = values %{ installed('current', qr/\.control$/) };
my ($version) = $control =~ /^default_version = '(.*)'$/m;
my ($library) = slurp_file("$FindBin::RealBin/../../src/catalog/release.h") =~
  /^#define LIBRARY_RELEASE "(.*)"$/m;
is($library, $version, 'the library and the control file name the same version');

my @path = ((grep { $_ ne $version } releases()), $version);
is_deeply(
	[ sort keys %$scripts ],
	[
		sort "windowstream--$path[0].sql",
		map { "windowstream--$path[$_ - 1]--$path[$_].sql" } 1 .. $#path
	],
	'one script installs the first release, and one leads to each later version');

done_testing();
