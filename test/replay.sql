-- The script behind test/replay. The CSV comes on standard input.
CALL test.enter('replay');

SELECT format('CREATE TABLE file (%s)', string_agg(format('%I text', name), ', '))
FROM string_to_table(:'header', ',') name \gexec
\copy file FROM pstdin CSV HEADER
CREATE TABLE recorded AS
SELECT row_number() OVER (ORDER BY ctid) AS id, event_time::timestamptz, arrival_time::timestamptz,
       :"key" AS key, :"value"::numeric AS value
FROM file;

CREATE TABLE arrived (id bigint PRIMARY KEY, event_time timestamptz, key text, value numeric);
CREATE TABLE scheduled (LIKE arrived INCLUDING INDEXES);
INSERT INTO definitions
SELECT windowstream.create_view(stream || '_' || size, query, correct_within => :'within'), query
FROM unnest('{arrived,scheduled}'::text[]) stream, unnest('{hour,day}'::text[]) size,
     format($$ SELECT key, count(*) AS events, count(value) AS known, avg(value) AS mean,
                      max(value) AS highest, percentile_disc(0.9) WITHIN GROUP (ORDER BY value) AS p90
               FROM %I GROUP BY key, windowstream.tumble(event_time, '1 %s') $$, stream, size) query;
SELECT windowstream.sync() \gset

SELECT format('INSERT INTO arrived VALUES (%s, %L, %L, %L)', id, event_time, key, value)
FROM recorded ORDER BY id \gexec

SELECT statement
FROM recorded, LATERAL (VALUES
    (least(event_time, arrival_time), 1,
     format('INSERT INTO scheduled VALUES (%s, %L, %L)', id, event_time, key)),
    (arrival_time, 2, format('UPDATE scheduled SET value = %L WHERE id = %s', value, id))
) s(at, turn, statement)
ORDER BY at, turn, id \gexec

CREATE TABLE faults AS SELECT * FROM differences(finish => true);
SELECT view_name, rows_read, updates, corrections, rows_quarantined,
       coalesce((SELECT string_agg(difference, E'\n') FROM faults
                 WHERE relation::text LIKE view_name::text || '%'), 'identical') AS against_batch
FROM windowstream.stats ORDER BY view_name::text;
SELECT round(sum(mean * known) / sum(known), 1) AS mean_of_view,
       (SELECT round(avg(value), 1) FROM recorded) AS mean_of_file
FROM arrived_hour;

DO $$ BEGIN ASSERT NOT EXISTS (TABLE faults), 'the views differ from the batch queries'; END $$;
