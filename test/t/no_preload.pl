# Without shared_preload_libraries nothing runs, but no row is lost.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('no_preload');
my $query = q{$$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$};

sql($node, <<"SQL");
CREATE TABLE events (ts timestamptz);
CALL create_view('v', $query);
SELECT windowstream.sync();
INSERT INTO events SELECT t(generate_series(0, 14));
SELECT windowstream.sync();
SQL

$node->append_conf('postgresql.conf', "shared_preload_libraries = ''");
$node->restart;

for my $call ("create_view('other', $query)", 'sync()', "flush('v')", "advance_watermark('v', t(99))")
{
	my (undef, undef, $error) = $node->psql('postgres', "SELECT windowstream.$call");
	like($error, qr/ERROR.*shared_preload_libraries/s, ($call =~ s/\(.*//r) . ' says what to set');
}

sql($node, 'INSERT INTO events SELECT t(generate_series(15, 34))');
is(sql($node, 'SELECT count FROM v'), '10', 'fired windows can be read');
is(sql($node, "SELECT s(lower(windowstream.tumble(t(15), '10 s')))"), '10', 'window functions work');
is( sql($node, 'SELECT s(windowstream.last(ts, ts)), windowstream.increase(s(ts), ts) FROM events'),
	'34|34', 'and so do the aggregates');
for my $statement ('TABLE v_live', 'TABLE windowstream.stats', 'TABLE windowstream.views')
{
	like(sql($node, "SELECT error_text('$statement')"),
		qr/^no error$|shared_preload_libraries/, "$statement works or says what to set");
}

$node->append_conf('postgresql.conf', "shared_preload_libraries = 'windowstream'");
$node->restart;
is_exact($node, 'rows inserted meanwhile were captured', finish => 1);

stop_cleanly($node);
done_testing();
