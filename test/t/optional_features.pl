# Collations and aggregates that not every installation of PostgreSQL has.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('optional_features');

sql($node, 'CREATE TABLE events (ts timestamptz, k text, v int)');
my $send = <<'SQL';
SELECT windowstream.sync();
SELECT format($$ INSERT INTO events
                 SELECT t(%s - pick(i, 1, 15)), ('{a,A,á,b,B,Z}'::text[])[1 + pick(i, %1$s, 6)], i * %1$s
                 FROM generate_series(1, 30) i $$, n)
FROM generate_series(10, 100, 10) n \gexec
SELECT windowstream.sync();
SQL

SKIP:
{
	skip 'this build has no ICU', 4
	  unless sql($node, "SELECT count(*) FROM pg_collation WHERE collprovider = 'i'");

	sql($node, <<"SQL");
CREATE COLLATION letters (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
CALL create_view('sorted', \$\$
    SELECT min(k COLLATE "und-x-icu") AS first, max(k COLLATE "C") AS last,
           string_agg(k, '' ORDER BY k COLLATE "und-x-icu") AS joined,
           count(DISTINCT k COLLATE letters) AS letters
    FROM events WHERE k COLLATE "und-x-icu" < 'c'
    GROUP BY windowstream.hop(ts, '10 s', '20 s') \$\$, '0', '1 minute');
SELECT windowstream.create_view('by_letter', \$\$
    SELECT k COLLATE letters AS k, count(*) FROM events
    GROUP BY 1, windowstream.tumble(ts, '10 s') \$\$, watermark_delay => '0');
$send
SQL
	is_exact($node, 'aggregates and filters follow their collations', finish => 1);
	is( sql($node, <<'SQL'), '', 'a nondeterministic collation decides which keys are equal');
SELECT diff($$ SELECT window_start, translate(lower(k COLLATE "C"), 'á', 'a'), count FROM by_letter_live $$,
            $$ SELECT lower(windowstream.tumble(ts, '10 s')), translate(lower(k), 'á', 'a'), count(*)
               FROM events GROUP BY 1, 2 $$)
SQL
	is(sql($node, <<'SQL'), 100, 'and which values of watermark_by are');
CREATE TABLE readings (ts timestamptz, device text COLLATE letters);
SELECT windowstream.create_view('by_device', $$
    SELECT count(*) FROM readings GROUP BY windowstream.tumble(ts, '1 min') $$,
    watermark_delay => '0', watermark_by => 'device', idle_timeout => '1 hour') \gset
SELECT windowstream.sync('by_device') \gset
INSERT INTO readings VALUES (t(1), 'a');
SELECT windowstream.sync('by_device') \gset
SELECT windowstream.set_option('by_device', 'retention', '1 year') \gset
INSERT INTO readings VALUES (t(100), 'A');
SELECT windowstream.sync('by_device') \gset
SELECT s(watermark) FROM windowstream.stats WHERE view_name = 'by_device'::regclass;
SQL
	is(sql($node, <<'SQL'), 2, 'also for the type name, whose hash ignores the collation');
CREATE TABLE logins (ts timestamptz, who name COLLATE letters);
INSERT INTO logins VALUES (t(1), 'a'), (t(2), 'A');
SELECT windowstream.create_view('by_who', $$
    SELECT who, count(*) FROM logins GROUP BY who, windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.sync('by_who') \gset
SELECT count FROM by_who_live;
SQL
}

SKIP:
{
	skip 'the hll extension is not installed', 1
	  unless sql($node, "SELECT count(*) FROM pg_available_extensions WHERE name = 'hll'");

	sql($node, <<"SQL");
CREATE EXTENSION hll;
TRUNCATE events;
CALL create_view('sketches', \$\$
    SELECT k, hll_add_agg(hll_hash_integer(v)) AS sketch,
           hll_cardinality(hll_add_agg(hll_hash_integer(v % 7))) AS kinds
    FROM events GROUP BY k, windowstream.hop(ts, '10 s', '30 s') \$\$, '0', '1 minute');
$send
SQL
	$node->restart;
	is_exact($node, 'sketches from another extension are exact', finish => 1);
}

SKIP:
{
	skip 'the tdigest extension is not installed', 1
	  unless sql($node, "SELECT count(*) FROM pg_available_extensions WHERE name = 'tdigest'");

	sql($node, <<'SQL');
CREATE EXTENSION tdigest;
CREATE TABLE calls (ts timestamptz, ms float8);
CREATE PROCEDURE call_some(salt int) LANGUAGE sql AS $$
    INSERT INTO calls SELECT t(pick(i, salt, 60)), pick(i, -salt, 1000) FROM generate_series(1, 6000) i $$;
SELECT windowstream.create_view('digests', $$
    SELECT count(*) AS n, tdigest(ms, 100) AS digest FROM calls GROUP BY hop(ts, '10 s', '30 s') $$),
       windowstream.create_view('merged', $$
    SELECT sum(n) AS n, tdigest(digest) AS digest FROM digests GROUP BY session(window_time, '1 hour') $$);
CALL call_some(1);
SELECT windowstream.sync();
SQL
	$node->restart;
	is(sql($node, <<'SQL'), '9|t', 'digests count each row once, and give its percentiles');
CALL call_some(2);
SELECT windowstream.advance_watermark('digests', 'infinity'), windowstream.sync('merged') \gset
SELECT count(*), bool_and(tdigest_count(digest) = n AND
                          (SELECT tdigest_percentile(d, 0.9) FROM (VALUES (digest)) v(d)) BETWEEN 875 AND 925)
FROM (SELECT n, digest FROM digests UNION ALL SELECT n, digest FROM merged) windows;
SQL
}

stop_cleanly($node);
done_testing();
