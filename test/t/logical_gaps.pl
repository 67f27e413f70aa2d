# Changes that stop a table being published for a while, and are undone; and those that do not.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Logical qw(start_follower start_publisher add_server stat_of wait_for error_of stops_with);
use Test::More;
use WindowStream qw(sql stop_cleanly);

my $node = start_follower('follower');
my $origin = start_publisher('origin');

add_server($node, $origin);

# Each row has a key of its own, so a view's keys tell which rows it has counted.
my ($view, $publisher, $table, $key, @counted, @unsure);

sub lost_row
{
	my ($into) = @_;

	return sprintf "INSERT INTO %s (ts, k) VALUES ('2024-01-01', %d);", $into // $table, ++$key;
}

sub row
{
	my $insert = lost_row();

	push @counted, $key;
	return $insert;
}

sub has_its_rows
{
	my ($title) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql($node, "DO \$\$ BEGIN PERFORM windowstream.sync('$view'); END \$\$;"
				. "SELECT k FROM ${view}_live, generate_series(1, count) WHERE k <> ALL ('{@{[ join ',', @unsure ]}}') ORDER BY 1"),
		join("\n", @counted), "$view: $title");
}

sub follow
{
	my ($name, $definition, $publication) = @_;
	my $stream = $publisher == $node ? $name : 'far';

	($view, $table, @counted) = (($publisher == $node ? 'near_' : 'far_') . $name =~ s/.*\.//r, $name);
	sql($publisher, $definition . row());
	sql($node, sprintf "CREATE FOREIGN TABLE far (ts timestamptz, k int) SERVER origin "
		  . "OPTIONS (schema_name '%s', table_name '%s')", split /\./, $name)
	  if $publisher != $node;
	sql($node, "SELECT windowstream.create_view('$view', \$\$ SELECT k, count(*) FROM $stream "
		  . "GROUP BY k, windowstream.tumble(ts, '1 day') \$\$, source => 'logical'"
		  . ($publication ? ", publication => '$publication')" : ')'));
	return has_its_rows('the view runs');
}

sub unfollow
{
	return sql($node, "SELECT windowstream.drop_view('$view'); DROP FOREIGN TABLE IF EXISTS far");
}

sub while_paused
{
	my ($script) = @_;

	sql($node, "SELECT windowstream.pause('$view')");
	$publisher->poll_query_until('postgres', 'SELECT count(*) = 0 FROM pg_replication_slots WHERE active')
	  or BAIL_OUT('the slot stays in use');
	sql($publisher, $script);
	return sql($node, "SELECT windowstream.resume('$view')");
}

# The cause is one pattern, or a local and a remote one. A running view may see the fault itself,
# and then names the publication instead.
sub leaves_gap
{
	my ($title, $break, $mend, $causes, $into) = @_;
	my $cause = ref $causes eq 'ARRAY' ? $causes->[ $publisher != $node ] : $causes;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	for my $state (qw(paused running))
	{
		my $script = "$break;" . lost_row($into) . "$mend;" . row();

		# Around a parent's move, whether a row is sent depends on what the publisher has cached.
		push @unsure, $key - 1, pop @counted if $break =~ /SET SCHEMA/;
		$state eq 'paused' ? while_paused($script) : sql($publisher, $script);
		$cause = qr// if $state eq 'running';
		stops_with($node, $view, qr/may lack rows: .*$cause.*HINT.*skip_gap/s, "$view, $state: $title");
		sql($node, "SELECT windowstream.skip_gap('$view')");

		# Such a publisher cannot decode a change from when the publication had another name.
		if ($break =~ /PUBLICATION \w+ RENAME/ && $publisher != $node && $publisher->pg_version < 18)
		{
			stops_with($node, $view, qr/does not exist.*skip_backlog/s, "$view: so does the backlog");
			sql($node, "SELECT windowstream.skip_gap('$view', skip_backlog => true)");
			pop @counted;
		}
		sql($node, "SELECT windowstream.sync('$view')");
		sql($publisher, row());
		has_its_rows('skip_gap goes on');
	}
	return;
}

sub harmless
{
	my ($title, @statements) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	while_paused(join '', map { "$_;" . row() } @statements);
	return has_its_rows("no gap: $title");
}

my $unpublished = qr/had inserts that were not published/;
my $altered = [ $unpublished, qr/has been altered, or table "\w+" has been moved/ ];
my $unlogged = [ qr/not an ordinary, logged table/, qr/as by SET LOGGED/ ];

for ($node, $origin)
{
	$publisher = $_;
	follow('s.events', <<'SQL', 'feed');
CREATE SCHEMA s;
CREATE SCHEMA other;
CREATE ROLE somebody;
CREATE TABLE s.events (ts timestamptz, k int) PARTITION BY RANGE (ts);
CREATE TABLE leaf PARTITION OF s.events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE s.top (ts timestamptz, k int) PARTITION BY RANGE (ts);
CREATE PUBLICATION feed FOR TABLES IN SCHEMA s WITH (publish = 'insert', publish_via_partition_root);
SQL
	my $attach = "ALTER TABLE s.events ATTACH PARTITION leaf FOR VALUES FROM ('2024-01-01') TO ('2025-01-01')";

	leaves_gap('a move to another schema', 'ALTER TABLE s.events SET SCHEMA other',
		'ALTER TABLE other.events SET SCHEMA s', $altered, 'other.events');
	leaves_gap('an unlogged partition', 'ALTER TABLE leaf SET UNLOGGED', 'ALTER TABLE leaf SET LOGGED', $unlogged);
	leaves_gap('the same in one transaction', 'BEGIN; ALTER TABLE leaf SET UNLOGGED',
		'ALTER TABLE leaf SET LOGGED; COMMIT', $unlogged);
	leaves_gap('a renamed publication', 'ALTER PUBLICATION feed RENAME TO gone',
		'ALTER PUBLICATION gone RENAME TO feed', $altered);
	leaves_gap('no inserts', "ALTER PUBLICATION feed SET (publish = 'truncate')",
		"ALTER PUBLICATION feed SET (publish = 'insert')", $altered);
	leaves_gap('partitions under their own names', 'ALTER PUBLICATION feed SET (publish_via_partition_root = off)',
		'ALTER PUBLICATION feed SET (publish_via_partition_root)', $altered);
	leaves_gap('a detached partition', 'ALTER TABLE s.events DETACH PARTITION leaf', $attach,
		qr/leaf was detached/, 'leaf');
	leaves_gap('a published parent', 'ALTER TABLE s.top ATTACH PARTITION s.events DEFAULT',
		'ALTER TABLE s.top DETACH PARTITION s.events', [ $unpublished, qr/under the name of a parent/ ]);

	sql($publisher, 'ALTER TABLE s.events DETACH PARTITION leaf CONCURRENTLY;' . lost_row('leaf'));
	has_its_rows('a partition may leave');
	sql($publisher, $attach);
	stops_with($node, $view, qr/leaf was detached/, "$view: it is remembered when it comes back");
	sql($node, "SELECT windowstream.skip_gap('$view')");
	has_its_rows('skip_gap goes on');

	harmless(@$_)
	  for (
		[ 'VACUUM FULL', 'VACUUM FULL leaf' ],
		[ 'TRUNCATE', 'TRUNCATE s.events' ],
		[ 'a reload in one transaction', 'BEGIN; TRUNCATE leaf', 'COMMIT' ],
		[ 'a new column', 'ALTER TABLE s.events ADD note text', 'ALTER TABLE s.events ADD r float8 DEFAULT random()' ],
		[
			'maintenance', 'CREATE INDEX by_key ON leaf (k)', 'CLUSTER leaf USING by_key',
			'REINDEX TABLE CONCURRENTLY leaf', 'ANALYZE s.events', 'TRUNCATE leaf',
			'GRANT SELECT ON s.events, leaf TO somebody', 'ALTER TABLE s.events OWNER TO somebody',
			'VACUUM (FULL, FREEZE) leaf, pg_publication, pg_depend, pg_inherits, pg_class'
		],
		[
			'names, and other tables', 'ALTER SCHEMA s RENAME TO t; ALTER SCHEMA t RENAME TO s',
			'ALTER TABLE leaf SET SCHEMA other; ALTER TABLE other.leaf SET SCHEMA public',
			'CREATE TABLE extra (); ALTER PUBLICATION feed ADD TABLE extra',
			"CREATE TABLE later PARTITION OF s.events FOR VALUES FROM ('2025-01-01') TO (MAXVALUE)",
			'DROP TABLE later'
		]);

	# The table has a TOAST table by now.
	leaves_gap('an unlogged partition that is emptied', 'ALTER TABLE leaf SET UNLOGGED',
		'TRUNCATE leaf; ALTER TABLE leaf SET LOGGED; VACUUM FULL leaf', $unlogged);
	leaves_gap('a new partition that was unlogged at first',
		'DROP TABLE IF EXISTS leaf; CREATE UNLOGGED TABLE leaf PARTITION OF s.events DEFAULT',
		'ALTER TABLE leaf SET LOGGED', $unlogged);
	unfollow();

	follow('public.plain', <<'SQL', 'listed');
CREATE TABLE plain (ts timestamptz, k int);
CREATE PUBLICATION listed FOR TABLE plain WITH (publish = 'insert');
SQL
	leaves_gap('a row filter', 'ALTER PUBLICATION listed SET TABLE plain WHERE (k < 0)',
		'ALTER PUBLICATION listed SET TABLE plain', qr/has not been in publication/);

	# The table has no replica identity, and two rows that the view has missed.
	sql($publisher, row());
	sql($publisher, "UPDATE plain SET k = -k; DELETE FROM plain WHERE k = -$key");
	has_its_rows('updates and deletes change no result');
	my $counts = "(updates, deletes) = (@{[ @counted + 2 ]}, 1)";
	wait_for($node, "windowstream.sync()::text = '' AND " . stat_of($view, $counts),
		"$view: they are counted, though they are not published");
	$node->restart;
	has_its_rows('after a restart');
	is(sql($node, 'SELECT ' . stat_of($view, $counts)), 't', "$view: they are counted once");

	while_paused('ALTER PUBLICATION listed SET TABLE plain (ts);' . lost_row() . 'ALTER PUBLICATION listed SET TABLE plain');
	stops_with($node, $view, qr/has not been in publication/, "$view: a column list");
	unfollow();

	next if $publisher->pg_version < 18;
	follow('public.computed', <<'SQL', 'generated');
CREATE TABLE computed (ts timestamptz, k int);
CREATE PUBLICATION generated FOR TABLE computed WITH (publish_generated_columns = stored);
SQL
	sql($publisher, 'ALTER TABLE computed ADD twice int GENERATED ALWAYS AS (2 * k) STORED');
	sql($node, 'ALTER FOREIGN TABLE IF EXISTS far ADD twice int');
	sql($node, "SELECT windowstream.create_view('twice', \$\$ SELECT sum(twice) FROM @{[ $publisher == $node ? $table : 'far' ]} "
		  . "GROUP BY windowstream.tumble(ts, '1 day') \$\$, source => 'logical', publication => 'generated');"
		  . "SELECT windowstream.sync('twice')");
	sql($publisher, 'ALTER PUBLICATION generated SET (publish_generated_columns = none);' . row()
		  . 'ALTER PUBLICATION generated SET (publish_generated_columns = stored)');
	stops_with($node, 'twice', qr/without column "twice"|has been altered/, "$view: no generated columns");
	sql($node, "SELECT windowstream.drop_view('twice')");
	unfollow();
}

# A local slot shows what was published at each moment, so only a real gap stops the view.
$publisher = $node;
follow('public.own', <<'SQL');
CREATE TABLE own (ts timestamptz, k int) PARTITION BY LIST (k);
CREATE TABLE rest PARTITION OF own DEFAULT;
SQL
my $own = sql($node, "SELECT pubname FROM pg_publication WHERE pubname ^@ 'windowstream'");
harmless('an altered publication', "ALTER PUBLICATION $own OWNER TO somebody",
	"ALTER PUBLICATION $own RENAME TO gone; INSERT INTO plain DEFAULT VALUES; ALTER PUBLICATION gone RENAME TO $own");
my $last = $key;
sql($node, <<"SQL");
UPDATE own SET ts = ts;
BEGIN; DELETE FROM own; ROLLBACK;
BEGIN; DELETE FROM rest WHERE k = $last; @{[ row() ]} COMMIT;
UPDATE plain SET ts = ts;
TRUNCATE plain, own;
SQL
wait_for($node, stat_of($view, '(updates, deletes, truncates) = (3, 1, 1)'),
	'with its own publication, a view counts exactly, and without a sync');
while_paused('CREATE UNLOGGED TABLE brief PARTITION OF own FOR VALUES IN (0);'
	  . "INSERT INTO own VALUES ('2024-01-01', 0); DROP TABLE brief");
stops_with($node, $view, qr/"brief" was not an ordinary, logged table/, 'an unlogged partition that is gone again');

like(error_of($node, "BEGIN READ ONLY; SELECT windowstream.$_('$view')"), qr/read-only transaction/,
	"$_ is refused in a read-only transaction")
  for qw(skip_gap accept_columns);

stop_cleanly($_) for $node, $origin;
done_testing();
