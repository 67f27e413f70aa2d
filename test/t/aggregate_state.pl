# Aggregate state that release 1.0 saved opens and finishes, or is refused if it has another type.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use Releases     qw(start_release upgrade_library update_extension);
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_release('1.0', 'aggregate_state');

sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, v int, big int8, n numeric, k text);
CREATE AGGREGATE plus10(int) (sfunc = int4pl, stype = int, initcond = 10, combinefunc = int4pl);
CREATE FUNCTION add_checked(int, int) RETURNS int STRICT IMMUTABLE
RETURN CASE WHEN $2 <> 2 THEN $1 + $2 END;
CREATE AGGREGATE sum_checked(int) (sfunc = add_checked, stype = int, initcond = 0,
                                   combinefunc = int4pl);
CREATE FUNCTION add_share(int, int) RETURNS int IMMUTABLE RETURN $1 + 60 / $2;
CREATE AGGREGATE shares(int) (sfunc = add_share, stype = int, initcond = 0);

CALL create_view('hops', $$
    SELECT plus10(v), sum_checked(v), shares(v), appended(v), scribble(appended(v)),
           jsonb_object_agg(k, v), max(v::int2), bool_or(v > 2)
    FROM events GROUP BY windowstream.hop(ts, '10 s', '30 s') $$, delay => '1 hour');
CALL create_view('sessions', $$
    SELECT plus10(v) FROM events GROUP BY windowstream.session(ts, '10 s') $$, delay => '1 hour');
SELECT windowstream.create_view('near_' || name,
    'SELECT array_agg(v) FROM events GROUP BY windowstream.tumble(ts, ''1 hour'')',
    keep_near => name, keep_distance => distance)
FROM (VALUES ('big', 2), ('n', 0.1)) c(name, distance);

CREATE TABLE other (ts timestamptz, x float8);
CREATE FUNCTION add_numeric(numeric[], float8) RETURNS numeric[] IMMUTABLE RETURN $1 || $2::numeric;
CREATE FUNCTION float_total(float8[]) RETURNS numeric IMMUTABLE
RETURN (SELECT sum(x::numeric) FROM unnest($1) x);
CREATE FUNCTION numeric_total(numeric[]) RETURNS numeric IMMUTABLE
RETURN (SELECT sum(x) FROM unnest($1) x);
CREATE AGGREGATE total(float8) (sfunc = array_append, stype = float8[], combinefunc = array_cat,
                                finalfunc = float_total);
SELECT windowstream.create_view('replaced',
    'SELECT total(x) FROM other GROUP BY windowstream.tumble(ts, ''1 hour'')');

INSERT INTO events VALUES (t(1), 1, 1000, 0.2, 'a'), (t(2), 2, 1001, 0.25, 'b');
INSERT INTO other VALUES (t(1), 0.1), (t(2), 1e100);
SELECT windowstream.sync();
SELECT windowstream.pause('replaced');
CREATE OR REPLACE AGGREGATE total(float8) (sfunc = add_numeric, stype = numeric[],
                                           combinefunc = array_cat, finalfunc = numeric_total);
SQL

upgrade_library($node);
update_extension($node);

# These fall in the slice and session that 1.0 saved, and in later ones.
sql($node, <<'SQL');
INSERT INTO events VALUES (t(3), 3, 1700000000000000000, 0.4, 'c'), (t(15), 4, NULL, NULL, 'd'),
                          (t(25), 5, 1003, 0.35, 'e'), (t(12), 6, 1002, 0.3, 'f');
SQL
is_exact($node, 'state from 1.0 goes on with new rows', finish => 1);
for my $view (qw(near_big near_n))
{
	sql($node, "SELECT windowstream.sync('$view')");
	is(sql($node, "SELECT array_agg FROM ${view}_live"),
		'{2,5,6}', "$view compares the rows that 1.0 kept with new ones");
}

like(
	sql($node, q{SELECT error_text('TABLE replaced_live')}),
	qr/saved state of aggregate .*total\(double precision\) is not of its state type.*replace_view/,
	'state of another type is refused');
sql($node, q{SELECT windowstream.replace_view('replaced',
                 'SELECT total(x) FROM other GROUP BY windowstream.tumble(ts, ''1 hour'')')});
is(sql($node, 'SELECT total = (SELECT total(x) FROM other) FROM replaced_live'),
	't', 'and replace_view mends it');

stop_cleanly($node);
done_testing();
