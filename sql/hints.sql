-- Each refusal of a query has a hint, and the call succeeds once that is followed.
CALL test.enter('hints');

CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, local timestamp, day date, k int, v int,
                     size interval, zone text, doc json, times timestamptz[]);
CREATE INDEX ON events (ts);
CREATE TABLE shops (k int PRIMARY KEY, opened timestamptz);
CREATE TABLE parent (ts timestamptz);
CREATE TABLE child () INHERITS (parent);
CREATE TABLE parted (ts timestamptz) PARTITION BY RANGE (ts);
CREATE TEMP TABLE temporary (ts timestamptz);
CREATE MATERIALIZED VIEW snapshot AS SELECT ts FROM events;
CREATE PUBLICATION hints FOR TABLE events;
CREATE FUNCTION undeclared(v int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN v; END';
CREATE FUNCTION declared(v int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN v; END';
CREATE FUNCTION pg_temp.doubled(v int) RETURNS int IMMUTABLE RETURN 2 * v;
CREATE FUNCTION doubled(v int) RETURNS int IMMUTABLE RETURN 2 * v;
SELECT windowstream.create_view('minutes', $$
    SELECT k, max(ts) AS last, count(*) FROM events GROUP BY k, date_trunc('minute', ts) $$),
       windowstream.create_view('hundreds', $$
    SELECT count(*) FROM events GROUP BY count_window(ts, 100) $$),
       windowstream.create_view('corrected', $$
    SELECT count(*) FROM events GROUP BY date_trunc('minute', ts) $$, correct_within => '1 day') \gset
ALTER TABLE corrected ADD twice bigint GENERATED ALWAYS AS (2 * count) STORED;

-- In a call, @ stands for a window, and options follow " | ".
CREATE FUNCTION statement(call text) RETURNS text
RETURN format('SELECT windowstream.create_view(''v'', %L %s)',
              replace(split_part(call, ' | ', 1), '@', 'tumble(ts, ''1 minute'')'),
              ', ' || nullif(split_part(call, ' | ', 2), ''));

-- {a~b} is "a" in the refused call, and "b" in the one that follows the hint.
CREATE FUNCTION follow(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    change constant text := '\{([^{}~]*)~([^{}~]*)\}';
    refused text := statement(regexp_replace(call, change, '\1', 'g'));
    followed text := statement(regexp_replace(call, change, '\2', 'g'));
BEGIN
    ASSERT outcome(refused) = 'refused with a hint', refused || ': ' || error_text(refused);
    ASSERT outcome(followed) = 'accepted', followed || ': ' || error_text(followed);
    RETURN error_text(refused);
END $$;
\pset format unaligned
\pset tuples_only on

-- The statement.
SELECT follow($${DELETE FROM events~SELECT count(*) FROM events GROUP BY @}$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY @ {UNION ALL SELECT 1~}$$);
SELECT follow($${WITH gone AS (DELETE FROM shops)~} SELECT count(*) FROM events GROUP BY @$$);
SELECT follow($$SELECT k {, rank() OVER (ORDER BY count(*))~} FROM events GROUP BY k, @ {~ORDER BY count(*) LIMIT 3}$$);
SELECT follow($$SELECT {DISTINCT~} count(*) FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY @ {OFFSET 1~}$$);
SELECT follow($$SELECT sum(k), sum(v) {~AS total} FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) AS {window_end~n} FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) {, is_final~} FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) AS {grouping_set~n} FROM events GROUP BY @, ROLLUP (k)$$);
SELECT follow($$SELECT {window_start,~} count(*) FROM minutes GROUP BY tumble(window_time, '1 hour')$$);

-- The stream.
SELECT follow($$SELECT count(*) FROM {generate_series(t(0), t(1), '1 s') ts~events} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM {snapshot~events} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM {temporary~events} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM {parent~child} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM {ONLY~} parted GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events JOIN {pg_class ON oid = k~shops USING (k)} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events {TABLESAMPLE SYSTEM (50)~WHERE hashint4(id) % 2 = 0} GROUP BY @$$);
SELECT follow($$SELECT max({ctid~id}) FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events {WHERE v > (SELECT avg(v) FROM events)~} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM {shops LEFT JOIN events~events LEFT JOIN shops} USING (k) GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events {FULL~LEFT} JOIN shops USING (k) GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM (SELECT ts FROM events {UNION ALL SELECT opened FROM shops~}) e GROUP BY @$$);
SELECT follow($$SELECT max(count) FROM {(SELECT date_trunc('minute', ts) AS window_start, count(*) FROM events GROUP BY 1)~minutes} m GROUP BY date_trunc('hour', window_start)$$);
SELECT follow($$SELECT count({*~DISTINCT k}) FROM (SELECT {DISTINCT~} ts, k FROM events) e GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM (SELECT ts {, lag(v) OVER (ORDER BY ts)~} FROM events) e GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM (SELECT ts FROM events {LIMIT 10~WHERE id <= 10}) e GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM (SELECT ts FROM events {FOR UPDATE~}) e GROUP BY @$$);

