# The property test of test/lib/property.sql, on the fast paths and on the general ones.
# WS_SEEDS='FIRST, LAST' runs other seeds.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $seeds = $ENV{WS_SEEDS} // '101, 160';
my $node = start_node('property');

for my $fast_paths (qw(on off))
{
	$node->append_conf('postgresql.conf', "windowstream.fast_paths = $fast_paths");
	$node->restart;
	is(sql($node, "SELECT setting FROM pg_settings WHERE name = 'windowstream.fast_paths'"),
		$fast_paths, "fast paths are $fast_paths");

	my (undef, undef, $error) = $node->psql('postgres',
		"SET client_min_messages = warning; CALL test.properties($seeds)");
	is($error, '', "seeds $seeds agree with the model");
}

stop_cleanly($node);
done_testing();
