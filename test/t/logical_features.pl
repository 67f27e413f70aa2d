# The whole window model gives the same results from a slot as from the table source.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower wait_for $EVENTS);
use Test::More;
use WindowStream qw(sql stop_cleanly);

my $node = start_follower('features');
my $tumble = "windowstream.tumble(ts, '10 s')";
my $sums = 'SELECT k, count(*), sum(v) FROM events';
my %views = (
	counted => ["$sums GROUP BY k, windowstream.count_window(ts, 7, 3)"],
	global => [ "$sums GROUP BY k, windowstream.global_window(ts, v > 90)", "state_ttl => '30 s'" ],
	evicted => [ "$sums GROUP BY k, $tumble", 'keep_last => 3' ],
	early => [ "$sums GROUP BY k, windowstream.tumble(ts, '1 day')", "emit_every_rows => 1" ],
	by_key => [ "$sums GROUP BY k, $tumble", "watermark_by => 'k', idle_timeout => '1 day'" ],
	adaptive => [ "$sums GROUP BY k, $tumble", "max_watermark_delay => '1 minute'" ],
	top => ["$sums GROUP BY k, $tumble ORDER BY sum(v) DESC, k LIMIT 2"],
	joined => [
		"SELECT name, count(*) FROM events JOIN names USING (k) GROUP BY name, $tumble",
		"quarantine_columns => '{*}'"
	],);

sql($node, "$EVENTS CREATE TABLE names AS SELECT k, 'n' || k AS name FROM generate_series(0, 3) k;"
	  . 'ALTER TABLE names ADD PRIMARY KEY (k)');
for my $source (qw(table logical))
{
	for my $name (sort keys %views)
	{
		my ($query, @options) = @{ $views{$name} };
		my $options = join ', ', "source => '$source'", "allowed_lateness => '3 s'", @options;

		$options =~ s/, allowed_lateness => '3 s'// if $query =~ /_window/;
		sql($node, "SELECT windowstream.create_view('${name}_$source', \$\$ $query \$\$, $options)");
	}
	sql($node, <<"SQL");
SELECT windowstream.create_view('cascade_$source', \$\$
    SELECT k, sum(count) FROM evicted_$source GROUP BY k, windowstream.tumble(window_time, '30 s') \$\$)
SQL
}

sub send_rows
{
	my ($from, $to) = @_;

	return sql($node, <<"SQL");
SELECT windowstream.sync();
SELECT format(\$\$ INSERT INTO events (ts, k, v)
                 SELECT t(%s - pick(i, %1\$s, 20)), pick(i, -%1\$s, 5), pick(i + 99, %1\$s, 100)
                 FROM generate_series(1, 15) i \$\$, n)
FROM generate_series($from, $to, 5) n \\gexec
SELECT windowstream.sync();
SQL
}

send_rows(5, 100);
$node->restart;
send_rows(105, 200);
for my $name ('cascade', sort keys %views)
{
	my $rows = "SELECT to_jsonb(r) - ''emitted_at'' FROM ${name}_%s_live r UNION ALL "
	  . "SELECT jsonb_build_array(reason, source_row) FROM ${name}_%1\$s_quarantine";

	is(sql($node, sprintf "SELECT diff('%s', '%s')", map { sprintf $rows, $_ } qw(logical table)),
		'', $name);
}
sql($node, 'SELECT windowstream.drop_view(view_name) FROM windowstream.stats ORDER BY view_name::text');

sql($node, <<"SQL");
SELECT windowstream.create_view('committed', \$\$
    SELECT array_agg(k ORDER BY k) AS keys FROM events
    GROUP BY windowstream.tumble(windowstream.commit_time(), '1 ms') \$\$, source => 'logical');
SELECT windowstream.create_view('processed', \$\$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(windowstream.processing_time(), '10 ms')
    \$\$, source => 'logical');
SELECT windowstream.create_view('idle', \$\$ $sums GROUP BY k, windowstream.tumble(ts, '100 ms') \$\$,
    source => 'logical', backfill => false, watermark_delay => '0', idle_timeout => '50 ms');
SELECT windowstream.sync();
SELECT windowstream.pause('committed');
CREATE TABLE moments AS SELECT clock_timestamp() AS before, clock_timestamp() AS after;
BEGIN;
INSERT INTO events (ts, k) VALUES (now(), 1);
INSERT INTO events (ts, k) SELECT now(), 2 FROM generate_series(1, 100000) HAVING count(*) > 0;
COMMIT;
UPDATE moments SET after = clock_timestamp();
SQL
wait_for($node, 'sum(count) = 2 FROM processed', 'windows of processing time close by the clock');
wait_for($node, 'sum(count) = 2 FROM idle', 'an idle stream fires its last window');
sql($node, "SELECT windowstream.resume('committed')");
wait_for($node, 'count(*) > 0 FROM committed', 'windows of commit time close by the clock');
is(sql($node, 'SELECT keys, window_end > before AND window_start < after FROM committed, moments'),
	'{1,2}|t', 'a transaction keeps its boundaries and its commit time');

stop_cleanly($node);
done_testing();
