# A table whose rows change, views that correct, and ways to give them work.
package Changing;

use strict;
use warnings;

use Exporter qw(import);
use Logical qw(stat_of);
use Test::More;
use WindowStream qw(sql is_exact);

our @EXPORT_OK = qw($ORDERS $CHANGING_WRITER add_correcting_views leave_corrections_pending catches_up);

# A row for each second of ten minutes. The sequence goes on with the time.
our $ORDERS = <<'SQL';
CREATE TABLE orders (id bigserial, ts timestamptz, shop text, amount numeric, PRIMARY KEY (id, ts))
    PARTITION BY RANGE (ts);
CREATE TABLE orders_0 PARTITION OF orders FOR VALUES FROM (MINVALUE) TO (t(200));
CREATE TABLE orders_1 PARTITION OF orders FOR VALUES FROM (t(200)) TO (t(400));
CREATE TABLE orders_2 PARTITION OF orders FOR VALUES FROM (t(400)) TO (MAXVALUE);
INSERT INTO orders (ts, shop, amount)
SELECT t(i), 'shop ' || i % 4, pick(i, 1, 999) / 10.0 FROM generate_series(1, 600) i;
CREATE FUNCTION add_correcting(name text, query text, options text DEFAULT $$ allowed_lateness => '0' $$)
RETURNS void LANGUAGE plpgsql AS $f$
BEGIN
    EXECUTE format('INSERT INTO definitions SELECT windowstream.create_view(%L, $1, %s, '
                   'correct_within => ''1 year''), $1', name, options) USING query;
END $f$;
SQL

# A pgbench script. A lock for each transaction spares it deadlocks, and errors from moved rows.
our $CHANGING_WRITER = <<'SQL';
\set fate random(1, 10)
\set lot random(0, 7)
\set back random(0, 700)
BEGIN;
SELECT pg_try_advisory_xact_lock(:lot)::int AS mine, last_value - :back AS near FROM orders_id_seq \gset
INSERT INTO orders SELECT id, t(id - (random() * random() * 400)::int), 'shop ' || id % 5, id % 77
FROM nextval('orders_id_seq') id;
\if :mine
UPDATE orders SET amount = (random() * 99)::numeric(4, 1) WHERE id % 8 = :lot AND id BETWEEN :near AND :near + 30;
SAVEPOINT a;
UPDATE orders SET shop = 'shop ' || (random() * 4)::int, ts = ts - random() * interval '1 min'
WHERE id % 8 = :lot AND id BETWEEN :near + 20 AND :near + 40;
DELETE FROM orders WHERE id % 8 = :lot AND id BETWEEN :near AND :near + 2;
\if :fate <= 2
ROLLBACK TO a;
\endif
\endif
\if :fate = 3
ROLLBACK;
\elif :fate = 4
\set name random(1, 1000000000000)
PREPARE TRANSACTION ':name';
COMMIT PREPARED ':name';
\else
COMMIT;
\endif
SQL

# The options are added to those of each view but the child. Amounts differ in scale, and which of
# two equal ones max() returns depends on the order of the rows.
sub add_correcting_views
{
	my @options = @_;
	my $held = join ', ', q{allowed_lateness => '2 min'}, @options;
	my $freed = join ', ', q{allowed_lateness => '0'}, @options;

	return <<"SQL";
SELECT add_correcting('sums', \$\$ SELECT shop, count(*) AS n, sum(amount) AS total FROM orders
    GROUP BY shop, windowstream.tumble(ts, '30 s') \$\$, \$\$ $held \$\$);
SELECT add_correcting('extremes', \$\$ SELECT shop, trim_scale(max(amount)), min(id), sum(id) FROM orders
    GROUP BY shop, windowstream.hop(ts, '1 min', '3 min') \$\$, \$\$ $held \$\$);
SELECT add_correcting('streaks', \$\$ SELECT shop, count(DISTINCT amount), sum(id) FROM orders
    GROUP BY shop, windowstream.session(ts, '6 s', split_every => '5 min') \$\$, \$\$ $freed \$\$);
SELECT windowstream.create_view('rollup', \$\$ SELECT sum(total) AS total FROM sums
    GROUP BY windowstream.tumble(window_time, '5 min') \$\$);
CREATE FUNCTION rollup_differences() RETURNS SETOF text LANGUAGE sql AS \$f\$
    SELECT windowstream.sync('rollup');
    SELECT diff('SELECT window_start, trim_scale(total) FROM rollup_live',
                \$\$ SELECT lower(windowstream.tumble(ts, '5 min')), trim_scale(sum(amount))
                   FROM orders GROUP BY 1 \$\$)
\$f\$;
SQL
}

my $PENDING = 'SELECT ' . stat_of('sums', 'corrections_pending > 0 AND queued_rows > 0');

# Makes the table and the views, and leaves them paused. It needs one prepared transaction.
sub leave_corrections_pending
{
	my ($node, $database) = @_;
	my $run = sub { sql($node, $_[0], $database) };

	$run->($ORDERS . add_correcting_views() . 'SELECT windowstream.sync()');
	$run->("SELECT windowstream.pause(view) FROM definitions WHERE view <> 'sums'::regclass");

	# The view cannot pay its debts while a partition is locked.
	$run->(<<'SQL');
BEGIN;
LOCK orders_1;
PREPARE TRANSACTION 'locker';
UPDATE orders_0 SET shop = 'moved', amount = amount + 1 WHERE id % 3 = 0;
SQL
	$node->poll_query_until($database // 'postgres', 'SELECT ' . stat_of('sums', 'corrections_pending > 0'))
	  or die 'no correction waits for the lock';
	$run->("SELECT windowstream.pause('sums'); ROLLBACK PREPARED 'locker'");
	$run->('DELETE FROM orders WHERE id % 5 = 0; SET client_min_messages = error; TRUNCATE orders_1');
	return is($run->($PENDING), 't', 'corrections are pending, and more changes queued');
}

# Checks that what leave_corrections_pending() left is still there, and gets done.
sub catches_up
{
	my ($node, $title, $database) = @_;

	is(sql($node, $PENDING, $database), 't', "$title: corrections are still pending");
	sql($node, 'SELECT windowstream.resume(view) FROM definitions', $database);
	sql($node, "UPDATE orders SET ts = ts - interval '1 min' WHERE id % 7 = 0", $database);
	is_exact($node, "$title: they are made", database => $database);
	return is(sql($node, 'SELECT rollup_differences()', $database), '', "$title: in the child too");
}

1;