-- Expressions.
SELECT follow($$SELECT count(*) FROM events {WHERE ts > now()~} GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble({current_timestamp~processing_time()}, '1 s')$$);
SELECT follow($$SELECT sum({undeclared~declared}(v)) FROM events GROUP BY @$$);
SELECT follow($$SELECT sum({pg_temp.~}doubled(v)) FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events {WHERE~GROUP BY @ HAVING} window_start > t(0) {GROUP BY @~}$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(commit_time() {+ '1 s'~}, '1 s')$$);
SELECT follow($$SELECT {(SELECT opened FROM shops WHERE shops.k = max(v))~max(v)} FROM events GROUP BY @$$);
SELECT follow($$SELECT {unnest~}(array_agg(v)) FROM events GROUP BY @$$);
SELECT follow($$SELECT rank({window_start~t(0)}) WITHIN GROUP (ORDER BY ts) FROM events GROUP BY @$$);
SELECT follow($$SELECT k::text::xid{~::text} FROM events GROUP BY 1, @$$);
SELECT follow(format($$SELECT count(*) FROM events GROUP BY @, {~ARRAY[}%s{~]}$$, string_agg('k + ' || i, ', ')))
FROM generate_series(1, 31) i;

-- The window.
SELECT follow($$SELECT count(*) FROM events GROUP BY k {~, date_trunc('hour', ts)}$$);
SELECT follow($$SELECT date_trunc('day', ts) + '1 hour' FROM events GROUP BY {1~date_trunc('day', ts)}$$);
SELECT follow($$SELECT count(*) FROM events {, hop(ts, '1 s', '2 s') w~} GROUP BY {w~hop(ts, '1 s', '2 s')}$$);
SELECT follow($$SELECT k AS a, k AS b FROM events GROUP BY @, CUBE (1 {, 2~})$$);
SELECT follow($$SELECT count(*) FROM events, LATERAL (SELECT doubled(5) AS n) s GROUP BY count_window(ts, {n~10})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY @ {, tumble(ts, '1 hour')~}$$);
SELECT follow($$SELECT {ts::date~lower(tumble(ts, '1 day'))}, day FROM events GROUP BY 1, 2$$);
SELECT follow($$SELECT count(*) FROM events JOIN shops USING (k) GROUP BY tumble({least(ts, opened)~ts}, '1 s')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY {ROLLUP (ts::date, k)~ts::date, ROLLUP (k)}$$);
SELECT follow(format($$SELECT count(*) FROM events GROUP BY {~DISTINCT} @, %s, GROUPING SETS ((), (), (), (), ())$$,
                     string_agg('k + ' || i, ', ')))
FROM generate_series(1, 29) i;
SELECT follow($$SELECT count(*) FROM events GROUP BY {date_trunc('decade', ts)~lower(tumble(ts, '10 years'))}$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY date_trunc('day', {ts, zone~ts AT TIME ZONE zone})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY date_trunc('day', ts, {NULL~'UTC'})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY date_trunc('day', ts, '{Nowhere~Asia/Tokyo}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY {date_bin('1 month', ts, t(0))~date_trunc('month', ts)}$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY date_bin('1 hour', ts, '{infinity~2000-01-01}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, {size~'1 hour'})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, {NULL~'1 minute'})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, '{0~1 minute}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, '1 month {1 day~}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, '1 day', time_zone => '{+09:00~Asia/Tokyo}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(local {~AT TIME ZONE 'UTC'}, '1 day', time_zone => 'Asia/Tokyo')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY hop(ts, {'1 hour', '1 s'~'1 s', '1 hour'})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY hop(ts, '1 {s~day}', '30 days')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY cumulate(ts, {'1 hour', '1 s'~'1 s', '1 hour'})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY session(ts, {NULL~coalesce(size, '1 s')})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY session(ts, '{1 month~30 days}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY session(ts, '1 s', {~split_every => '1 day',} time_zone => 'UTC')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY count_window(ts, {0~1})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY count_window(ts, {2, 3~3, 2})$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY rolling(ts, '{1 month~30 days}')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY rolling(ts, '{1 day -1 hour~23 hours}') | time_zone => 'Europe/Paris'$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY rolling(ts, '1 s') | {emit_every_rows => 1~emit_every => '1 s'}$$);
SELECT follow($$SELECT k, count(*) {OVER (PARTITION BY k ORDER BY ts RANGE '1 s' PRECEDING)~} FROM events {~GROUP BY k, rolling(ts, '1 s')}$$);

