# Open windows and queued rows, restored where their bytes would mean something else: in another
# encoding, and under another ICU. WS_UPGRADE_TO names a newer installation; see test/upgrade.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node start_node_in install_helpers sql is_exact stop_cleanly);

local $ENV{PGCLIENTENCODING} = 'UTF8';

# So little memory that the keys are divided among several partitions.
my $budget = 'windowstream.max_state_memory = 1MB';
my $old = start_node('old', $budget);
my $new = start_node_in($ENV{WS_UPGRADE_TO}, 'new', $budget);

sub create_database
{
	my ($node, $name, $encoding) = @_;

	sql($node, "CREATE DATABASE $name ENCODING '$encoding' TEMPLATE template0");
	return;
}

sub copy_database
{
	my ($from, $to, $encoding) = @_;
	my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump.sql';

	$old->command_ok([ 'pg_dump', "--file=$dump", $from ], "dump of $from");
	create_database($new, $to, $encoding);
	sql($new, slurp_file($dump), $to);
	return;
}

sub on_every_view
{
	my ($function) = @_;

	return "SELECT windowstream.$function(view_name) FROM windowstream.views;";
}

my $text_views = <<'SQL';
CREATE TYPE mood AS ENUM (U&'d\00E9\00E7u');
CREATE TYPE place AS (city text, zip int);
CREATE TABLE events (ts timestamptz, k text, n name, j jsonb, a text[], m mood, p place, b bytea);
CREATE FUNCTION longer(text, text) RETURNS text IMMUTABLE STRICT RETURN greatest($1, $2);
CREATE AGGREGATE longest(text) (STYPE = text, SFUNC = longer, COMBINEFUNC = longer);
CREATE PROCEDURE send(copies int, keys int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT t(1), k, k, jsonb_build_object(k, k), ARRAY[k], U&'d\00E9\00E7u'::mood, (k, 1)::place,
           '\xe9c3'::bytea
    FROM (SELECT U&'caf\00E9' || i FROM generate_series(1, keys) i) keys(k), generate_series(1, copies)
    UNION ALL SELECT t(1), repeat(U&'\00E9', 5000), NULL, NULL, NULL, NULL, NULL, NULL $$;
CALL create_view('by_text', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
CALL create_view('by_others', $$
    SELECT n, j, a, m, p, b, count(*) FROM events WHERE k < U&'caf\00E911'
    GROUP BY n, j, a, m, p, b, windowstream.session(ts, '10 s') $$);
CALL create_view('by_words', $$
    SELECT k::tsvector AS v, ARRAY[k::tsquery] AS q, count(*) FROM events WHERE k < U&'caf\00E911'
    GROUP BY v, q, windowstream.tumble(ts, '10 s') $$);
CALL create_view('in_states', $$
    SELECT min(k), max(a), longest(k), count(DISTINCT k) AS words, count(DISTINCT p) AS places,
           md5(string_agg(k, '' ORDER BY k)) AS joined
    FROM events GROUP BY windowstream.hop(ts, '5 s', '10 s') $$);
SQL

for my $case ([qw(LATIN1 UTF8)], [qw(UTF8 LATIN1)])
{
	my ($from, $to) = map { lc } @$case;

	create_database($old, "from_$from", $from);
	install_helpers($old, "from_$from");
	sql($old, <<"SQL", "from_$from");
$text_views
CALL send(1, 20000);
SELECT windowstream.sync();
@{[ on_every_view('pause') ]}
CALL send(2, 10);
SQL
	copy_database("from_$from", "to_$to", $to);
	is( sql($new,
			q{SELECT sum(count) FROM by_text_live
			  WHERE k = ANY (ARRAY(SELECT U&'caf\00E9' || i FROM generate_series(1, 50) i))}, "to_$to"),
		50, "a paused view's open windows are read in $to");
	sql($new, on_every_view('resume') . 'CALL send(1, 20000)', "to_$to");
	is_exact($new, "from $from to $to", database => "to_$to", finish => 1);
}

create_database($old, 'icu', 'UTF8');
install_helpers($old, 'icu');
sql($old, <<'SQL', 'icu');
CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TYPE mood AS ENUM ('good', 'bad');
CREATE TYPE tagged AS (tag text COLLATE nocase);
CREATE TABLE events (ts timestamptz, k text COLLATE nocase, m mood);
CREATE PROCEDURE send() LANGUAGE sql AS $$
    INSERT INTO events SELECT t(1), md5(i::text), 'good' FROM generate_series(1, 30000) i $$;
CALL create_view('plain', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
CALL create_view('nested', $$
    SELECT ARRAY[ROW(k)::tagged] AS tags, m, count(*) FROM events
    GROUP BY tags, m, windowstream.tumble(ts, '10 s') $$);
CALL send();
SELECT windowstream.sync();
SQL
cmp_ok(sql($old, 'SELECT count(DISTINCT (view_id, partition)) FROM windowstream.checkpoints', 'icu'),
	'>', 3, 'the keys are in several partitions');
copy_database('icu', 'icu', 'UTF8');
sql($new, 'CALL send()', 'icu');
is_exact($new, 'keys that are hashed by ICU', database => 'icu', finish => 1);
is(sql($new, 'SELECT sum(count) FROM plain', 'icu'), 60000, 'every row is counted');

stop_cleanly($_) for $old, $new;
done_testing();
