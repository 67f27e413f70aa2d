# replace_view and reconcile tell the rows from before a view without a backfill by their xmin.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $node = start_node('repair_start', 'autovacuum = off');

sub query
{
	my ($table) = @_;

	return "\$\$ SELECT count(*) FROM $table GROUP BY windowstream.tumble(ts, '10 s') \$\$";
}

sub watch
{
	my ($table) = @_;

	sql($node, "SELECT windowstream.create_view('${table}_v', ${\query($table)}, "
		  . "backfill => false, watermark_delay => '0', allowed_lateness => '0')");
	return;
}

sub send_rows
{
	my ($table, $first, $last) = @_;

	sql($node, "INSERT INTO $table SELECT t(s) FROM generate_series($first, $last) s;"
		  . 'SELECT windowstream.sync()');
	return;
}

sub rebuilt_count
{
	my ($table) = @_;

	sql($node, "SELECT windowstream.replace_view('${table}_v', ${\query($table)})");
	return sql($node, "SELECT count FROM ${table}_v_live");
}

sql($node, 'CREATE TABLE ancient (ts timestamptz)');

# Rows that are more than 2^31 transactions old. The new ID begins a page of each status file.
send_rows('ancient', -20, 5);
sql($node, 'UPDATE pg_database SET datallowconn = true');
$node->command_ok([qw(vacuumdb --all --freeze)], 'all rows are frozen');
$node->stop;
command_ok([qw(pg_resetwal -x 2952790016 -u 2952790016), $node->data_dir], 'IDs leap ahead');
$node->start;
watch('ancient');
send_rows('ancient', 6, 7);
is(rebuilt_count('ancient'), '2', 'ancient rows stay out');
send_rows('ancient', 11, 11);
sql($node, 'DELETE FROM ancient WHERE ts BETWEEN t(0) AND t(6)');
like(
	($node->psql('postgres', "SELECT windowstream.reconcile('ancient_v', t(0))"))[2],
	qr/has lost rows that the view counted/,
	'and do not stand in for lost ones');

stop_cleanly($node);
done_testing();