-- Other products' spellings.
SELECT follow($$SELECT {time_bucket('5 min', ts)~date_bin('5 min', ts, '2000-01-03 00:00+00')}, count(*) FROM events GROUP BY 1$$);
SELECT follow($$SELECT {time_bucket_gapfill('1 month', ts, 'Asia/Tokyo')~lower(tumble(ts, '1 month', time_zone => 'Asia/Tokyo'))} FROM events GROUP BY 1$$);
SELECT follow($$SELECT {counter_agg(ts, v)~increase(v, ts)} FROM events GROUP BY @$$);
SELECT follow($$SELECT {time_weight('LOCF', ts, v)~time_weighted_avg(v, ts)} FROM events GROUP BY @$$);
SELECT follow($$SELECT {candlestick_agg(ts, v, k)~first(v, ts), max(v), min(v), last(v, ts)} FROM events GROUP BY @$$);
SELECT follow($$SELECT {max_by~last}(v, ts) FROM events GROUP BY @$$);
SELECT follow($$SELECT first(v {~, ts}) FROM events GROUP BY @$$);
SELECT follow($$SELECT {tumble_start(ts, '1 minute')~window_start}, count(*) FROM events GROUP BY @$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble({proctime~processing_time}(), '1 s')$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(ts, '1 day', {~time_zone =>} 'Asia/Tokyo')$$);
SELECT follow($$SELECT window_start FROM {tumble(events, ts, '1 minute')~events} GROUP BY {window_start~@}$$);
SELECT follow($$SELECT window_start FROM {TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE))~events} GROUP BY {window_start~@}$$);

-- Top rows.
SELECT follow($$SELECT k FROM events GROUP BY k, @ {~ORDER BY count(*)} LIMIT 3$$);
SELECT follow($$SELECT k FROM events GROUP BY k, @ ORDER BY k LIMIT {0~3}$$);
SELECT follow($$SELECT k FROM events GROUP BY k, session(ts, '1 s') {ORDER BY k LIMIT 3~}$$);
SELECT follow($$SELECT k FROM events GROUP BY k, @ {~ORDER BY k LIMIT 3} | limit_by => ARRAY['k']$$);
SELECT follow($$SELECT k, count(*) FROM events GROUP BY k, @ ORDER BY 2 LIMIT 3 | limit_by => ARRAY['{count~k}']$$);
SELECT follow($$SELECT k FROM events GROUP BY k, @ ORDER BY k LIMIT 3 | {emit_every_rows => 10~emit_every => '1 s'}$$);

-- Cascades.
SELECT follow($$SELECT sum(count) FROM minutes{_live~} GROUP BY window_start::date$$);
SELECT follow($$SELECT sum(count) FROM minutes GROUP BY tumble({last~window_time}, '1 hour')$$);
SELECT follow($$SELECT count(*) FROM {hundreds~events} GROUP BY tumble({window_time~ts}, '1 hour')$$);
SELECT follow($$SELECT sum(count) FROM minutes GROUP BY window_start::date | {allowed_lateness => '1 s'~}$$);
SELECT follow($$SELECT sum(count) FROM minutes GROUP BY window_start::date | {source => 'logical'~}$$);
SELECT follow($$SELECT sum(count) FROM {minutes~corrected} GROUP BY window_start::date | {correct_within => '1 day'~}$$);
SELECT follow($$SELECT sum({twice~2 * count}) FROM corrected GROUP BY window_start::date$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY @ | source => '{cascade~table}'$$);

-- Corrections.
SELECT follow(call || $$ correct_within => '1 day'$$) FROM unnest(ARRAY[
    $$SELECT count(*) FROM events GROUP BY {count_window(ts, 5)~@} |$$,
    $$SELECT count(*) FROM events GROUP BY tumble({commit_time()~ts}, '1 s') |$$,
    $$SELECT count(*) FROM events {, unnest(times) at~} GROUP BY {at~ts}::date |$$,
    $$SELECT count(*) FROM events GROUP BY @ | {keep_last => 5~keep_within => '5 s'},$$,
    $$SELECT count(*) FROM events {~WHERE ts >= t(0)} GROUP BY @ | {backfill => false,~}$$,
    $$SELECT count(*) FROM events GROUP BY session(ts, '1 s' {~, split_every => '1 day'}) |$$]) call;

-- Other options.
SELECT follow('SELECT count(*) FROM events GROUP BY @ | ' || options) FROM unnest(ARRAY[
    $$watermark_by => 'k' {~, idle_timeout => '1 s'}$$,
    $$watermark_by => '{doc~k}', idle_timeout => '1 s'$$,
    $$watermark_by => '{missing~k}', idle_timeout => '1 s'$$,
    $$watermark_delay => '2 s', max_watermark_delay => '{1~3} s'$$,
    $$delay_quantile => 0.9 {~, max_watermark_delay => '1 hour'}$$,
    $$publication => 'hints' {~, source => 'logical'}$$,
    $$keep_near => 'v' {~, keep_distance => 1}$$,
    $$keep_near => '{zone~v}', keep_distance => 1$$,
    $${state_ttl~idle_timeout} => '1 hour'$$,
    $$idle_timeout => {'0'~NULL}$$,
    $$partition_every => '1 month {1 day~}'$$,
    $$partition_every => '1 {ms~day}'$$,
    $$partition_every => {'-1 day'~NULL}$$,
    $$retention => '{2000~1000} years'$$]) options;
SELECT follow($$SELECT count(*) FROM events GROUP BY session(ts, '1 s') | {partition_every => '1 day'~}$$);
SELECT follow($$SELECT count(*) FROM events GROUP BY tumble(commit_time(), '1 s') | {watermark_delay => '1 s'~}$$);

CALL test.leave();
DROP PUBLICATION hints;
