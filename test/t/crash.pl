# Immediate stops under concurrent inserts: afterwards, every committed row is counted once.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly $FICKLE_WRITER);

my $node = start_node('crash', 'max_prepared_transactions = 2');

# The lateness covers any disorder among the writers, so that plain GROUP BY is the answer.
# The last view has none, so there a row is either counted or in quarantine.
sql($node, <<'SQL');
CREATE TABLE events (id bigserial PRIMARY KEY, ts timestamptz, k int, v numeric);
CREATE SEQUENCE clock;
CALL create_view('tumbling', $$ SELECT k, count(*), sum(v), max(id) FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, '1 s', '1 day');
CALL create_view('sliding', $$ SELECT k, count(DISTINCT v), stddev(v) FROM events
    GROUP BY k, windowstream.hop(ts, '20 s', '1 minute') $$, '1 s', '1 day');
CALL create_view('visits', $$ SELECT k, count(*), string_agg(id::text, ',' ORDER BY id) FROM events
    WHERE id % 4 = 0 GROUP BY k, windowstream.session(ts, '1 s') $$, '1 s', '1 day');
SELECT windowstream.create_view('strict', $$ SELECT array_agg(id) AS ids FROM events
    GROUP BY windowstream.tumble(ts, '2 s') $$, watermark_delay => '0', allowed_lateness => '0');
SELECT windowstream.sync();
SQL

for my $round (1 .. 4)
{
	my $read = "(SELECT rows_read FROM windowstream.stats WHERE view_name = 'tumbling'::regclass)";
	my $target = sql($node, 'SELECT count(*) + 2000 FROM events');
	my $writers = start_pgbench($node, $FICKLE_WRITER, '--client=4', '--time=180', '--rate=500');

	# Nothing here calls sync, so the workers must have come back by themselves.
	ok($node->poll_query_until('postgres', "SELECT $read > $target"), "round $round: rows flow");
	$node->stop('immediate');
	$writers->finish;
	$node->start;
}
is_exact($node, 'open and fired windows are exact');

sql($node, <<'SQL');
BEGIN;
INSERT INTO events (ts, k, v) SELECT max(ts), 100, 1 FROM events;
PREPARE TRANSACTION 'kept';
BEGIN;
INSERT INTO events (ts, k, v) SELECT max(ts), 101, 1 FROM events;
PREPARE TRANSACTION 'undone';
INSERT INTO events (ts, k, v) SELECT max(ts), 102, 1 FROM events;
SELECT windowstream.sync();
SQL
$node->stop('immediate');
$node->start;
sql($node, "SELECT windowstream.sync(); ROLLBACK PREPARED 'undone'; COMMIT PREPARED 'kept'");
ok($node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM tumbling_live WHERE k = 100'),
	'a transaction prepared before the crash arrives when it commits');

is_exact($node, 'final results are exact', finish => 1);
is( sql($node, <<'SQL'), '', 'each row is counted or quarantined, once');
DO 'BEGIN PERFORM windowstream.advance_watermark(''strict'', ''infinity''); END';
SELECT diff($$ SELECT unnest(ids) FROM strict
               UNION ALL SELECT (source_row->>'id')::bigint FROM strict_quarantine $$,
            'SELECT id FROM events');
SQL

stop_cleanly($node);
done_testing();
