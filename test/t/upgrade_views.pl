# What 1.0 made of a view is brought up to date: live views, create_view, watermarks and keys.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use Releases qw(start_release upgrade_library update_extension);
use WindowStream qw(sql stop_cleanly);

my $node = start_release('1.0', 'upgrade_views');

sql($node, <<'SQL');
CREATE ROLE dash;
CREATE DOMAIN sku AS text;
CREATE TABLE events (ts timestamptz, k sku, device numeric);
SELECT windowstream.create_view('sales', $$ SELECT k, count(*) FROM events
    GROUP BY k, windowstream.tumble(ts, '1 hour') $$,
    watermark_delay => '0', watermark_by => 'device', idle_timeout => '1 day');
SELECT windowstream.create_view('western', $$ SELECT k, count(*) FROM events
    GROUP BY k, windowstream.tumble(ts AT TIME ZONE 'America/Denver', '1 hour') $$,
    watermark_delay => '0');
SELECT windowstream.create_view('counted', $$ SELECT k, count(*) FROM events
    GROUP BY k, windowstream.count_window(ts, 100) $$);
SELECT windowstream.sync();
INSERT INTO events VALUES (t(1), 'a', 1.0), (t(4000), 'a', 1.00);
SELECT windowstream.sync();

ALTER VIEW sales_live SET (security_barrier);
COMMENT ON VIEW sales_live IS 'ours';
GRANT SELECT (count) ON western_live TO dash;
CREATE VIEW board AS SELECT count, is_final FROM sales_live
    UNION ALL SELECT count, is_final FROM counted_live;
GRANT SELECT ON board TO dash;

CREATE TABLE loose (ts timestamptz, k int NOT NULL);
SELECT windowstream.create_view('keyed', $$ SELECT k, count(*) FROM loose
    GROUP BY k, windowstream.tumble(ts, '1 hour') $$);
SQL
sql($node,
	$node->pg_version >= 18
	? 'ALTER TABLE loose DROP CONSTRAINT loose_k_not_null'
	: 'ALTER TABLE loose ALTER k DROP NOT NULL');
my $first_result = sql($node, 'SELECT xmin, * FROM western');
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$node->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], '1.0 is dumped');

sql($node, <<'SQL');
SELECT windowstream.create_view('doomed', $$ SELECT count(*) FROM events
    GROUP BY windowstream.tumble(ts, '1 hour') $$);
REVOKE ALL ON FUNCTION windowstream.create_view FROM PUBLIC;
GRANT EXECUTE ON FUNCTION windowstream.create_view TO dash;
CREATE FUNCTION make(name text) RETURNS regclass RETURN windowstream.create_view(name,
    $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 hour') $$, retention => '1 day');
SQL
my $acl = q{SELECT proacl FROM pg_proc WHERE oid = 'windowstream.create_view'::regproc};
my $grants = sql($node, $acl);

upgrade_library($node);
is(sql($node, 'SELECT sum(count) FROM sales_live'), 2, 'a live view is read before the update');
is(sql($node, 'SELECT count(*) FROM windowstream.stats'), 5, 'and so is stats');
like(
	($node->psql('postgres', "SELECT make('early')"))[2],
	qr/waits for its update/,
	'create_view waits for the update');
is( sql(
		$node, "SELECT windowstream.pause('doomed'); SELECT windowstream.drop_view('doomed');
		SELECT count(*) FROM windowstream.views"),
	"\n\n4",
	'pause and drop_view do not wait');
update_extension($node);

is(sql($node, $acl), $grants, 'create_view keeps its grants');
is(sql($node, "SELECT make('later')"), 'later', 'and a function that depends on it works');
sql($node, "SELECT windowstream.drop_view('later'); INSERT INTO loose VALUES (t(1), NULL)");
is(sql($node, 'SELECT windowstream.sync(); SELECT count FROM keyed_live'),
	"\n1", 'a null key is counted');

sub check_views
{
	my ($database) = @_;
	my $ask = sub { sql($node, $_[0], $database) };

	$ask->(
		"INSERT INTO events VALUES (t(7201), 'a', 1.000); SELECT windowstream.sync();
		 ALTER DOMAIN sku ADD CHECK (VALUE <> 'x'); ALTER TABLE sales ADD flag bool DEFAULT false");
	is($ask->('SET ROLE dash; SELECT sum(count), count(*) FILTER (WHERE is_final) FROM board'),
		'6|1', "$database: a view over live views is read");
	like(
		$ask->('EXPLAIN SELECT * FROM sales_live WHERE window_start = t(7200)'),
		qr/Window Cond: \(window_start =/,
		"$database: a live view uses its conditions");
	is($ask->('SET ROLE dash; SELECT sum(count) FROM western_live'),
		3, "$database: a column grant is enough");
	is( $ask->(
			"SELECT reloptions, obj_description(oid) FROM pg_class WHERE relname = 'sales_live'"),
		'{security_barrier=true}|ours',
		"$database: options and comments stay");
	is($ask->("SELECT s(watermark) FROM windowstream.stats WHERE view_name = 'sales'::regclass"),
		7201, "$database: the watermarks of equal values are one");
	is( $ask->(
			"SELECT watermark::timestamp, rows_quarantined FROM windowstream.stats
			 WHERE view_name = 'western'::regclass"),
		'2023-12-31 19:00:01|0',
		"$database: a watermark of local times goes on");
	return;
}

check_views('postgres');
is(sql($node, 'SELECT xmin, * FROM western ORDER BY window_start LIMIT 1'),
	$first_result, 'a closed window is not written again');

sql($node, 'CREATE DATABASE from_1_0');
$node->command_ok([ 'pg_restore', '--exit-on-error', '-d', 'from_1_0', $dump ],
	'its dump is restored');
sql($node, 'SELECT windowstream.sync()', 'from_1_0');

# And once more, now that the live views have their new form.
$node->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'from_1_0' ], 'that is dumped');
sql($node, 'CREATE DATABASE again');
$node->command_ok([ 'pg_restore', '--exit-on-error', '-d', 'again', $dump ], 'and restored');
check_views($_) for qw(from_1_0 again);

stop_cleanly($node);
done_testing();
