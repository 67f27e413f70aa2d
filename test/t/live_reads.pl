# Readers of the live view see whole transactions, and each window once, while windows fire.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact start_pgbench stop_cleanly);

my $node = start_node('live_reads');

# Each transaction has ten rows, and each row is in three hops.
sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, k int);
CREATE SEQUENCE clock;
CALL create_view('sliding', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.hop(ts, '5 s', '15 s') $$, '0', '1 hour');
CALL create_view('visits', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.session(ts, '1 s') $$, '0', '1 hour');
CREATE PROCEDURE inspect(live regclass, unit int) LANGUAGE plpgsql AS $$
DECLARE
    total bigint;
    doubled bigint;
BEGIN
    EXECUTE format('SELECT coalesce(sum(n), 0), count(*) - count(DISTINCT (k, window_start))
                    FROM %s', live) INTO total, doubled;
    ASSERT total % unit = 0 AND doubled = 0, format('%s: %s rows, %s doubled', live, total, doubled);
    ASSERT total >= coalesce(current_setting('seen.' || live::text, true)::bigint, 0), 'went back';
    PERFORM set_config('seen.' || live::text, total::text, false);
END $$;
SELECT windowstream.sync();
SQL

my $writers = start_pgbench($node, <<'SQL', '--client=2', '--transactions=400', '--rate=400');
INSERT INTO events SELECT t(now / 2.0 - (random() * 6)::int), i % 4
FROM nextval('clock') now, generate_series(1, 10) i;
SQL
my $readers = start_pgbench($node, <<'SQL', '--client=2', '--transactions=200', '--rate=200');
CALL inspect('sliding_live', 30);
BEGIN ISOLATION LEVEL REPEATABLE READ;
CALL inspect('visits_live', 10);
SELECT sum(n) AS before FROM (SELECT n FROM sliding_live UNION ALL SELECT 0) s \gset
SELECT 1 / (coalesce(sum(n), 0) = :before)::int FROM sliding_live;
COMMIT;
SQL

ok($readers->finish, 'every read was consistent');
ok($writers->finish, 'every insert succeeded');
is_exact($node, 'final results are exact', finish => 1);

stop_cleanly($node);
done_testing();
