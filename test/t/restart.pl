# A restart between two firings changes nothing.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use Test::More;
use WindowStream qw(start_node sql is_exact stop_cleanly);

my $node = start_node('restart');

sql($node, <<'SQL');
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE events (ts timestamptz, k mood, v int);
SELECT format('CALL create_view(%L, %L, ''2 s'', ''10 s'')', split_part(call, '(', 1), format(
    'SELECT k, count(*), sum(v), avg(v::numeric), min(v::text), count(DISTINCT v %% 5) AS kinds,
            percentile_disc(0.5) WITHIN GROUP (ORDER BY v)
     FROM events GROUP BY k, windowstream.%s', call))
FROM (VALUES ($$tumble(ts, '10 s')$$), ($$hop(ts, '5 s', '30 s')$$),
             ($$cumulate(ts, '5 s', '30 s')$$), ($$session(ts, '1 s')$$)) v(call) \gexec
SELECT windowstream.create_view('once', $$ SELECT count(*) FROM events
    GROUP BY windowstream.hop(ts, '5 s', '30 s') $$, watermark_delay => '10 s', allowed_lateness => '0');
CREATE TABLE writes (window_start timestamptz);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN INSERT INTO public.writes VALUES (NEW.window_start); RETURN NULL; END';
CREATE TRIGGER note AFTER INSERT OR UPDATE ON once FOR EACH ROW EXECUTE FUNCTION note();
SELECT windowstream.sync();
SQL

my $counters = 'SELECT view_name, watermark, rows_read, rows_quarantined
                FROM windowstream.stats ORDER BY 1';
my $step = 0;

sub send_rows
{
	my $first = 20 * $step++;

	return sql($node, <<"SQL");
INSERT INTO events
SELECT t(i / 2.0 - pick(i, 1, 8)), (enum_range(NULL::mood))[i % 3], pick(i, 2, 100)
FROM generate_series($first, $first + 19) i
SQL
}

for my $mode (qw(fast immediate fast immediate))
{
	send_rows();
	sql($node, 'SELECT windowstream.sync()');
	my $before = sql($node, $counters);

	$node->stop($mode);
	$node->start;
	is_exact($node, "open windows survive a stop ($mode)");
	is(sql($node, $counters), $before, 'so do watermarks and counters');
}

sql($node, "SELECT windowstream.pause('hop')");
send_rows();
$node->restart;
is(sql($node, "SELECT state FROM windowstream.stats WHERE view_name = 'hop'::regclass"),
	'paused', 'a paused view stays paused');
sql($node, "SELECT windowstream.resume('hop')");
is_exact($node, 'its rows waited, and final results are exact', finish => 1);

sql($node, 'ALTER TABLE writes RENAME TO absent');
$node->psql('postgres', "SELECT windowstream.advance_watermark('once', 'infinity')");
ok($node->wait_for_log(qr/view "once" failed: (?:.*\n)+?.*CONTEXT:  (?:.*\n)*?.*function note\(\)/),
	'the log names the trigger function that fails a view');
sql($node, "ALTER TABLE absent RENAME TO writes; SELECT windowstream.resume('once')");

sql($node, "SELECT windowstream.advance_watermark('once', 'infinity')");
is(sql($node, "SELECT diff('TABLE writes', 'SELECT window_start FROM once')"),
	'', 'with no lateness, each result was written once');

$node->restart;
send_rows();
sql($node, 'SELECT windowstream.sync()');
is(sql($node, 'SELECT reason, count(*) FROM once_quarantine GROUP BY 1'),
	'late|20', 'an ended stream stays ended');

stop_cleanly($node);
done_testing();
