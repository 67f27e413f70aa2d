# Dumps made by earlier releases still open, and their windows finish right.
# With WS_SAVE_SAMPLE=FILE it also writes a new one there.
use strict;
use warnings;

use Config;
use File::Basename qw(basename);
use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node install_helpers sql stop_cleanly);
use Workload qw(install_workload carries_on);

plan skip_all => 'the samples are little-endian' if $Config{byteorder} !~ /^1234/;

my $node = start_node('formats');

# Less what ties a dump to its owner or to one version of psql.
sub dump_of
{
	my @options = @_;
	my ($dump) = run_command([ 'pg_dump', '--no-owner', @options, $node->connstr('postgres') ]);

	return $dump =~ s/^(--|\\(un)?restrict ).*\n?//gmr =~ s/\n{3,}/\n\n/gr . "\n";
}

if ($ENV{WS_SAVE_SAMPLE})
{
	install_workload($node);
	sql($node, 'CALL leave_work()');
	append_to_file($ENV{WS_SAVE_SAMPLE},
		dump_of('--exclude-schema=test') . dump_of('--data-only', '--table=test.definitions'));
}

my @samples = glob "$FindBin::RealBin/../samples/*.sql";
ok(scalar @samples, 'there are samples');
for my $sample (@samples)
{
	sql($node, 'CREATE DATABASE sample');
	install_helpers($node, 'sample');
	sql($node, slurp_file($sample) =~ s/^CREATE SCHEMA windowstream;$//mr, 'sample');
	carries_on($node, basename($sample), 'sample');
	sql($node, 'DROP DATABASE sample');
}

stop_cleanly($node);
done_testing();
