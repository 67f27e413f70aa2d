# Logical sources from release 1.0, before and after ALTER EXTENSION.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_publisher add_server add_view wait_for error_of stops_with $EVENTS);
use Releases qw(start_release upgrade_library update_extension);
use Test::More;
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_release('1.0', 'follower', 'wal_level = logical', 'max_worker_processes = 20',
	'max_wal_senders = 10');
my $origin = start_publisher('origin');
my $insert = 'INSERT INTO events (ts, k, v) VALUES (t(1), 1, 1);';

sub add_pair
{
	my ($suffix) = @_;
	my $sums = "SELECT sum(v) FROM %s GROUP BY windowstream.tumble(ts, '1 day')";

	return sql($node, add_view("near$suffix", sprintf($sums, 'events'))
		  . add_view("far$suffix", sprintf($sums, 'far_events'), publication => 'everything'));
}

add_server($node, $origin);
sql($node, "$EVENTS CREATE FOREIGN TABLE far_events (ts timestamptz, v numeric) SERVER origin OPTIONS (table_name 'events')");
add_pair($_) for '', '_dropped';
sql($node, 'SELECT windowstream.sync()');
sql($_, $insert) for $node, $origin;

upgrade_library($node);
sql($_, $insert) for $node, $origin;
stops_with($node, $_, qr/ALTER EXTENSION windowstream UPDATE/, "sync says what $_ waits for") for qw(near far);
like(error_of($node, "SELECT windowstream.$_('far')"), qr/ALTER EXTENSION windowstream UPDATE/, "so does $_")
  for qw(skip_gap accept_columns);
is(sql($node, 'SELECT count(*) FROM windowstream.slots WHERE reachable AND lag_bytes > 0'), 4, 'the slots can be watched');

sql($node, "DELETE FROM definitions WHERE view::text LIKE '%dropped'; DROP TABLE near_dropped, far_dropped CASCADE");
wait_for($_, 'count(*) = 1 FROM pg_replication_slots', 'a dropped view leaves no slot on ' . $_->name) for $node, $origin;

update_extension($node);
sql($_, $insert) for $node, $origin;
is_exact($node, 'what 1.0 has stored is no gap');

sql($origin, "ALTER PUBLICATION everything SET (publish = 'update'); $insert ALTER PUBLICATION everything SET (publish = 'insert')");
stops_with($node, 'far', qr/may lack rows/, 'a later gap is found');

stop_cleanly($_) for $node, $origin;
done_testing();
