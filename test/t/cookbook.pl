# Runs the SQL of the manual's recipes, and compares its output with the text block that follows it.
# A comment such as <!-- 5 minutes pass --> moves the server's clock.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node sql stop_cleanly);

my $node = start_node('cookbook', "datestyle = 'ISO'");
my $docs = "$FindBin::RealBin/../../docs";
my @as_table = map { "--pset=$_" } qw(format=aligned tuples_only=off footer=off);
my $minutes_passed = 0;

sub let_time_pass
{
	my ($minutes) = @_;

	$minutes_passed += $minutes;
	sql($node, <<"SQL");
SELECT windowstream.sync();
SELECT windowstream.set_clock(now() + interval '$minutes_passed minutes');
SELECT windowstream.sync();
SQL
	return;
}

sub check_recipe
{
	my ($recipe) = @_;
	my ($extension) = $recipe =~ /^CREATE EXTENSION (\w+)/m;
	my $output;

	plan skip_all => "$extension is not installed"
	  if $extension
	  && !sql($node, "SELECT count(*) FROM pg_available_extensions WHERE name = '$extension'");

	while ($recipe =~ /^```(sql|text)\n(.*?)^```|^<!-- (\d+) minutes pass -->/msg)
	{
		my ($kind, $block, $minutes) = ($1, $2, $3);

		if ($minutes)
		{
			let_time_pass($minutes);
		}
		elsif ($kind eq 'sql')
		{
			$output = $node->safe_psql('postgres', $block, extra_params => \@as_table);
		}
		else
		{
			is($output =~ s/ +$//mgr, $block, 'the result is as shown');
		}
	}
	return;
}

sub start_page
{
	sql($node, 'SET client_min_messages = warning; DROP SCHEMA public CASCADE; CREATE SCHEMA public');
	return;
}

for my $page (sort grep { /^[a-z]+\.md$/ } slurp_dir("$docs/cookbook"))
{
	my (undef, @recipes) = split /^## /m, slurp_file("$docs/cookbook/$page");

	start_page();
	subtest(/^(.*)/ => \&check_recipe, $_) for @recipes;
}
for my $page (qw(queries corrections timescaledb))
{
	start_page();
	subtest($page => \&check_recipe, slurp_file("$docs/$page.md"));
}

stop_cleanly($node);
done_testing();
