# Two ways to scale out: one view over several servers, and a view on each.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower start_publisher add_server add_view stat_of wait_for error_of
  start_writers stop_writers $EVENTS);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_follower('hub');
my ($east, $west) = map { start_publisher($_) } qw(east west);
my $sums = "SELECT k, count(*), sum(v) FROM events GROUP BY k, windowstream.tumble(ts, '10 s')";
my @published = (publication => 'everything');

sub partition
{
	my ($name, $server, $table) = @_;

	return "CREATE FOREIGN TABLE $name PARTITION OF events FOR VALUES IN ('$name') SERVER $server "
	  . "OPTIONS (table_name '$table');";
}

sub start_over
{
	sql($node, 'SELECT windowstream.drop_view(view) FROM definitions; DELETE FROM definitions');
	return map { sql($_, 'TRUNCATE events') } $east, $west;
}

for ($east, $west)
{
	add_server($node, $_);
	sql($_, "ALTER TABLE events ADD region text DEFAULT '@{[ $_->name ]}'");
}
sql($node, 'CREATE TABLE events (region text, ts timestamptz, k int, v numeric) PARTITION BY LIST (region);'
	  . partition('east', 'east', 'events') . partition('west', 'west', 'events'));

my %writers = map { $_->name => start_writers($_) } $east, $west;
wait_for($node, 'count(*) > 500 FROM events', 'the shards have rows before the view exists');
sql($node, add_view('sums', $sums, @published));
for my $victim ($east, $node, $west)
{
	my $target = sql($node, 'SELECT count(*) + 1000 FROM events');

	wait_for($node, stat_of('sums', 'rows_read') . " > $target", 'rows flow');
	$victim->stop('immediate');
	$victim->start;
	next if $victim == $node;
	$writers{ $victim->name }->finish;
	$writers{ $victim->name } = start_writers($victim);
}
stop_writers($_, $writers{ $_->name }) for $east, $west;
is_exact($node, 'after a crash of each server, every row counts once', finish => 1);
sql($node, "SELECT windowstream.drop_view('sums')");
start_over();

sub insert_at
{
	my ($shard, @seconds) = @_;

	return sql($shard, join '', map { "INSERT INTO events (ts, k, v) VALUES (t($_), 1, 1);" } @seconds);
}

my $watermark = stat_of('strict', "s(watermark) || ' ' || holding_shard");
my $synced = "DO 'BEGIN PERFORM windowstream.sync(); END';";
insert_at($east, 100);
insert_at($west, 5);
sql($node, add_view('strict', $sums, @published, watermark_delay => '0', allowed_lateness => '0'));
is(sql($node, "$synced SELECT $watermark"), '5 west', 'the shard that is behind holds the watermark');

# A server that answers nothing is worse than one that refuses. Its senders end, and new ones hang.
my ($postmaster) = split /\n/, slurp_file($west->data_dir . '/postmaster.pid');
sql($node, "SELECT windowstream.pause('strict')");
wait_for($west, 'NOT bool_or(active) FROM pg_replication_slots', 'the view is paused');
insert_at($west, 6, 50, 300);
kill 'STOP', $postmaster;
sql($node, "SELECT windowstream.resume('strict')");
insert_at($east, 110, 200);
wait_for($node, 'sum(count) = 4 FROM strict_live', 'a silent shard does not stop the rows of another');
is(sql($node, "SELECT $watermark"), '5 west', 'it holds the watermark');
kill 'CONT', $postmaster;
is_exact($node, 'so none of its rows is late');
is(sql($node, "SELECT $watermark"), '200 east', 'and then the other is the lowest');

$west->stop;
sql($node, "SELECT windowstream.set_option('strict', 'idle_timeout', '1 hour')");
insert_at($east, 400);
wait_for($node, "$watermark = '300 west'", 'a shard that is down holds the watermark');
sql($node, "SELECT windowstream.set_clock(now() + '1 day')");
insert_at($east, 500);
wait_for($node, 'sum(count) = 9 FROM strict_live', 'rows still flow');
is(sql($node, "SELECT $watermark"), '300 west', 'and it does not pass for idle');
is(sql($node, 'SELECT server, reachable, error IS NULL FROM windowstream.slots'),
	"east|t|t\nwest|f|f", 'the view "slots" tells why');
sql($node, "SELECT windowstream.set_option('strict', 'idle_timeout', NULL); SELECT windowstream.set_clock(NULL)");
$west->start;
insert_at($west, 310);
is_exact($node, 'it is read again when it is back');

sql($east, "CREATE TABLE more (LIKE events); ALTER PUBLICATION everything ADD TABLE more");
sql($node, partition('north', 'east', 'more'));
sql($east, "INSERT INTO more VALUES (1, t(600), 2, 1, 'north')");
is_exact($node, 'a partition can be added to a shard');
is(sql($east, 'SELECT count(*) FROM pg_replication_slots'), 1, 'it shares the slot');

sql($node, 'ALTER TABLE events DETACH PARTITION west');
wait_for($west, 'count(*) = 0 FROM pg_replication_slots', 'a shard that is detached loses its slot');
is(sql($node, "$synced SELECT $watermark"), '600 east', 'and no longer holds the watermark');
sql($west, 'TRUNCATE events');
insert_at($west, 700);
sql($node, "ALTER TABLE events ATTACH PARTITION west FOR VALUES IN ('west'); $synced");
insert_at($west, 710);
insert_at($east, 800);
is(sql($node, "$synced SELECT $watermark, sum(count) FROM strict_live WHERE window_start >= t(700)"),
	'710 west|3', 'a new shard is backfilled and followed');

sql($node, "CREATE TABLE here PARTITION OF events FOR VALUES IN ('here')");
like(error_of($node, 'SELECT windowstream.sync()'), qr/both local and foreign partitions/,
	'a local partition is not passed over');
sql($node, 'DROP TABLE here');
start_over();
wait_for($_, 'count(*) = 0 FROM pg_replication_slots', 'a drop leaves no slot') for $east, $west;
stop_cleanly($_) for $east, $west;

# Sharded by group key: each server aggregates its own keys.
my @shards = map { start_follower("keys_$_") } 0, 1;
sql($node, <<'SQL');
DROP TABLE events;
CREATE TABLE events (ts timestamptz, k int, v numeric) PARTITION BY HASH (k);
CREATE TABLE sums (window_start timestamptz, window_end timestamptz, k int, count bigint, sum numeric)
    PARTITION BY HASH (k);
SQL
for my $i (0, 1)
{
	add_server($node, $shards[$i]);
	sql($shards[$i], $EVENTS . add_view('sums', $sums) . $synced);
	sql($node, "CREATE FOREIGN TABLE ${_}_$i PARTITION OF $_ FOR VALUES WITH (MODULUS 2, REMAINDER $i) "
		  . "SERVER keys_$i OPTIONS (table_name '$_')")
	  for qw(events sums);
}
sql($node, 'INSERT INTO events SELECT t(i / 10), i % 17, i FROM generate_series(1, 1000) i');
sql($_, "SELECT windowstream.advance_watermark('sums', 'infinity')") for @shards;
is(sql($node, "SELECT compare('sums', batch_query(\$\$ $sums \$\$))"),
	'', 'the result tables of the shards read as one');

stop_cleanly($_) for $node, @shards;
done_testing();
