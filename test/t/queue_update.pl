# The update from release 1.0 beside writers, and maintenance on the extension's tables after it.
use strict;
use warnings;

use FindBin;
use lib "$FindBin::RealBin/../lib";
use IPC::Run;
use PostgreSQL::Test::Utils;
use Test::More;
use Releases qw(start_release upgrade_library update_extension);
use WindowStream qw(sql is_exact stop_cleanly);

my $node = start_release('1.0', 'update');

# Writes both tables in each transaction, until table "stop" has a row.
sub start_writer
{
	my $insert = 'SELECT t(0), i FROM generate_series(1, (random() ^ 8 * 2000)::int + 1) i';

	return IPC::Run::start(
		[ 'psql', '-Xq', $node->connstr('postgres'), '-c', <<"SQL" ], '<', \undef);
DO \$\$ BEGIN
    WHILE NOT EXISTS (TABLE stop) LOOP
        INSERT INTO b $insert;
        PERFORM pg_sleep(0.002);
        INSERT INTO a $insert;
        COMMIT;
    END LOOP;
END \$\$
SQL
}

sql($node, <<'SQL');
DROP EXTENSION windowstream;
CREATE ACCESS METHOD other TYPE TABLE HANDLER heap_tableam_handler;
SET default_table_access_method = other;
CREATE EXTENSION windowstream;
RESET default_table_access_method;
CREATE TABLE stop ();
CREATE TABLE a (ts timestamptz, v int);
CREATE TABLE b (ts timestamptz, v int) PARTITION BY HASH (v);
CREATE TABLE b0 PARTITION OF b FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE b1 PARTITION OF b FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CALL create_view('of_a', $$ SELECT count(*), sum(v) FROM a GROUP BY windowstream.tumble(ts, '1 min') $$);
CALL create_view('of_b', $$ SELECT count(*), sum(v) FROM b GROUP BY windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync();
SQL
upgrade_library($node);

my @writers = (start_writer(), start_writer());
$node->poll_query_until('postgres', 'SELECT count(*) > 20 FROM windowstream.queue_commits')
  or die 'nothing is queued';
update_extension($node);
is( sql($node, "SELECT string_agg(DISTINCT amname, ' ') FROM pg_class c JOIN pg_am a ON a.oid = relam
	            WHERE relnamespace = 'windowstream'::regnamespace AND relkind = 'r'"),
	'heap', 'the update makes heap tables of all');

sql($node, 'REINDEX SCHEMA CONCURRENTLY windowstream');
for my $table (qw(queue_commits queue_parts queue_floors progress checkpoints))
{
	sql($node, "REINDEX TABLE windowstream.$table; VACUUM FULL windowstream.$table;
	            CLUSTER windowstream.$table USING ${table}_pkey");
}
sql($node, 'INSERT INTO stop DEFAULT VALUES');
ok($_->finish, 'a writer met no error') for @writers;
is_exact($node, 'every row is counted once');

sql($node, 'UPDATE b SET ts = ts');
is( sql($node, "SELECT windowstream.sync() \\gset
	            SELECT updates = rows_read FROM windowstream.stats WHERE view_name = 'of_b'::regclass"),
	't', 'the updates of partitions are counted');
ok($node->poll_query_until('postgres', 'SELECT count(*) = 0 FROM windowstream.queue_commits WHERE stream_id <> 0'),
	'both queues are trimmed');

stop_cleanly($node);
done_testing();
