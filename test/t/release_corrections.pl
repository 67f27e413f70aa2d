# Views of release 1.0, whose table has changed unseen, begin to correct after the upgrade.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Changing qw($ORDERS);
use Releases qw(start_release upgrade_library update_extension);
use Test::More;
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_release('1.0', 'upgraded', 'wal_level = logical', 'max_worker_processes = 16');

# The lateness keeps every window from closing.
sql($node, $ORDERS . <<'SQL');
SELECT format('ALTER TABLE %s REPLICA IDENTITY FULL', relid) FROM pg_partition_tree('orders') \gexec
INSERT INTO definitions
SELECT windowstream.create_view(name, query, allowed_lateness => '1 day', source => source), query
FROM (VALUES ('sums', 'table', $$tumble(ts, '30 s')$$), ('hops', 'logical', $$hop(ts, '1 min', '3 min')$$),
             ('streaks', 'table', $$session(ts, '6 s', split_every => '5 min')$$)) v(name, source, call),
     format('SELECT shop, sum(amount), max(id) FROM orders GROUP BY shop, windowstream.%s', call) query;
SELECT windowstream.sync();
SELECT windowstream.pause(view) FROM definitions;
INSERT INTO orders (ts, shop, amount) SELECT t(i * 3), 'queued', i FROM generate_series(1, 300) i;
UPDATE orders SET amount = amount + 1 WHERE id % 2 = 0;
SQL
upgrade_library($node, 'immediate');
sql($node, 'DELETE FROM orders WHERE id % 3 = 0');
update_extension($node);
sql($node, <<'SQL');
SELECT windowstream.set_option(view, 'correct_within', '30 days') FROM definitions;
UPDATE orders SET shop = 'moved' WHERE id % 5 = 0;
SQL
is(sql($node, 'SELECT count(*) FROM windowstream.stats WHERE corrections_pending > 0'),
	3, 'corrections are pending, behind rows that 1.0 queued');
$node->restart;
sql($node, 'SELECT windowstream.resume(view) FROM definitions');
is_exact($node, 'the views take in every change');
sql($node, "UPDATE orders SET ts = ts - interval '100 s' WHERE id % 7 = 0");
is_exact($node, 'and follow later ones', finish => 1);

stop_cleanly($node);
done_testing();
