# Damaged chunks and checkpoints fail only their view, and no bytes at all crash their readers.
# WS_FUZZ_ROUNDS makes the fuzzing longer.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $rounds = $ENV{WS_FUZZ_ROUNDS} // 200;
my $node = start_node('damage');

sql($node, <<'SQL');
CREATE TABLE events (ts timestamptz, k text, v int, small int2, flag boolean, token uuid);
CREATE PROCEDURE send(n int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT t(i % 30), repeat('k', i % 3 * 70), nullif(i, 2), i, i % 2 = 0, md5((i % 2)::text)::uuid
    FROM generate_series(1, n) i
$$;
CREATE PROCEDURE watch(name text, call text) LANGUAGE sql AS $$
    CALL create_view(name, format(
        'SELECT k, count(*), sum(v), max(small), bool_or(flag), count(DISTINCT token) AS tokens,
                sum(v::numeric) AS exact, min(k), percentile_disc(0.5) WITHIN GROUP (ORDER BY v)
         FROM events GROUP BY k, windowstream.%s', call), '1 day')
$$;
CALL watch('victim', $$hop(ts, '10 s', '20 s')$$);
CALL watch('bystander', $$session(ts, '1 s')$$);
SELECT windowstream.sync();
CALL send(100);
SELECT windowstream.sync();

CREATE FUNCTION id_of(view regclass) RETURNS int
RETURN (SELECT view_id FROM windowstream.view_catalog WHERE result = view);
CREATE FUNCTION flipped(value bytea) RETURNS bytea
RETURN set_byte(value, length(value) - 1, get_byte(value, length(value) - 1) # 1);
SQL

# Each of these undoes itself when run again.
my $of_victim = "WHERE view_id = id_of('victim')";
my %damages = (
	'last chunk' =>
	  'UPDATE windowstream.queue_commits SET data = flipped(data) WHERE stream_id <> 0',
	'earlier chunk' => 'UPDATE windowstream.queue_parts SET data = flipped(data)',
	checkpoint => "UPDATE windowstream.checkpoints SET data = flipped(data) $of_victim",
	map { $_ => "UPDATE windowstream.progress SET $_ = flipped($_) $of_victim" }
	  qw(position timeline directory));

for my $part (sort keys %damages)
{
	sql($node, "SELECT windowstream.pause('victim'); CALL send(300)");
	sql($node, "SELECT windowstream.sync('bystander')");
	sql($node, $damages{$part});
	$node->restart;
	sql($node, "SELECT windowstream.resume('victim')");
	like(sql($node, q{SELECT error_text($$ SELECT windowstream.sync('victim') $$)}),
		qr/is damaged/, "a damaged $part is detected");
	is( sql($node, q{SELECT windowstream.sync('bystander');
		             SELECT string_agg(state, ' ' ORDER BY view_name) FROM windowstream.stats}),
		"\nfailed running", 'and fails only its view');
	sql($node, "$damages{$part}; SELECT windowstream.resume('victim')");
	is_exact($node, 'which has lost nothing');
}

# A mutation gets a new checksum, so that it reaches the code behind that.
sql($node, <<'SQL');
CREATE FUNCTION crc32c_of(data bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    crc bigint := 4294967295;
BEGIN
    FOR i IN 0 .. length(data) - 1 LOOP
        crc := crc # get_byte(data, i);
        FOR step IN 1 .. 8 LOOP
            crc := (crc >> 1) # ((crc & 1) * 2197175160);
        END LOOP;
    END LOOP;
    RETURN crc # 4294967295;
END $$;

CREATE FUNCTION mutated(sealed bytea, seed int) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    body bytea := substr(sealed, 9);
    place int := pick(seed, 1, length(body));
    crc bigint;
BEGIN
    body := CASE pick(seed, 2, 8)
        WHEN 0 THEN substr(body, 1, place)
        WHEN 1 THEN overlay(body PLACING '' FROM place + 1 FOR 1)
        WHEN 2 THEN overlay(body PLACING '\xffffff7f' FROM place + 1)
        WHEN 3 THEN overlay(body PLACING '\x00000000' FROM place + 1)
        WHEN 4 THEN set_byte(body, place, pick(seed, 3, 256))
        WHEN 5 THEN set_byte(body, place, 255)
        ELSE set_byte(body, place, get_byte(body, place) # (1 << pick(seed, 3, 8))) END;
    crc := crc32c_of(substr(sealed, 1, 4) || body);
    FOR i IN 0 .. 3 LOOP
        sealed := set_byte(sealed, 4 + CASE get_byte(sealed, 0) WHEN 0 THEN 3 - i ELSE i END,
                           (crc >> 8 * i & 255)::int);
    END LOOP;
    RETURN substr(sealed, 1, 8) || body;
END $$;

CREATE TABLE outcomes (part text, seed int, error text);

-- A reader whose generation is not the one in shared memory loads the checkpoint.
CREATE PROCEDURE fuzz_state(view regclass, part text, change text, rounds int)
LANGUAGE plpgsql AS $$
BEGIN
    FOR seed IN 1 .. rounds LOOP
        RAISE LOG 'fuzzing the % of % with seed %', part, view, seed;
        INSERT INTO outcomes VALUES (part, seed, error_text(format($q$
            UPDATE windowstream.progress SET generation = generation + 1 WHERE view_id = %1$s;
            %2$s WHERE view_id = %1$s;
            SELECT count(r) FROM %3$s_live r;
            DO 'BEGIN RAISE ''accepted''; END'
        $q$, id_of(view), format(change, seed), view)));
        COMMIT;
    END LOOP;
END $$;

CREATE PROCEDURE fuzz_chunks(rounds int) LANGUAGE plpgsql AS $$
DECLARE
    last bigint;
    original bytea;
BEGIN
    FOR seed IN 1 .. rounds LOOP
        RAISE LOG 'fuzzing a chunk with seed %', seed;
        PERFORM windowstream.pause('victim');
        CALL send(2);
        COMMIT;
        SELECT number, data INTO last, original FROM windowstream.queue_commits
        WHERE stream_id <> 0 ORDER BY number DESC LIMIT 1;
        UPDATE windowstream.queue_commits SET data = mutated(data, seed) WHERE number = last;
        PERFORM windowstream.resume('victim');
        COMMIT;
        INSERT INTO outcomes VALUES ('chunk', seed, error_text('SELECT windowstream.sync()'));
        IF (SELECT state FROM windowstream.stats) = 'failed' THEN
            UPDATE windowstream.queue_commits SET data = original WHERE number = last;
            PERFORM windowstream.resume('victim');
            COMMIT;
            PERFORM windowstream.sync();
        END IF;
    END LOOP;
END $$;

SELECT windowstream.drop_view(view) FROM definitions;
TRUNCATE events;
CALL send(6);
CALL watch('victim', $$hop(ts, '10 s', '20 s')$$);
CALL watch('visits', $$session(ts, '1 s')$$);
SELECT windowstream.sync();
SELECT windowstream.pause('victim'), windowstream.pause('visits');
SQL
sql($node, <<"SQL") for qw(victim visits);
CALL fuzz_state('$_', 'checkpoint',
    'UPDATE windowstream.checkpoints SET data = mutated(data, %s)', 3 * $rounds);
CALL fuzz_state('$_', 'directory',
    'UPDATE windowstream.progress SET directory = mutated(directory, %s)', $rounds);
SQL
sql($node, "SELECT windowstream.drop_view('visits'); CALL fuzz_chunks($rounds)");

my $expected = join "\n", map { "$_|t|t|f" } qw(checkpoint chunk directory);
is( sql($node, <<'SQL'), $expected, 'mutations are read or refused');
SELECT part, bool_or(trim(error) IN ('no error', 'accepted')), bool_or(error LIKE '%is damaged%'),
       bool_or(error LIKE '%checksum%')
FROM outcomes GROUP BY 1 ORDER BY 1
SQL
note sql($node,
	q{SELECT part, count(*), split_part(error, ' It was', 1)
	  FROM outcomes GROUP BY 1, 3 ORDER BY 1, 2});

stop_cleanly($node);
done_testing();
