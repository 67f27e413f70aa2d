# Every kind of aggregate state goes on after a restore into another encoding, and into another
# major version if WS_UPGRADE_TO names one (see test/upgrade).
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use PostgreSQL::Test::Utils;
use Test::More;
use WindowStream qw(start_node start_node_in install_helpers sql is_exact stop_cleanly);

my $old = start_node('old');
my $new = $ENV{WS_UPGRADE_TO} ? start_node_in($ENV{WS_UPGRADE_TO}, 'new') : $old;

sql($old, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
install_helpers($old, 'latin');
sql($old, <<'SQL', 'latin');
CREATE SCHEMA own;
CREATE TYPE own.pair AS (n int, word text);
CREATE TYPE size AS ENUM ('small', 'large');
CREATE TABLE events (id int, ts timestamptz, word text, n numeric, span interval);
CREATE PROCEDURE send(first int, last int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT id, test.t(id), 'caf' || chr(233 + id % 3), id / 8.0, id * interval '1 hour'
    FROM generate_series(first, last) id
$$;
CREATE FUNCTION own.add_word(p own.pair, word text) RETURNS own.pair IMMUTABLE STRICT
RETURN ((p).n + 1, greatest((p).word, word))::own.pair;
CREATE FUNCTION own.merge_pairs(a own.pair, b own.pair) RETURNS own.pair IMMUTABLE STRICT
RETURN ((a).n + (b).n, greatest((a).word, (b).word))::own.pair;
CREATE AGGREGATE paired(text) (sfunc = own.add_word, stype = own.pair, initcond = E'(0,a\351)',
                               combinefunc = own.merge_pairs);
CREATE AGGREGATE biased(text) (sfunc = own.add_word, stype = own.pair, initcond = '(5,a)',
                               combinefunc = own.merge_pairs);

-- array_agg and string_agg have combine functions from 16 on. The states for intervals change in 17.
CALL create_view('native', $$
    SELECT sum(n), avg(span), max(word), max(ARRAY[word]) AS words,
           array_agg(word), string_agg(word, ''), array_agg(ARRAY[word]) AS arrays,
           paired(word), biased(word), corr(id, n)
    FROM events GROUP BY windowstream.hop(ts, '5 s', '15 s') $$, delay => '1 hour');
CALL create_view('distincts', $$
    SELECT count(DISTINCT word), jsonb_agg(DISTINCT to_jsonb(word))
    FROM events GROUP BY windowstream.hop(ts, '5 s', '15 s') $$, delay => '1 hour');
SELECT $$
    SELECT windowstream.first(word, ts), windowstream.last(id, ts),
           windowstream.first((enum_range(NULL::size))[1 + id % 2], ts) AS size,
           windowstream.first(ROW(id, word), ts)::text AS pair,
           windowstream.increase(id % 4, ts), windowstream.time_weighted_avg(n, ts)
    FROM events GROUP BY windowstream.hop(ts, '5 s', '15 s') $$ AS series \gset
CALL create_view('series', :'series', delay => '1 hour');
INSERT INTO test.definitions
SELECT windowstream.create_view('evicting', query, keep_near => 'n', keep_distance => 1000), query
FROM CAST($$ SELECT max(word), string_agg(word, '') FROM events
             GROUP BY windowstream.tumble(ts, '1 hour') $$ AS text) query;
SET windowstream.fast_paths = off;
CALL create_view('general', $$
    SELECT sum(n), sum(id::int8) AS ids, avg(id), stddev(id), variance(n), var_pop(id::float8)
    FROM events GROUP BY windowstream.hop(ts, '5 s', '15 s') $$, delay => '1 hour');
CALL create_view('general_series', :'series', delay => '1 hour');
CALL send(1, 12);
SELECT windowstream.sync();

ALTER FUNCTION own.add_word RENAME TO count_word;
ALTER TYPE own.pair RENAME TO tally;
ALTER SCHEMA own RENAME TO moved;
SQL

my ($dump) = run_command([ 'pg_dump', '--no-owner', $old->connstr('latin') ]);
sql($new, 'CREATE DATABASE restored');
sql($new, $dump, 'restored');
sql($new, 'CALL send(13, 22)', 'restored');
is_exact($new, 'the windows finish after the restore', database => 'restored', finish => 1);

stop_cleanly($old);
stop_cleanly($new) if $new != $old;
done_testing();
