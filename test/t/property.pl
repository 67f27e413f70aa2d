# The property test of test/lib/property.sql, on the general paths and with state that spills.
# WS_SEEDS='FIRST LAST' runs other seeds.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $node = start_node('property', "windowstream.max_state_memory = '1MB'", "work_mem = '64MB'");
my ($first, $last) = split q{ }, $ENV{WS_SEEDS} // '101 115';

sub agrees
{
	my ($script, $title) = @_;
	my (undef, undef, $error) = $node->psql('postgres', $script);

	return is($error, '', $title);
}

agrees("SET windowstream.fast_paths = off; CALL properties($first, $last)",
	"seeds $first to $last agree with the model, with fast paths off");

my ($spilled, $split) = (0, 0);
for my $seed ($first .. $first + ($last - $first) / 4)
{
	sql($node, "CALL begin_property($seed, bulky => true); CALL send_part($seed, 1, 2);
	            CALL catch_up($seed); CALL end_turn(begin_turn($seed))");
	$spilled += sql($node, 'SELECT count(*) FROM windowstream.stats WHERE spilled_bytes > 0');
	$split += sql($node, 'SELECT count(*) FROM windowstream.checkpoints WHERE partition > 1');
	agrees("CALL send_part($seed, 2, 2); CALL end_property($seed)",
		"seed $seed agrees with the model, with a large state");
}
ok($spilled > 0, 'some of that state spilled');
ok($split > 0, 'and was split');

stop_cleanly($node);
done_testing();
