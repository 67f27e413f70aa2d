# The views of workload.sql, and the check that a copy of them carries on.
package Workload;

use strict;
use warnings;

use Exporter qw(import);
use File::Basename qw(dirname);
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(sql is_exact);

our @EXPORT_OK = qw(install_workload carries_on);

sub install_workload
{
	my ($node, $database) = @_;

	return sql($node, slurp_file(dirname(__FILE__) . '/workload.sql'), $database);
}

# For a database in which leave_work() was called, or a copy of one. It ends the streams.
sub carries_on
{
	my ($node, $title, $database) = @_;
	my $read = "SELECT rows_read = (SELECT count(*) FROM events) FROM windowstream.stats
	            WHERE view_name = 'tumbling'::regclass";

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	sql($node, 'CALL send(50)', $database);
	ok($node->poll_query_until($database // 'postgres', $read),
		"$title: views resume by themselves");
	is( sql($node, "SELECT queued_rows >= 660 FROM windowstream.backlog('sliding')", $database),
		't', "$title: a paused view's rows still wait");
	sql($node, "SELECT windowstream.resume('sliding'); CALL send(400)", $database);
	sql($node, "SELECT windowstream.advance_watermark('tumbling', 'infinity')", $database);
	return is_exact($node, "$title: results are exact", database => $database, finish => 1);
}

1;
