

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA windowstream;

CREATE EXTENSION IF NOT EXISTS windowstream WITH SCHEMA windowstream;

COMMENT ON EXTENSION windowstream IS 'continuous window aggregation';

CREATE DOMAIN public.cents AS numeric(8,2);

CREATE TYPE public.mood AS ENUM (
    'sad',
    'calm',
    'glad'
);

CREATE TYPE public.spot AS (
	x integer,
	mood public.mood
);

CREATE PROCEDURE public.leave_work()
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM windowstream.pause('sliding');
    COMMIT;
    CALL send(10);
    COMMIT;
    CALL send(600);
    COMMIT;
    PERFORM windowstream.sync('tumbling');
END $$;

CREATE PROCEDURE public.send(IN n integer)
    LANGUAGE sql
    AS $$
    INSERT INTO events
    SELECT id, t(start + i * 15.0 / n - pick(id, 1, 3)), mood, (id % 2, mood)::spot,
           ARRAY[mood, 'sad'], pick(id, 3, 10000) / 100.0, nullif(repeat('n', id % 9), '')
    FROM (SELECT coalesce(max(id), 0) AS last, coalesce(s(max(ts)), 0) AS start FROM events) e,
         generate_series(1, n) i,
         LATERAL (SELECT last + i AS id) a,
         LATERAL (SELECT (enum_range(NULL::mood))[pick(id, 2, 4)] AS mood) b
$$;

CREATE AGGREGATE public.either(integer) (
    SFUNC = int4or,
    STYPE = integer,
    COMBINEFUNC = int4or
);

SET default_tablespace = '';

CREATE TABLE public.events (
    id integer NOT NULL,
    ts timestamp with time zone,
    mood public.mood,
    place public.spot,
    moods public.mood[],
    price public.cents,
    note text
)
PARTITION BY HASH (id);

SET default_table_access_method = heap;

CREATE TABLE public.events_0 (
    id integer NOT NULL,
    ts timestamp with time zone,
    mood public.mood,
    place public.spot,
    moods public.mood[],
    price public.cents,
    note text
);

CREATE TABLE public.events_1 (
    id integer NOT NULL,
    ts timestamp with time zone,
    mood public.mood,
    place public.spot,
    moods public.mood[],
    price public.cents,
    note text
);

CREATE TABLE public.minutes (
    window_start timestamp with time zone NOT NULL,
    window_end timestamp with time zone NOT NULL,
    window_time timestamp with time zone NOT NULL,
    mood public.mood,
    n numeric,
    total numeric,
    is_partial boolean NOT NULL,
    emitted_at timestamp with time zone
);

ALTER TABLE ONLY public.minutes REPLICA IDENTITY FULL;

COMMENT ON TABLE public.minutes IS 'The fired windows of a windowstream view.';

COMMENT ON COLUMN public.minutes.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.minutes.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.minutes.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.minutes.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.minutes.emitted_at IS 'When this row was last written.';

CREATE VIEW public.minutes_live AS
 SELECT windows.window_start,
    windows.window_end,
    windows.window_time,
    windows.mood,
    windows.n,
    windows.total,
    windows.is_partial,
    windows.emitted_at,
    windows.is_final
   FROM ( SELECT minutes.window_start,
            minutes.window_end,
            minutes.window_time,
            minutes.mood,
            minutes.n,
            minutes.total,
            minutes.is_partial,
            minutes.emitted_at,
            (minutes.window_end <= ( SELECT windowstream.closed_until('public.minutes'::regclass) AS closed_until)) AS is_final,
            false AS " is_open"
           FROM public.minutes
        UNION ALL
         SELECT open_windows.window_start,
            open_windows.window_end,
            open_windows.window_time,
            open_windows.mood,
            open_windows.n,
            open_windows.total,
            open_windows.is_partial,
            open_windows.emitted_at,
            false,
            true
           FROM windowstream.open_windows(NULL::public.minutes) open_windows(window_start, window_end, window_time, mood, n, total, is_partial, emitted_at)) windows
  WHERE ((windows." is_open" OR (NOT windows.is_partial) OR windows.is_final) AND windowstream.check_row_security('public.minutes'::regclass));

COMMENT ON VIEW public.minutes_live IS 'The fired and open windows of a windowstream view.';

COMMENT ON COLUMN public.minutes_live.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.minutes_live.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.minutes_live.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.minutes_live.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.minutes_live.emitted_at IS 'When this row was last written.';

COMMENT ON COLUMN public.minutes_live.is_final IS 'The window is closed, so this row will not change.';

CREATE TABLE public.minutes_quarantine (
    quarantine_id bigint NOT NULL,
    reason text NOT NULL,
    event_time timestamp with time zone,
    watermark timestamp with time zone,
    source_row jsonb,
    detail text,
    quarantined_at timestamp with time zone NOT NULL,
    reconciled_at timestamp with time zone
);

COMMENT ON TABLE public.minutes_quarantine IS 'The rows that a windowstream view left out, and why.';

COMMENT ON COLUMN public.minutes_quarantine.quarantine_id IS 'Counts the quarantined rows.';

COMMENT ON COLUMN public.minutes_quarantine.reason IS 'late, partly_late, future, invalid_time, no_match or error.';

COMMENT ON COLUMN public.minutes_quarantine.event_time IS 'The row''s event time.';

COMMENT ON COLUMN public.minutes_quarantine.watermark IS 'The watermark when the row arrived.';

COMMENT ON COLUMN public.minutes_quarantine.source_row IS 'The columns that the query reads, the primary key and quarantine_columns.';

COMMENT ON COLUMN public.minutes_quarantine.detail IS 'More about the reason, such as an error''s message.';

COMMENT ON COLUMN public.minutes_quarantine.quarantined_at IS 'When the row was quarantined.';

COMMENT ON COLUMN public.minutes_quarantine.reconciled_at IS 'When reconcile() counted the row after all.';

CREATE TABLE public.running (
    window_start timestamp with time zone NOT NULL,
    window_end timestamp with time zone NOT NULL,
    window_time timestamp with time zone NOT NULL,
    note text,
    sum bigint,
    string_agg text,
    is_partial boolean NOT NULL,
    emitted_at timestamp with time zone
);

ALTER TABLE ONLY public.running REPLICA IDENTITY FULL;

COMMENT ON TABLE public.running IS 'The fired windows of a windowstream view.';

COMMENT ON COLUMN public.running.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.running.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.running.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.running.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.running.emitted_at IS 'When this row was last written.';

CREATE VIEW public.running_live AS
 SELECT windows.window_start,
    windows.window_end,
    windows.window_time,
    windows.note,
    windows.sum,
    windows.string_agg,
    windows.is_partial,
    windows.emitted_at,
    windows.is_final
   FROM ( SELECT running.window_start,
            running.window_end,
            running.window_time,
            running.note,
            running.sum,
            running.string_agg,
            running.is_partial,
            running.emitted_at,
            (running.window_end <= ( SELECT windowstream.closed_until('public.running'::regclass) AS closed_until)) AS is_final,
            false AS " is_open"
           FROM public.running
        UNION ALL
         SELECT open_windows.window_start,
            open_windows.window_end,
            open_windows.window_time,
            open_windows.note,
            open_windows.sum,
            open_windows.string_agg,
            open_windows.is_partial,
            open_windows.emitted_at,
            false,
            true
           FROM windowstream.open_windows(NULL::public.running) open_windows(window_start, window_end, window_time, note, sum, string_agg, is_partial, emitted_at)) windows
  WHERE ((windows." is_open" OR (NOT windows.is_partial) OR windows.is_final) AND windowstream.check_row_security('public.running'::regclass));

COMMENT ON VIEW public.running_live IS 'The fired and open windows of a windowstream view.';

COMMENT ON COLUMN public.running_live.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.running_live.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.running_live.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.running_live.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.running_live.emitted_at IS 'When this row was last written.';

COMMENT ON COLUMN public.running_live.is_final IS 'The window is closed, so this row will not change.';

CREATE TABLE public.running_quarantine (
    quarantine_id bigint NOT NULL,
    reason text NOT NULL,
    event_time timestamp with time zone,
    watermark timestamp with time zone,
    source_row jsonb,
    detail text,
    quarantined_at timestamp with time zone NOT NULL,
    reconciled_at timestamp with time zone
);

COMMENT ON TABLE public.running_quarantine IS 'The rows that a windowstream view left out, and why.';

COMMENT ON COLUMN public.running_quarantine.quarantine_id IS 'Counts the quarantined rows.';

COMMENT ON COLUMN public.running_quarantine.reason IS 'late, partly_late, future, invalid_time, no_match or error.';

COMMENT ON COLUMN public.running_quarantine.event_time IS 'The row''s event time.';

COMMENT ON COLUMN public.running_quarantine.watermark IS 'The watermark when the row arrived.';

COMMENT ON COLUMN public.running_quarantine.source_row IS 'The columns that the query reads, the primary key and quarantine_columns.';

COMMENT ON COLUMN public.running_quarantine.detail IS 'More about the reason, such as an error''s message.';

COMMENT ON COLUMN public.running_quarantine.quarantined_at IS 'When the row was quarantined.';

COMMENT ON COLUMN public.running_quarantine.reconciled_at IS 'When reconcile() counted the row after all.';

CREATE TABLE public.sliding (
    window_start timestamp with time zone NOT NULL,
    window_end timestamp with time zone NOT NULL,
    window_time timestamp with time zone NOT NULL,
    place public.spot,
    count bigint,
    stddev numeric,
    avg double precision,
    min public.mood,
    percentile_disc public.cents,
    is_partial boolean NOT NULL,
    emitted_at timestamp with time zone
);

ALTER TABLE ONLY public.sliding REPLICA IDENTITY FULL;

COMMENT ON TABLE public.sliding IS 'The fired windows of a windowstream view.';

COMMENT ON COLUMN public.sliding.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.sliding.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.sliding.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.sliding.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.sliding.emitted_at IS 'When this row was last written.';

CREATE VIEW public.sliding_live AS
 SELECT windows.window_start,
    windows.window_end,
    windows.window_time,
    windows.place,
    windows.count,
    windows.stddev,
    windows.avg,
    windows.min,
    windows.percentile_disc,
    windows.is_partial,
    windows.emitted_at,
    windows.is_final
   FROM ( SELECT sliding.window_start,
            sliding.window_end,
            sliding.window_time,
            sliding.place,
            sliding.count,
            sliding.stddev,
            sliding.avg,
            sliding.min,
            sliding.percentile_disc,
            sliding.is_partial,
            sliding.emitted_at,
            (sliding.window_end <= ( SELECT windowstream.closed_until('public.sliding'::regclass) AS closed_until)) AS is_final,
            false AS " is_open"
           FROM public.sliding
        UNION ALL
         SELECT open_windows.window_start,
            open_windows.window_end,
            open_windows.window_time,
            open_windows.place,
            open_windows.count,
            open_windows.stddev,
            open_windows.avg,
            open_windows.min,
            open_windows.percentile_disc,
            open_windows.is_partial,
            open_windows.emitted_at,
            false,
            true
           FROM windowstream.open_windows(NULL::public.sliding) open_windows(window_start, window_end, window_time, place, count, stddev, avg, min, percentile_disc, is_partial, emitted_at)) windows
  WHERE ((windows." is_open" OR (NOT windows.is_partial) OR windows.is_final) AND windowstream.check_row_security('public.sliding'::regclass));

COMMENT ON VIEW public.sliding_live IS 'The fired and open windows of a windowstream view.';

COMMENT ON COLUMN public.sliding_live.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.sliding_live.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.sliding_live.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.sliding_live.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.sliding_live.emitted_at IS 'When this row was last written.';

COMMENT ON COLUMN public.sliding_live.is_final IS 'The window is closed, so this row will not change.';

CREATE TABLE public.sliding_quarantine (
    quarantine_id bigint NOT NULL,
    reason text NOT NULL,
    event_time timestamp with time zone,
    watermark timestamp with time zone,
    source_row jsonb,
    detail text,
    quarantined_at timestamp with time zone NOT NULL,
    reconciled_at timestamp with time zone
);

COMMENT ON TABLE public.sliding_quarantine IS 'The rows that a windowstream view left out, and why.';

COMMENT ON COLUMN public.sliding_quarantine.quarantine_id IS 'Counts the quarantined rows.';

COMMENT ON COLUMN public.sliding_quarantine.reason IS 'late, partly_late, future, invalid_time, no_match or error.';

COMMENT ON COLUMN public.sliding_quarantine.event_time IS 'The row''s event time.';

COMMENT ON COLUMN public.sliding_quarantine.watermark IS 'The watermark when the row arrived.';

COMMENT ON COLUMN public.sliding_quarantine.source_row IS 'The columns that the query reads, the primary key and quarantine_columns.';

COMMENT ON COLUMN public.sliding_quarantine.detail IS 'More about the reason, such as an error''s message.';

COMMENT ON COLUMN public.sliding_quarantine.quarantined_at IS 'When the row was quarantined.';

COMMENT ON COLUMN public.sliding_quarantine.reconciled_at IS 'When reconcile() counted the row after all.';

CREATE TABLE public.tumbling (
    window_start timestamp with time zone NOT NULL,
    window_end timestamp with time zone NOT NULL,
    window_time timestamp with time zone NOT NULL,
    mood public.mood,
    n bigint,
    total numeric,
    max text,
    either integer,
    moods public.mood[],
    is_partial boolean NOT NULL,
    emitted_at timestamp with time zone
);

ALTER TABLE ONLY public.tumbling REPLICA IDENTITY FULL;

COMMENT ON TABLE public.tumbling IS 'The fired windows of a windowstream view.';

COMMENT ON COLUMN public.tumbling.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.tumbling.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.tumbling.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.tumbling.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.tumbling.emitted_at IS 'When this row was last written.';

CREATE VIEW public.tumbling_live AS
 SELECT windows.window_start,
    windows.window_end,
    windows.window_time,
    windows.mood,
    windows.n,
    windows.total,
    windows.max,
    windows.either,
    windows.moods,
    windows.is_partial,
    windows.emitted_at,
    windows.is_final
   FROM ( SELECT tumbling.window_start,
            tumbling.window_end,
            tumbling.window_time,
            tumbling.mood,
            tumbling.n,
            tumbling.total,
            tumbling.max,
            tumbling.either,
            tumbling.moods,
            tumbling.is_partial,
            tumbling.emitted_at,
            (tumbling.window_end <= ( SELECT windowstream.closed_until('public.tumbling'::regclass) AS closed_until)) AS is_final,
            false AS " is_open"
           FROM public.tumbling
        UNION ALL
         SELECT open_windows.window_start,
            open_windows.window_end,
            open_windows.window_time,
            open_windows.mood,
            open_windows.n,
            open_windows.total,
            open_windows.max,
            open_windows.either,
            open_windows.moods,
            open_windows.is_partial,
            open_windows.emitted_at,
            false,
            true
           FROM windowstream.open_windows(NULL::public.tumbling) open_windows(window_start, window_end, window_time, mood, n, total, max, either, moods, is_partial, emitted_at)) windows
  WHERE ((windows." is_open" OR (NOT windows.is_partial) OR windows.is_final) AND windowstream.check_row_security('public.tumbling'::regclass));

COMMENT ON VIEW public.tumbling_live IS 'The fired and open windows of a windowstream view.';

COMMENT ON COLUMN public.tumbling_live.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.tumbling_live.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.tumbling_live.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.tumbling_live.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.tumbling_live.emitted_at IS 'When this row was last written.';

COMMENT ON COLUMN public.tumbling_live.is_final IS 'The window is closed, so this row will not change.';

CREATE TABLE public.tumbling_quarantine (
    quarantine_id bigint NOT NULL,
    reason text NOT NULL,
    event_time timestamp with time zone,
    watermark timestamp with time zone,
    source_row jsonb,
    detail text,
    quarantined_at timestamp with time zone NOT NULL,
    reconciled_at timestamp with time zone
);

COMMENT ON TABLE public.tumbling_quarantine IS 'The rows that a windowstream view left out, and why.';

COMMENT ON COLUMN public.tumbling_quarantine.quarantine_id IS 'Counts the quarantined rows.';

COMMENT ON COLUMN public.tumbling_quarantine.reason IS 'late, partly_late, future, invalid_time, no_match or error.';

COMMENT ON COLUMN public.tumbling_quarantine.event_time IS 'The row''s event time.';

COMMENT ON COLUMN public.tumbling_quarantine.watermark IS 'The watermark when the row arrived.';

COMMENT ON COLUMN public.tumbling_quarantine.source_row IS 'The columns that the query reads, the primary key and quarantine_columns.';

COMMENT ON COLUMN public.tumbling_quarantine.detail IS 'More about the reason, such as an error''s message.';

COMMENT ON COLUMN public.tumbling_quarantine.quarantined_at IS 'When the row was quarantined.';

COMMENT ON COLUMN public.tumbling_quarantine.reconciled_at IS 'When reconcile() counted the row after all.';

CREATE TABLE public.visits (
    window_start timestamp with time zone NOT NULL,
    window_end timestamp with time zone NOT NULL,
    window_time timestamp with time zone NOT NULL,
    visitor integer,
    count bigint,
    max numeric,
    is_partial boolean NOT NULL,
    emitted_at timestamp with time zone
);

ALTER TABLE ONLY public.visits REPLICA IDENTITY FULL;

COMMENT ON TABLE public.visits IS 'The fired windows of a windowstream view.';

COMMENT ON COLUMN public.visits.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.visits.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.visits.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.visits.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.visits.emitted_at IS 'When this row was last written.';

CREATE VIEW public.visits_live AS
 SELECT windows.window_start,
    windows.window_end,
    windows.window_time,
    windows.visitor,
    windows.count,
    windows.max,
    windows.is_partial,
    windows.emitted_at,
    windows.is_final
   FROM ( SELECT visits.window_start,
            visits.window_end,
            visits.window_time,
            visits.visitor,
            visits.count,
            visits.max,
            visits.is_partial,
            visits.emitted_at,
            (visits.window_end <= ( SELECT windowstream.closed_until('public.visits'::regclass) AS closed_until)) AS is_final,
            false AS " is_open"
           FROM public.visits
        UNION ALL
         SELECT open_windows.window_start,
            open_windows.window_end,
            open_windows.window_time,
            open_windows.visitor,
            open_windows.count,
            open_windows.max,
            open_windows.is_partial,
            open_windows.emitted_at,
            false,
            true
           FROM windowstream.open_windows(NULL::public.visits) open_windows(window_start, window_end, window_time, visitor, count, max, is_partial, emitted_at)) windows
  WHERE ((windows." is_open" OR (NOT windows.is_partial) OR windows.is_final) AND windowstream.check_row_security('public.visits'::regclass));

COMMENT ON VIEW public.visits_live IS 'The fired and open windows of a windowstream view.';

COMMENT ON COLUMN public.visits_live.window_start IS 'The first instant of the window.';

COMMENT ON COLUMN public.visits_live.window_end IS 'The first instant after the window.';

COMMENT ON COLUMN public.visits_live.window_time IS 'The last instant of the window. Another view over this one is windowed by it.';

COMMENT ON COLUMN public.visits_live.is_partial IS 'The window had not fired when this row was made.';

COMMENT ON COLUMN public.visits_live.emitted_at IS 'When this row was last written.';

COMMENT ON COLUMN public.visits_live.is_final IS 'The window is closed, so this row will not change.';

CREATE TABLE public.visits_quarantine (
    quarantine_id bigint NOT NULL,
    reason text NOT NULL,
    event_time timestamp with time zone,
    watermark timestamp with time zone,
    source_row jsonb,
    detail text,
    quarantined_at timestamp with time zone NOT NULL,
    reconciled_at timestamp with time zone
);

COMMENT ON TABLE public.visits_quarantine IS 'The rows that a windowstream view left out, and why.';

COMMENT ON COLUMN public.visits_quarantine.quarantine_id IS 'Counts the quarantined rows.';

COMMENT ON COLUMN public.visits_quarantine.reason IS 'late, partly_late, future, invalid_time, no_match or error.';

COMMENT ON COLUMN public.visits_quarantine.event_time IS 'The row''s event time.';

COMMENT ON COLUMN public.visits_quarantine.watermark IS 'The watermark when the row arrived.';

COMMENT ON COLUMN public.visits_quarantine.source_row IS 'The columns that the query reads, the primary key and quarantine_columns.';

COMMENT ON COLUMN public.visits_quarantine.detail IS 'More about the reason, such as an error''s message.';

COMMENT ON COLUMN public.visits_quarantine.quarantined_at IS 'When the row was quarantined.';

COMMENT ON COLUMN public.visits_quarantine.reconciled_at IS 'When reconcile() counted the row after all.';

CREATE VIEW windowstream.definition_1 WITH (security_invoker='true') AS
 SELECT events.mood,
    count(*) AS n,
    sum((events.price)::numeric) AS total,
    max(events.note) AS max,
    public.either(events.id) AS either,
    max(events.moods) AS moods
   FROM public.events
  GROUP BY events.mood, (windowstream.tumble(events.ts, '00:00:10'::interval));

CREATE VIEW windowstream.definition_2 WITH (security_invoker='true') AS
 SELECT events.place,
    count(DISTINCT events.mood) AS count,
    stddev((events.price)::numeric) AS stddev,
    avg((events.id)::double precision) AS avg,
    min(events.mood) AS min,
    percentile_disc((0.5)::double precision) WITHIN GROUP (ORDER BY events.price) AS percentile_disc
   FROM public.events
  GROUP BY events.place, (windowstream.hop(events.ts, '00:00:10'::interval, '00:00:30'::interval));

CREATE VIEW windowstream.definition_3 WITH (security_invoker='true') AS
 SELECT events.note,
    sum(events.id) AS sum,
    string_agg((events.mood)::text, ''::text ORDER BY events.id) AS string_agg
   FROM public.events
  WHERE ((events.id % 5) = 0)
  GROUP BY events.note, (windowstream.cumulate(events.ts, '00:00:10'::interval, '00:01:00'::interval));

CREATE VIEW windowstream.definition_4 WITH (security_invoker='true') AS
 SELECT (events.id % 40) AS visitor,
    count(*) AS count,
    max((events.price)::numeric) AS max
   FROM public.events
  GROUP BY (events.id % 40), (windowstream.session(events.ts, '00:00:04'::interval));

CREATE VIEW windowstream.definition_5 WITH (security_invoker='true') AS
 SELECT tumbling.mood,
    sum(tumbling.n) AS n,
    sum(tumbling.total) AS total
   FROM public.tumbling
  GROUP BY tumbling.mood, (windowstream.tumble(tumbling.window_time, '00:01:00'::interval));

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_0 FOR VALUES WITH (modulus 2, remainder 0);

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_1 FOR VALUES WITH (modulus 2, remainder 1);

COPY public.events_0 (id, ts, mood, place, moods, price, note) FROM stdin;
1	2023-12-31 23:59:58.15+00	\N	(1,)	{NULL,sad}	46.45	n
2	2024-01-01 00:00:00.3+00	\N	(0,)	{NULL,sad}	19.36	nn
12	2023-12-31 23:59:59.8+00	glad	(0,glad)	{glad,sad}	35.95	nnn
13	2024-01-01 00:00:00.95+00	\N	(1,)	{NULL,sad}	1.65	nnnn
14	2024-01-01 00:00:01.1+00	\N	(0,)	{NULL,sad}	53.01	nnnnn
16	2024-01-01 00:00:01.4+00	calm	(0,calm)	{calm,sad}	10.53	nnnnnnn
17	2024-01-01 00:00:00.55+00	glad	(1,glad)	{glad,sad}	87.43	nnnnnnnn
18	2024-01-01 00:00:02.7+00	calm	(0,calm)	{calm,sad}	13.76	\N
23	2024-01-01 00:00:03.45+00	sad	(1,sad)	{sad,sad}	65.34	nnnnn
25	2024-01-01 00:00:02.75+00	\N	(1,)	{NULL,sad}	20.87	nnnnnnn
26	2024-01-01 00:00:02.9+00	sad	(0,sad)	{sad,sad}	48.94	nnnnnnnn
27	2024-01-01 00:00:02.05+00	sad	(1,sad)	{sad,sad}	42.31	\N
28	2024-01-01 00:00:04.2+00	sad	(0,sad)	{sad,sad}	6.83	n
30	2024-01-01 00:00:02.5+00	calm	(0,calm)	{calm,sad}	21.78	nnn
32	2024-01-01 00:00:03.8+00	sad	(0,sad)	{sad,sad}	31.66	nnnnn
34	2024-01-01 00:00:04.1+00	\N	(0,)	{NULL,sad}	22.99	nnnnnnn
39	2024-01-01 00:00:05.85+00	\N	(1,)	{NULL,sad}	87.57	nnn
42	2024-01-01 00:00:04.3+00	\N	(0,)	{NULL,sad}	83.94	nnnnnn
43	2024-01-01 00:00:04.45+00	\N	(1,)	{NULL,sad}	53.35	nnnnnnn
44	2024-01-01 00:00:06.6+00	calm	(0,calm)	{calm,sad}	1.79	nnnnnnnn
45	2024-01-01 00:00:06.75+00	sad	(1,sad)	{sad,sad}	2.51	\N
47	2024-01-01 00:00:05.05+00	sad	(1,sad)	{sad,sad}	24.37	nn
48	2024-01-01 00:00:06.2+00	glad	(0,glad)	{glad,sad}	0.24	nnn
49	2024-01-01 00:00:06.35+00	sad	(1,sad)	{sad,sad}	4.57	nnnn
50	2024-01-01 00:00:07.5+00	\N	(0,)	{NULL,sad}	72.95	nnnnn
51	2024-01-01 00:00:05.65+00	\N	(1,)	{NULL,sad}	85.50	nnnnnn
52	2024-01-01 00:00:06.8+00	glad	(0,glad)	{glad,sad}	18.14	nnnnnnn
53	2024-01-01 00:00:06.95+00	glad	(1,glad)	{glad,sad}	12.02	nnnnnnnn
54	2024-01-01 00:00:08.1+00	sad	(0,sad)	{sad,sad}	79.69	\N
59	2024-01-01 00:00:07.85+00	calm	(1,calm)	{calm,sad}	99.68	nnnnn
60	2024-01-01 00:00:09+00	glad	(0,glad)	{glad,sad}	37.79	nnnnnn
62	2024-01-01 00:00:09.3+00	sad	(0,sad)	{sad,sad}	47.86	nnnnnnnn
63	2024-01-01 00:00:07.45+00	calm	(1,calm)	{calm,sad}	14.11	\N
64	2024-01-01 00:00:08.6+00	\N	(0,)	{NULL,sad}	25.26	n
66	2024-01-01 00:00:07.9+00	\N	(0,)	{NULL,sad}	68.67	nnn
67	2024-01-01 00:00:08.05+00	glad	(1,glad)	{glad,sad}	30.03	nnnn
71	2024-01-01 00:00:09.65+00	calm	(1,calm)	{calm,sad}	89.65	nnnnnnnn
74	2024-01-01 00:00:10.1+00	glad	(0,glad)	{glad,sad}	1.03	nn
75	2024-01-01 00:00:11.25+00	sad	(1,sad)	{sad,sad}	82.22	nnn
77	2024-01-01 00:00:10.55+00	\N	(1,)	{NULL,sad}	78.24	nnnnn
79	2024-01-01 00:00:09.85+00	calm	(1,calm)	{calm,sad}	19.38	nnnnnnn
80	2024-01-01 00:00:12+00	\N	(0,)	{NULL,sad}	71.49	nnnnnnnn
81	2024-01-01 00:00:12.15+00	\N	(1,)	{NULL,sad}	0.51	\N
83	2024-01-01 00:00:11.45+00	glad	(1,glad)	{glad,sad}	41.77	nn
84	2024-01-01 00:00:12.6+00	calm	(0,calm)	{calm,sad}	10.73	nnn
85	2024-01-01 00:00:10.75+00	sad	(1,sad)	{sad,sad}	26.82	nnnn
87	2024-01-01 00:00:11.05+00	glad	(1,glad)	{glad,sad}	44.86	nnnnnn
88	2024-01-01 00:00:12.2+00	glad	(0,glad)	{glad,sad}	91.76	nnnnnnn
91	2024-01-01 00:00:12.65+00	glad	(1,glad)	{glad,sad}	76.32	n
93	2024-01-01 00:00:13.95+00	\N	(1,)	{NULL,sad}	80.35	nnn
94	2024-01-01 00:00:13.1+00	sad	(0,sad)	{sad,sad}	49.49	nnnn
99	2024-01-01 00:00:13.85+00	sad	(1,sad)	{sad,sad}	69.06	\N
101	2024-01-01 00:00:12.7+00	sad	(1,sad)	{sad,sad}	34.01	nn
102	2024-01-01 00:00:12.85+00	glad	(0,glad)	{glad,sad}	28.74	nnn
104	2024-01-01 00:00:15.15+00	glad	(0,glad)	{glad,sad}	21.21	nnnnn
107	2024-01-01 00:00:15.6+00	sad	(1,sad)	{sad,sad}	45.64	nnnnnnnn
108	2024-01-01 00:00:13.75+00	glad	(0,glad)	{glad,sad}	38.87	\N
112	2024-01-01 00:00:14.35+00	calm	(0,calm)	{calm,sad}	25.59	nnnn
113	2024-01-01 00:00:14.5+00	\N	(1,)	{NULL,sad}	33.62	nnnnn
114	2024-01-01 00:00:15.65+00	\N	(0,)	{NULL,sad}	34.32	nnnnnn
115	2024-01-01 00:00:14.8+00	glad	(1,glad)	{glad,sad}	73.64	nnnnnnn
117	2024-01-01 00:00:17.1+00	\N	(1,)	{NULL,sad}	35.62	\N
119	2024-01-01 00:00:15.4+00	glad	(1,glad)	{glad,sad}	75.88	nn
123	2024-01-01 00:00:18+00	calm	(1,calm)	{calm,sad}	33.75	nnnnnn
125	2024-01-01 00:00:17.3+00	\N	(1,)	{NULL,sad}	4.04	nnnnnnnn
126	2024-01-01 00:00:17.45+00	\N	(0,)	{NULL,sad}	36.83	\N
128	2024-01-01 00:00:16.75+00	glad	(0,glad)	{glad,sad}	90.86	nn
129	2024-01-01 00:00:16.9+00	glad	(1,glad)	{glad,sad}	73.31	nnn
131	2024-01-01 00:00:19.2+00	\N	(1,)	{NULL,sad}	51.18	nnnnn
133	2024-01-01 00:00:18.5+00	glad	(1,glad)	{glad,sad}	80.69	nnnnnnn
134	2024-01-01 00:00:18.65+00	calm	(0,calm)	{calm,sad}	89.34	nnnnnnnn
135	2024-01-01 00:00:17.8+00	sad	(1,sad)	{sad,sad}	68.21	\N
136	2024-01-01 00:00:18.95+00	\N	(0,)	{NULL,sad}	40.56	n
138	2024-01-01 00:00:18.25+00	glad	(0,glad)	{glad,sad}	31.60	nnn
139	2024-01-01 00:00:20.4+00	sad	(1,sad)	{sad,sad}	54.93	nnnn
140	2024-01-01 00:00:19.55+00	sad	(0,sad)	{sad,sad}	22.64	nnnnn
141	2024-01-01 00:00:18.7+00	glad	(1,glad)	{glad,sad}	8.46	nnnnnn
142	2024-01-01 00:00:20.85+00	\N	(0,)	{NULL,sad}	77.03	nnnnnnn
143	2024-01-01 00:00:19+00	sad	(1,sad)	{sad,sad}	22.36	nnnnnnnn
144	2024-01-01 00:00:20.15+00	\N	(0,)	{NULL,sad}	5.70	\N
146	2024-01-01 00:00:21.45+00	calm	(0,calm)	{calm,sad}	72.44	nn
149	2024-01-01 00:00:20.9+00	glad	(1,glad)	{glad,sad}	90.85	nnnnn
150	2024-01-01 00:00:21.05+00	calm	(0,calm)	{calm,sad}	86.54	nnnnnn
151	2024-01-01 00:00:22.2+00	calm	(1,calm)	{calm,sad}	61.78	nnnnnnn
152	2024-01-01 00:00:20.35+00	calm	(0,calm)	{calm,sad}	10.69	nnnnnnnn
153	2024-01-01 00:00:22.5+00	glad	(1,glad)	{glad,sad}	50.38	\N
155	2024-01-01 00:00:20.8+00	sad	(1,sad)	{sad,sad}	66.65	nn
156	2024-01-01 00:00:22.95+00	glad	(0,glad)	{glad,sad}	99.65	nnn
157	2024-01-01 00:00:23.1+00	\N	(1,)	{NULL,sad}	79.10	nnnn
158	2024-01-01 00:00:21.25+00	sad	(0,sad)	{sad,sad}	4.79	nnnnn
160	2024-01-01 00:00:21.55+00	sad	(0,sad)	{sad,sad}	8.11	nnnnnnn
165	2024-01-01 00:00:22.3+00	glad	(1,glad)	{glad,sad}	9.25	nnn
166	2024-01-01 00:00:22.45+00	glad	(0,glad)	{glad,sad}	41.56	nnnn
167	2024-01-01 00:00:24.6+00	\N	(1,)	{NULL,sad}	38.60	nnnnn
168	2024-01-01 00:00:22.75+00	sad	(0,sad)	{sad,sad}	67.97	nnnnnn
170	2024-01-01 00:00:25.05+00	\N	(0,)	{NULL,sad}	90.30	nnnnnnnn
171	2024-01-01 00:00:23.2+00	glad	(1,glad)	{glad,sad}	8.21	\N
172	2024-01-01 00:00:24.35+00	calm	(0,calm)	{calm,sad}	41.41	n
174	2024-01-01 00:00:23.65+00	calm	(0,calm)	{calm,sad}	70.12	nnn
176	2024-01-01 00:00:25.95+00	sad	(0,sad)	{sad,sad}	24.04	nnnnn
178	2024-01-01 00:00:26.25+00	sad	(0,sad)	{sad,sad}	38.37	nnnnnnn
179	2024-01-01 00:00:25.4+00	glad	(1,glad)	{glad,sad}	31.54	nnnnnnnn
180	2024-01-01 00:00:24.55+00	\N	(0,)	{NULL,sad}	51.12	\N
183	2024-01-01 00:00:27+00	calm	(1,calm)	{calm,sad}	19.69	nnn
185	2024-01-01 00:00:26.3+00	glad	(1,glad)	{glad,sad}	52.54	nnnnn
186	2024-01-01 00:00:26.45+00	sad	(0,sad)	{sad,sad}	35.92	nnnnnn
187	2024-01-01 00:00:26.6+00	\N	(1,)	{NULL,sad}	82.36	nnnnnnn
188	2024-01-01 00:00:26.75+00	\N	(0,)	{NULL,sad}	33.02	nnnnnnnn
189	2024-01-01 00:00:27.9+00	\N	(1,)	{NULL,sad}	46.66	\N
192	2024-01-01 00:00:26.35+00	calm	(0,calm)	{calm,sad}	19.83	nnn
194	2024-01-01 00:00:26.65+00	sad	(0,sad)	{sad,sad}	82.77	nnnnn
197	2024-01-01 00:00:27.1+00	\N	(1,)	{NULL,sad}	51.88	nnnnnnnn
198	2024-01-01 00:00:29.25+00	\N	(0,)	{NULL,sad}	39.40	\N
201	2024-01-01 00:00:29.7+00	sad	(1,sad)	{sad,sad}	89.13	nnn
202	2024-01-01 00:00:29.85+00	glad	(0,glad)	{glad,sad}	99.11	nnnn
203	2024-01-01 00:00:30+00	\N	(1,)	{NULL,sad}	26.90	nnnnn
204	2024-01-01 00:00:29.15+00	glad	(0,glad)	{glad,sad}	46.82	nnnnnn
205	2024-01-01 00:00:30.3+00	sad	(1,sad)	{sad,sad}	71.15	nnnnnnn
206	2024-01-01 00:00:30.45+00	\N	(0,)	{NULL,sad}	18.17	nnnnnnnn
207	2024-01-01 00:00:30.6+00	\N	(1,)	{NULL,sad}	21.31	\N
208	2024-01-01 00:00:30.75+00	glad	(0,glad)	{glad,sad}	10.10	n
209	2024-01-01 00:00:28.9+00	sad	(1,sad)	{sad,sad}	21.65	nn
210	2024-01-01 00:00:31.05+00	calm	(0,calm)	{calm,sad}	97.44	nnn
212	2024-01-01 00:00:31.35+00	\N	(0,)	{NULL,sad}	55.35	nnnnn
213	2024-01-01 00:00:29.5+00	sad	(1,sad)	{sad,sad}	47.65	nnnnnn
214	2024-01-01 00:00:29.65+00	\N	(0,)	{NULL,sad}	39.99	nnnnnnn
215	2024-01-01 00:00:29.8+00	sad	(1,sad)	{sad,sad}	76.76	nnnnnnnn
216	2024-01-01 00:00:30.95+00	calm	(0,calm)	{calm,sad}	85.47	\N
219	2024-01-01 00:00:32.4+00	sad	(1,sad)	{sad,sad}	65.55	nnn
222	2024-01-01 00:00:31.85+00	calm	(0,calm)	{calm,sad}	39.17	nnnnnn
223	2024-01-01 00:00:33+00	sad	(1,sad)	{sad,sad}	96.57	nnnnnnn
225	2024-01-01 00:00:33.3+00	\N	(1,)	{NULL,sad}	97.74	\N
226	2024-01-01 00:00:32.45+00	\N	(0,)	{NULL,sad}	83.43	n
227	2024-01-01 00:00:32.6+00	\N	(1,)	{NULL,sad}	91.61	nn
229	2024-01-01 00:00:31.9+00	\N	(1,)	{NULL,sad}	83.76	nnnn
230	2024-01-01 00:00:33.05+00	\N	(0,)	{NULL,sad}	57.50	nnnnn
232	2024-01-01 00:00:33.35+00	glad	(0,glad)	{glad,sad}	87.49	nnnnnnn
236	2024-01-01 00:00:33.95+00	calm	(0,calm)	{calm,sad}	94.32	nn
238	2024-01-01 00:00:34.25+00	\N	(0,)	{NULL,sad}	72.11	nnnn
239	2024-01-01 00:00:35.4+00	calm	(1,calm)	{calm,sad}	20.55	nnnnn
240	2024-01-01 00:00:35.55+00	calm	(0,calm)	{calm,sad}	66.05	nnnnnn
242	2024-01-01 00:00:34.85+00	calm	(0,calm)	{calm,sad}	5.19	nnnnnnnn
247	2024-01-01 00:00:35.6+00	\N	(1,)	{NULL,sad}	36.45	nnnn
248	2024-01-01 00:00:36.75+00	\N	(0,)	{NULL,sad}	45.19	nnnnn
251	2024-01-01 00:00:35.2+00	\N	(1,)	{NULL,sad}	86.57	nnnnnnnn
252	2024-01-01 00:00:35.35+00	sad	(0,sad)	{sad,sad}	63.11	\N
255	2024-01-01 00:00:35.8+00	glad	(1,glad)	{glad,sad}	60.27	nnn
256	2024-01-01 00:00:37.95+00	calm	(0,calm)	{calm,sad}	31.85	nnnn
261	2024-01-01 00:00:36.7+00	glad	(1,glad)	{glad,sad}	29.28	\N
262	2024-01-01 00:00:37.85+00	\N	(0,)	{NULL,sad}	36.38	n
263	2024-01-01 00:00:39+00	glad	(1,glad)	{glad,sad}	87.91	nn
266	2024-01-01 00:00:38.45+00	sad	(0,sad)	{sad,sad}	76.71	nnnnn
267	2024-01-01 00:00:39.6+00	glad	(1,glad)	{glad,sad}	86.68	nnnnnn
270	2024-01-01 00:00:38.05+00	\N	(0,)	{NULL,sad}	88.22	\N
275	2024-01-01 00:00:40.8+00	glad	(1,glad)	{glad,sad}	30.35	nnnnn
277	2024-01-01 00:00:41.1+00	glad	(1,glad)	{glad,sad}	40.67	nnnnnnn
283	2024-01-01 00:00:40+00	\N	(1,)	{NULL,sad}	38.43	nnnn
284	2024-01-01 00:00:41.15+00	glad	(0,glad)	{glad,sad}	10.47	nnnnn
292	2024-01-01 00:00:43.35+00	\N	(0,)	{NULL,sad}	93.72	nnnn
294	2024-01-01 00:00:41.65+00	glad	(0,glad)	{glad,sad}	81.27	nnnnnn
296	2024-01-01 00:00:41.95+00	\N	(0,)	{NULL,sad}	7.01	nnnnnnnn
297	2024-01-01 00:00:44.1+00	calm	(1,calm)	{calm,sad}	59.90	\N
298	2024-01-01 00:00:43.25+00	\N	(0,)	{NULL,sad}	20.62	n
299	2024-01-01 00:00:42.4+00	sad	(1,sad)	{sad,sad}	68.46	nn
300	2024-01-01 00:00:44.55+00	glad	(0,glad)	{glad,sad}	1.12	nnn
302	2024-01-01 00:00:47.55+00	calm	(0,calm)	{calm,sad}	8.72	nnnnn
305	2024-01-01 00:00:50.05+00	sad	(1,sad)	{sad,sad}	8.13	nnnnnnnn
306	2024-01-01 00:00:51.55+00	\N	(0,)	{NULL,sad}	57.34	\N
307	2024-01-01 00:00:53.05+00	\N	(1,)	{NULL,sad}	20.52	n
308	2024-01-01 00:00:55.55+00	\N	(0,)	{NULL,sad}	71.49	nn
312	2024-01-01 00:00:57.6+00	sad	(0,sad)	{sad,sad}	28.13	nnnnnn
314	2024-01-01 00:00:58.65+00	\N	(0,)	{NULL,sad}	99.06	nnnnnnnn
316	2024-01-01 00:00:59.7+00	glad	(0,glad)	{glad,sad}	9.42	n
317	2024-01-01 00:00:59.725+00	\N	(1,)	{NULL,sad}	0.03	nn
321	2024-01-01 00:00:59.825+00	sad	(1,sad)	{sad,sad}	77.51	nnnnnn
324	2024-01-01 00:00:59.9+00	\N	(0,)	{NULL,sad}	35.33	\N
325	2024-01-01 00:00:58.925+00	sad	(1,sad)	{sad,sad}	95.72	n
326	2024-01-01 00:00:57.95+00	calm	(0,calm)	{calm,sad}	55.14	nn
330	2024-01-01 00:00:59.05+00	glad	(0,glad)	{glad,sad}	41.64	nnnnnn
331	2024-01-01 00:00:59.075+00	\N	(1,)	{NULL,sad}	40.61	nnnnnnn
332	2024-01-01 00:00:59.1+00	glad	(0,glad)	{glad,sad}	85.62	nnnnnnnn
336	2024-01-01 00:00:59.2+00	sad	(0,sad)	{sad,sad}	81.39	nnn
338	2024-01-01 00:00:58.25+00	calm	(0,calm)	{calm,sad}	41.64	nnnnn
340	2024-01-01 00:01:00.3+00	calm	(0,calm)	{calm,sad}	87.29	nnnnnnn
343	2024-01-01 00:00:58.375+00	sad	(1,sad)	{sad,sad}	96.80	n
344	2024-01-01 00:00:59.4+00	calm	(0,calm)	{calm,sad}	53.88	nn
345	2024-01-01 00:00:58.425+00	sad	(1,sad)	{sad,sad}	47.02	nnn
346	2024-01-01 00:00:59.45+00	glad	(0,glad)	{glad,sad}	89.65	nnnn
347	2024-01-01 00:01:00.475+00	calm	(1,calm)	{calm,sad}	40.47	nnnnn
350	2024-01-01 00:00:59.55+00	sad	(0,sad)	{sad,sad}	98.13	nnnnnnnn
351	2024-01-01 00:00:58.575+00	glad	(1,glad)	{glad,sad}	70.78	\N
354	2024-01-01 00:01:00.65+00	\N	(0,)	{NULL,sad}	19.84	nnn
357	2024-01-01 00:00:58.725+00	sad	(1,sad)	{sad,sad}	28.82	nnnnnn
359	2024-01-01 00:01:00.775+00	glad	(1,glad)	{glad,sad}	51.51	nnnnnnnn
361	2024-01-01 00:01:00.825+00	sad	(1,sad)	{sad,sad}	69.78	n
362	2024-01-01 00:00:59.85+00	\N	(0,)	{NULL,sad}	73.71	nn
365	2024-01-01 00:01:00.925+00	glad	(1,glad)	{glad,sad}	84.74	nnnnn
366	2024-01-01 00:01:00.95+00	glad	(0,glad)	{glad,sad}	3.06	nnnnnn
367	2024-01-01 00:00:59.975+00	\N	(1,)	{NULL,sad}	95.30	nnnnnnn
370	2024-01-01 00:00:59.05+00	calm	(0,calm)	{calm,sad}	64.09	n
371	2024-01-01 00:01:01.075+00	calm	(1,calm)	{calm,sad}	81.81	nn
372	2024-01-01 00:00:59.1+00	calm	(0,calm)	{calm,sad}	69.90	nnn
375	2024-01-01 00:00:59.175+00	\N	(1,)	{NULL,sad}	10.29	nnnnnn
376	2024-01-01 00:01:01.2+00	glad	(0,glad)	{glad,sad}	61.98	nnnnnnn
378	2024-01-01 00:01:01.25+00	\N	(0,)	{NULL,sad}	97.66	\N
379	2024-01-01 00:00:59.275+00	sad	(1,sad)	{sad,sad}	12.99	n
380	2024-01-01 00:00:59.3+00	\N	(0,)	{NULL,sad}	33.27	nn
382	2024-01-01 00:01:01.35+00	glad	(0,glad)	{glad,sad}	7.12	nnnn
383	2024-01-01 00:01:00.375+00	calm	(1,calm)	{calm,sad}	3.05	nnnnn
384	2024-01-01 00:00:59.4+00	sad	(0,sad)	{sad,sad}	37.10	nnnnnn
385	2024-01-01 00:01:01.425+00	\N	(1,)	{NULL,sad}	35.47	nnnnnnn
386	2024-01-01 00:00:59.45+00	sad	(0,sad)	{sad,sad}	18.93	nnnnnnnn
387	2024-01-01 00:00:59.475+00	sad	(1,sad)	{sad,sad}	58.04	\N
388	2024-01-01 00:01:01.5+00	glad	(0,glad)	{glad,sad}	96.91	n
390	2024-01-01 00:01:01.55+00	calm	(0,calm)	{calm,sad}	16.16	nnn
391	2024-01-01 00:00:59.575+00	calm	(1,calm)	{calm,sad}	43.66	nnnn
393	2024-01-01 00:01:01.625+00	sad	(1,sad)	{sad,sad}	82.40	nnnnnn
395	2024-01-01 00:01:00.675+00	calm	(1,calm)	{calm,sad}	17.18	nnnnnnnn
401	2024-01-01 00:01:00.825+00	glad	(1,glad)	{glad,sad}	32.25	nnnnn
402	2024-01-01 00:00:59.85+00	\N	(0,)	{NULL,sad}	16.61	nnnnnn
403	2024-01-01 00:00:59.875+00	sad	(1,sad)	{sad,sad}	55.38	nnnnnnn
405	2024-01-01 00:01:00.925+00	sad	(1,sad)	{sad,sad}	64.23	\N
407	2024-01-01 00:01:01.975+00	\N	(1,)	{NULL,sad}	89.96	nn
409	2024-01-01 00:01:01.025+00	\N	(1,)	{NULL,sad}	11.11	nnnn
410	2024-01-01 00:01:00.05+00	sad	(0,sad)	{sad,sad}	32.62	nnnnn
411	2024-01-01 00:01:02.075+00	sad	(1,sad)	{sad,sad}	11.06	nnnnnn
416	2024-01-01 00:01:02.2+00	calm	(0,calm)	{calm,sad}	32.94	nn
417	2024-01-01 00:01:00.225+00	glad	(1,glad)	{glad,sad}	2.64	nnn
418	2024-01-01 00:01:00.25+00	calm	(0,calm)	{calm,sad}	39.47	nnnn
419	2024-01-01 00:01:00.275+00	\N	(1,)	{NULL,sad}	37.16	nnnnn
420	2024-01-01 00:01:02.3+00	sad	(0,sad)	{sad,sad}	12.03	nnnnnn
422	2024-01-01 00:01:02.35+00	\N	(0,)	{NULL,sad}	57.23	nnnnnnnn
425	2024-01-01 00:01:00.425+00	glad	(1,glad)	{glad,sad}	20.51	nn
427	2024-01-01 00:01:00.475+00	glad	(1,glad)	{glad,sad}	63.39	nnnn
428	2024-01-01 00:01:02.5+00	\N	(0,)	{NULL,sad}	69.38	nnnnn
429	2024-01-01 00:01:00.525+00	\N	(1,)	{NULL,sad}	6.08	nnnnnn
431	2024-01-01 00:01:00.575+00	calm	(1,calm)	{calm,sad}	29.09	nnnnnnnn
433	2024-01-01 00:01:02.625+00	sad	(1,sad)	{sad,sad}	49.05	n
437	2024-01-01 00:01:02.725+00	\N	(1,)	{NULL,sad}	87.45	nnnnn
439	2024-01-01 00:01:02.775+00	\N	(1,)	{NULL,sad}	40.03	nnnnnnn
441	2024-01-01 00:01:00.825+00	calm	(1,calm)	{calm,sad}	11.02	\N
444	2024-01-01 00:01:01.9+00	glad	(0,glad)	{glad,sad}	8.43	nnn
447	2024-01-01 00:01:01.975+00	glad	(1,glad)	{glad,sad}	92.07	nnnnnn
451	2024-01-01 00:01:03.075+00	sad	(1,sad)	{sad,sad}	11.75	n
454	2024-01-01 00:01:01.15+00	\N	(0,)	{NULL,sad}	0.90	nnnn
456	2024-01-01 00:01:02.2+00	\N	(0,)	{NULL,sad}	95.02	nnnnnn
457	2024-01-01 00:01:03.225+00	sad	(1,sad)	{sad,sad}	40.43	nnnnnnn
458	2024-01-01 00:01:02.25+00	\N	(0,)	{NULL,sad}	23.64	nnnnnnnn
459	2024-01-01 00:01:02.275+00	calm	(1,calm)	{calm,sad}	36.59	\N
460	2024-01-01 00:01:03.3+00	glad	(0,glad)	{glad,sad}	28.36	n
461	2024-01-01 00:01:03.325+00	calm	(1,calm)	{calm,sad}	27.97	nn
464	2024-01-01 00:01:01.4+00	\N	(0,)	{NULL,sad}	0.89	nnnnn
465	2024-01-01 00:01:03.425+00	sad	(1,sad)	{sad,sad}	83.31	nnnnnn
467	2024-01-01 00:01:01.475+00	calm	(1,calm)	{calm,sad}	29.89	nnnnnnnn
469	2024-01-01 00:01:01.525+00	sad	(1,sad)	{sad,sad}	53.52	n
470	2024-01-01 00:01:01.55+00	sad	(0,sad)	{sad,sad}	28.47	nn
472	2024-01-01 00:01:03.6+00	sad	(0,sad)	{sad,sad}	96.31	nnnn
473	2024-01-01 00:01:03.625+00	sad	(1,sad)	{sad,sad}	28.33	nnnnn
477	2024-01-01 00:01:02.725+00	sad	(1,sad)	{sad,sad}	77.75	\N
478	2024-01-01 00:01:03.75+00	glad	(0,glad)	{glad,sad}	10.50	n
479	2024-01-01 00:01:02.775+00	sad	(1,sad)	{sad,sad}	77.73	nn
480	2024-01-01 00:01:02.8+00	\N	(0,)	{NULL,sad}	99.91	nnn
481	2024-01-01 00:01:02.825+00	glad	(1,glad)	{glad,sad}	81.40	nnnn
488	2024-01-01 00:01:04+00	glad	(0,glad)	{glad,sad}	14.24	nn
490	2024-01-01 00:01:02.05+00	glad	(0,glad)	{glad,sad}	88.25	nnnn
492	2024-01-01 00:01:04.1+00	sad	(0,sad)	{sad,sad}	49.82	nnnnnn
493	2024-01-01 00:01:03.125+00	\N	(1,)	{NULL,sad}	6.35	nnnnnnn
498	2024-01-01 00:01:03.25+00	\N	(0,)	{NULL,sad}	75.11	nnn
501	2024-01-01 00:01:04.325+00	sad	(1,sad)	{sad,sad}	84.89	nnnnnn
502	2024-01-01 00:01:02.35+00	glad	(0,glad)	{glad,sad}	12.26	nnnnnnn
505	2024-01-01 00:01:04.425+00	\N	(1,)	{NULL,sad}	74.27	n
506	2024-01-01 00:01:04.45+00	calm	(0,calm)	{calm,sad}	85.67	nn
507	2024-01-01 00:01:02.475+00	\N	(1,)	{NULL,sad}	67.32	nnn
508	2024-01-01 00:01:03.5+00	\N	(0,)	{NULL,sad}	73.72	nnnn
509	2024-01-01 00:01:04.525+00	calm	(1,calm)	{calm,sad}	61.91	nnnnn
511	2024-01-01 00:01:03.575+00	sad	(1,sad)	{sad,sad}	7.74	nnnnnnn
513	2024-01-01 00:01:02.625+00	\N	(1,)	{NULL,sad}	29.89	\N
515	2024-01-01 00:01:03.675+00	sad	(1,sad)	{sad,sad}	27.09	nn
516	2024-01-01 00:01:02.7+00	glad	(0,glad)	{glad,sad}	92.25	nnn
517	2024-01-01 00:01:04.725+00	\N	(1,)	{NULL,sad}	43.11	nnnn
518	2024-01-01 00:01:04.75+00	sad	(0,sad)	{sad,sad}	51.27	nnnnn
519	2024-01-01 00:01:03.775+00	\N	(1,)	{NULL,sad}	11.78	nnnnnn
521	2024-01-01 00:01:03.825+00	glad	(1,glad)	{glad,sad}	78.44	nnnnnnnn
524	2024-01-01 00:01:03.9+00	sad	(0,sad)	{sad,sad}	24.28	nn
527	2024-01-01 00:01:03.975+00	glad	(1,glad)	{glad,sad}	43.62	nnnnn
531	2024-01-01 00:01:05.075+00	glad	(1,glad)	{glad,sad}	27.14	\N
532	2024-01-01 00:01:05.1+00	\N	(0,)	{NULL,sad}	59.52	n
536	2024-01-01 00:01:03.2+00	sad	(0,sad)	{sad,sad}	19.20	nnnnn
537	2024-01-01 00:01:05.225+00	calm	(1,calm)	{calm,sad}	56.93	nnnnnn
538	2024-01-01 00:01:04.25+00	\N	(0,)	{NULL,sad}	73.19	nnnnnnn
539	2024-01-01 00:01:04.275+00	glad	(1,glad)	{glad,sad}	69.06	nnnnnnnn
542	2024-01-01 00:01:05.35+00	sad	(0,sad)	{sad,sad}	71.11	nn
543	2024-01-01 00:01:03.375+00	calm	(1,calm)	{calm,sad}	8.03	nnn
546	2024-01-01 00:01:04.45+00	sad	(0,sad)	{sad,sad}	13.17	nnnnnn
547	2024-01-01 00:01:04.475+00	glad	(1,glad)	{glad,sad}	7.15	nnnnnnn
548	2024-01-01 00:01:03.5+00	calm	(0,calm)	{calm,sad}	66.05	nnnnnnnn
551	2024-01-01 00:01:03.575+00	calm	(1,calm)	{calm,sad}	6.00	nn
552	2024-01-01 00:01:05.6+00	calm	(0,calm)	{calm,sad}	2.54	nnn
554	2024-01-01 00:01:05.65+00	\N	(0,)	{NULL,sad}	29.66	nnnnn
559	2024-01-01 00:01:03.775+00	calm	(1,calm)	{calm,sad}	88.58	n
560	2024-01-01 00:01:03.8+00	sad	(0,sad)	{sad,sad}	70.32	nn
562	2024-01-01 00:01:05.85+00	sad	(0,sad)	{sad,sad}	35.07	nnnn
564	2024-01-01 00:01:04.9+00	\N	(0,)	{NULL,sad}	51.81	nnnnnn
565	2024-01-01 00:01:05.925+00	\N	(1,)	{NULL,sad}	58.23	nnnnnnn
570	2024-01-01 00:01:05.05+00	\N	(0,)	{NULL,sad}	25.31	nnn
571	2024-01-01 00:01:05.075+00	\N	(1,)	{NULL,sad}	63.58	nnnn
572	2024-01-01 00:01:05.1+00	calm	(0,calm)	{calm,sad}	21.92	nnnnn
576	2024-01-01 00:01:04.2+00	sad	(0,sad)	{sad,sad}	65.71	\N
579	2024-01-01 00:01:05.275+00	\N	(1,)	{NULL,sad}	32.25	nnn
581	2024-01-01 00:01:06.325+00	\N	(1,)	{NULL,sad}	4.18	nnnnn
582	2024-01-01 00:01:06.35+00	sad	(0,sad)	{sad,sad}	80.66	nnnnnn
584	2024-01-01 00:01:06.4+00	sad	(0,sad)	{sad,sad}	86.17	nnnnnnnn
586	2024-01-01 00:01:06.45+00	\N	(0,)	{NULL,sad}	97.68	n
591	2024-01-01 00:01:04.575+00	calm	(1,calm)	{calm,sad}	1.02	nnnnnn
593	2024-01-01 00:01:06.625+00	\N	(1,)	{NULL,sad}	99.27	nnnnnnnn
594	2024-01-01 00:01:05.65+00	glad	(0,glad)	{glad,sad}	27.92	\N
596	2024-01-01 00:01:05.7+00	calm	(0,calm)	{calm,sad}	88.15	nn
599	2024-01-01 00:01:05.775+00	\N	(1,)	{NULL,sad}	56.45	nnnnn
601	2024-01-01 00:01:06.825+00	sad	(1,sad)	{sad,sad}	96.56	nnnnnnn
604	2024-01-01 00:01:06.9+00	\N	(0,)	{NULL,sad}	92.70	n
605	2024-01-01 00:01:05.925+00	sad	(1,sad)	{sad,sad}	3.97	nn
606	2024-01-01 00:01:06.95+00	sad	(0,sad)	{sad,sad}	92.23	nnn
607	2024-01-01 00:01:05.975+00	\N	(1,)	{NULL,sad}	5.04	nnnn
608	2024-01-01 00:01:05+00	\N	(0,)	{NULL,sad}	11.31	nnnnn
611	2024-01-01 00:01:05.075+00	sad	(1,sad)	{sad,sad}	22.24	nnnnnnnn
612	2024-01-01 00:01:06.1+00	\N	(0,)	{NULL,sad}	62.27	\N
614	2024-01-01 00:01:07.15+00	sad	(0,sad)	{sad,sad}	29.38	nn
615	2024-01-01 00:01:05.175+00	glad	(1,glad)	{glad,sad}	41.33	nnn
619	2024-01-01 00:01:06.275+00	\N	(1,)	{NULL,sad}	95.46	nnnnnnn
620	2024-01-01 00:01:06.3+00	\N	(0,)	{NULL,sad}	88.36	nnnnnnnn
621	2024-01-01 00:01:07.325+00	calm	(1,calm)	{calm,sad}	42.01	\N
622	2024-01-01 00:01:06.35+00	calm	(0,calm)	{calm,sad}	85.63	n
626	2024-01-01 00:01:07.45+00	calm	(0,calm)	{calm,sad}	48.77	nnnnn
627	2024-01-01 00:01:07.475+00	\N	(1,)	{NULL,sad}	70.90	nnnnnn
633	2024-01-01 00:01:07.625+00	\N	(1,)	{NULL,sad}	50.49	nnn
634	2024-01-01 00:01:05.65+00	calm	(0,calm)	{calm,sad}	7.07	nnnn
637	2024-01-01 00:01:06.725+00	glad	(1,glad)	{glad,sad}	12.23	nnnnnnn
639	2024-01-01 00:01:05.775+00	glad	(1,glad)	{glad,sad}	21.56	\N
640	2024-01-01 00:01:05.8+00	sad	(0,sad)	{sad,sad}	63.55	n
642	2024-01-01 00:01:06.85+00	glad	(0,glad)	{glad,sad}	60.02	nnn
643	2024-01-01 00:01:06.875+00	\N	(1,)	{NULL,sad}	23.75	nnnn
644	2024-01-01 00:01:05.9+00	calm	(0,calm)	{calm,sad}	27.06	nnnnn
645	2024-01-01 00:01:06.925+00	sad	(1,sad)	{sad,sad}	27.12	nnnnnn
646	2024-01-01 00:01:07.95+00	calm	(0,calm)	{calm,sad}	36.89	nnnnnnn
648	2024-01-01 00:01:06+00	\N	(0,)	{NULL,sad}	56.03	\N
649	2024-01-01 00:01:08.025+00	glad	(1,glad)	{glad,sad}	64.52	n
650	2024-01-01 00:01:06.05+00	\N	(0,)	{NULL,sad}	28.69	nn
654	2024-01-01 00:01:08.15+00	glad	(0,glad)	{glad,sad}	4.32	nnnnnn
656	2024-01-01 00:01:08.2+00	sad	(0,sad)	{sad,sad}	8.88	nnnnnnnn
658	2024-01-01 00:01:06.25+00	glad	(0,glad)	{glad,sad}	45.85	n
659	2024-01-01 00:01:07.275+00	\N	(1,)	{NULL,sad}	96.99	nn
662	2024-01-01 00:01:08.35+00	glad	(0,glad)	{glad,sad}	1.66	nnnnn
663	2024-01-01 00:01:07.375+00	calm	(1,calm)	{calm,sad}	4.96	nnnnnn
665	2024-01-01 00:01:08.425+00	\N	(1,)	{NULL,sad}	4.75	nnnnnnnn
668	2024-01-01 00:01:06.5+00	glad	(0,glad)	{glad,sad}	80.87	nn
671	2024-01-01 00:01:07.575+00	calm	(1,calm)	{calm,sad}	13.94	nnnnn
674	2024-01-01 00:01:06.65+00	\N	(0,)	{NULL,sad}	94.86	nnnnnnnn
676	2024-01-01 00:01:07.7+00	glad	(0,glad)	{glad,sad}	5.96	n
678	2024-01-01 00:01:06.75+00	\N	(0,)	{NULL,sad}	37.06	nnn
679	2024-01-01 00:01:07.775+00	\N	(1,)	{NULL,sad}	84.39	nnnn
680	2024-01-01 00:01:07.8+00	sad	(0,sad)	{sad,sad}	89.68	nnnnn
682	2024-01-01 00:01:07.85+00	sad	(0,sad)	{sad,sad}	3.68	nnnnnnn
683	2024-01-01 00:01:06.875+00	calm	(1,calm)	{calm,sad}	96.51	nnnnnnnn
687	2024-01-01 00:01:08.975+00	\N	(1,)	{NULL,sad}	41.63	nnn
688	2024-01-01 00:01:07+00	\N	(0,)	{NULL,sad}	53.77	nnnn
689	2024-01-01 00:01:08.025+00	glad	(1,glad)	{glad,sad}	15.13	nnnnn
691	2024-01-01 00:01:09.075+00	glad	(1,glad)	{glad,sad}	92.31	nnnnnnn
692	2024-01-01 00:01:09.1+00	glad	(0,glad)	{glad,sad}	60.29	nnnnnnnn
695	2024-01-01 00:01:09.175+00	sad	(1,sad)	{sad,sad}	89.08	nn
696	2024-01-01 00:01:08.2+00	glad	(0,glad)	{glad,sad}	63.17	nnn
698	2024-01-01 00:01:08.25+00	calm	(0,calm)	{calm,sad}	41.85	nnnnn
699	2024-01-01 00:01:08.275+00	glad	(1,glad)	{glad,sad}	8.72	nnnnnn
700	2024-01-01 00:01:08.3+00	sad	(0,sad)	{sad,sad}	48.35	nnnnnnn
701	2024-01-01 00:01:07.325+00	calm	(1,calm)	{calm,sad}	44.79	nnnnnnnn
702	2024-01-01 00:01:09.35+00	sad	(0,sad)	{sad,sad}	82.24	\N
705	2024-01-01 00:01:09.425+00	\N	(1,)	{NULL,sad}	19.74	nnn
706	2024-01-01 00:01:07.45+00	sad	(0,sad)	{sad,sad}	22.51	nnnn
708	2024-01-01 00:01:08.5+00	glad	(0,glad)	{glad,sad}	10.38	nnnnnn
710	2024-01-01 00:01:09.55+00	sad	(0,sad)	{sad,sad}	9.56	nnnnnnnn
711	2024-01-01 00:01:07.575+00	sad	(1,sad)	{sad,sad}	40.19	\N
712	2024-01-01 00:01:07.6+00	\N	(0,)	{NULL,sad}	88.73	n
713	2024-01-01 00:01:08.625+00	\N	(1,)	{NULL,sad}	56.83	nn
715	2024-01-01 00:01:07.675+00	sad	(1,sad)	{sad,sad}	9.18	nnnn
716	2024-01-01 00:01:09.7+00	sad	(0,sad)	{sad,sad}	99.08	nnnnn
720	2024-01-01 00:01:08.8+00	sad	(0,sad)	{sad,sad}	39.14	\N
721	2024-01-01 00:01:07.825+00	calm	(1,calm)	{calm,sad}	88.42	n
722	2024-01-01 00:01:07.85+00	calm	(0,calm)	{calm,sad}	83.70	nn
723	2024-01-01 00:01:07.875+00	sad	(1,sad)	{sad,sad}	29.19	nnn
728	2024-01-01 00:01:09+00	sad	(0,sad)	{sad,sad}	51.89	nnnnnnnn
730	2024-01-01 00:01:10.05+00	glad	(0,glad)	{glad,sad}	65.06	n
731	2024-01-01 00:01:09.075+00	calm	(1,calm)	{calm,sad}	56.82	nn
732	2024-01-01 00:01:09.1+00	glad	(0,glad)	{glad,sad}	97.67	nnn
733	2024-01-01 00:01:10.125+00	sad	(1,sad)	{sad,sad}	27.17	nnnn
734	2024-01-01 00:01:08.15+00	glad	(0,glad)	{glad,sad}	33.73	nnnnn
736	2024-01-01 00:01:08.2+00	calm	(0,calm)	{calm,sad}	27.42	nnnnnnn
738	2024-01-01 00:01:09.25+00	\N	(0,)	{NULL,sad}	94.95	\N
739	2024-01-01 00:01:09.275+00	\N	(1,)	{NULL,sad}	92.78	n
741	2024-01-01 00:01:08.325+00	\N	(1,)	{NULL,sad}	68.47	nnn
747	2024-01-01 00:01:10.475+00	calm	(1,calm)	{calm,sad}	3.64	\N
749	2024-01-01 00:01:09.525+00	calm	(1,calm)	{calm,sad}	75.55	nn
750	2024-01-01 00:01:08.55+00	calm	(0,calm)	{calm,sad}	22.17	nnn
752	2024-01-01 00:01:08.6+00	sad	(0,sad)	{sad,sad}	76.45	nnnnn
753	2024-01-01 00:01:08.625+00	sad	(1,sad)	{sad,sad}	19.15	nnnnnn
754	2024-01-01 00:01:09.65+00	calm	(0,calm)	{calm,sad}	53.78	nnnnnnn
758	2024-01-01 00:01:10.75+00	glad	(0,glad)	{glad,sad}	77.65	nn
759	2024-01-01 00:01:09.775+00	sad	(1,sad)	{sad,sad}	72.35	nnn
761	2024-01-01 00:01:09.825+00	calm	(1,calm)	{calm,sad}	6.23	nnnnn
763	2024-01-01 00:01:10.875+00	calm	(1,calm)	{calm,sad}	31.61	nnnnnnn
764	2024-01-01 00:01:08.9+00	calm	(0,calm)	{calm,sad}	36.65	nnnnnnnn
766	2024-01-01 00:01:10.95+00	glad	(0,glad)	{glad,sad}	75.49	n
767	2024-01-01 00:01:10.975+00	calm	(1,calm)	{calm,sad}	11.40	nn
768	2024-01-01 00:01:10+00	sad	(0,sad)	{sad,sad}	84.72	nnn
772	2024-01-01 00:01:09.1+00	\N	(0,)	{NULL,sad}	8.88	nnnnnnn
773	2024-01-01 00:01:11.125+00	\N	(1,)	{NULL,sad}	10.43	nnnnnnnn
774	2024-01-01 00:01:09.15+00	\N	(0,)	{NULL,sad}	63.38	\N
775	2024-01-01 00:01:09.175+00	\N	(1,)	{NULL,sad}	30.43	n
776	2024-01-01 00:01:11.2+00	glad	(0,glad)	{glad,sad}	51.89	nn
778	2024-01-01 00:01:10.25+00	glad	(0,glad)	{glad,sad}	79.49	nnnn
780	2024-01-01 00:01:09.3+00	\N	(0,)	{NULL,sad}	80.16	nnnnnn
781	2024-01-01 00:01:10.325+00	glad	(1,glad)	{glad,sad}	89.36	nnnnnnn
782	2024-01-01 00:01:11.35+00	calm	(0,calm)	{calm,sad}	63.91	nnnnnnnn
783	2024-01-01 00:01:09.375+00	glad	(1,glad)	{glad,sad}	72.62	\N
785	2024-01-01 00:01:11.425+00	glad	(1,glad)	{glad,sad}	33.48	nn
786	2024-01-01 00:01:10.45+00	calm	(0,calm)	{calm,sad}	80.07	nnn
787	2024-01-01 00:01:10.475+00	sad	(1,sad)	{sad,sad}	54.29	nnnn
788	2024-01-01 00:01:11.5+00	\N	(0,)	{NULL,sad}	0.27	nnnnn
789	2024-01-01 00:01:09.525+00	\N	(1,)	{NULL,sad}	35.30	nnnnnn
791	2024-01-01 00:01:09.575+00	calm	(1,calm)	{calm,sad}	6.88	nnnnnnnn
793	2024-01-01 00:01:11.625+00	glad	(1,glad)	{glad,sad}	64.04	n
794	2024-01-01 00:01:09.65+00	\N	(0,)	{NULL,sad}	53.24	nn
796	2024-01-01 00:01:10.7+00	calm	(0,calm)	{calm,sad}	11.70	nnnn
797	2024-01-01 00:01:10.725+00	sad	(1,sad)	{sad,sad}	19.51	nnnnn
798	2024-01-01 00:01:11.75+00	sad	(0,sad)	{sad,sad}	20.59	nnnnnn
799	2024-01-01 00:01:10.775+00	\N	(1,)	{NULL,sad}	7.93	nnnnnnn
800	2024-01-01 00:01:09.8+00	\N	(0,)	{NULL,sad}	12.93	nnnnnnnn
802	2024-01-01 00:01:09.85+00	calm	(0,calm)	{calm,sad}	47.67	n
803	2024-01-01 00:01:11.875+00	glad	(1,glad)	{glad,sad}	87.82	nn
804	2024-01-01 00:01:10.9+00	glad	(0,glad)	{glad,sad}	23.37	nnn
812	2024-01-01 00:01:10.1+00	sad	(0,sad)	{sad,sad}	10.27	nn
813	2024-01-01 00:01:11.125+00	calm	(1,calm)	{calm,sad}	20.79	nnn
814	2024-01-01 00:01:10.15+00	\N	(0,)	{NULL,sad}	61.72	nnnn
816	2024-01-01 00:01:10.2+00	calm	(0,calm)	{calm,sad}	74.81	nnnnnn
817	2024-01-01 00:01:12.225+00	sad	(1,sad)	{sad,sad}	55.20	nnnnnnn
818	2024-01-01 00:01:12.25+00	glad	(0,glad)	{glad,sad}	71.30	nnnnnnnn
819	2024-01-01 00:01:11.275+00	calm	(1,calm)	{calm,sad}	97.73	\N
820	2024-01-01 00:01:12.3+00	sad	(0,sad)	{sad,sad}	43.25	n
824	2024-01-01 00:01:11.4+00	\N	(0,)	{NULL,sad}	24.34	nnnnn
825	2024-01-01 00:01:12.425+00	sad	(1,sad)	{sad,sad}	95.79	nnnnnn
826	2024-01-01 00:01:10.45+00	glad	(0,glad)	{glad,sad}	23.17	nnnnnnn
829	2024-01-01 00:01:12.525+00	calm	(1,calm)	{calm,sad}	75.51	n
831	2024-01-01 00:01:12.575+00	sad	(1,sad)	{sad,sad}	13.19	nnn
832	2024-01-01 00:01:12.6+00	\N	(0,)	{NULL,sad}	67.45	nnnn
834	2024-01-01 00:01:10.65+00	sad	(0,sad)	{sad,sad}	77.10	nnnnnn
835	2024-01-01 00:01:12.675+00	calm	(1,calm)	{calm,sad}	34.53	nnnnnnn
837	2024-01-01 00:01:11.725+00	\N	(1,)	{NULL,sad}	9.80	\N
838	2024-01-01 00:01:11.75+00	calm	(0,calm)	{calm,sad}	23.51	n
841	2024-01-01 00:01:10.825+00	calm	(1,calm)	{calm,sad}	79.09	nnnn
843	2024-01-01 00:01:11.875+00	sad	(1,sad)	{sad,sad}	96.16	nnnnnn
844	2024-01-01 00:01:11.9+00	\N	(0,)	{NULL,sad}	53.60	nnnnnnn
845	2024-01-01 00:01:11.925+00	\N	(1,)	{NULL,sad}	68.89	nnnnnnnn
846	2024-01-01 00:01:11.95+00	\N	(0,)	{NULL,sad}	89.16	\N
847	2024-01-01 00:01:12.975+00	sad	(1,sad)	{sad,sad}	43.39	n
852	2024-01-01 00:01:11.1+00	\N	(0,)	{NULL,sad}	46.78	nnnnnn
854	2024-01-01 00:01:12.15+00	glad	(0,glad)	{glad,sad}	11.12	nnnnnnnn
855	2024-01-01 00:01:13.175+00	calm	(1,calm)	{calm,sad}	8.55	\N
859	2024-01-01 00:01:12.275+00	\N	(1,)	{NULL,sad}	91.69	nnnn
861	2024-01-01 00:01:13.325+00	\N	(1,)	{NULL,sad}	29.34	nnnnnn
865	2024-01-01 00:01:13.425+00	\N	(1,)	{NULL,sad}	43.45	n
866	2024-01-01 00:01:11.45+00	glad	(0,glad)	{glad,sad}	22.12	nn
869	2024-01-01 00:01:13.525+00	glad	(1,glad)	{glad,sad}	80.60	nnnnn
872	2024-01-01 00:01:13.6+00	calm	(0,calm)	{calm,sad}	98.80	nnnnnnnn
873	2024-01-01 00:01:11.625+00	calm	(1,calm)	{calm,sad}	47.11	\N
877	2024-01-01 00:01:12.725+00	glad	(1,glad)	{glad,sad}	47.38	nnnn
878	2024-01-01 00:01:13.75+00	sad	(0,sad)	{sad,sad}	54.63	nnnnn
881	2024-01-01 00:01:11.825+00	\N	(1,)	{NULL,sad}	60.03	nnnnnnnn
883	2024-01-01 00:01:12.875+00	glad	(1,glad)	{glad,sad}	51.93	n
884	2024-01-01 00:01:13.9+00	glad	(0,glad)	{glad,sad}	54.77	nn
886	2024-01-01 00:01:12.95+00	calm	(0,calm)	{calm,sad}	79.63	nnnn
887	2024-01-01 00:01:13.975+00	calm	(1,calm)	{calm,sad}	83.28	nnnnn
891	2024-01-01 00:01:14.075+00	glad	(1,glad)	{glad,sad}	37.25	\N
892	2024-01-01 00:01:14.1+00	\N	(0,)	{NULL,sad}	33.52	n
893	2024-01-01 00:01:14.125+00	sad	(1,sad)	{sad,sad}	31.03	nn
894	2024-01-01 00:01:12.15+00	\N	(0,)	{NULL,sad}	19.21	nnn
897	2024-01-01 00:01:12.225+00	glad	(1,glad)	{glad,sad}	51.93	nnnnnn
898	2024-01-01 00:01:14.25+00	\N	(0,)	{NULL,sad}	40.35	nnnnnnn
900	2024-01-01 00:01:12.3+00	glad	(0,glad)	{glad,sad}	66.69	\N
901	2024-01-01 00:01:13.325+00	glad	(1,glad)	{glad,sad}	73.39	n
903	2024-01-01 00:01:12.375+00	glad	(1,glad)	{glad,sad}	44.95	nnn
904	2024-01-01 00:01:12.4+00	glad	(0,glad)	{glad,sad}	63.93	nnnn
907	2024-01-01 00:01:13.475+00	\N	(1,)	{NULL,sad}	88.31	nnnnnnn
909	2024-01-01 00:01:13.525+00	glad	(1,glad)	{glad,sad}	50.05	\N
\.

COPY public.events_1 (id, ts, mood, place, moods, price, note) FROM stdin;
3	2023-12-31 23:59:58.45+00	\N	(1,)	{NULL,sad}	50.29	nnn
4	2023-12-31 23:59:59.6+00	sad	(0,sad)	{sad,sad}	30.49	nnnn
5	2024-01-01 00:00:00.75+00	sad	(1,sad)	{sad,sad}	69.04	nnnnn
6	2023-12-31 23:59:59.9+00	glad	(0,glad)	{glad,sad}	99.32	nnnnnn
7	2024-01-01 00:00:00.05+00	calm	(1,calm)	{calm,sad}	92.48	nnnnnnn
8	2023-12-31 23:59:59.2+00	glad	(0,glad)	{glad,sad}	27.72	nnnnnnnn
9	2024-01-01 00:00:01.35+00	\N	(1,)	{NULL,sad}	30.95	\N
10	2024-01-01 00:00:00.5+00	glad	(0,glad)	{glad,sad}	27.17	n
11	2023-12-31 23:59:59.65+00	calm	(1,calm)	{calm,sad}	74.42	nn
15	2024-01-01 00:00:01.25+00	glad	(1,glad)	{glad,sad}	28.60	nnnnnn
19	2024-01-01 00:00:01.85+00	glad	(1,glad)	{glad,sad}	68.52	n
20	2024-01-01 00:00:03+00	sad	(0,sad)	{sad,sad}	85.89	nn
21	2024-01-01 00:00:01.15+00	calm	(1,calm)	{calm,sad}	10.35	nnn
22	2024-01-01 00:00:02.3+00	glad	(0,glad)	{glad,sad}	99.65	nnnn
24	2024-01-01 00:00:02.6+00	calm	(0,calm)	{calm,sad}	75.49	nnnnnn
29	2024-01-01 00:00:02.35+00	glad	(1,glad)	{glad,sad}	13.34	nn
31	2024-01-01 00:00:02.65+00	\N	(1,)	{NULL,sad}	70.54	nnnn
33	2024-01-01 00:00:03.95+00	calm	(1,calm)	{calm,sad}	87.57	nnnnnn
35	2024-01-01 00:00:04.25+00	calm	(1,calm)	{calm,sad}	51.34	nnnnnnnn
36	2024-01-01 00:00:03.4+00	\N	(0,)	{NULL,sad}	66.09	\N
37	2024-01-01 00:00:04.55+00	sad	(1,sad)	{sad,sad}	54.16	n
38	2024-01-01 00:00:05.7+00	calm	(0,calm)	{calm,sad}	83.61	nn
40	2024-01-01 00:00:06+00	calm	(0,calm)	{calm,sad}	30.04	nnnn
41	2024-01-01 00:00:05.15+00	calm	(1,calm)	{calm,sad}	56.21	nnnnn
46	2024-01-01 00:00:04.9+00	sad	(0,sad)	{sad,sad}	67.45	n
55	2024-01-01 00:00:06.25+00	calm	(1,calm)	{calm,sad}	71.60	n
56	2024-01-01 00:00:06.4+00	sad	(0,sad)	{sad,sad}	83.09	nn
57	2024-01-01 00:00:08.55+00	sad	(1,sad)	{sad,sad}	39.11	nnn
58	2024-01-01 00:00:07.7+00	sad	(0,sad)	{sad,sad}	90.53	nnnn
61	2024-01-01 00:00:09.15+00	sad	(1,sad)	{sad,sad}	30.27	nnnnnnn
65	2024-01-01 00:00:07.75+00	\N	(1,)	{NULL,sad}	58.68	nn
68	2024-01-01 00:00:09.2+00	glad	(0,glad)	{glad,sad}	18.89	nnnnn
69	2024-01-01 00:00:09.35+00	calm	(1,calm)	{calm,sad}	59.64	nnnnnn
70	2024-01-01 00:00:10.5+00	calm	(0,calm)	{calm,sad}	82.82	nnnnnnn
72	2024-01-01 00:00:09.8+00	sad	(0,sad)	{sad,sad}	80.49	\N
73	2024-01-01 00:00:10.95+00	\N	(1,)	{NULL,sad}	5.77	n
76	2024-01-01 00:00:11.4+00	calm	(0,calm)	{calm,sad}	27.60	nnnn
78	2024-01-01 00:00:09.7+00	sad	(0,sad)	{sad,sad}	1.76	nnnnnn
82	2024-01-01 00:00:10.3+00	glad	(0,glad)	{glad,sad}	47.94	n
86	2024-01-01 00:00:10.9+00	glad	(0,glad)	{glad,sad}	29.64	nnnnn
89	2024-01-01 00:00:11.35+00	\N	(1,)	{NULL,sad}	54.58	nnnnnnnn
90	2024-01-01 00:00:12.5+00	sad	(0,sad)	{sad,sad}	15.10	\N
92	2024-01-01 00:00:11.8+00	\N	(0,)	{NULL,sad}	41.28	nn
95	2024-01-01 00:00:13.25+00	glad	(1,glad)	{glad,sad}	34.57	nnnnn
96	2024-01-01 00:00:13.4+00	calm	(0,calm)	{calm,sad}	20.67	nnnnnn
97	2024-01-01 00:00:14.55+00	\N	(1,)	{NULL,sad}	32.45	nnnnnnn
98	2024-01-01 00:00:13.7+00	\N	(0,)	{NULL,sad}	71.40	nnnnnnnn
100	2024-01-01 00:00:14+00	calm	(0,calm)	{calm,sad}	53.58	n
103	2024-01-01 00:00:13+00	calm	(1,calm)	{calm,sad}	5.54	nnnn
105	2024-01-01 00:00:15.3+00	glad	(1,glad)	{glad,sad}	42.07	nnnnnn
106	2024-01-01 00:00:13.45+00	sad	(0,sad)	{sad,sad}	3.54	nnnnnnn
109	2024-01-01 00:00:15.9+00	\N	(1,)	{NULL,sad}	80.36	n
110	2024-01-01 00:00:14.05+00	glad	(0,glad)	{glad,sad}	84.58	nn
111	2024-01-01 00:00:15.2+00	calm	(1,calm)	{calm,sad}	28.66	nnn
116	2024-01-01 00:00:16.95+00	glad	(0,glad)	{glad,sad}	74.25	nnnnnnnn
118	2024-01-01 00:00:17.25+00	sad	(0,sad)	{sad,sad}	37.05	n
120	2024-01-01 00:00:17.55+00	\N	(0,)	{NULL,sad}	78.33	nnn
121	2024-01-01 00:00:16.7+00	\N	(1,)	{NULL,sad}	12.81	nnnn
122	2024-01-01 00:00:16.85+00	calm	(0,calm)	{calm,sad}	2.16	nnnnn
124	2024-01-01 00:00:16.15+00	sad	(0,sad)	{sad,sad}	38.74	nnnnnnn
127	2024-01-01 00:00:16.6+00	calm	(1,calm)	{calm,sad}	87.29	n
130	2024-01-01 00:00:17.05+00	calm	(0,calm)	{calm,sad}	99.29	nnnn
132	2024-01-01 00:00:17.35+00	glad	(0,glad)	{glad,sad}	77.81	nnnnnn
137	2024-01-01 00:00:18.1+00	calm	(1,calm)	{calm,sad}	0.30	nn
145	2024-01-01 00:00:21.3+00	glad	(1,glad)	{glad,sad}	0.51	n
147	2024-01-01 00:00:21.6+00	glad	(1,glad)	{glad,sad}	97.02	nnn
148	2024-01-01 00:00:20.75+00	sad	(0,sad)	{sad,sad}	66.58	nnnn
154	2024-01-01 00:00:20.65+00	\N	(0,)	{NULL,sad}	55.60	n
159	2024-01-01 00:00:22.4+00	calm	(1,calm)	{calm,sad}	45.12	nnnnnn
161	2024-01-01 00:00:21.7+00	glad	(1,glad)	{glad,sad}	92.11	nnnnnnnn
162	2024-01-01 00:00:23.85+00	glad	(0,glad)	{glad,sad}	48.73	\N
163	2024-01-01 00:00:22+00	\N	(1,)	{NULL,sad}	11.54	n
164	2024-01-01 00:00:24.15+00	calm	(0,calm)	{calm,sad}	84.63	nn
169	2024-01-01 00:00:24.9+00	glad	(1,glad)	{glad,sad}	38.94	nnnnnnn
173	2024-01-01 00:00:24.5+00	\N	(1,)	{NULL,sad}	23.93	nn
175	2024-01-01 00:00:24.8+00	sad	(1,sad)	{sad,sad}	78.56	nnnn
177	2024-01-01 00:00:25.1+00	\N	(1,)	{NULL,sad}	38.48	nnnnnn
181	2024-01-01 00:00:24.7+00	\N	(1,)	{NULL,sad}	91.49	n
182	2024-01-01 00:00:25.85+00	\N	(0,)	{NULL,sad}	39.74	nn
184	2024-01-01 00:00:27.15+00	calm	(0,calm)	{calm,sad}	25.66	nnnn
190	2024-01-01 00:00:26.05+00	calm	(0,calm)	{calm,sad}	95.23	n
191	2024-01-01 00:00:28.2+00	\N	(1,)	{NULL,sad}	68.89	nn
193	2024-01-01 00:00:28.5+00	glad	(1,glad)	{glad,sad}	72.77	nnnn
195	2024-01-01 00:00:28.8+00	calm	(1,calm)	{calm,sad}	4.01	nnnnnn
196	2024-01-01 00:00:26.95+00	glad	(0,glad)	{glad,sad}	21.05	nnnnnnn
199	2024-01-01 00:00:28.4+00	\N	(1,)	{NULL,sad}	89.48	n
200	2024-01-01 00:00:29.55+00	\N	(0,)	{NULL,sad}	64.63	nn
211	2024-01-01 00:00:30.2+00	\N	(1,)	{NULL,sad}	78.44	nnnn
217	2024-01-01 00:00:31.1+00	sad	(1,sad)	{sad,sad}	55.70	n
218	2024-01-01 00:00:31.25+00	glad	(0,glad)	{glad,sad}	48.84	nn
220	2024-01-01 00:00:30.55+00	\N	(0,)	{NULL,sad}	27.17	nnnn
221	2024-01-01 00:00:30.7+00	glad	(1,glad)	{glad,sad}	30.67	nnnnn
224	2024-01-01 00:00:33.15+00	\N	(0,)	{NULL,sad}	42.68	nnnnnnnn
228	2024-01-01 00:00:32.75+00	sad	(0,sad)	{sad,sad}	41.53	nnn
231	2024-01-01 00:00:32.2+00	sad	(1,sad)	{sad,sad}	42.12	nnnnnn
233	2024-01-01 00:00:32.5+00	calm	(1,calm)	{calm,sad}	79.32	nnnnnnnn
234	2024-01-01 00:00:34.65+00	sad	(0,sad)	{sad,sad}	66.57	\N
235	2024-01-01 00:00:33.8+00	sad	(1,sad)	{sad,sad}	62.81	n
237	2024-01-01 00:00:34.1+00	glad	(1,glad)	{glad,sad}	42.15	nnn
241	2024-01-01 00:00:35.7+00	glad	(1,glad)	{glad,sad}	70.60	nnnnnnn
243	2024-01-01 00:00:36+00	calm	(1,calm)	{calm,sad}	81.52	\N
244	2024-01-01 00:00:34.15+00	\N	(0,)	{NULL,sad}	16.90	n
245	2024-01-01 00:00:34.3+00	sad	(1,sad)	{sad,sad}	10.69	nn
246	2024-01-01 00:00:36.45+00	sad	(0,sad)	{sad,sad}	13.55	nnn
249	2024-01-01 00:00:36.9+00	\N	(1,)	{NULL,sad}	44.76	nnnnnn
250	2024-01-01 00:00:36.05+00	\N	(0,)	{NULL,sad}	2.65	nnnnnnn
253	2024-01-01 00:00:35.5+00	glad	(1,glad)	{glad,sad}	34.04	n
254	2024-01-01 00:00:35.65+00	sad	(0,sad)	{sad,sad}	9.85	nn
257	2024-01-01 00:00:38.1+00	calm	(1,calm)	{calm,sad}	19.30	nnnnn
258	2024-01-01 00:00:37.25+00	glad	(0,glad)	{glad,sad}	48.60	nnnnnn
259	2024-01-01 00:00:36.4+00	calm	(1,calm)	{calm,sad}	21.54	nnnnnnn
260	2024-01-01 00:00:38.55+00	\N	(0,)	{NULL,sad}	49.43	nnnnnnnn
264	2024-01-01 00:00:38.15+00	calm	(0,calm)	{calm,sad}	78.87	nnn
265	2024-01-01 00:00:37.3+00	\N	(1,)	{NULL,sad}	68.84	nnnn
268	2024-01-01 00:00:39.75+00	calm	(0,calm)	{calm,sad}	0.48	nnnnnnn
269	2024-01-01 00:00:39.9+00	\N	(1,)	{NULL,sad}	56.67	nnnnnnnn
271	2024-01-01 00:00:40.2+00	\N	(1,)	{NULL,sad}	17.47	n
272	2024-01-01 00:00:38.35+00	calm	(0,calm)	{calm,sad}	93.04	nn
273	2024-01-01 00:00:40.5+00	\N	(1,)	{NULL,sad}	57.36	nnn
274	2024-01-01 00:00:40.65+00	calm	(0,calm)	{calm,sad}	66.66	nnnn
276	2024-01-01 00:00:39.95+00	\N	(0,)	{NULL,sad}	20.01	nnnnnn
278	2024-01-01 00:00:40.25+00	\N	(0,)	{NULL,sad}	24.99	nnnnnnnn
279	2024-01-01 00:00:39.4+00	\N	(1,)	{NULL,sad}	85.17	\N
280	2024-01-01 00:00:39.55+00	\N	(0,)	{NULL,sad}	11.02	n
281	2024-01-01 00:00:40.7+00	sad	(1,sad)	{sad,sad}	92.80	nn
282	2024-01-01 00:00:41.85+00	sad	(0,sad)	{sad,sad}	9.93	nnn
285	2024-01-01 00:00:40.3+00	sad	(1,sad)	{sad,sad}	95.54	nnnnnn
286	2024-01-01 00:00:42.45+00	glad	(0,glad)	{glad,sad}	44.76	nnnnnnn
287	2024-01-01 00:00:40.6+00	sad	(1,sad)	{sad,sad}	3.29	nnnnnnnn
288	2024-01-01 00:00:41.75+00	sad	(0,sad)	{sad,sad}	74.69	\N
289	2024-01-01 00:00:42.9+00	\N	(1,)	{NULL,sad}	84.25	n
290	2024-01-01 00:00:42.05+00	glad	(0,glad)	{glad,sad}	22.51	nn
291	2024-01-01 00:00:43.2+00	glad	(1,glad)	{glad,sad}	37.94	nnn
293	2024-01-01 00:00:41.5+00	glad	(1,glad)	{glad,sad}	7.43	nnnnn
295	2024-01-01 00:00:42.8+00	\N	(1,)	{NULL,sad}	25.83	nnnnnnn
301	2024-01-01 00:00:44.05+00	calm	(1,calm)	{calm,sad}	74.07	nnnn
303	2024-01-01 00:00:49.05+00	\N	(1,)	{NULL,sad}	87.08	nnnnnn
304	2024-01-01 00:00:50.55+00	glad	(0,glad)	{glad,sad}	39.44	nnnnnnn
309	2024-01-01 00:00:58.05+00	\N	(1,)	{NULL,sad}	38.20	nnn
310	2024-01-01 00:00:59.55+00	\N	(0,)	{NULL,sad}	44.36	nnnn
311	2024-01-01 00:00:58.575+00	calm	(1,calm)	{calm,sad}	72.04	nnnnn
313	2024-01-01 00:00:57.625+00	calm	(1,calm)	{calm,sad}	67.60	nnnnnnn
315	2024-01-01 00:00:59.675+00	calm	(1,calm)	{calm,sad}	90.74	\N
318	2024-01-01 00:00:59.75+00	calm	(0,calm)	{calm,sad}	60.03	nnn
319	2024-01-01 00:00:58.775+00	calm	(1,calm)	{calm,sad}	67.28	nnnn
320	2024-01-01 00:00:58.8+00	calm	(0,calm)	{calm,sad}	80.34	nnnnn
322	2024-01-01 00:00:58.85+00	sad	(0,sad)	{sad,sad}	17.02	nnnnnnn
323	2024-01-01 00:00:59.875+00	\N	(1,)	{NULL,sad}	67.67	nnnnnnnn
327	2024-01-01 00:00:59.975+00	\N	(1,)	{NULL,sad}	54.65	nnn
328	2024-01-01 00:00:58+00	calm	(0,calm)	{calm,sad}	77.76	nnnn
329	2024-01-01 00:00:58.025+00	calm	(1,calm)	{calm,sad}	84.25	nnnnn
333	2024-01-01 00:00:59.125+00	glad	(1,glad)	{glad,sad}	84.07	\N
334	2024-01-01 00:01:00.15+00	sad	(0,sad)	{sad,sad}	78.98	n
335	2024-01-01 00:01:00.175+00	glad	(1,glad)	{glad,sad}	64.35	nn
337	2024-01-01 00:01:00.225+00	calm	(1,calm)	{calm,sad}	81.43	nnnn
339	2024-01-01 00:00:58.275+00	\N	(1,)	{NULL,sad}	80.98	nnnnnn
341	2024-01-01 00:01:00.325+00	calm	(1,calm)	{calm,sad}	93.58	nnnnnnnn
342	2024-01-01 00:00:59.35+00	sad	(0,sad)	{sad,sad}	21.50	\N
348	2024-01-01 00:00:59.5+00	calm	(0,calm)	{calm,sad}	63.49	nnnnnn
349	2024-01-01 00:00:58.525+00	glad	(1,glad)	{glad,sad}	85.59	nnnnnnn
352	2024-01-01 00:01:00.6+00	\N	(0,)	{NULL,sad}	89.98	n
353	2024-01-01 00:00:58.625+00	\N	(1,)	{NULL,sad}	67.18	nn
355	2024-01-01 00:01:00.675+00	sad	(1,sad)	{sad,sad}	35.87	nnnn
356	2024-01-01 00:00:59.7+00	calm	(0,calm)	{calm,sad}	11.00	nnnnn
358	2024-01-01 00:01:00.75+00	\N	(0,)	{NULL,sad}	82.26	nnnnnnn
360	2024-01-01 00:00:59.8+00	sad	(0,sad)	{sad,sad}	87.41	\N
363	2024-01-01 00:01:00.875+00	calm	(1,calm)	{calm,sad}	65.16	nnn
364	2024-01-01 00:00:59.9+00	sad	(0,sad)	{sad,sad}	40.30	nnnn
368	2024-01-01 00:00:59+00	sad	(0,sad)	{sad,sad}	29.52	nnnnnnnn
369	2024-01-01 00:01:00.025+00	\N	(1,)	{NULL,sad}	52.42	\N
373	2024-01-01 00:00:59.125+00	calm	(1,calm)	{calm,sad}	43.21	nnnn
374	2024-01-01 00:00:59.15+00	sad	(0,sad)	{sad,sad}	48.72	nnnnn
377	2024-01-01 00:00:59.225+00	\N	(1,)	{NULL,sad}	91.61	nnnnnnnn
381	2024-01-01 00:01:00.325+00	calm	(1,calm)	{calm,sad}	99.60	nnn
389	2024-01-01 00:01:01.525+00	\N	(1,)	{NULL,sad}	44.96	nn
392	2024-01-01 00:01:00.6+00	calm	(0,calm)	{calm,sad}	62.85	nnnnn
394	2024-01-01 00:01:00.65+00	sad	(0,sad)	{sad,sad}	18.14	nnnnnnn
396	2024-01-01 00:01:00.7+00	calm	(0,calm)	{calm,sad}	95.72	\N
397	2024-01-01 00:01:00.725+00	calm	(1,calm)	{calm,sad}	90.88	n
398	2024-01-01 00:01:01.75+00	\N	(0,)	{NULL,sad}	87.22	nn
399	2024-01-01 00:00:59.775+00	\N	(1,)	{NULL,sad}	52.81	nnn
400	2024-01-01 00:01:01.8+00	glad	(0,glad)	{glad,sad}	53.69	nnnn
404	2024-01-01 00:01:00.9+00	\N	(0,)	{NULL,sad}	10.08	nnnnnnnn
406	2024-01-01 00:01:01.95+00	calm	(0,calm)	{calm,sad}	13.14	n
408	2024-01-01 00:01:02+00	\N	(0,)	{NULL,sad}	44.59	nnn
412	2024-01-01 00:01:02.1+00	calm	(0,calm)	{calm,sad}	69.23	nnnnnnn
413	2024-01-01 00:01:02.125+00	\N	(1,)	{NULL,sad}	21.98	nnnnnnnn
414	2024-01-01 00:01:00.15+00	\N	(0,)	{NULL,sad}	95.22	\N
415	2024-01-01 00:01:00.175+00	calm	(1,calm)	{calm,sad}	46.00	n
421	2024-01-01 00:01:01.325+00	\N	(1,)	{NULL,sad}	40.19	nnnnnnn
423	2024-01-01 00:01:00.375+00	glad	(1,glad)	{glad,sad}	96.92	\N
424	2024-01-01 00:01:00.4+00	calm	(0,calm)	{calm,sad}	33.13	n
426	2024-01-01 00:01:02.45+00	glad	(0,glad)	{glad,sad}	46.60	nnn
430	2024-01-01 00:01:01.55+00	calm	(0,calm)	{calm,sad}	86.41	nnnnnnn
432	2024-01-01 00:01:01.6+00	sad	(0,sad)	{sad,sad}	26.80	\N
434	2024-01-01 00:01:01.65+00	sad	(0,sad)	{sad,sad}	24.77	nn
435	2024-01-01 00:01:02.675+00	sad	(1,sad)	{sad,sad}	39.74	nnn
436	2024-01-01 00:01:02.7+00	calm	(0,calm)	{calm,sad}	74.94	nnnn
438	2024-01-01 00:01:01.75+00	calm	(0,calm)	{calm,sad}	72.75	nnnnnn
440	2024-01-01 00:01:01.8+00	calm	(0,calm)	{calm,sad}	17.61	nnnnnnnn
442	2024-01-01 00:01:02.85+00	glad	(0,glad)	{glad,sad}	38.30	n
443	2024-01-01 00:01:01.875+00	\N	(1,)	{NULL,sad}	28.51	nn
445	2024-01-01 00:01:00.925+00	glad	(1,glad)	{glad,sad}	11.09	nnnn
446	2024-01-01 00:01:01.95+00	calm	(0,calm)	{calm,sad}	66.59	nnnnn
448	2024-01-01 00:01:01+00	\N	(0,)	{NULL,sad}	44.82	nnnnnnn
449	2024-01-01 00:01:02.025+00	calm	(1,calm)	{calm,sad}	87.70	nnnnnnnn
450	2024-01-01 00:01:03.05+00	\N	(0,)	{NULL,sad}	9.95	\N
452	2024-01-01 00:01:01.1+00	calm	(0,calm)	{calm,sad}	57.51	nn
453	2024-01-01 00:01:01.125+00	glad	(1,glad)	{glad,sad}	74.64	nnn
455	2024-01-01 00:01:01.175+00	\N	(1,)	{NULL,sad}	59.75	nnnnn
462	2024-01-01 00:01:02.35+00	\N	(0,)	{NULL,sad}	53.82	nnn
463	2024-01-01 00:01:02.375+00	calm	(1,calm)	{calm,sad}	81.81	nnnn
466	2024-01-01 00:01:03.45+00	sad	(0,sad)	{sad,sad}	16.94	nnnnnnn
468	2024-01-01 00:01:03.5+00	calm	(0,calm)	{calm,sad}	59.04	\N
471	2024-01-01 00:01:02.575+00	calm	(1,calm)	{calm,sad}	49.12	nnn
474	2024-01-01 00:01:01.65+00	\N	(0,)	{NULL,sad}	22.57	nnnnnn
475	2024-01-01 00:01:01.675+00	sad	(1,sad)	{sad,sad}	70.94	nnnnnnn
476	2024-01-01 00:01:02.7+00	\N	(0,)	{NULL,sad}	63.23	nnnnnnnn
482	2024-01-01 00:01:02.85+00	glad	(0,glad)	{glad,sad}	29.69	nnnnn
483	2024-01-01 00:01:02.875+00	\N	(1,)	{NULL,sad}	13.78	nnnnnn
484	2024-01-01 00:01:01.9+00	glad	(0,glad)	{glad,sad}	81.90	nnnnnnn
485	2024-01-01 00:01:03.925+00	glad	(1,glad)	{glad,sad}	81.59	nnnnnnnn
486	2024-01-01 00:01:01.95+00	sad	(0,sad)	{sad,sad}	73.76	\N
487	2024-01-01 00:01:03.975+00	sad	(1,sad)	{sad,sad}	33.24	n
489	2024-01-01 00:01:02.025+00	glad	(1,glad)	{glad,sad}	69.02	nnn
491	2024-01-01 00:01:03.075+00	\N	(1,)	{NULL,sad}	47.98	nnnnn
494	2024-01-01 00:01:03.15+00	glad	(0,glad)	{glad,sad}	96.01	nnnnnnnn
495	2024-01-01 00:01:02.175+00	sad	(1,sad)	{sad,sad}	74.67	\N
496	2024-01-01 00:01:04.2+00	\N	(0,)	{NULL,sad}	94.64	n
497	2024-01-01 00:01:03.225+00	glad	(1,glad)	{glad,sad}	40.34	nn
499	2024-01-01 00:01:04.275+00	calm	(1,calm)	{calm,sad}	87.51	nnnn
500	2024-01-01 00:01:04.3+00	\N	(0,)	{NULL,sad}	39.15	nnnnn
503	2024-01-01 00:01:04.375+00	sad	(1,sad)	{sad,sad}	62.81	nnnnnnnn
504	2024-01-01 00:01:02.4+00	glad	(0,glad)	{glad,sad}	40.23	\N
510	2024-01-01 00:01:02.55+00	glad	(0,glad)	{glad,sad}	2.87	nnnnnn
512	2024-01-01 00:01:02.6+00	glad	(0,glad)	{glad,sad}	19.47	nnnnnnnn
514	2024-01-01 00:01:02.65+00	calm	(0,calm)	{calm,sad}	85.32	n
520	2024-01-01 00:01:03.8+00	glad	(0,glad)	{glad,sad}	53.71	nnnnnnn
522	2024-01-01 00:01:03.85+00	calm	(0,calm)	{calm,sad}	40.61	\N
523	2024-01-01 00:01:04.875+00	sad	(1,sad)	{sad,sad}	77.51	n
525	2024-01-01 00:01:04.925+00	sad	(1,sad)	{sad,sad}	45.90	nnn
526	2024-01-01 00:01:04.95+00	glad	(0,glad)	{glad,sad}	53.59	nnnn
528	2024-01-01 00:01:04+00	\N	(0,)	{NULL,sad}	5.19	nnnnnn
529	2024-01-01 00:01:03.025+00	sad	(1,sad)	{sad,sad}	50.52	nnnnnnn
530	2024-01-01 00:01:04.05+00	\N	(0,)	{NULL,sad}	12.71	nnnnnnnn
533	2024-01-01 00:01:03.125+00	glad	(1,glad)	{glad,sad}	22.61	nn
534	2024-01-01 00:01:03.15+00	glad	(0,glad)	{glad,sad}	66.77	nnn
535	2024-01-01 00:01:05.175+00	glad	(1,glad)	{glad,sad}	45.69	nnnn
540	2024-01-01 00:01:04.3+00	calm	(0,calm)	{calm,sad}	95.25	\N
541	2024-01-01 00:01:05.325+00	calm	(1,calm)	{calm,sad}	94.18	n
544	2024-01-01 00:01:03.4+00	calm	(0,calm)	{calm,sad}	9.58	nnnn
545	2024-01-01 00:01:04.425+00	sad	(1,sad)	{sad,sad}	23.06	nnnnn
549	2024-01-01 00:01:04.525+00	calm	(1,calm)	{calm,sad}	25.21	\N
550	2024-01-01 00:01:05.55+00	\N	(0,)	{NULL,sad}	32.48	n
553	2024-01-01 00:01:05.625+00	sad	(1,sad)	{sad,sad}	64.79	nnnn
555	2024-01-01 00:01:05.675+00	glad	(1,glad)	{glad,sad}	87.33	nnnnnn
556	2024-01-01 00:01:03.7+00	glad	(0,glad)	{glad,sad}	42.23	nnnnnnn
557	2024-01-01 00:01:04.725+00	\N	(1,)	{NULL,sad}	60.80	nnnnnnnn
558	2024-01-01 00:01:03.75+00	\N	(0,)	{NULL,sad}	30.02	\N
561	2024-01-01 00:01:04.825+00	calm	(1,calm)	{calm,sad}	64.09	nnn
563	2024-01-01 00:01:04.875+00	glad	(1,glad)	{glad,sad}	22.59	nnnnn
566	2024-01-01 00:01:04.95+00	calm	(0,calm)	{calm,sad}	45.52	nnnnnnnn
567	2024-01-01 00:01:05.975+00	sad	(1,sad)	{sad,sad}	72.62	\N
568	2024-01-01 00:01:05+00	glad	(0,glad)	{glad,sad}	83.33	n
569	2024-01-01 00:01:05.025+00	\N	(1,)	{NULL,sad}	19.45	nn
573	2024-01-01 00:01:06.125+00	glad	(1,glad)	{glad,sad}	64.46	nnnnnn
574	2024-01-01 00:01:06.15+00	sad	(0,sad)	{sad,sad}	13.76	nnnnnnn
575	2024-01-01 00:01:06.175+00	glad	(1,glad)	{glad,sad}	90.24	nnnnnnnn
577	2024-01-01 00:01:04.225+00	calm	(1,calm)	{calm,sad}	4.62	n
578	2024-01-01 00:01:05.25+00	calm	(0,calm)	{calm,sad}	55.33	nn
580	2024-01-01 00:01:05.3+00	sad	(0,sad)	{sad,sad}	19.83	nnnn
583	2024-01-01 00:01:06.375+00	calm	(1,calm)	{calm,sad}	49.21	nnnnnnn
585	2024-01-01 00:01:04.425+00	sad	(1,sad)	{sad,sad}	12.86	\N
587	2024-01-01 00:01:04.475+00	\N	(1,)	{NULL,sad}	30.84	nn
588	2024-01-01 00:01:06.5+00	glad	(0,glad)	{glad,sad}	65.53	nnn
589	2024-01-01 00:01:04.525+00	glad	(1,glad)	{glad,sad}	53.21	nnnn
590	2024-01-01 00:01:06.55+00	\N	(0,)	{NULL,sad}	98.17	nnnnn
592	2024-01-01 00:01:04.6+00	glad	(0,glad)	{glad,sad}	63.07	nnnnnnn
595	2024-01-01 00:01:04.675+00	sad	(1,sad)	{sad,sad}	79.35	n
597	2024-01-01 00:01:05.725+00	sad	(1,sad)	{sad,sad}	95.33	nnn
598	2024-01-01 00:01:04.75+00	\N	(0,)	{NULL,sad}	96.00	nnnn
600	2024-01-01 00:01:04.8+00	glad	(0,glad)	{glad,sad}	98.37	nnnnnn
602	2024-01-01 00:01:04.85+00	calm	(0,calm)	{calm,sad}	41.31	nnnnnnnn
603	2024-01-01 00:01:04.875+00	\N	(1,)	{NULL,sad}	87.68	\N
609	2024-01-01 00:01:06.025+00	sad	(1,sad)	{sad,sad}	57.63	nnnnnn
610	2024-01-01 00:01:07.05+00	calm	(0,calm)	{calm,sad}	8.05	nnnnnnn
613	2024-01-01 00:01:07.125+00	\N	(1,)	{NULL,sad}	58.60	n
616	2024-01-01 00:01:07.2+00	calm	(0,calm)	{calm,sad}	60.43	nnnn
617	2024-01-01 00:01:07.225+00	\N	(1,)	{NULL,sad}	70.32	nnnnn
618	2024-01-01 00:01:05.25+00	calm	(0,calm)	{calm,sad}	33.67	nnnnnn
623	2024-01-01 00:01:07.375+00	calm	(1,calm)	{calm,sad}	94.56	nn
624	2024-01-01 00:01:07.4+00	\N	(0,)	{NULL,sad}	10.28	nnn
625	2024-01-01 00:01:07.425+00	\N	(1,)	{NULL,sad}	32.35	nnnn
628	2024-01-01 00:01:05.5+00	\N	(0,)	{NULL,sad}	3.79	nnnnnnn
629	2024-01-01 00:01:07.525+00	sad	(1,sad)	{sad,sad}	56.72	nnnnnnnn
630	2024-01-01 00:01:05.55+00	calm	(0,calm)	{calm,sad}	20.49	\N
631	2024-01-01 00:01:05.575+00	glad	(1,glad)	{glad,sad}	67.12	n
632	2024-01-01 00:01:07.6+00	\N	(0,)	{NULL,sad}	41.21	nn
635	2024-01-01 00:01:05.675+00	\N	(1,)	{NULL,sad}	88.74	nnnnn
636	2024-01-01 00:01:06.7+00	sad	(0,sad)	{sad,sad}	49.73	nnnnnn
638	2024-01-01 00:01:07.75+00	calm	(0,calm)	{calm,sad}	66.33	nnnnnnnn
641	2024-01-01 00:01:06.825+00	\N	(1,)	{NULL,sad}	34.77	nn
647	2024-01-01 00:01:07.975+00	calm	(1,calm)	{calm,sad}	70.99	nnnnnnnn
651	2024-01-01 00:01:07.075+00	glad	(1,glad)	{glad,sad}	82.96	nnn
652	2024-01-01 00:01:06.1+00	sad	(0,sad)	{sad,sad}	47.89	nnnn
653	2024-01-01 00:01:08.125+00	calm	(1,calm)	{calm,sad}	88.55	nnnnn
655	2024-01-01 00:01:06.175+00	calm	(1,calm)	{calm,sad}	56.35	nnnnnnn
657	2024-01-01 00:01:08.225+00	\N	(1,)	{NULL,sad}	89.53	\N
660	2024-01-01 00:01:07.3+00	calm	(0,calm)	{calm,sad}	51.60	nnn
661	2024-01-01 00:01:06.325+00	\N	(1,)	{NULL,sad}	4.20	nnnn
664	2024-01-01 00:01:07.4+00	sad	(0,sad)	{sad,sad}	13.05	nnnnnnn
666	2024-01-01 00:01:08.45+00	\N	(0,)	{NULL,sad}	30.30	\N
667	2024-01-01 00:01:08.475+00	\N	(1,)	{NULL,sad}	60.20	n
669	2024-01-01 00:01:08.525+00	calm	(1,calm)	{calm,sad}	6.52	nnn
670	2024-01-01 00:01:06.55+00	\N	(0,)	{NULL,sad}	15.64	nnnn
672	2024-01-01 00:01:07.6+00	\N	(0,)	{NULL,sad}	2.56	nnnnnn
673	2024-01-01 00:01:08.625+00	\N	(1,)	{NULL,sad}	94.97	nnnnnnn
675	2024-01-01 00:01:08.675+00	\N	(1,)	{NULL,sad}	26.39	\N
677	2024-01-01 00:01:08.725+00	\N	(1,)	{NULL,sad}	66.47	nn
681	2024-01-01 00:01:06.825+00	\N	(1,)	{NULL,sad}	0.71	nnnnnn
684	2024-01-01 00:01:08.9+00	glad	(0,glad)	{glad,sad}	45.71	\N
685	2024-01-01 00:01:08.925+00	calm	(1,calm)	{calm,sad}	51.75	n
686	2024-01-01 00:01:08.95+00	sad	(0,sad)	{sad,sad}	30.58	nn
690	2024-01-01 00:01:09.05+00	glad	(0,glad)	{glad,sad}	43.42	nnnnnn
693	2024-01-01 00:01:07.125+00	sad	(1,sad)	{sad,sad}	12.97	\N
694	2024-01-01 00:01:08.15+00	sad	(0,sad)	{sad,sad}	65.77	n
697	2024-01-01 00:01:09.225+00	glad	(1,glad)	{glad,sad}	91.60	nnnn
703	2024-01-01 00:01:09.375+00	sad	(1,sad)	{sad,sad}	38.03	n
704	2024-01-01 00:01:09.4+00	\N	(0,)	{NULL,sad}	89.82	nn
707	2024-01-01 00:01:08.475+00	glad	(1,glad)	{glad,sad}	27.33	nnnnn
709	2024-01-01 00:01:09.525+00	sad	(1,sad)	{sad,sad}	36.88	nnnnnnn
714	2024-01-01 00:01:09.65+00	glad	(0,glad)	{glad,sad}	64.06	nnn
717	2024-01-01 00:01:08.725+00	calm	(1,calm)	{calm,sad}	39.40	nnnnnn
718	2024-01-01 00:01:09.75+00	\N	(0,)	{NULL,sad}	71.81	nnnnnnn
719	2024-01-01 00:01:08.775+00	\N	(1,)	{NULL,sad}	57.14	nnnnnnnn
724	2024-01-01 00:01:08.9+00	\N	(0,)	{NULL,sad}	78.30	nnnn
725	2024-01-01 00:01:08.925+00	sad	(1,sad)	{sad,sad}	79.59	nnnnn
726	2024-01-01 00:01:08.95+00	calm	(0,calm)	{calm,sad}	68.86	nnnnnn
727	2024-01-01 00:01:09.975+00	sad	(1,sad)	{sad,sad}	76.81	nnnnnnn
729	2024-01-01 00:01:09.025+00	\N	(1,)	{NULL,sad}	53.69	\N
735	2024-01-01 00:01:08.175+00	calm	(1,calm)	{calm,sad}	61.98	nnnnnn
737	2024-01-01 00:01:08.225+00	sad	(1,sad)	{sad,sad}	97.19	nnnnnnnn
740	2024-01-01 00:01:08.3+00	sad	(0,sad)	{sad,sad}	12.51	nn
742	2024-01-01 00:01:09.35+00	\N	(0,)	{NULL,sad}	89.56	nnnn
743	2024-01-01 00:01:09.375+00	glad	(1,glad)	{glad,sad}	95.37	nnnnn
744	2024-01-01 00:01:10.4+00	\N	(0,)	{NULL,sad}	65.01	nnnnnn
745	2024-01-01 00:01:10.425+00	\N	(1,)	{NULL,sad}	94.03	nnnnnnn
746	2024-01-01 00:01:08.45+00	glad	(0,glad)	{glad,sad}	88.53	nnnnnnnn
748	2024-01-01 00:01:09.5+00	\N	(0,)	{NULL,sad}	91.53	n
751	2024-01-01 00:01:10.575+00	sad	(1,sad)	{sad,sad}	10.62	nnnn
755	2024-01-01 00:01:09.675+00	glad	(1,glad)	{glad,sad}	42.10	nnnnnnnn
756	2024-01-01 00:01:09.7+00	\N	(0,)	{NULL,sad}	30.78	\N
757	2024-01-01 00:01:10.725+00	calm	(1,calm)	{calm,sad}	31.63	n
760	2024-01-01 00:01:08.8+00	glad	(0,glad)	{glad,sad}	54.94	nnnn
762	2024-01-01 00:01:10.85+00	sad	(0,sad)	{sad,sad}	22.53	nnnnnn
765	2024-01-01 00:01:10.925+00	glad	(1,glad)	{glad,sad}	31.36	\N
769	2024-01-01 00:01:09.025+00	calm	(1,calm)	{calm,sad}	64.65	nnnn
770	2024-01-01 00:01:09.05+00	calm	(0,calm)	{calm,sad}	62.01	nnnnn
771	2024-01-01 00:01:09.075+00	sad	(1,sad)	{sad,sad}	42.68	nnnnnn
777	2024-01-01 00:01:09.225+00	calm	(1,calm)	{calm,sad}	33.97	nnn
779	2024-01-01 00:01:10.275+00	sad	(1,sad)	{sad,sad}	65.07	nnnnn
784	2024-01-01 00:01:11.4+00	\N	(0,)	{NULL,sad}	6.34	n
790	2024-01-01 00:01:09.55+00	glad	(0,glad)	{glad,sad}	10.13	nnnnnnn
792	2024-01-01 00:01:11.6+00	glad	(0,glad)	{glad,sad}	87.44	\N
795	2024-01-01 00:01:10.675+00	calm	(1,calm)	{calm,sad}	35.45	nnn
801	2024-01-01 00:01:11.825+00	\N	(1,)	{NULL,sad}	5.20	\N
805	2024-01-01 00:01:09.925+00	calm	(1,calm)	{calm,sad}	14.89	nnnn
806	2024-01-01 00:01:09.95+00	glad	(0,glad)	{glad,sad}	41.06	nnnnn
807	2024-01-01 00:01:10.975+00	calm	(1,calm)	{calm,sad}	64.77	nnnnnn
808	2024-01-01 00:01:10+00	\N	(0,)	{NULL,sad}	14.17	nnnnnnn
809	2024-01-01 00:01:10.025+00	\N	(1,)	{NULL,sad}	42.90	nnnnnnnn
810	2024-01-01 00:01:12.05+00	sad	(0,sad)	{sad,sad}	28.92	\N
811	2024-01-01 00:01:11.075+00	calm	(1,calm)	{calm,sad}	1.69	n
815	2024-01-01 00:01:11.175+00	calm	(1,calm)	{calm,sad}	7.12	nnnnn
821	2024-01-01 00:01:12.325+00	calm	(1,calm)	{calm,sad}	82.70	nn
822	2024-01-01 00:01:12.35+00	sad	(0,sad)	{sad,sad}	64.46	nnn
823	2024-01-01 00:01:10.375+00	\N	(1,)	{NULL,sad}	29.79	nnnn
827	2024-01-01 00:01:10.475+00	\N	(1,)	{NULL,sad}	12.80	nnnnnnnn
828	2024-01-01 00:01:10.5+00	sad	(0,sad)	{sad,sad}	66.95	\N
830	2024-01-01 00:01:12.55+00	sad	(0,sad)	{sad,sad}	23.64	nn
833	2024-01-01 00:01:11.625+00	sad	(1,sad)	{sad,sad}	65.79	nnnnn
836	2024-01-01 00:01:11.7+00	\N	(0,)	{NULL,sad}	43.06	nnnnnnnn
839	2024-01-01 00:01:11.775+00	sad	(1,sad)	{sad,sad}	66.47	nn
840	2024-01-01 00:01:10.8+00	\N	(0,)	{NULL,sad}	2.46	nnn
842	2024-01-01 00:01:11.85+00	sad	(0,sad)	{sad,sad}	45.61	nnnnn
848	2024-01-01 00:01:12+00	glad	(0,glad)	{glad,sad}	23.28	nn
849	2024-01-01 00:01:13.025+00	calm	(1,calm)	{calm,sad}	38.77	nnn
850	2024-01-01 00:01:12.05+00	sad	(0,sad)	{sad,sad}	41.13	nnnn
851	2024-01-01 00:01:11.075+00	sad	(1,sad)	{sad,sad}	57.34	nnnnn
853	2024-01-01 00:01:12.125+00	sad	(1,sad)	{sad,sad}	0.10	nnnnnnn
856	2024-01-01 00:01:13.2+00	glad	(0,glad)	{glad,sad}	60.54	n
857	2024-01-01 00:01:12.225+00	calm	(1,calm)	{calm,sad}	92.03	nn
858	2024-01-01 00:01:13.25+00	\N	(0,)	{NULL,sad}	49.29	nnn
860	2024-01-01 00:01:13.3+00	glad	(0,glad)	{glad,sad}	69.10	nnnnn
862	2024-01-01 00:01:11.35+00	glad	(0,glad)	{glad,sad}	60.56	nnnnnnn
863	2024-01-01 00:01:13.375+00	glad	(1,glad)	{glad,sad}	88.45	nnnnnnnn
864	2024-01-01 00:01:12.4+00	glad	(0,glad)	{glad,sad}	19.30	\N
867	2024-01-01 00:01:13.475+00	calm	(1,calm)	{calm,sad}	77.79	nnn
868	2024-01-01 00:01:12.5+00	sad	(0,sad)	{sad,sad}	81.70	nnnn
870	2024-01-01 00:01:13.55+00	sad	(0,sad)	{sad,sad}	31.30	nnnnnn
871	2024-01-01 00:01:13.575+00	\N	(1,)	{NULL,sad}	40.50	nnnnnnn
874	2024-01-01 00:01:11.65+00	calm	(0,calm)	{calm,sad}	19.65	n
875	2024-01-01 00:01:11.675+00	\N	(1,)	{NULL,sad}	15.71	nn
876	2024-01-01 00:01:12.7+00	calm	(0,calm)	{calm,sad}	81.06	nnn
879	2024-01-01 00:01:11.775+00	\N	(1,)	{NULL,sad}	13.26	nnnnnn
880	2024-01-01 00:01:12.8+00	sad	(0,sad)	{sad,sad}	73.38	nnnnnnn
882	2024-01-01 00:01:11.85+00	sad	(0,sad)	{sad,sad}	69.58	\N
885	2024-01-01 00:01:13.925+00	\N	(1,)	{NULL,sad}	85.62	nnn
888	2024-01-01 00:01:14+00	sad	(0,sad)	{sad,sad}	44.36	nnnnnn
889	2024-01-01 00:01:12.025+00	sad	(1,sad)	{sad,sad}	96.03	nnnnnnn
890	2024-01-01 00:01:13.05+00	sad	(0,sad)	{sad,sad}	7.54	nnnnnnnn
895	2024-01-01 00:01:12.175+00	calm	(1,calm)	{calm,sad}	44.24	nnnn
896	2024-01-01 00:01:13.2+00	\N	(0,)	{NULL,sad}	42.83	nnnnn
899	2024-01-01 00:01:13.275+00	sad	(1,sad)	{sad,sad}	37.67	nnnnnnnn
902	2024-01-01 00:01:14.35+00	calm	(0,calm)	{calm,sad}	84.22	nn
905	2024-01-01 00:01:14.425+00	calm	(1,calm)	{calm,sad}	37.18	nnnnn
906	2024-01-01 00:01:14.45+00	glad	(0,glad)	{glad,sad}	28.55	nnnnnn
908	2024-01-01 00:01:14.5+00	glad	(0,glad)	{glad,sad}	68.81	nnnnnnnn
910	2024-01-01 00:01:13.55+00	calm	(0,calm)	{calm,sad}	84.39	n
\.

COPY public.minutes (window_start, window_end, window_time, mood, n, total, is_partial, emitted_at) FROM stdin;
2023-12-31 23:59:00+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	sad	1	30.49	f	2026-12-25 21:30:22.076791+00
2023-12-31 23:59:00+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	calm	1	74.42	f	2026-12-25 21:30:22.076791+00
2023-12-31 23:59:00+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	glad	3	162.99	f	2026-12-25 21:30:22.076791+00
2023-12-31 23:59:00+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	\N	2	96.74	f	2026-12-25 21:30:22.076791+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	sad	87	4243.81	f	2026-12-25 21:30:22.191853+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	calm	81	4162.99	f	2026-12-25 21:30:22.191853+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	glad	80	3932.08	f	2026-12-25 21:30:22.191853+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	\N	113	5696.27	f	2026-12-25 21:30:22.191853+00
\.

COPY public.minutes_quarantine (quarantine_id, reason, event_time, watermark, source_row, detail, quarantined_at, reconciled_at) FROM stdin;
\.

COPY public.running (window_start, window_end, window_time, note, sum, string_agg, is_partial, emitted_at) FROM stdin;
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	n	65	gladcalm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nn	85	sad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnn	30	calm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnnn	40	calm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnnnn	55	sad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnnnnn	75	gladglad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnnnnnn	25	\N	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	nnnnnnnn	35	calm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	\N	45	sad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	n	165	gladcalmcalm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nn	195	sadglad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnn	225	calmsad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnnn	255	calmsadcalm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnnnn	290	sadgladsad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnnnnn	180	gladgladglad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnnnnnn	210	calmglad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	nnnnnnnn	240	calm	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	\N	270	sadsadsad	f	2026-12-25 21:30:22.091118+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	n	500	gladcalmcalmgladcalm	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nn	550	sadgladsad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnn	390	calmsadglad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnnn	430	calmsadcalmsad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnnnn	475	sadgladsadglad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnnnnn	525	gladgladgladcalmcalm	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnnnnnn	370	calmgladsad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	nnnnnnnn	625	calmsad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	\N	450	sadsadsad	f	2026-12-25 21:30:22.096876+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	n	1015	gladcalmcalmgladcalmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nn	795	sadgladsadsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnn	855	calmsadgladcalmglad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnnn	915	calmsadcalmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnnnn	705	sadgladsadglad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnnnnn	765	gladgladgladcalmcalmcalm	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnnnnnn	825	calmgladsadsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	nnnnnnnn	885	calmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	\N	945	sadsadsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	n	1015	gladcalmcalmgladcalmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nn	1085	sadgladsadsadglad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnn	1155	calmsadgladcalmgladglad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnnn	915	calmsadcalmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnnnn	980	sadgladsadgladglad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnnnnn	1050	gladgladgladcalmcalmcalmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnnnnnn	1120	calmgladsadsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	nnnnnnnn	885	calmsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	\N	945	sadsadsad	f	2026-12-25 21:30:22.174178+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	n	1710	gladcalmcalmgladcalmsadsadcalm	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nn	1465	sadgladsadsadglad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnn	1500	calmsadgladcalmgladgladsad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnnn	1225	calmsadcalmsad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnnnn	1300	sadgladsadgladgladcalm	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnnnnn	1755	gladgladgladcalmcalmcalmsadglad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnnnnnn	1120	calmgladsadsad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	nnnnnnnn	1540	calmsadsadsad	f	2026-12-25 21:30:22.192268+00
2024-01-01 00:00:00+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	\N	1620	sadsadsadcalmsad	f	2026-12-25 21:30:22.192268+00
\.

COPY public.running_quarantine (quarantine_id, reason, event_time, watermark, source_row, detail, quarantined_at, reconciled_at) FROM stdin;
\.

COPY public.sliding (window_start, window_end, window_time, place, count, stddev, avg, min, percentile_disc, is_partial, emitted_at) FROM stdin;
2023-12-31 23:59:30+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	(0,sad)	1	\N	4	sad	30.49	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:30+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	(0,glad)	1	39.1791819720626633	8.666666666666666	glad	35.95	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:30+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	(1,calm)	1	\N	11	calm	74.42	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:30+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	(1,)	0	2.7152900397563425	2	\N	46.45	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(0,sad)	1	31.3421683224296904	44.666666666666664	sad	48.94	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(0,calm)	1	32.5203063301919684	30	calm	21.78	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(0,glad)	1	35.2054557009437262	31.77777777777778	glad	27.72	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(0,)	0	25.5139776467163751	38.5	\N	53.01	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(1,sad)	1	23.9862257347837031	39	sad	39.11	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(1,calm)	1	31.5050060836898321	45.333333333333336	calm	59.64	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(1,glad)	1	30.9386218180448368	33.333333333333336	glad	28.60	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:40+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	(1,)	0	27.3631090866679273	28	\N	50.29	f	2026-12-25 21:30:22.046559+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(0,sad)	1	29.8329149494159381	67.11111111111111	sad	38.74	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(0,calm)	1	34.2501686370544264	70.875	calm	25.59	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(0,glad)	1	32.4335326695778150	74	glad	35.95	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(0,)	0	22.0286719656775626	71.6	\N	53.01	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(1,sad)	1	23.8986939671048412	68.5	sad	39.11	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(1,calm)	1	34.2298538323252695	67.3529411764706	calm	56.21	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(1,glad)	1	26.9690930433956813	81.125	glad	42.07	f	2026-12-25 21:30:22.093319+00
2023-12-31 23:59:50+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	(1,)	0	28.7708059253312123	68.45454545454545	\N	46.45	f	2026-12-25 21:30:22.093319+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(0,sad)	1	29.5018065831004096	102.88	sad	38.74	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(0,calm)	1	33.7126895891344352	106.32	calm	30.04	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(0,glad)	1	32.2364000281570262	108.91666666666667	glad	38.87	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(0,)	0	22.3688834246742559	113.84	\N	51.12	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(1,sad)	1	24.8528879275612746	104.47826086956522	sad	47.65	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(1,calm)	1	33.4158803840644795	91.1	calm	45.12	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(1,glad)	1	30.0026168516800872	115.37037037037037	glad	44.86	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:00+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	(1,)	0	29.4199248078394098	112.35483870967742	\N	51.18	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(0,sad)	1	25.4870167722189178	176	sad	37.05	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(0,calm)	1	34.6172529602397468	174.07142857142858	calm	53.58	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(0,glad)	1	30.1625196594679770	148.63636363636363	glad	47.94	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(0,)	0	23.9962469490778710	193.25	\N	41.28	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(1,sad)	1	23.7007601445306270	172.71428571428572	sad	62.81	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(1,calm)	1	29.8754795722232662	180	calm	21.54	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(1,glad)	1	28.1536157282049400	169.41379310344828	glad	50.38	f	2026-12-25 21:30:22.10634+00
2024-01-01 00:00:10+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	(1,)	0	29.4068412179915724	173.4	\N	51.88	f	2026-12-25 21:30:22.10634+00
\.

COPY public.sliding_quarantine (quarantine_id, reason, event_time, watermark, source_row, detail, quarantined_at, reconciled_at) FROM stdin;
\.

COPY public.tumbling (window_start, window_end, window_time, mood, n, total, max, either, moods, is_partial, emitted_at) FROM stdin;
2023-12-31 23:59:50+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	sad	1	30.49	nnnn	4	{sad,sad}	f	2026-12-25 21:30:22.037633+00
2023-12-31 23:59:50+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	calm	1	74.42	nn	11	{calm,sad}	f	2026-12-25 21:30:22.037633+00
2023-12-31 23:59:50+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	glad	3	162.99	nnnnnnnn	14	{glad,sad}	f	2026-12-25 21:30:22.037633+00
2023-12-31 23:59:50+00	2024-01-01 00:00:00+00	2023-12-31 23:59:59.999999+00	\N	2	96.74	nnn	3	{NULL,sad}	f	2026-12-25 21:30:22.037633+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	sad	20	955.87	nnnnnnnn	127	{sad,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	calm	18	889.01	nnnnnnnn	127	{calm,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	glad	12	441.82	nnnnnnnn	127	{glad,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:00+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	\N	16	821.38	nnnnnnn	127	{NULL,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:10+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	sad	13	514.88	nnnnnnnn	255	{sad,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:10+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	calm	14	567.32	nnnnnnnn	255	{calm,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:10+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	glad	22	1169.86	nnnnnnnn	255	{glad,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:10+00	2024-01-01 00:00:20+00	2024-01-01 00:00:19.999999+00	\N	19	843.74	nnnnnnnn	255	{NULL,sad}	f	2026-12-25 21:30:22.090362+00
2024-01-01 00:00:20+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	sad	15	763.88	nnnnnnnn	255	{sad,sad}	f	2026-12-25 21:30:22.095274+00
2024-01-01 00:00:20+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	calm	13	637.15	nnnnnnnn	255	{calm,sad}	f	2026-12-25 21:30:22.095274+00
2024-01-01 00:00:20+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	glad	17	901.04	nnnnnnnn	255	{glad,sad}	f	2026-12-25 21:30:22.095274+00
2024-01-01 00:00:20+00	2024-01-01 00:00:30+00	2024-01-01 00:00:29.999999+00	\N	21	1118.94	nnnnnnnn	255	{NULL,sad}	f	2026-12-25 21:30:22.095274+00
2024-01-01 00:00:30+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	sad	13	675.91	nnnnnnn	511	{sad,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:30+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	calm	15	814.11	nnnnnnnn	511	{calm,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:30+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	glad	12	636.63	nnnnnnn	511	{glad,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:30+00	2024-01-01 00:00:40+00	2024-01-01 00:00:39.999999+00	\N	27	1404.43	nnnnnnnn	511	{NULL,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:40+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	sad	6	344.71	nnnnnnnn	319	{sad,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:40+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	calm	4	209.35	nnnnn	319	{calm,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:40+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	glad	9	276.52	nnnnnnn	319	{glad,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:40+00	2024-01-01 00:00:50+00	2024-01-01 00:00:49.999999+00	\N	10	456.76	nnnnnnnn	319	{NULL,sad}	f	2026-12-25 21:30:22.173746+00
2024-01-01 00:00:50+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	sad	20	988.56	nnnnnnnn	511	{sad,sad}	f	2026-12-25 21:30:22.190329+00
2024-01-01 00:00:50+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	calm	17	1046.05	nnnnnnn	511	{calm,sad}	f	2026-12-25 21:30:22.190329+00
2024-01-01 00:00:50+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	glad	8	506.21	nnnnnnnn	383	{glad,sad}	f	2026-12-25 21:30:22.190329+00
2024-01-01 00:00:50+00	2024-01-01 00:01:00+00	2024-01-01 00:00:59.999999+00	\N	20	1051.02	nnnnnnnn	511	{NULL,sad}	f	2026-12-25 21:30:22.190329+00
\.

COPY public.tumbling_quarantine (quarantine_id, reason, event_time, watermark, source_row, detail, quarantined_at, reconciled_at) FROM stdin;
\.

COPY public.visits (window_start, window_end, window_time, visitor, count, max, is_partial, emitted_at) FROM stdin;
2023-12-31 23:59:58.15+00	2024-01-01 00:00:02.15+00	2024-01-01 00:00:02.149999+00	1	1	46.45	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:58.45+00	2024-01-01 00:00:02.45+00	2024-01-01 00:00:02.449999+00	3	1	50.29	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:59.2+00	2024-01-01 00:00:03.2+00	2024-01-01 00:00:03.199999+00	8	1	27.72	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:59.6+00	2024-01-01 00:00:03.6+00	2024-01-01 00:00:03.599999+00	4	1	30.49	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:59.65+00	2024-01-01 00:00:03.65+00	2024-01-01 00:00:03.649999+00	11	1	74.42	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:59.8+00	2024-01-01 00:00:03.8+00	2024-01-01 00:00:03.799999+00	12	1	35.95	f	2026-12-25 21:30:22.065808+00
2023-12-31 23:59:59.9+00	2024-01-01 00:00:03.9+00	2024-01-01 00:00:03.899999+00	6	1	99.32	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.05+00	2024-01-01 00:00:04.05+00	2024-01-01 00:00:04.049999+00	7	1	92.48	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.3+00	2024-01-01 00:00:08.3+00	2024-01-01 00:00:08.299999+00	2	2	83.94	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.5+00	2024-01-01 00:00:04.5+00	2024-01-01 00:00:04.499999+00	10	1	27.17	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.55+00	2024-01-01 00:00:04.55+00	2024-01-01 00:00:04.549999+00	17	1	87.43	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.75+00	2024-01-01 00:00:04.75+00	2024-01-01 00:00:04.749999+00	5	1	69.04	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:00.95+00	2024-01-01 00:00:04.95+00	2024-01-01 00:00:04.949999+00	13	1	1.65	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.1+00	2024-01-01 00:00:05.1+00	2024-01-01 00:00:05.099999+00	14	1	53.01	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.15+00	2024-01-01 00:00:05.15+00	2024-01-01 00:00:05.149999+00	21	1	10.35	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.25+00	2024-01-01 00:00:05.25+00	2024-01-01 00:00:05.249999+00	15	1	28.60	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.35+00	2024-01-01 00:00:05.35+00	2024-01-01 00:00:05.349999+00	9	1	30.95	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.4+00	2024-01-01 00:00:05.4+00	2024-01-01 00:00:05.399999+00	16	1	10.53	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:01.85+00	2024-01-01 00:00:05.85+00	2024-01-01 00:00:05.849999+00	19	1	68.52	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.05+00	2024-01-01 00:00:06.05+00	2024-01-01 00:00:06.049999+00	27	1	42.31	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.3+00	2024-01-01 00:00:06.3+00	2024-01-01 00:00:06.299999+00	22	1	99.65	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.35+00	2024-01-01 00:00:06.35+00	2024-01-01 00:00:06.349999+00	29	1	13.34	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.5+00	2024-01-01 00:00:06.5+00	2024-01-01 00:00:06.499999+00	30	1	21.78	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.6+00	2024-01-01 00:00:06.6+00	2024-01-01 00:00:06.599999+00	24	1	75.49	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.65+00	2024-01-01 00:00:06.65+00	2024-01-01 00:00:06.649999+00	31	1	70.54	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.7+00	2024-01-01 00:00:06.7+00	2024-01-01 00:00:06.699999+00	18	1	13.76	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.75+00	2024-01-01 00:00:06.75+00	2024-01-01 00:00:06.749999+00	25	1	20.87	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:02.9+00	2024-01-01 00:00:06.9+00	2024-01-01 00:00:06.899999+00	26	1	48.94	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:03+00	2024-01-01 00:00:07+00	2024-01-01 00:00:06.999999+00	20	1	85.89	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:03.4+00	2024-01-01 00:00:07.4+00	2024-01-01 00:00:07.399999+00	36	1	66.09	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:03.8+00	2024-01-01 00:00:07.8+00	2024-01-01 00:00:07.799999+00	32	1	31.66	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:03.95+00	2024-01-01 00:00:07.95+00	2024-01-01 00:00:07.949999+00	33	1	87.57	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.1+00	2024-01-01 00:00:08.1+00	2024-01-01 00:00:08.099999+00	34	1	22.99	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.2+00	2024-01-01 00:00:08.2+00	2024-01-01 00:00:08.199999+00	28	1	6.83	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.25+00	2024-01-01 00:00:08.25+00	2024-01-01 00:00:08.249999+00	35	1	51.34	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.45+00	2024-01-01 00:00:08.45+00	2024-01-01 00:00:08.449999+00	3	1	53.35	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.55+00	2024-01-01 00:00:08.55+00	2024-01-01 00:00:08.549999+00	37	1	54.16	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:04.9+00	2024-01-01 00:00:08.9+00	2024-01-01 00:00:08.899999+00	6	1	67.45	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:05.05+00	2024-01-01 00:00:09.05+00	2024-01-01 00:00:09.049999+00	7	1	24.37	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:05.15+00	2024-01-01 00:00:09.15+00	2024-01-01 00:00:09.149999+00	1	1	56.21	f	2026-12-25 21:30:22.065808+00
2024-01-01 00:00:03.45+00	2024-01-01 00:00:11.45+00	2024-01-01 00:00:11.449999+00	23	2	65.34	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:05.65+00	2024-01-01 00:00:09.65+00	2024-01-01 00:00:09.649999+00	11	1	85.50	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:05.7+00	2024-01-01 00:00:13.7+00	2024-01-01 00:00:13.699999+00	38	2	83.61	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:05.85+00	2024-01-01 00:00:13.85+00	2024-01-01 00:00:13.849999+00	39	2	87.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06+00	2024-01-01 00:00:10+00	2024-01-01 00:00:09.999999+00	0	1	30.04	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.2+00	2024-01-01 00:00:10.2+00	2024-01-01 00:00:10.199999+00	8	1	0.24	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.25+00	2024-01-01 00:00:10.25+00	2024-01-01 00:00:10.249999+00	15	1	71.60	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.35+00	2024-01-01 00:00:10.35+00	2024-01-01 00:00:10.349999+00	9	1	4.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.4+00	2024-01-01 00:00:10.4+00	2024-01-01 00:00:10.399999+00	16	1	83.09	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.6+00	2024-01-01 00:00:10.6+00	2024-01-01 00:00:10.599999+00	4	1	1.79	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.75+00	2024-01-01 00:00:14.75+00	2024-01-01 00:00:14.749999+00	5	2	26.82	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.8+00	2024-01-01 00:00:10.8+00	2024-01-01 00:00:10.799999+00	12	1	18.14	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:06.95+00	2024-01-01 00:00:10.95+00	2024-01-01 00:00:10.949999+00	13	1	12.02	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:07.5+00	2024-01-01 00:00:11.5+00	2024-01-01 00:00:11.499999+00	10	1	72.95	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:07.7+00	2024-01-01 00:00:11.7+00	2024-01-01 00:00:11.699999+00	18	1	90.53	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:07.75+00	2024-01-01 00:00:11.75+00	2024-01-01 00:00:11.749999+00	25	1	58.68	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:07.85+00	2024-01-01 00:00:11.85+00	2024-01-01 00:00:11.849999+00	19	1	99.68	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:07.9+00	2024-01-01 00:00:11.9+00	2024-01-01 00:00:11.899999+00	26	1	68.67	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:08.05+00	2024-01-01 00:00:12.05+00	2024-01-01 00:00:12.049999+00	27	1	30.03	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:08.1+00	2024-01-01 00:00:12.1+00	2024-01-01 00:00:12.099999+00	14	1	79.69	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:08.55+00	2024-01-01 00:00:12.55+00	2024-01-01 00:00:12.549999+00	17	1	39.11	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:08.6+00	2024-01-01 00:00:12.6+00	2024-01-01 00:00:12.599999+00	24	1	25.26	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09+00	2024-01-01 00:00:13+00	2024-01-01 00:00:12.999999+00	20	1	37.79	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.15+00	2024-01-01 00:00:16.7+00	2024-01-01 00:00:16.699999+00	21	2	34.01	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.2+00	2024-01-01 00:00:13.2+00	2024-01-01 00:00:13.199999+00	28	1	18.89	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.3+00	2024-01-01 00:00:16.85+00	2024-01-01 00:00:16.849999+00	22	2	47.86	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.35+00	2024-01-01 00:00:13.35+00	2024-01-01 00:00:13.349999+00	29	1	59.64	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.65+00	2024-01-01 00:00:13.65+00	2024-01-01 00:00:13.649999+00	31	1	89.65	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:09.8+00	2024-01-01 00:00:13.8+00	2024-01-01 00:00:13.799999+00	32	1	80.49	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.1+00	2024-01-01 00:00:14.1+00	2024-01-01 00:00:14.099999+00	34	1	1.03	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.3+00	2024-01-01 00:00:14.3+00	2024-01-01 00:00:14.299999+00	2	1	47.94	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.5+00	2024-01-01 00:00:18.05+00	2024-01-01 00:00:18.049999+00	30	2	84.58	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.55+00	2024-01-01 00:00:14.55+00	2024-01-01 00:00:14.549999+00	37	1	78.24	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.9+00	2024-01-01 00:00:14.9+00	2024-01-01 00:00:14.899999+00	6	1	29.64	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:10.95+00	2024-01-01 00:00:18.5+00	2024-01-01 00:00:18.499999+00	33	2	33.62	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.05+00	2024-01-01 00:00:15.05+00	2024-01-01 00:00:15.049999+00	7	1	44.86	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.25+00	2024-01-01 00:00:18.8+00	2024-01-01 00:00:18.799999+00	35	2	82.22	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.35+00	2024-01-01 00:00:15.35+00	2024-01-01 00:00:15.349999+00	9	1	54.58	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.4+00	2024-01-01 00:00:15.4+00	2024-01-01 00:00:15.399999+00	36	1	27.60	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.45+00	2024-01-01 00:00:15.45+00	2024-01-01 00:00:15.449999+00	3	1	41.77	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:11.8+00	2024-01-01 00:00:15.8+00	2024-01-01 00:00:15.799999+00	12	1	41.28	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12+00	2024-01-01 00:00:16+00	2024-01-01 00:00:15.999999+00	0	1	71.49	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12.15+00	2024-01-01 00:00:16.15+00	2024-01-01 00:00:16.149999+00	1	1	0.51	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12.2+00	2024-01-01 00:00:16.2+00	2024-01-01 00:00:16.199999+00	8	1	91.76	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12.5+00	2024-01-01 00:00:16.5+00	2024-01-01 00:00:16.499999+00	10	1	15.10	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12.6+00	2024-01-01 00:00:20.15+00	2024-01-01 00:00:20.149999+00	4	2	38.74	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:12.65+00	2024-01-01 00:00:16.65+00	2024-01-01 00:00:16.649999+00	11	1	76.32	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13+00	2024-01-01 00:00:17+00	2024-01-01 00:00:16.999999+00	23	1	5.54	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.1+00	2024-01-01 00:00:17.1+00	2024-01-01 00:00:17.099999+00	14	1	49.49	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.25+00	2024-01-01 00:00:17.25+00	2024-01-01 00:00:17.249999+00	15	1	34.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.4+00	2024-01-01 00:00:17.4+00	2024-01-01 00:00:17.399999+00	16	1	20.67	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.45+00	2024-01-01 00:00:17.45+00	2024-01-01 00:00:17.449999+00	26	1	3.54	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.7+00	2024-01-01 00:00:17.7+00	2024-01-01 00:00:17.699999+00	18	1	71.40	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.75+00	2024-01-01 00:00:17.75+00	2024-01-01 00:00:17.749999+00	28	1	38.87	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.85+00	2024-01-01 00:00:17.85+00	2024-01-01 00:00:17.849999+00	19	1	69.06	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:13.95+00	2024-01-01 00:00:17.95+00	2024-01-01 00:00:17.949999+00	13	1	80.35	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:14+00	2024-01-01 00:00:18+00	2024-01-01 00:00:17.999999+00	20	1	53.58	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:14.35+00	2024-01-01 00:00:18.35+00	2024-01-01 00:00:18.349999+00	32	1	25.59	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:14.55+00	2024-01-01 00:00:22.1+00	2024-01-01 00:00:22.099999+00	17	2	32.45	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.15+00	2024-01-01 00:00:19.15+00	2024-01-01 00:00:19.149999+00	24	1	21.21	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.2+00	2024-01-01 00:00:19.2+00	2024-01-01 00:00:19.199999+00	31	1	28.66	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.3+00	2024-01-01 00:00:19.3+00	2024-01-01 00:00:19.299999+00	25	1	42.07	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.4+00	2024-01-01 00:00:19.4+00	2024-01-01 00:00:19.399999+00	39	1	75.88	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.6+00	2024-01-01 00:00:19.6+00	2024-01-01 00:00:19.599999+00	27	1	45.64	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.65+00	2024-01-01 00:00:19.65+00	2024-01-01 00:00:19.649999+00	34	1	34.32	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:15.9+00	2024-01-01 00:00:19.9+00	2024-01-01 00:00:19.899999+00	29	1	80.36	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.6+00	2024-01-01 00:00:20.6+00	2024-01-01 00:00:20.599999+00	7	1	87.29	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.7+00	2024-01-01 00:00:20.7+00	2024-01-01 00:00:20.699999+00	1	1	12.81	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.75+00	2024-01-01 00:00:20.75+00	2024-01-01 00:00:20.749999+00	8	1	90.86	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.85+00	2024-01-01 00:00:20.85+00	2024-01-01 00:00:20.849999+00	2	1	2.16	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.9+00	2024-01-01 00:00:20.9+00	2024-01-01 00:00:20.899999+00	9	1	73.31	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:16.95+00	2024-01-01 00:00:20.95+00	2024-01-01 00:00:20.949999+00	36	1	74.25	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.05+00	2024-01-01 00:00:21.05+00	2024-01-01 00:00:21.049999+00	10	1	99.29	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.1+00	2024-01-01 00:00:21.1+00	2024-01-01 00:00:21.099999+00	37	1	35.62	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.25+00	2024-01-01 00:00:25.25+00	2024-01-01 00:00:25.249999+00	38	2	37.05	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.3+00	2024-01-01 00:00:21.3+00	2024-01-01 00:00:21.299999+00	5	1	4.04	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.35+00	2024-01-01 00:00:21.35+00	2024-01-01 00:00:21.349999+00	12	1	77.81	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.45+00	2024-01-01 00:00:21.45+00	2024-01-01 00:00:21.449999+00	6	1	36.83	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.55+00	2024-01-01 00:00:25.55+00	2024-01-01 00:00:25.549999+00	0	2	78.33	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:17.8+00	2024-01-01 00:00:21.8+00	2024-01-01 00:00:21.799999+00	15	1	68.21	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18+00	2024-01-01 00:00:26+00	2024-01-01 00:00:25.999999+00	3	2	33.75	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18.25+00	2024-01-01 00:00:22.25+00	2024-01-01 00:00:22.249999+00	18	1	31.60	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18.5+00	2024-01-01 00:00:22.5+00	2024-01-01 00:00:22.499999+00	13	1	80.69	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18.65+00	2024-01-01 00:00:22.65+00	2024-01-01 00:00:22.649999+00	14	1	89.34	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18.7+00	2024-01-01 00:00:22.7+00	2024-01-01 00:00:22.699999+00	21	1	8.46	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:18.95+00	2024-01-01 00:00:22.95+00	2024-01-01 00:00:22.949999+00	16	1	40.56	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:19+00	2024-01-01 00:00:23+00	2024-01-01 00:00:22.999999+00	23	1	22.36	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:19.2+00	2024-01-01 00:00:27.2+00	2024-01-01 00:00:27.199999+00	11	2	51.18	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:19.55+00	2024-01-01 00:00:23.55+00	2024-01-01 00:00:23.549999+00	20	1	22.64	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.15+00	2024-01-01 00:00:24.15+00	2024-01-01 00:00:24.149999+00	24	1	5.70	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.35+00	2024-01-01 00:00:24.35+00	2024-01-01 00:00:24.349999+00	32	1	10.69	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.4+00	2024-01-01 00:00:24.4+00	2024-01-01 00:00:24.399999+00	19	1	54.93	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.65+00	2024-01-01 00:00:24.65+00	2024-01-01 00:00:24.649999+00	34	1	55.60	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.75+00	2024-01-01 00:00:24.75+00	2024-01-01 00:00:24.749999+00	28	1	66.58	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.8+00	2024-01-01 00:00:24.8+00	2024-01-01 00:00:24.799999+00	35	1	66.65	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.85+00	2024-01-01 00:00:24.85+00	2024-01-01 00:00:24.849999+00	22	1	77.03	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:20.9+00	2024-01-01 00:00:24.9+00	2024-01-01 00:00:24.899999+00	29	1	90.85	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:21.05+00	2024-01-01 00:00:25.05+00	2024-01-01 00:00:25.049999+00	30	1	86.54	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:21.3+00	2024-01-01 00:00:25.3+00	2024-01-01 00:00:25.299999+00	25	1	0.51	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:21.45+00	2024-01-01 00:00:25.45+00	2024-01-01 00:00:25.449999+00	26	1	72.44	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:21.6+00	2024-01-01 00:00:25.6+00	2024-01-01 00:00:25.599999+00	27	1	97.02	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:21.7+00	2024-01-01 00:00:25.7+00	2024-01-01 00:00:25.699999+00	1	1	92.11	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.2+00	2024-01-01 00:00:26.2+00	2024-01-01 00:00:26.199999+00	31	1	61.78	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.3+00	2024-01-01 00:00:26.3+00	2024-01-01 00:00:26.299999+00	5	1	9.25	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.4+00	2024-01-01 00:00:26.4+00	2024-01-01 00:00:26.399999+00	39	1	45.12	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.45+00	2024-01-01 00:00:26.45+00	2024-01-01 00:00:26.449999+00	6	1	41.56	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.5+00	2024-01-01 00:00:26.5+00	2024-01-01 00:00:26.499999+00	33	1	50.38	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.75+00	2024-01-01 00:00:26.75+00	2024-01-01 00:00:26.749999+00	8	1	67.97	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:22.95+00	2024-01-01 00:00:30.95+00	2024-01-01 00:00:30.949999+00	36	2	99.65	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:23.1+00	2024-01-01 00:00:31.1+00	2024-01-01 00:00:31.099999+00	37	2	79.10	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:23.65+00	2024-01-01 00:00:27.65+00	2024-01-01 00:00:27.649999+00	14	1	70.12	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:23.85+00	2024-01-01 00:00:27.85+00	2024-01-01 00:00:27.849999+00	2	1	48.73	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.15+00	2024-01-01 00:00:28.15+00	2024-01-01 00:00:28.149999+00	4	1	84.63	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.35+00	2024-01-01 00:00:28.35+00	2024-01-01 00:00:28.349999+00	12	1	41.41	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.5+00	2024-01-01 00:00:28.5+00	2024-01-01 00:00:28.499999+00	13	1	23.93	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.55+00	2024-01-01 00:00:28.55+00	2024-01-01 00:00:28.549999+00	20	1	51.12	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.6+00	2024-01-01 00:00:28.6+00	2024-01-01 00:00:28.599999+00	7	1	38.60	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.7+00	2024-01-01 00:00:28.7+00	2024-01-01 00:00:28.699999+00	21	1	91.49	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.8+00	2024-01-01 00:00:28.8+00	2024-01-01 00:00:28.799999+00	15	1	78.56	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:24.9+00	2024-01-01 00:00:32.9+00	2024-01-01 00:00:32.899999+00	9	2	38.94	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:25.05+00	2024-01-01 00:00:29.05+00	2024-01-01 00:00:29.049999+00	10	1	90.30	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:25.1+00	2024-01-01 00:00:29.1+00	2024-01-01 00:00:29.099999+00	17	1	38.48	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:25.4+00	2024-01-01 00:00:29.4+00	2024-01-01 00:00:29.399999+00	19	1	31.54	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:25.85+00	2024-01-01 00:00:29.85+00	2024-01-01 00:00:29.849999+00	22	1	39.74	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:25.95+00	2024-01-01 00:00:29.95+00	2024-01-01 00:00:29.949999+00	16	1	24.04	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.05+00	2024-01-01 00:00:30.05+00	2024-01-01 00:00:30.049999+00	30	1	95.23	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.25+00	2024-01-01 00:00:30.25+00	2024-01-01 00:00:30.249999+00	18	1	38.37	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.3+00	2024-01-01 00:00:30.3+00	2024-01-01 00:00:30.299999+00	25	1	52.54	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.35+00	2024-01-01 00:00:30.35+00	2024-01-01 00:00:30.349999+00	32	1	19.83	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.45+00	2024-01-01 00:00:30.45+00	2024-01-01 00:00:30.449999+00	26	1	35.92	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.6+00	2024-01-01 00:00:30.6+00	2024-01-01 00:00:30.599999+00	27	1	82.36	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.65+00	2024-01-01 00:00:30.65+00	2024-01-01 00:00:30.649999+00	34	1	82.77	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:26.75+00	2024-01-01 00:00:30.75+00	2024-01-01 00:00:30.749999+00	28	1	33.02	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:27+00	2024-01-01 00:00:31+00	2024-01-01 00:00:30.999999+00	23	1	19.69	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:27.15+00	2024-01-01 00:00:31.15+00	2024-01-01 00:00:31.149999+00	24	1	25.66	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:27.9+00	2024-01-01 00:00:35.9+00	2024-01-01 00:00:35.899999+00	29	2	83.76	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:28.2+00	2024-01-01 00:00:36.2+00	2024-01-01 00:00:36.199999+00	31	2	68.89	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:28.4+00	2024-01-01 00:00:32.4+00	2024-01-01 00:00:32.399999+00	39	1	89.48	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:28.5+00	2024-01-01 00:00:36.5+00	2024-01-01 00:00:36.499999+00	33	2	79.32	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:28.8+00	2024-01-01 00:00:32.8+00	2024-01-01 00:00:32.799999+00	35	1	4.01	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.15+00	2024-01-01 00:00:33.15+00	2024-01-01 00:00:33.149999+00	4	1	46.82	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.25+00	2024-01-01 00:00:33.25+00	2024-01-01 00:00:33.249999+00	38	1	39.40	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.5+00	2024-01-01 00:00:33.5+00	2024-01-01 00:00:33.499999+00	13	1	47.65	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.55+00	2024-01-01 00:00:33.55+00	2024-01-01 00:00:33.549999+00	0	1	64.63	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.65+00	2024-01-01 00:00:33.65+00	2024-01-01 00:00:33.649999+00	14	1	39.99	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.7+00	2024-01-01 00:00:33.7+00	2024-01-01 00:00:33.699999+00	1	1	89.13	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.8+00	2024-01-01 00:00:33.8+00	2024-01-01 00:00:33.799999+00	15	1	76.76	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:29.85+00	2024-01-01 00:00:33.85+00	2024-01-01 00:00:33.849999+00	2	1	99.11	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30+00	2024-01-01 00:00:34+00	2024-01-01 00:00:33.999999+00	3	1	26.90	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.2+00	2024-01-01 00:00:34.2+00	2024-01-01 00:00:34.199999+00	11	1	78.44	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.3+00	2024-01-01 00:00:38.3+00	2024-01-01 00:00:38.299999+00	5	2	71.15	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.45+00	2024-01-01 00:00:34.45+00	2024-01-01 00:00:34.449999+00	6	1	18.17	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.55+00	2024-01-01 00:00:34.55+00	2024-01-01 00:00:34.549999+00	20	1	27.17	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.6+00	2024-01-01 00:00:34.6+00	2024-01-01 00:00:34.599999+00	7	1	21.31	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.7+00	2024-01-01 00:00:34.7+00	2024-01-01 00:00:34.699999+00	21	1	30.67	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.75+00	2024-01-01 00:00:34.75+00	2024-01-01 00:00:34.749999+00	8	1	10.10	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:30.95+00	2024-01-01 00:00:34.95+00	2024-01-01 00:00:34.949999+00	16	1	85.47	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:31.05+00	2024-01-01 00:00:35.05+00	2024-01-01 00:00:35.049999+00	10	1	97.44	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:31.1+00	2024-01-01 00:00:35.1+00	2024-01-01 00:00:35.099999+00	17	1	55.70	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:31.25+00	2024-01-01 00:00:35.25+00	2024-01-01 00:00:35.249999+00	18	1	48.84	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:31.35+00	2024-01-01 00:00:39.35+00	2024-01-01 00:00:39.349999+00	12	2	63.11	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:31.85+00	2024-01-01 00:00:35.85+00	2024-01-01 00:00:35.849999+00	22	1	39.17	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:32.45+00	2024-01-01 00:00:36.45+00	2024-01-01 00:00:36.449999+00	26	1	83.43	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:32.6+00	2024-01-01 00:00:36.6+00	2024-01-01 00:00:36.599999+00	27	1	91.61	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:32.75+00	2024-01-01 00:00:36.75+00	2024-01-01 00:00:36.749999+00	28	1	41.53	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33+00	2024-01-01 00:00:37+00	2024-01-01 00:00:36.999999+00	23	1	96.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33.05+00	2024-01-01 00:00:37.05+00	2024-01-01 00:00:37.049999+00	30	1	57.50	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33.15+00	2024-01-01 00:00:37.15+00	2024-01-01 00:00:37.149999+00	24	1	42.68	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33.35+00	2024-01-01 00:00:37.35+00	2024-01-01 00:00:37.349999+00	32	1	87.49	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33.8+00	2024-01-01 00:00:37.8+00	2024-01-01 00:00:37.799999+00	35	1	62.81	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:33.95+00	2024-01-01 00:00:37.95+00	2024-01-01 00:00:37.949999+00	36	1	94.32	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:34.1+00	2024-01-01 00:00:38.1+00	2024-01-01 00:00:38.099999+00	37	1	42.15	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:34.15+00	2024-01-01 00:00:38.15+00	2024-01-01 00:00:38.149999+00	4	1	16.90	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:34.25+00	2024-01-01 00:00:38.25+00	2024-01-01 00:00:38.249999+00	38	1	72.11	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:34.65+00	2024-01-01 00:00:38.65+00	2024-01-01 00:00:38.649999+00	34	1	66.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:34.85+00	2024-01-01 00:00:38.85+00	2024-01-01 00:00:38.849999+00	2	1	5.19	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:35.2+00	2024-01-01 00:00:39.2+00	2024-01-01 00:00:39.199999+00	11	1	86.57	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:35.5+00	2024-01-01 00:00:39.5+00	2024-01-01 00:00:39.499999+00	13	1	34.04	f	2026-12-25 21:30:22.098269+00
2024-01-01 00:00:32.4+00	2024-01-01 00:00:40.4+00	2024-01-01 00:00:40.399999+00	19	2	65.55	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:33.3+00	2024-01-01 00:00:41.3+00	2024-01-01 00:00:41.299999+00	25	2	97.74	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.4+00	2024-01-01 00:00:43.4+00	2024-01-01 00:00:43.399999+00	39	2	85.17	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.55+00	2024-01-01 00:00:43.55+00	2024-01-01 00:00:43.549999+00	0	2	66.05	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.6+00	2024-01-01 00:00:39.6+00	2024-01-01 00:00:39.599999+00	7	1	36.45	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.65+00	2024-01-01 00:00:39.65+00	2024-01-01 00:00:39.649999+00	14	1	9.85	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.7+00	2024-01-01 00:00:39.7+00	2024-01-01 00:00:39.699999+00	1	1	70.60	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:35.8+00	2024-01-01 00:00:39.8+00	2024-01-01 00:00:39.799999+00	15	1	60.27	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36+00	2024-01-01 00:00:44+00	2024-01-01 00:00:43.999999+00	3	2	81.52	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36.05+00	2024-01-01 00:00:40.05+00	2024-01-01 00:00:40.049999+00	10	1	2.65	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36.45+00	2024-01-01 00:00:40.45+00	2024-01-01 00:00:40.449999+00	6	1	13.55	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36.7+00	2024-01-01 00:00:40.7+00	2024-01-01 00:00:40.699999+00	21	1	29.28	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36.75+00	2024-01-01 00:00:40.75+00	2024-01-01 00:00:40.749999+00	8	1	45.19	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:36.9+00	2024-01-01 00:00:40.9+00	2024-01-01 00:00:40.899999+00	9	1	44.76	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:37.25+00	2024-01-01 00:00:41.25+00	2024-01-01 00:00:41.249999+00	18	1	48.60	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:37.85+00	2024-01-01 00:00:41.85+00	2024-01-01 00:00:41.849999+00	22	1	36.38	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:37.95+00	2024-01-01 00:00:45.95+00	2024-01-01 00:00:45.949999+00	16	2	31.85	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.05+00	2024-01-01 00:00:42.05+00	2024-01-01 00:00:42.049999+00	30	1	88.22	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.1+00	2024-01-01 00:00:42.1+00	2024-01-01 00:00:42.099999+00	17	1	19.30	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.15+00	2024-01-01 00:00:42.15+00	2024-01-01 00:00:42.149999+00	24	1	78.87	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.35+00	2024-01-01 00:00:42.35+00	2024-01-01 00:00:42.349999+00	32	1	93.04	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.45+00	2024-01-01 00:00:42.45+00	2024-01-01 00:00:42.449999+00	26	1	76.71	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:38.55+00	2024-01-01 00:00:42.55+00	2024-01-01 00:00:42.549999+00	20	1	49.43	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:39+00	2024-01-01 00:00:43+00	2024-01-01 00:00:42.999999+00	23	1	87.91	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:39.6+00	2024-01-01 00:00:43.6+00	2024-01-01 00:00:43.599999+00	27	1	86.68	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:39.75+00	2024-01-01 00:00:43.75+00	2024-01-01 00:00:43.749999+00	28	1	0.48	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:39.9+00	2024-01-01 00:00:43.9+00	2024-01-01 00:00:43.899999+00	29	1	56.67	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:39.95+00	2024-01-01 00:00:43.95+00	2024-01-01 00:00:43.949999+00	36	1	20.01	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.2+00	2024-01-01 00:00:44.2+00	2024-01-01 00:00:44.199999+00	31	1	17.47	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.25+00	2024-01-01 00:00:44.25+00	2024-01-01 00:00:44.249999+00	38	1	24.99	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.3+00	2024-01-01 00:00:44.3+00	2024-01-01 00:00:44.299999+00	5	1	95.54	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.5+00	2024-01-01 00:00:44.5+00	2024-01-01 00:00:44.499999+00	33	1	57.36	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.6+00	2024-01-01 00:00:44.6+00	2024-01-01 00:00:44.599999+00	7	1	3.29	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.65+00	2024-01-01 00:00:44.65+00	2024-01-01 00:00:44.649999+00	34	1	66.66	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.7+00	2024-01-01 00:00:44.7+00	2024-01-01 00:00:44.699999+00	1	1	92.80	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:40.8+00	2024-01-01 00:00:44.8+00	2024-01-01 00:00:44.799999+00	35	1	30.35	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.1+00	2024-01-01 00:00:45.1+00	2024-01-01 00:00:45.099999+00	37	1	40.67	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.15+00	2024-01-01 00:00:45.15+00	2024-01-01 00:00:45.149999+00	4	1	10.47	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.5+00	2024-01-01 00:00:45.5+00	2024-01-01 00:00:45.499999+00	13	1	7.43	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.65+00	2024-01-01 00:00:45.65+00	2024-01-01 00:00:45.649999+00	14	1	81.27	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.75+00	2024-01-01 00:00:45.75+00	2024-01-01 00:00:45.749999+00	8	1	74.69	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:41.85+00	2024-01-01 00:00:45.85+00	2024-01-01 00:00:45.849999+00	2	1	9.93	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:42.05+00	2024-01-01 00:00:46.05+00	2024-01-01 00:00:46.049999+00	10	1	22.51	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:42.4+00	2024-01-01 00:00:46.4+00	2024-01-01 00:00:46.399999+00	19	1	68.46	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:42.45+00	2024-01-01 00:00:46.45+00	2024-01-01 00:00:46.449999+00	6	1	44.76	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:42.8+00	2024-01-01 00:00:46.8+00	2024-01-01 00:00:46.799999+00	15	1	25.83	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:42.9+00	2024-01-01 00:00:46.9+00	2024-01-01 00:00:46.899999+00	9	1	84.25	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:43.2+00	2024-01-01 00:00:47.2+00	2024-01-01 00:00:47.199999+00	11	1	37.94	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:43.25+00	2024-01-01 00:00:47.25+00	2024-01-01 00:00:47.249999+00	18	1	20.62	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:43.35+00	2024-01-01 00:00:47.35+00	2024-01-01 00:00:47.349999+00	12	1	93.72	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:44.05+00	2024-01-01 00:00:48.05+00	2024-01-01 00:00:48.049999+00	21	1	74.07	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:44.1+00	2024-01-01 00:00:48.1+00	2024-01-01 00:00:48.099999+00	17	1	59.90	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:44.55+00	2024-01-01 00:00:48.55+00	2024-01-01 00:00:48.549999+00	20	1	1.12	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:47.55+00	2024-01-01 00:00:51.55+00	2024-01-01 00:00:51.549999+00	22	1	8.72	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:49.05+00	2024-01-01 00:00:53.05+00	2024-01-01 00:00:53.049999+00	23	1	87.08	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:50.05+00	2024-01-01 00:00:54.05+00	2024-01-01 00:00:54.049999+00	25	1	8.13	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:50.55+00	2024-01-01 00:00:54.55+00	2024-01-01 00:00:54.549999+00	24	1	39.44	f	2026-12-25 21:30:22.173731+00
2024-01-01 00:00:51.55+00	2024-01-01 00:00:55.55+00	2024-01-01 00:00:55.549999+00	26	1	57.34	f	2026-12-25 21:30:22.186616+00
2024-01-01 00:00:53.05+00	2024-01-01 00:00:57.05+00	2024-01-01 00:00:57.049999+00	27	1	20.52	f	2026-12-25 21:30:22.186616+00
\.

COPY public.visits_quarantine (quarantine_id, reason, event_time, watermark, source_row, detail, quarantined_at, reconciled_at) FROM stdin;
\.

COPY windowstream.checkpoints (view_id, partition, piece, data) FROM stdin;
1	1	0	\\x0100000027e5db4b44010000080000000403000000736164020000000040e9d4d5b002000200000000000000140000000000000000000000000000001400000000000000637501000000000000000000000000000200000000000000982000000000000065200000000000006d20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000027f000000ffffffff000000000e00000004090000007b7361642c7361647dffffffff80d681d5d5b002000200000000000000050000000000000000000000000000000500000000000000cd5e00000000000000000000000000000200000000000000142000000000000002220000000000009b20000000000000ffffffff00000000050000000b6e6e6e6effffffff0000000005000000027f000000ffffffff000000000e00000004090000007b7361642c7361647dffffffff4a010000090000000404000000676c6164020000000040e9d4d5b0020002000000000000000c0000000000000000000000000000000c0000000000000096ac00000000000000000000000000000200000000000000252000000000000023200000000000006a20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000027f000000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff80d681d5d5b002000200000000000000080000000000000000000000000000000800000000000000b58f000000000000000000000000000002000000000000005f2000000000000061200000000000004020000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff0000000005000000025f000000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff420100000100000000020000000040e9d4d5b002000200000000000000100000000000000000000000000000001000000000000000da4001000000000000000000000000000200000000000000042200000000000063200000000000006720000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff0000000005000000027f000000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff80d681d5d5b00200020000000000000009000000000000000000000000000000090000000000000057aa0000000000000000000000000000020000000000000008220000000000000622000000000000cb23000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000027f000000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff4a01000009000000040400000063616c6d020000000040e9d4d5b002000200000000000000120000000000000000000000000000001200000000000000455b01000000000000000000000000000200000000000000ce23000000000000d123000000000000d323000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000027f000000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff80d681d5d5b002000200000000000000050000000000000000000000000000000500000000000000544c00000000000000000000000000000200000000000000d623000000000000d823000000000000da23000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff0000000005000000027e000000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff
2	1	0	\\x01000000d0b03cfaba0200000c000000040700000028302c736164290300000080a950d4d5b002000200000064220000632000000000000000000000000000000100000000000000e90b0000000000000000000000000000020000000000000011da8d000000000000000000000000000400000000000000000000000000f03f0000000000001040682200000000000000000000070000000f00811e00241300000000080000000403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff0040e9d4d5b0020002000000d9230000362300000000000000000000000000000b00000000000000d3f30000000000000000000000000000020000000000000003f72c1b000000000000000000000000040000000000000000000000000026400000000000a080406222000000000000000000004d0000000f00813000b8240f008106006c200f00811f00c8190f00814f00f41a0f00812f0098210f00815500c4220f0081430094110f0081530084030f00815a00b4140f0081500024130f00810100b01d000000005800000004030000007361640403000000736164040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff80d681d5d5b00200020000006c220000ed20000000000000000000000000000002000000000000003b1900000000000000000000000000000200000000000000dd8498010000000000000000000000000400000000000000000000000000004000000000000067405c20000000000000000000000e0000000f0081310024130f00810f00e803000000001000000004030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff7601000009000000040400000028302c29020000000040e9d4d5b00200020000007e2100000000000000000000000000000000000008000000000000000ba1000000000000000000000000000002000000000000008528610f000000000000000000000000040000000000000000000000000020400000000000407340000000000000000000000000380000000f00811300100e0f0081350064000f00811600ac260f00815300b8240f008148001c250f00811900280a0f008144002c1a0f008142008403ffffffffffffffffffffffffffffffffffffffff80d681d5d5b00200020000006f220000000000000000000000000000000000000300000000000000f1470000000000000000000000000000020000000000000079c01907000000000000000000000000040000000000000000000000000008400000000000e07040000000000000000000000000150000000f0081470024130f00812900f00a0f00814700a00fffffffffffffffffffffffffffffffffffffffffba0200000d000000040800000028302c676c6164290300000080a950d4d5b0020002000000a72200004b2100000000000000000000000000000300000000000000ab3f0000000000000000000000000000020000000000000099a61b07000000000000000000000000040000000000000000000000000008400000000000003a40f02000000000000000000000150000000f008123001c250f00816300800c0f00811b00201c000000001b0000000404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff0040e9d4d5b00200020000005f210000042300000000000000000000000000000600000000000000dc4e00000000000000000000000000000200000000000000206f9e07000000000000000000000000040000000000000000000000000018400000000000407040e42300000000000000000000280000000b7f8160090f0081120078050f00812500dc1e0f00811b00a4060f0081630064190f00811200c42200000000360000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff80d681d5d5b002000200000050210000fa20000000000000000000000000000004000000000000008d420000000000000000000000000000020000000000000065ace906000000000000000000000000040000000000000000000000000010400000000000a07440f720000000000000000000001c0000000f008101002c010f00815b00b01d0f00812f00b8240f00811d00001900000000240000000404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff0f0200000d000000040800000028302c63616c6d29020000000040e9d4d5b0020002000000d12300001b2300000000000000000000000000000700000000000000945c00000000000000000000000000000200000000000000209f900800000000000000000000000004000000000000000000000000001c400000000000406a40412100000000000000000000310000000f00810a00b4140f00810d00b01d0f00811500781e0f00810100dc1e0f00814b0024130f00815300d4170f00811e009001000000003f000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff80d681d5d5b002000200000036210000ab2200000000000000000000000000000500000000000000544c00000000000000000000000000000200000000000000f2ab9306000000000000000000000000040000000000000000000000000014400000000000a07a40592000000000000000000000230000000f00810a00841c0f0081520008200f00811b0070170f008114002c1a0f00813500a816000000002d000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffffef0100000d000000040800000028312c676c616429020000000040e9d4d5b0020002000000b2220000132300000000000000000000000000000600000000000000ba5d0000000000000000000000000000020000000000000052659208000000000000000000000000040000000000000000000000000018400000000000006940e723000000000000000000002a0000000f00815700cc100f00810c00c8000f00811e002c010f00811c0070170f0081440050140f00810d00480d00000000360000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff80d681d5d5b002000200000055210000652100000000000000000000000000000400000000000000284d00000000000000000000000000000200000000000000c66f6c06000000000000000000000000040000000000000000000000000010400000000000407640f023000000000000000000001c0000000f00812900141e0f00812c0098210f00814c00800c0f00812200441600000000240000000404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff2302000009000000040400000028312c290300000080a950d4d5b002000200000044210000000000000000000000000000000000000200000000000000ca2500000000000000000000000000000200000000000000b221cb020000000000000000000000000400000000000000000000000000004000000000000010400000000000000000000000000e0000000f00812e0094110f00813200540bffffffffffffffffffffffffffffffffffffffff0040e9d4d5b00200020000008c230000000000000000000000000000000000000800000000000000cf9f00000000000000000000000000000200000000000000dd967910000000000000000000000000040000000000000000000000000020400000000000407140000000000000000000000000380000000f0081010064190f00811400fc210f0081570044160f00813500ac0d0f0081550088130f00811e001c250f0081460018150f00813a00901affffffffffffffffffffffffffffffffffffffff80d681d5d5b002000200000071210000000000000000000000000000000000000600000000000000666200000000000000000000000000000200000000000000208beb09000000000000000000000000040000000000000000000000000018400000000000e07f40000000000000000000000000280000000f00814e0060090b7f81ec130f00815000ac0d0f00810500141e0f00813600a8160f008120009411ffffffffffffffffffffffffffffffffffffffff0f0200000d000000040800000028312c63616c6d290200000080a950d4d5b00200020000001e210000602000000000000000000000000000000100000000000000121d0000000000000000000000000000020000000000000044154d030000000000000000000000000400000000000000000000000000f03f0000000000002640ea2300000000000000000000070000000f00814a0068100000000009000000040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff0040e9d4d5b0020002000000792300006b2300000000000000000000000000000b00000000000000b1fe00000000000000000000000000000200000000000000e5f66a1d000000000000000000000000040000000000000000000000000026400000000000a88040ed23000000000000000000004d0000000f00816300901a0f00810e004c040f0081590064190f00811300d80e0f00815c00c0120f00810a00ac0d0f0081570044160f00813300480d0f0081380034080f0081470070170f00813b0000190000000063000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff000200000c000000040700000028312c73616429020000000040e9d4d5b00200020000004f230000612300000000000000000000000000000900000000000000908100000000000000000000000000000200000000000000727a070a000000000000000000000000040000000000000000000000000022400000000000f07540f520000000000000000000003f0000000f00814100480d0f00812a001c0c0f00810200ec130f00811800740e0f0081040044160f0081450090010f0081360040060f008127004c040f00811e008c0a0000000048000000040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff80d681d5d5b002000200000073220000002100000000000000000000000000000300000000000000924500000000000000000000000000000200000000000000cc014d07000000000000000000000000040000000000000000000000000008400000000000307040652000000000000000000000150000000f0081520098080f00811a0008200f0081450058020000000018000000040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff
3	1	0	\\x0100000078d5cb426300000009000000136e6e6e6e6e6e6e6e020000000040e9d4d5b0020002010000a32000002300000000000000000000000b0000000b63616c6d03022300000080d681d5d5b002000201000066200000500000000000000000000000070000000003025000000045000000070000000f6e6e6e6e6e6e010000000040e9d4d5b00200020100006e2000004b0000000000000000000000160000000b676c616403023c0000000b676c616403020f0000006b00000002000000056e020000000040e9d4d5b0020002010000a9200000410000000000000000000000160000000b676c616403020a0000000b63616c6d03023700000080d681d5d5b0020002010000bd2000006400000000000000000000000b0000000b63616c6d0302640000006a000000060000000d6e6e6e6e6e020000000040e9d4d5b00200020100001420000037000000000000000000000011000000000302320000000973616403020500000080d681d5d5b0020002010000b12000005f00000000000000000000000b0000000b676c616403025f0000006200000008000000116e6e6e6e6e6e6e020000000040e9d4d5b00200020100003c200000190000000000000000000000070000000003021900000080d681d5d5b0020002010000432000004600000000000000000000000b0000000b63616c6d0302460000003c00000003000000076e6e010000000040e9d4d5b0020002010000ad2000005500000000000000000000001100000009736164030214000000000302410000005d0000000100000000020000000040e9d4d5b00200020100003e2000002d00000000000000000000000a0000000973616403022d00000080d681d5d5b00200020100006b2000005a00000000000000000000000a0000000973616403025a00000062000000050000000b6e6e6e6e020000000040e9d4d5b0020002010000a62000002800000000000000000000000b0000000b63616c6d03022800000080d681d5d5b0020002010000682000005500000000000000000000000a000000097361640302550000006100000004000000096e6e6e020000000040e9d4d5b00200020100001f2000001e00000000000000000000000b0000000b63616c6d03021e00000080d681d5d5b00200020100005d2000004b00000000000000000000000a0000000973616403024b000000
1	1	3	\\x01000000552c1c76ac000000080000000403000000736164010000008030e4d7d5b0020002000000000000000100000000000000000000000000000001000000000000002d030000000000000000000000000000020000000000000027200000000000005020000000000000b422000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff00000000050000000231010000ffffffff000000000e00000004090000007b7361642c7361647dffffffffad000000090000000404000000676c6164010000008030e4d7d5b002000200000000000000010000000000000000000000000000000100000000000000680f00000000000000000000000000000200000000000000f840000000000000d920000000000000ff40000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff00000000050000000230010000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffffa20000000100000000010000008030e4d7d5b002000200000000000000050000000000000000000000000000000500000000000000975a00000000000000000000000000000200000000000000f3400000000000004620000000000000f540000000000000ffffffff00000000050000000b6e6e6e6effffffff00000000050000000237010000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff
4	1	0	\\x01000000cd3e817391000000002200000002000000a0cf27d5d5b00200700100000000000001000000000000000000000002000000fb08000000000000a0d864d5d5b00200a0cf27d5d5b00200a0d864d5d5b00200ffffffff205d83d5d5b0020002010000000000000100000000000000000000000200000067000000000000002066c0d5d5b0020000000000000000000000000000000000ffffffff9100000000000000000200000080cd44d5d5b00200020100000000000001000000000000000000000002000000bc0b00000000000080d681d5d5b0020000000000000000000000000000000000ffffffff005ba0d5d5b00200020100000000000001000000000000000000000002000000ed1b0000000000000064ddd5d5b0020000000000000000000000000000000000ffffffffd5000000000d00000003000000f0bef7d4d5b00200700100000000000001000000000000000000000002000000a500000000000000f0c734d5d5b00200f0bef7d4d5b00200f0c734d5d5b00200ffffffff704c53d5d5b00200020100000000000001000000000000000000000002000000b204000000000000705590d5d5b0020000000000000000000000000000000000ffffffff301cbed5d5b00200020100000000000001000000000000000000000002000000631f0000000000003025fbd5d5b0020000000000000000000000000000000000ffffffff91000000001a00000002000000208015d5d5b002007001000000000000010000000000000000000000020000001e13000000000000208952d5d5b00200208015d5d5b00200208952d5d5b00200ffffffff60cb61d5d5b00200020100000000000001000000000000000000000002000000d31a00000000000060d49ed5d5b0020000000000000000000000000000000000ffffffff91000000000500000002000000b0b1f4d4d5b00200700100000000000001000000000000000000000002000000f81a000000000000b0ba31d5d5b00200b0b1f4d4d5b00200b0ba31d5d5b00200ffffffff303f50d5d5b002000201000000000000020000000000000000000000020000007a0a0000000000003051cad5d5b0020000000000000000000000000000000000ffffffff4d000000002700000001000000908342d5d5b0020002010000000000000200000000000000000000000200000035220000000000009095bcd5d5b0020000000000000000000000000000000000ffffffffd5000000001200000003000000e07212d5d5b002007001000000000000010000000000000000000000020000006005000000000000e07b4fd5d5b00200e07212d5d5b00200e07b4fd5d5b00200ffffffff20be5ed5d5b002000201000000000000010000000000000000000000020000005d2300000000000020c79bd5d5b0020000000000000000000000000000000000ffffffffa04bbad5d5b00200020100000000000001000000000000000000000002000000e41b000000000000a054f7d5d5b0020000000000000000000000000000000000ffffffff91000000001f0000000200000090af11d5d5b002007001000000000000010000000000000000000000020000008e1b00000000000090b84ed5d5b0020090af11d5d5b0020090b84ed5d5b00200ffffffff507f7cd5d5b0020002010000000000000100000000000000000000000200000005230000000000005088b9d5d5b0020000000000000000000000000000000000ffffffffd5000000000a0000000300000020e1f0d4d5b002007001000000000000010000000000000000000000020000009d0a00000000000020ea2dd5d5b0020020e1f0d4d5b0020020ea2dd5d5b00200ffffffffe0b05bd5d5b002000201000000000000010000000000000000000000020000007f1c000000000000e0b998d5d5b0020000000000000000000000000000000000ffffffff20fca7d5d5b00200020100000000000001000000000000000000000002000000e6050000000000002005e5d5d5b0020000000000000000000000000000000000ffffffff4d00000000170000000100000090e41dd5d5b00200020100000000000002000000000000000000000002000000861900000000000090f697d5d5b0020000000000000000000000000000000000ffffffff91000000000200000002000000e0d3edd4d5b00200700100000000000002000000000000000000000002000000ca20000000000000e0e567d5d5b00200e0d3edd4d5b00200e0e567d5d5b00200ffffffff606a86d5d5b00200020100000000000001000000000000000000000002000000ba120000000000006073c3d5d5b0020000000000000000000000000000000000ffffffff9100000000240000000200000040211dd5d5b00200700100000000000001000000000000000000000002000000d119000000000000402a5ad5d5b0020040211dd5d5b00200402a5ad5d5b00200ffffffff403397d5d5b00200020100000000000001000000000000000000000002000000c80a000000000000403cd4d5d5b0020000000000000000000000000000000000ffffffffd5000000000f00000003000000d052fcd4d5b002007001000000000000010000000000000000000000020000002c0b000000000000d05b39d5d5b00200d052fcd4d5b00200d05b39d5d5b00200ffffffff109e48d5d5b00200020100000000000001000000000000000000000002000000f81b00000000000010a785d5d5b0020000000000000000000000000000000000ffffffffd06db3d5d5b00200020100000000000001000000000000000000000002000000810d000000000000d076f0d5d5b0020000000000000000000000000000000000ffffffff91000000001c00000002000000405629d5d5b00200700100000000000001000000000000000000000002000000ab02000000000000405f66d5d5b00200405629d5d5b00200405f66d5d5b00200ffffffff80a175d5d5b00200020100000000000001000000000000000000000002000000610700000000000080aab2d5d5b0020000000000000000000000000000000000ffffffffd50000000007000000030000005003ead4d5b002007001000000000000010000000000000000000000020000002024000000000000500c27d5d5b002005003ead4d5b00200500c27d5d5b00200ffffffff904e36d5d5b002007001000000000000010000000000000000000000020000008509000000000000905773d5d5b00200904e36d5d5b00200905773d5d5b00200ffffffff10dc91d5d5b00200020100000000000001000000000000000000000002000000861100000000000010e5ced5d5b0020000000000000000000000000000000000ffffffffd5000000001400000003000000c00617d5d5b002007001000000000000010000000000000000000000020000008d21000000000000c00f54d5d5b00200c00617d5d5b00200c00f54d5d5b00200ffffffff409472d5d5b00200020100000000000001000000000000000000000002000000c30e000000000000409dafd5d5b0020000000000000000000000000000000000ffffffff80dfbed5d5b00200020100000000000001000000000000000000000002000000ee1400000000000080e8fbd5d5b0020000000000000000000000000000000000ffffffff91000000002100000002000000b08525d5d5b002007001000000000000010000000000000000000000020000003522000000000000b08e62d5d5b00200b08525d5d5b00200b08e62d5d5b00200ffffffff705590d5d5b002000201000000000000010000000000000000000000020000004102000000000000705ecdd5d5b0020000000000000000000000000000000000ffffffffd5000000000c00000003000000c032e6d4d5b002007001000000000000010000000000000000000000020000000b0e000000000000c03b23d5d5b00200c032e6d4d5b00200c03b23d5d5b00200ffffffff800251d5d5b002000201000000000000010000000000000000000000020000001607000000000000800b8ed5d5b0020000000000000000000000000000000000ffffffffc04d9dd5d5b002000201000000000000010000000000000000000000020000002010000000000000c056dad5d5b0020000000000000000000000000000000000ffffffff91000000001900000002000000303613d5d5b002007001000000000000010000000000000000000000020000002708000000000000303f50d5d5b00200303613d5d5b00200303f50d5d5b00200ffffffff70815fd5d5b00200020100000000000001000000000000000000000002000000ec16000000000000708a9cd5d5b0020000000000000000000000000000000000ffffffffd50000000004000000030000008025e3d4d5b00200700100000000000001000000000000000000000002000000e90b000000000000802e20d5d5b002008025e3d4d5b00200802e20d5d5b00200ffffffff40f54dd5d5b00200020100000000000001000000000000000000000002000000b30000000000000040fe8ad5d5b0020000000000000000000000000000000000ffffffffc082a9d5d5b002000201000000000000010000000000000000000000020000003104000000000000c08be6d5d5b0020000000000000000000000000000000000ffffffff4d000000002600000001000000a03940d5d5b00200020100000000000002000000000000000000000002000000a920000000000000a04bbad5d5b0020000000000000000000000000000000000ffffffffd500000000110000000300000070a4f1d4d5b00200700100000000000001000000000000000000000002000000272200000000000070ad2ed5d5b0020070a4f1d4d5b0020070ad2ed5d5b00200ffffffff70b66bd5d5b00200020100000000000001000000000000000000000002000000470f00000000000070bfa8d5d5b0020000000000000000000000000000000000fffffffff043c7d5d5b00200020100000000000001000000000000000000000002000000ad0c000000000000f04c04d6d5b0020000000000000000000000000000000000ffffffff91000000001e00000002000000a0650fd5d5b002007001000000000000010000000000000000000000020000008208000000000000a06e4cd5d5b00200a0650fd5d5b00200a06e4cd5d5b00200ffffffffa07789d5d5b002000201000000000000010000000000000000000000020000005a20000000000000a080c6d5d5b0020000000000000000000000000000000000ffffffffd500000000090000000300000070d9fdd4d5b00200700100000000000001000000000000000000000002000000170c00000000000070e23ad5d5b0020070d9fdd4d5b0020070e23ad5d5b00200ffffffffb0244ad5d5b00200020100000000000001000000000000000000000002000000c901000000000000b02d87d5d5b0020000000000000000000000000000000000fffffffff06f96d5d5b002000201000000000000010000000000000000000000020000005215000000000000f078d3d5d5b0020000000000000000000000000000000000ffffffff9100000000160000000200000060580cd5d5b00200700100000000000001000000000000000000000002000000ed26000000000000606149d5d5b0020060580cd5d5b00200606149d5d5b00200ffffffff202877d5d5b00200020100000000000001000000000000000000000002000000b2120000000000002031b4d5d5b0020000000000000000000000000000000000ffffffffd50000000001000000030000007005cdd4d5b002007001000000000000010000000000000000000000020000002512000000000000700e0ad5d5b002007005cdd4d5b00200700e0ad5d5b00200ffffffff30d537d5d5b00200700100000000000001000000000000000000000002000000f51500000000000030de74d5d5b0020030d537d5d5b0020030de74d5d5b00200fffffffff0a4a2d5d5b002000201000000000000010000000000000000000000020000003300000000000000f0addfd5d5b0020000000000000000000000000000000000ffffffff9100000000230000000200000090192ad5d5b002007001000000000000010000000000000000000000020000000e14000000000000902267d5d5b0020090192ad5d5b00200902267d5d5b00200ffffffff50e994d5d5b002000201000000000000010000000000000000000000020000001e2000000000000050f2d1d5d5b0020000000000000000000000000000000000ffffffffd5000000000e00000003000000e008fad4d5b00200700100000000000001000000000000000000000002000000b514000000000000e01137d5d5b00200e008fad4d5b00200e01137d5d5b00200ffffffffa0d864d5d5b00200020100000000000001000000000000000000000002000000211f000000000000a0e1a1d5d5b0020000000000000000000000000000000000ffffffffe023b1d5d5b002000201000000000000010000000000000000000000020000005513000000000000e02ceed5d5b0020000000000000000000000000000000000ffffffff91000000001b00000002000000d08708d5d5b002007001000000000000010000000000000000000000020000008710000000000000d09045d5d5b00200d08708d5d5b00200d09045d5d5b00200ffffffff501564d5d5b00200020100000000000001000000000000000000000002000000bb0b000000000000501ea1d5d5b0020000000000000000000000000000000000ffffffffd500000000060000000300000060b9e7d4d5b00200700100000000000001000000000000000000000002000000cc2600000000000060c224d5d5b0020060b9e7d4d5b0020060c224d5d5b00200ffffffffa00434d5d5b00200700100000000000001000000000000000000000002000000591a000000000000a00d71d5d5b00200a00434d5d5b00200a00d71d5d5b00200ffffffff20928fd5d5b00200020100000000000001000000000000000000000002000000940b000000000000209bccd5d5b0020000000000000000000000000000000000ffffffffd5000000001300000003000000907a05d5d5b00200700100000000000001000000000000000000000002000000c41a000000000000908342d5d5b00200907a05d5d5b00200908342d5d5b00200ffffffff100861d5d5b00200020100000000000001000000000000000000000002000000f02600000000000010119ed5d5b0020000000000000000000000000000000000ffffffff9095bcd5d5b00200020100000000000001000000000000000000000002000000fa1a000000000000909ef9d5d5b0020000000000000000000000000000000000ffffffff91000000002000000002000000c03b23d5d5b002007001000000000000010000000000000000000000020000005e0c000000000000c04460d5d5b00200c03b23d5d5b00200c04460d5d5b00200ffffffff40c97ed5d5b00200020100000000000001000000000000000000000002000000711f00000000000040d2bbd5d5b0020000000000000000000000000000000000ffffffffd5000000000b00000003000000d0e8e3d4d5b00200700100000000000001000000000000000000000002000000121d000000000000d0f120d5d5b00200d0e8e3d4d5b00200d0f120d5d5b00200ffffffff50763fd5d5b002000201000000000000010000000000000000000000020000006621000000000000507f7cd5d5b0020000000000000000000000000000000000ffffffff1046aad5d5b00200020100000000000001000000000000000000000002000000d01d000000000000104fe7d5d5b0020000000000000000000000000000000000ffffffff9100000000180000000200000040ec10d5d5b002007001000000000000010000000000000000000000020000007d1d00000000000040f54dd5d5b0020040ec10d5d5b0020040f54dd5d5b00200ffffffffc0796cd5d5b00200020100000000000001000000000000000000000002000000de09000000000000c082a9d5d5b0020000000000000000000000000000000000ffffffffd50000000003000000030000005099d1d4d5b00200700100000000000001000000000000000000000002000000a51300000000000050a20ed5d5b002005099d1d4d5b0020050a20ed5d5b00200ffffffffd0262dd5d5b00200700100000000000001000000000000000000000002000000d714000000000000d02f6ad5d5b00200d0262dd5d5b00200d02f6ad5d5b00200ffffffff90f697d5d5b00200020100000000000001000000000000000000000002000000511000000000000090ffd4d5d5b0020000000000000000000000000000000000ffffffff9100000000250000000200000070ad2ed5d5b00200700100000000000001000000000000000000000002000000281500000000000070b66bd5d5b0020070ad2ed5d5b0020070b66bd5d5b00200fffffffff03a8ad5d5b00200020100000000000001000000000000000000000002000000901e000000000000f043c7d5d5b0020000000000000000000000000000000000ffffffffd5000000001000000003000000c09cfed4d5b002007001000000000000010000000000000000000000020000001d04000000000000c0a53bd5d5b00200c09cfed4d5b00200c0a53bd5d5b00200ffffffff00e84ad5d5b00200020100000000000001000000000000000000000002000000752000000000000000f187d5d5b0020000000000000000000000000000000000ffffffffc0b7b5d5d5b002000201000000000000010000000000000000000000020000001308000000000000c0c0f2d5d5b0020000000000000000000000000000000000ffffffff91000000001d00000002000000b01b0dd5d5b002007001000000000000010000000000000000000000020000003605000000000000b0244ad5d5b00200b01b0dd5d5b00200b0244ad5d5b00200ffffffff70eb77d5d5b002000201000000000000010000000000000000000000020000004c1700000000000070f4b4d5d5b0020000000000000000000000000000000000ffffffffd5000000000800000003000000000bddd4d5b00200700100000000000001000000000000000000000002000000d40a00000000000000141ad5d5b00200000bddd4d5b0020000141ad5d5b00200ffffffffc0da47d5d5b002000201000000000000010000000000000000000000020000001800000000000000c0e384d5d5b0020000000000000000000000000000000000ffffffff4068a3d5d5b00200020100000000000001000000000000000000000002000000d8230000000000004071e0d5d5b0020000000000000000000000000000000000ffffffff9100000000150000000200000030ccfad4d5b002007001000000000000010000000000000000000000020000000b0400000000000030d537d5d5b0020030ccfad4d5b0020030d537d5d5b00200ffffffff30de74d5d5b00200020100000000000001000000000000000000000002000000d30b00000000000030e7b1d5d5b0020000000000000000000000000000000000ffffffff
1	1	1	\\x01000000cc5018f4ab00000008000000040300000073616401000000006d1ad6d5b0020002000000000000000b0000000000000000000000000000000b0000000000000085ce00000000000000000000000000000200000000000000d220000000000000af20000000000000d420000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff000000000500000002ff000000ffffffff000000000e00000004090000007b7361642c7361647dffffffffae000000090000000404000000676c616401000000006d1ad6d5b0020002000000000000000f0000000000000000000000000000000f00000000000000f72601000000000000000000000000000200000000000000a920000000000000d020000000000000b120000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff000000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffffa6000000010000000001000000006d1ad6d5b00200020000000000000014000000000000000000000000000000140000000000000077a501000000000000000000000000000200000000000000ac20000000000000a720000000000000a420000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff000000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffffae00000009000000040400000063616c6d01000000006d1ad6d5b0020002000000000000000d0000000000000000000000000000000d00000000000000e3f800000000000000000000000000000200000000000000892000000000000087200000000000007520000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff000000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff
3	1	1	\\x01000000b6baa6e25f00000009000000136e6e6e6e6e6e6e6e0200000080d681d5d5b0020002010000a4200000cd00000000000000070000000e0000000003027d000000006d1ad6d5b00200020100002c200000aa000000000000000000000007000000000302aa00000070000000070000000f6e6e6e6e6e6e0200000080d681d5d5b0020002010000592000006900000000000000000000000b0000000b676c6164030269000000006d1ad6d5b002000201000050210000590100000000000000000000160000000b63616c6d0302960000000b63616c6d0302c30000004000000002000000056e01000000006d1ad6d5b00200020100004c2100004f0100000000000000000000160000000b676c61640302910000000b63616c6d0302be00000063000000060000000d6e6e6e6e6e0200000080d681d5d5b0020002010000b3200000eb000000000000000b000000150000000973616403028c000000006d1ad6d5b002000201000049210000b900000000000000000000000b0000000b676c61640302b90000006500000008000000116e6e6e6e6e6e6e0200000080d681d5d5b002000201000084200000b9000000000000000b000000160000000b676c6164030273000000006d1ad6d5b00200020100003e210000a000000000000000000000000a000000097361640302a00000006700000003000000076e6e0200000080d681d5d5b0020002010000812000006e00000000000000000000000b0000000b676c616403026e000000006d1ad6d5b002000201000054210000630100000000000000000000110000000973616403029b000000000302c80000005a00000001000000000200000080d681d5d5b0020002010000af200000e1000000000000000a0000001400000009736164030287000000006d1ad6d5b002000201000047210000b4000000000000000000000007000000000302b400000062000000050000000b6e6e6e6e0200000080d681d5d5b0020002010000ab200000d7000000000000000a000000150000000b63616c6d030282000000006d1ad6d5b002000201000044210000af00000000000000000000000a000000097361640302af0000005e00000004000000096e6e6e0200000080d681d5d5b0020002010000a7200000c3000000000000000a0000001100000000030278000000006d1ad6d5b002000201000041210000a500000000000000000000000b0000000b676c61640302a5000000
2	1	1	\\x01000000ffca9093000200000c000000040700000028302c736164290200000080d681d5d5b0020002000000122300004d2100000000000000000000000000000600000000000000104100000000000000000000000000000200000000000000561a9f03000000000000000000000000040000000000000000000000000018400000000000008540a1200000000000000e0000002a0000000f0081030018150f00812500f4010f00812600e81c0f00811600001910000000300000000403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff006d1ad6d5b0020002000000d8410000a12200000000000000000000000000000800000000000000578000000000000000000000000000000200000000000000b9f4850b000000000000000000000000040000000000000000000000000020400000000000609540ea2200000000000000000000380000000f00814200a8160f00810400dc1e0f008108004c040f00814300e4250f0081180090010f00812600740e0f00812300f0230f00815200141e000000004000000004030000007361640403000000736164040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff8401000009000000040400000028302c290200000080d681d5d5b00200020000000a2300000000000000000000000000000000000007000000000000002d9200000000000000000000000000000200000000000000b3b23f0d00000000000000000000000004000000000000000000000000001c400000000000f08740000000000000000015000000310000000f00812200800c0f00814e00e40c0f008124006c200f00812800e015ffffffffffffffffffffffffffffffffffffffff006d1ad6d5b0020002000000c141000000000000000000000000000000000000090000000000000056b200000000000000000000000000000200000000000000329cd2100000000000000000000000000400000000000000000000000000224000000000005898400000000000000000000000003f0000000f00814d002c010f00810500581b0f0081370070170f00815a00b80b0f00813300b0040f00812700e81c0f00812100c8000f00812700a00f0f008140009c18ffffffffffffffffffffffffffffffffffffffff0f0200000d000000040800000028302c676c6164290200000080d681d5d5b00200020000002c230000db2200000000000000000000000000000c0000000000000085f1000000000000000000000000000002000000000000007d973f19000000000000000000000000040000000000000000000000000028400000000000d093402b210000000000001c000000540000000f00811c00e81c0f0081150034080f00812600fc210f00815400a8160f00814a00c4090f00815a0098210f00814d00a41f0f00811f007017240000006c0000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff006d1ad6d5b0020002000000202100009121000000000000000000000000000004000000000000006b52000000000000000000000000000002000000000000007bb8a0080000000000000000000000000400000000000000000000000000104000000000004085404841000000000000000000001c0000000f0081630064190f00813000841c0f00812900e0150f00811500f40100000000240000000404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff1f0200000d000000040800000028302c63616c6d290200000080d681d5d5b00200020000007a220000cf2200000000000000000000000000000900000000000000daa000000000000000000000000000000200000000000000a87e9a11000000000000000000000000040000000000000000000000000022400000000000e08c405421000000000000230000003f0000000f008119000c170f0081020040060f00816300540b0f00815900480d2d00000051000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff006d1ad6d5b0020002000000f0410000684100000000000000000000000000000900000000000000dfc500000000000000000000000000000200000000000000e5eee915000000000000000000000000040000000000000000000000000022400000000000d097409e20000000000000000000003f0000000f0081480030110f0081560018150f00810a00f41a0f008154009c180f0081290004100f00814600b0040f00811900c8190f00815f00fc080f008113006c200000000051000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff5d0200000d000000040800000028312c676c6164290200000080d681d5d5b002000200000083220000aa2200000000000000000000000000000a0000000000000075d700000000000000000000000000000200000000000000adfd441500000000000000000000000004000000000000000000000000002440000000000028914097210000000000001c000000460000000f00812a00bc020f0081490000190f00814b0060220f008149001c0c0f00815000f41a0f00810800f811240000005a0000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff006d1ad6d5b002000200000021230000c12200000000000000000000000000000b000000000000008cd400000000000000000000000000000200000000000000aa5f7d17000000000000000000000000040000000000000000000000000026400000000000649c40f122000000000000000000004b0000000b7f81ec130f00816100c8000f00815a0034210f00813200d80e0f00815c004c040f00810900c4090f00812600b8240f0081080034080f00811f0018150f0081340018150f00814800141e00000000630000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffffa001000009000000040400000028312c290200000080d681d5d5b002000200000095220000000000000000000000000000000000000c0000000000000069b7000000000000000000000000000002000000000000002d34de10000000000000000000000000040000000000000000000000000028400000000000289340000000000000000028000000520000000f00815000100e0f0081210038180f0081230038180f00810c00a41f0f0081040090010f008133000807ffffffffffffffffffffffffffffffffffffffff006d1ad6d5b0020002000000f9410000000000000000000000000000000000000b0000000000000021f30000000000000000000000000000020000000000000057bc7419000000000000000000000000040000000000000000000000000026400000000000f49e400000000000000000000000004d0000000f00814f00e8030f00810b0018150f0081260070170f0081170054240f00812600c0120f00815b0024130f00815200100e0f00812e00c8190f00814400c4220f0081330060220f00815900c012ffffffffffffffffffffffffffffffffffffffffdd0100000d000000040800000028312c63616c6d290200000080d681d5d5b0020002000000472100006b2200000000000000000000000000000500000000000000c23c000000000000000000000000000002000000000000003e7dba05000000000000000000000000040000000000000000000000000014400000000000c882409b2000000000000000000000210000000f0081050018150f00811c00c8190f008121004c1d0f00815700540b0b7f81b80b000000002d000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff006d1ad6d5b00200020000002e21000004230000000000000000000000000000040000000000000004330000000000000000000000000000020000000000000006a5ba030000000000000000000000000400000000000000000000000000104000000000008085404541000000000000000000001c0000000f00813d00781e0f00812d00b0040f00811300f41a0f0081040064000000000024000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffffb50100000c000000040700000028312c736164290200000080d681d5d5b00200020000001923000072220000000000000000000000000000070000000000000010880000000000000000000000000000020000000000000096904d0c00000000000000000000000004000000000000000000000000001c400000000000488740692200000000000015000000310000000f0081220064000f00812d0000190f0081440034080f00811600100e18000000380000000403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff006d1ad6d5b0020002000000b0410000f622000000000000000000000000000003000000000000002e4e00000000000000000000000000000200000000000000caf41f08000000000000000000000000040000000000000000000000000008400000000000507d40f42200000000000000000000150000000f0081360054240f0081420064190f00814e00e0150000000018000000040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff
1	1	2	\\x01000000c83bf84a47010000080000000403000000736164020000008003b3d6d5b0020002000000000000000d0000000000000000000000000000000d000000000000000708010000000000000000000000000002000000000000008720000000000000a7200000000000007520000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff000000000500000002ff010000ffffffff000000000e00000004090000007b7361642c7361647dffffffff009a4bd7d5b002000200000000000000060000000000000000000000000000000600000000000000a7860000000000000000000000000000020000000000000089200000000000007320000000000000a420000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000023f010000ffffffff000000000e00000004090000007b7361642c7361647dffffffff49010000090000000404000000676c6164020000008003b3d6d5b0020002000000000000000c0000000000000000000000000000000c00000000000000aff8000000000000000000000000000002000000000000007820000000000000d020000000000000ac20000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff000000000500000002ff010000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff009a4bd7d5b002000200000000000000090000000000000000000000000000000900000000000000046c00000000000000000000000000000200000000000000af20000000000000d2200000000000004d20000000000000ffffffff0000000008000000116e6e6e6e6e6e6effffffff0000000005000000023f010000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff430100000100000000020000008003b3d6d5b0020002000000000000001b0000000000000000000000000000001b000000000000009b2402000000000000000000000000000200000000000000b1200000000000004820000000000000a920000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff010000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff009a4bd7d5b002000200000000000000090000000000000000000000000000000900000000000000689000000000000000000000000000000200000000000000522000000000000071200000000000004a20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff0000000005000000023f010000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff4701000009000000040400000063616c6d020000008003b3d6d5b0020002000000000000000f0000000000000000000000000000000f00000000000000033e01000000000000000000000000000200000000000000d42000000000000025200000000000004121000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff010000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff009a4bd7d5b002000200000000000000020000000000000000000000000000000200000000000000703100000000000000000000000000000200000000000000462000000000000050200000000000002720000000000000ffffffff00000000050000000b6e6e6e6effffffff0000000005000000023b010000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff
3	1	2	\\x01000000a76b4cd56200000009000000136e6e6e6e6e6e6e6e02000000006d1ad6d5b00200020100005821000081010000000000000700000011000000097361640302d70000008003b3d6d5b0020002010000fa210000040100000000000000000000070000000003020401000064000000070000000f6e6e6e6e6e6e020000008003b3d6d5b0020002010000ec210000f000000000000000000000000b0000000b63616c6d0302f0000000009a4bd7d5b0020002010000952000001d01000000000000000000000a0000000973616403021d0100003b00000002000000056e010000008003b3d6d5b00200020100006322000003020000000000000000000011000000097361640302eb0000000003021801000060000000060000000d6e6e6e6e6e020000008003b3d6d5b0020002010000ea210000e6000000000000000000000007000000000302e6000000009a4bd7d5b0020002010000602200001301000000000000000000000b0000000b676c61640302130100006800000008000000116e6e6e6e6e6e6e020000008003b3d6d5b0020002010000f2210000c7010000000000000000000011000000097361640302cd000000000302fa000000009a4bd7d5b0020002010000e821000027010000000000000000000007000000000302270100006000000003000000076e6e020000008003b3d6d5b0020002010000ef210000f500000000000000000000000a000000097361640302f5000000009a4bd7d5b0020002010000672200002201000000000000000000000b0000000b676c6164030222010000370000000100000000010000008003b3d6d5b00200020100003b210000ef01000000000000000000000e000000000302e10000000003020e0100003b000000050000000b6e6e6e6e010000008003b3d6d5b00200020100006c200000e501000000000000000000000e000000000302dc000000000302090100006d00000004000000096e6e6e020000008003b3d6d5b0020002010000f6210000d10100000000000000000000160000000b63616c6d0302d20000000b676c61640302ff000000009a4bd7d5b00200020100006a2200002c01000000000000000000000b0000000b676c616403022c010000
4	1	1	\\x01000000ee163a32d500000000220000000300000090e57fd6d5b00200700100000000000001000000000000000000000002000000552000000000000090eebcd6d5b0020090e57fd6d5b0020090eebcd6d5b00200ffffffff90f7f9d6d5b00200700100000000000001000000000000000000000002000000011a000000000000900037d7d5b0020090f7f9d6d5b00200900037d7d5b00200ffffffff108555d7d5b002000201000000000000010000000000000000000000020000000a1a000000000000108e92d7d5b0020000000000000000000000000000000000ffffffff91000000000000000002000000b025acd6d5b002007001000000000000010000000000000000000000020000003f19000000000000b02ee9d6d5b00200b025acd6d5b00200b02ee9d6d5b00200ffffffff30b307d7d5b00200020100000000000002000000000000000000000002000000cd1900000000000030c581d7d5b0020000000000000000000000000000000000ffffffffd5000000000d000000030000006062abd6d5b002007001000000000000010000000000000000000000020000009d12000000000000606be8d6d5b002006062abd6d5b00200606be8d6d5b00200ffffffffe0ef06d7d5b002007001000000000000010000000000000000000000020000004c0d000000000000e0f843d7d5b00200e0ef06d7d5b00200e0f843d7d5b00200ffffffff607d62d7d5b00200020100000000000001000000000000000000000002000000e70200000000000060869fd7d5b0020000000000000000000000000000000000ffffffffd5000000001a0000000300000050d87cd6d5b00200700100000000000001000000000000000000000002000000080e00000000000050e1b9d6d5b0020050d87cd6d5b0020050e1b9d6d5b00200ffffffffd065d8d6d5b002007001000000000000010000000000000000000000020000009720000000000000d06e15d7d5b00200d065d8d6d5b00200d06e15d7d5b00200ffffffff50f333d7d5b00200020100000000000001000000000000000000000002000000f71d00000000000050fc70d7d5b0020000000000000000000000000000000000ffffffff910000000005000000020000006097b7d6d5b00200700100000000000002000000000000000000000002000000cb1b00000000000060a931d7d5b002006097b7d6d5b0020060a931d7d5b00200ffffffffe02d50d7d5b002000201000000000000010000000000000000000000020000005225000000000000e0368dd7d5b0020000000000000000000000000000000000ffffffff9100000000270000000200000080999ad6d5b00200700100000000000001000000000000000000000002000000f42200000000000080a2d7d6d5b0020080999ad6d5b0020080a2d7d6d5b00200ffffffff406905d7d5b002000201000000000000020000000000000000000000020000004521000000000000407b7fd7d5b0020000000000000000000000000000000000ffffffff1901000000120000000400000010cb79d6d5b00200700100000000000001000000000000000000000002000000fd0e00000000000010d4b6d6d5b0020010cb79d6d5b0020010d4b6d6d5b00200ffffffff5016c6d6d5b002007001000000000000010000000000000000000000020000001413000000000000501f03d7d5b002005016c6d6d5b00200501f03d7d5b00200ffffffffd0a321d7d5b00200020100000000000001000000000000000000000002000000fc12000000000000d0ac5ed7d5b0020000000000000000000000000000000000ffffffff50317dd7d5b002000201000000000000010000000000000000000000020000000e08000000000000503abad7d5b0020000000000000000000000000000000000ffffffff91000000001f00000002000000408c97d6d5b00200700100000000000002000000000000000000000002000000e91a000000000000409e11d7d5b00200408c97d6d5b00200409e11d7d5b00200ffffffff40a74ed7d5b00200020100000000000001000000000000000000000002000000d30600000000000040b08bd7d5b0020000000000000000000000000000000000ffffffffd5000000000a000000030000001009c3d6d5b002007001000000000000010000000000000000000000020000001026000000000000101200d7d5b002001009c3d6d5b00200101200d7d5b00200ffffffff50540fd7d5b002000201000000000000010000000000000000000000020000000901000000000000505d4cd7d5b0020000000000000000000000000000000000ffffffffd0e16ad7d5b00200020100000000000001000000000000000000000002000000cb08000000000000d0eaa7d7d5b0020000000000000000000000000000000000ffffffffd5000000001700000003000000c03c85d6d5b00200700100000000000001000000000000000000000002000000b107000000000000c045c2d6d5b00200c03c85d6d5b00200c045c2d6d5b00200ffffffff40cae0d6d5b00200700100000000000001000000000000000000000002000000b92500000000000040d31dd7d5b0020040cae0d6d5b0020040d31dd7d5b00200ffffffffc0573cd7d5b002000201000000000000010000000000000000000000020000005722000000000000c06079d7d5b0020000000000000000000000000000000000ffffffffd500000000020000000300000090b9b0d6d5b00200700100000000000001000000000000000000000002000000b72600000000000090c2edd6d5b0020090b9b0d6d5b0020090c2edd6d5b00200ffffffffd004fdd6d5b002007001000000000000010000000000000000000000020000000702000000000000d00d3ad7d5b00200d004fdd6d5b00200d00d3ad7d5b00200ffffffff90d467d7d5b00200020100000000000001000000000000000000000002000000e10300000000000090dda4d7d5b0020000000000000000000000000000000000ffffffffd5000000002400000003000000707047d6d5b00200700100000000000002000000000000000000000002000000ed260000000000007082c1d6d5b00200707047d6d5b002007082c1d6d5b00200ffffffff3049efd6d5b00200700100000000000001000000000000000000000002000000d82400000000000030522cd7d5b002003049efd6d5b0020030522cd7d5b00200ffffffffb0d64ad7d5b00200020100000000000001000000000000000000000002000000d107000000000000b0df87d7d5b0020000000000000000000000000000000000ffffffffd5000000000f0000000300000040f6afd6d5b00200700100000000000001000000000000000000000002000000fc1d00000000000040ffecd6d5b0020040f6afd6d5b0020040ffecd6d5b00200ffffffffc0830bd7d5b002000201000000000000010000000000000000000000020000008b17000000000000c08c48d7d5b0020000000000000000000000000000000000ffffffff805376d7d5b00200020100000000000001000000000000000000000002000000170a000000000000805cb3d7d5b0020000000000000000000000000000000000ffffffffd5000000001c00000003000000306c81d6d5b00200700100000000000001000000000000000000000002000000e60c0000000000003075bed6d5b00200306c81d6d5b002003075bed6d5b00200ffffffffb0f9dcd6d5b002007001000000000000010000000000000000000000020000003910000000000000b0021ad7d5b00200b0f9dcd6d5b00200b0021ad7d5b00200ffffffff70c947d7d5b00200020100000000000001000000000000000000000002000000300000000000000070d284d7d5b0020000000000000000000000000000000000ffffffffd5000000000700000003000000402bbcd6d5b0020070010000000000000100000000000000000000000200000053080000000000004034f9d6d5b00200402bbcd6d5b002004034f9d6d5b00200ffffffff807608d7d5b002000201000000000000010000000000000000000000020000003d0e000000000000807f45d7d5b0020000000000000000000000000000000000ffffffffc0c154d7d5b002000201000000000000010000000000000000000000020000004901000000000000c0ca91d7d5b0020000000000000000000000000000000000ffffffffd5000000001400000003000000f067bbd6d5b002007001000000000000010000000000000000000000020000009d0a000000000000f070f8d6d5b00200f067bbd6d5b00200f070f8d6d5b00200fffffffff07935d7d5b002000201000000000000010000000000000000000000020000004f13000000000000f08272d7d5b0020000000000000000000000000000000000ffffffff700791d7d5b0020002010000000000000100000000000000000000000200000070000000000000007010ced7d5b0020000000000000000000000000000000000ffffffff9100000000210000000200000020209cd6d5b00200700100000000000002000000000000000000000002000000fc1e000000000000203216d7d5b0020020209cd6d5b00200203216d7d5b00200ffffffff203b53d7d5b002000201000000000000010000000000000000000000020000006816000000000000204490d7d5b0020000000000000000000000000000000000ffffffff91000000000c00000002000000f09cc7d6d5b00200700100000000000002000000000000000000000002000000a718000000000000f0ae41d7d5b00200f09cc7d6d5b00200f0ae41d7d5b00200fffffffff0b77ed7d5b002000201000000000000010000000000000000000000020000009c24000000000000f0c0bbd7d5b0020000000000000000000000000000000000ffffffff91000000001900000002000000608e7ad6d5b0020070010000000000000100000000000000000000000200000086140000000000006097b7d6d5b00200608e7ad6d5b002006097b7d6d5b00200ffffffff205ee5d6d5b002000201000000000000020000000000000000000000020000002e2600000000000020705fd7d5b0020000000000000000000000000000000000ffffffffd5000000000400000003000000300ba6d6d5b002007001000000000000010000000000000000000000020000004a120000000000003014e3d6d5b00200300ba6d6d5b002003014e3d6d5b00200ffffffff7056f2d6d5b002007001000000000000010000000000000000000000020000009a06000000000000705f2fd7d5b002007056f2d6d5b00200705f2fd7d5b00200ffffffff30265dd7d5b002000201000000000000010000000000000000000000020000001704000000000000302f9ad7d5b0020000000000000000000000000000000000ffffffffd5000000002600000003000000d091a7d6d5b00200700100000000000001000000000000000000000002000000640f000000000000d09ae4d6d5b00200d091a7d6d5b00200d09ae4d6d5b00200ffffffff10ddf3d6d5b002007001000000000000010000000000000000000000020000002b1c00000000000010e630d7d5b0020010ddf3d6d5b0020010e630d7d5b00200ffffffff906a4fd7d5b00200020100000000000001000000000000000000000002000000c30900000000000090738cd7d5b0020000000000000000000000000000000000ffffffffd500000000110000000300000060ccc3d6d5b00200700100000000000001000000000000000000000002000000c21500000000000060d500d7d5b0020060ccc3d6d5b0020060d500d7d5b00200ffffffff209c2ed7d5b002000201000000000000010000000000000000000000020000008a0700000000000020a56bd7d5b0020000000000000000000000000000000000ffffffffa0298ad7d5b002000201000000000000010000000000000000000000020000006617000000000000a032c7d7d5b0020000000000000000000000000000000000ffffffffd5000000001e00000003000000d0bd76d6d5b002007001000000000000010000000000000000000000020000003325000000000000d0c6b3d6d5b00200d0bd76d6d5b00200d0c6b3d6d5b00200ffffffff908de1d6d5b00200700100000000000001000000000000000000000002000000761600000000000090961ed7d5b00200908de1d6d5b0020090961ed7d5b00200ffffffffd0d82dd7d5b002000201000000000000010000000000000000000000020000007622000000000000d0e16ad7d5b0020000000000000000000000000000000000ffffffffd5000000000900000003000000a03165d6d5b00200700100000000000002000000000000000000000002000000360f000000000000a043dfd6d5b00200a03165d6d5b00200a043dfd6d5b00200ffffffffa04c1cd7d5b002000201000000000000010000000000000000000000020000007c11000000000000a05559d7d5b0020000000000000000000000000000000000ffffffff20da77d7d5b00200020100000000000001000000000000000000000002000000e92000000000000020e3b4d7d5b0020000000000000000000000000000000000ffffffffd500000000160000000300000090b073d6d5b00200700100000000000001000000000000000000000002000000860f00000000000090b9b0d6d5b0020090b073d6d5b0020090b9b0d6d5b00200ffffffff103ecfd6d5b002007001000000000000010000000000000000000000020000004d0f00000000000010470cd7d5b00200103ecfd6d5b0020010470cd7d5b00200ffffffff90cb2ad7d5b00200020100000000000001000000000000000000000002000000360e00000000000090d467d7d5b0020000000000000000000000000000000000ffffffffd5000000000100000003000000a06faed6d5b00200700100000000000001000000000000000000000002000000d122000000000000a078ebd6d5b00200a06faed6d5b00200a078ebd6d5b00200ffffffff20fd09d7d5b00200020100000000000001000000000000000000000002000000941b000000000000200647d7d5b0020000000000000000000000000000000000ffffffff604856d7d5b002000201000000000000010000000000000000000000020000004024000000000000605193d7d5b0020000000000000000000000000000000000ffffffffd500000000230000000300000000b4a0d6d5b00200700100000000000001000000000000000000000002000000910100000000000000bdddd6d5b0020000b4a0d6d5b0020000bdddd6d5b00200ffffffff40ffecd6d5b00200700100000000000001000000000000000000000002000000891800000000000040082ad7d5b0020040ffecd6d5b0020040082ad7d5b00200ffffffff00cf57d7d5b00200020100000000000001000000000000000000000002000000db0b00000000000000d894d7d5b0020000000000000000000000000000000000ffffffffd5000000000e0000000300000050acadd6d5b002007001000000000000010000000000000000000000020000009f0f00000000000050b5ead6d5b0020050acadd6d5b0020050b5ead6d5b00200ffffffffd03909d7d5b00200020100000000000001000000000000000000000002000000d903000000000000d04246d7d5b0020000000000000000000000000000000000ffffffff50c764d7d5b00200020100000000000001000000000000000000000002000000bf1f00000000000050d0a1d7d5b0020000000000000000000000000000000000ffffffffd5000000001b0000000300000040227fd6d5b002007001000000000000010000000000000000000000020000002c20000000000000402bbcd6d5b0020040227fd6d5b00200402bbcd6d5b00200ffffffffc0afdad6d5b00200700100000000000001000000000000000000000002000000c923000000000000c0b817d7d5b00200c0afdad6d5b00200c0b817d7d5b00200ffffffff807f45d7d5b00200020100000000000001000000000000000000000002000000dc21000000000000808882d7d5b0020000000000000000000000000000000000ffffffffd500000000060000000300000050e1b9d6d5b00200700100000000000001000000000000000000000002000000190700000000000050eaf6d6d5b0020050e1b9d6d5b0020050eaf6d6d5b00200ffffffffd06e15d7d5b002000201000000000000010000000000000000000000020000004b05000000000000d07752d7d5b0020000000000000000000000000000000000ffffffff50fc70d7d5b002000201000000000000010000000000000000000000020000007c110000000000005005aed7d5b0020000000000000000000000000000000000ffffffff9100000000130000000200000080a2d7d6d5b002000201000000000000020000000000000000000000020000009b1900000000000080b451d7d5b0020000000000000000000000000000000000ffffffff003970d7d5b00200020100000000000001000000000000000000000002000000be1a0000000000000042add7d5b0020000000000000000000000000000000000ffffffffd5000000002000000003000000b0517bd6d5b00200700100000000000001000000000000000000000002000000bf07000000000000b05ab8d6d5b00200b0517bd6d5b00200b05ab8d6d5b00200ffffffff7021e6d6d5b002007001000000000000010000000000000000000000020000002d22000000000000702a23d7d5b002007021e6d6d5b00200702a23d7d5b00200ffffffffb06c32d7d5b002000201000000000000010000000000000000000000020000005824000000000000b0756fd7d5b0020000000000000000000000000000000000ffffffffd5000000000b00000003000000c010b6d6d5b00200700100000000000001000000000000000000000002000000a41e000000000000c019f3d6d5b00200c010b6d6d5b00200c019f3d6d5b00200ffffffff005c02d7d5b00200700100000000000001000000000000000000000002000000d12100000000000000653fd7d5b00200005c02d7d5b0020000653fd7d5b00200ffffffff006e7cd7d5b00200020100000000000001000000000000000000000002000000d20e0000000000000077b9d7d5b0020000000000000000000000000000000000ffffffffd5000000001800000003000000b08687d6d5b00200700100000000000001000000000000000000000002000000060a000000000000b08fc4d6d5b00200b08687d6d5b00200b08fc4d6d5b00200ffffffff3014e3d6d5b00200700100000000000001000000000000000000000002000000ac10000000000000301d20d7d5b002003014e3d6d5b00200301d20d7d5b00200ffffffff705f2fd7d5b00200020100000000000001000000000000000000000002000000cf1e00000000000070686cd7d5b0020000000000000000000000000000000000ffffffff910000000003000000020000008003b3d6d5b00200700100000000000001000000000000000000000002000000820a000000000000800cf0d6d5b002008003b3d6d5b00200800cf0d6d5b00200ffffffff00910ed7d5b00200020100000000000002000000000000000000000002000000d81f00000000000000a388d7d5b0020000000000000000000000000000000000ffffffffd500000000250000000300000060ba49d6d5b00200700100000000000002000000000000000000000002000000e61e00000000000060ccc3d6d5b0020060ba49d6d5b0020060ccc3d6d5b00200ffffffff2093f1d6d5b002007001000000000000010000000000000000000000020000007710000000000000209c2ed7d5b002002093f1d6d5b00200209c2ed7d5b00200ffffffffe0625cd7d5b00200020100000000000001000000000000000000000002000000e30f000000000000e06b99d7d5b0020000000000000000000000000000000000ffffffffd5000000001000000003000000303775d6d5b0020070010000000000000100000000000000000000000200000064090000000000003040b2d6d5b00200303775d6d5b002003040b2d6d5b00200ffffffff7082c1d6d5b002007001000000000000010000000000000000000000020000006321000000000000708bfed6d5b002007082c1d6d5b00200708bfed6d5b00200ffffffff30522cd7d5b00200020100000000000002000000000000000000000002000000710c0000000000003064a6d7d5b0020000000000000000000000000000000000ffffffff91000000001d0000000200000060f892d6d5b00200700100000000000002000000000000000000000002000000b820000000000000600a0dd7d5b0020060f892d6d5b00200600a0dd7d5b00200ffffffff60134ad7d5b002000201000000000000010000000000000000000000020000002316000000000000601c87d7d5b0020000000000000000000000000000000000ffffffffd50000000008000000030000003075bed6d5b00200700100000000000001000000000000000000000002000000f203000000000000307efbd6d5b002003075bed6d5b00200307efbd6d5b00200ffffffffb0021ad7d5b00200020100000000000001000000000000000000000002000000a711000000000000b00b57d7d5b0020000000000000000000000000000000000fffffffff04d66d7d5b002000201000000000000010000000000000000000000020000002d1d000000000000f056a3d7d5b0020000000000000000000000000000000000ffffffff91000000001500000002000000e0b1bdd6d5b00200700100000000000001000000000000000000000002000000fb0b000000000000e0bafad6d5b00200e0b1bdd6d5b00200e0bafad6d5b00200ffffffff603f19d7d5b00200020100000000000001000000000000000000000002000000700b000000000000604856d7d5b0020000000000000000000000000000000000ffffffff
2	1	2	\\x0100000044a42bf9c40100000c000000040700000028302c73616429020000008003b3d6d5b00200020000008f600000d14100000000000000000000000000000600000000000000fc6900000000000000000000000000000200000000000000ded3b7090000000000000000000000000400000000000000000000000000184000000000002097408340000000000000000000002a0000000f00812900b4140f0081420044160f00810d007c150f00813f004c040f0081090034210f00814c00bc1b0000000030000000040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff009a4bd7d5b0020002000000856000005163000000000000000000000000000002000000000000000e2100000000000000000000000000000200000000000000aa456203000000000000000000000000040000000000000000000000000000400000000000d081400422000000000000000000000e0000000f0081090054240f00814a00f41a000000001000000004030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff4102000009000000040400000028302c2903000000006d1ad6d5b0020002000000b7220000000000000000000000000000000000000a00000000000000f5c100000000000000000000000000000200000000000000f3a0c611000000000000000000000000040000000000000000000000000024400000000000b09b4000000000000000003f000000460000000f00812700ac26ffffffffffffffffffffffffffffffffffffffff8003b3d6d5b002000200000035420000000000000000000000000000000000000f000000000000009df4000000000000000000000000000002000000000000002dae5a1500000000000000000000000004000000000000000000000000002e4000000000007cac40000000000000000000000000690000000f00811200a4060f00813700ac0d0f00811b00a4060f00812a00901a0f00815300cc100f0081390088130f008148004c040f0081100028230f00812d006c070f0081020064190f00813100cc100f00812400d80e0f0081580098080f0081140064000f00810b00c800ffffffffffffffffffffffffffffffffffffffff009a4bd7d5b0020002000000202100000000000000000000000000000000000004000000000000002a3900000000000000000000000000000200000000000000e6e9e3050000000000000000000000000400000000000000000000000000104000000000003092400000000000000000000000001c0000000f00811800ac260f00815d00201c0f0081070064000f008114003818ffffffffffffffffffffffffffffffffffffffff9c0200000d000000040800000028302c676c61642903000000006d1ad6d5b0020002000000724000008d22000000000000000000000000000006000000000000006c8b00000000000000000000000000000200000000000000b00cca0f000000000000000000000000040000000000000000000000000018400000000000f8904048410000000000001c0000002a0000000f008163004c040f00812e00082024000000360000000404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff8003b3d6d5b0020002000000ff220000a441000000000000000000000000000004000000000000002f4c000000000000000000000000000002000000000000004dee7307000000000000000000000000040000000000000000000000000010400000000000a08c408260000000000000000000001c0000000f00810a00e8030f00813000d0200f0081570024130f00813000701700000000240000000404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff009a4bd7d5b00200020000006c6300008860000000000000000000000000000005000000000000008d3e000000000000000000000000000002000000000000009bc07f05000000000000000000000000040000000000000000000000000014400000000000b89640576300000000000000000000230000000f00810a005c120f00812c00b01d0f00811600ec130f008151008c0a0f00810100b004000000002d0000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164fffffffffd0100000d000000040800000028302c63616c6d29020000008003b3d6d5b00200020000005e410000246100000000000000000000000000000a0000000000000034e7000000000000000000000000000002000000000000008ea7511c000000000000000000000000040000000000000000000000000024400000000000f4a240506000000000000000000000440000000f0081610030110f008155005c120f00812700a4060f00815e00800c0f00814200f4010f008105006c070f00811f0034210f00814e00fc210b7f81c0120f00815d009001000000005a000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff009a4bd7d5b00200020000007f400000ee22000000000000000000000000000001000000000000000a1a000000000000000000000000000002000000000000006408a6020000000000000000000000000400000000000000000000000000f03f0000000000207140092200000000000000000000070000000f00814200c8190000000009000000040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff0f0200000d000000040800000028312c676c616429020000008003b3d6d5b0020002000000e041000063600000000000000000000000000000080000000000000080ac00000000000000000000000000000200000000000000a4c00a11000000000000000000000000040000000000000000000000000020400000000000389f405a6300000000000000000000380000000f00811e002c1a0f00812a00dc050f0081460070170f0081220090010f00813c008c0a0f00811d00f00a0f008157008c230f00815600901a00000000480000000404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffff009a4bd7d5b00200020000005d630000912100000000000000000000000000000400000000000000772d0000000000000000000000000000020000000000000057016d02000000000000000000000000040000000000000000000000000010400000000000c091407f60000000000000000000001c0000000f00811e00ac0d0f008128002c1a0f00812500b8240f00810700cc1000000000240000000404000000676c61640404000000676c61640404000000676c61640404000000676c6164ffffffffffffffff00000000090000000404000000676c6164ffffffffa001000009000000040400000028312c29020000008003b3d6d5b002000200000004420000000000000000000000000000000000000c00000000000000fe2f01000000000000000000000000000200000000000000fe51c3220000000000000000000000000400000000000000000000000000284000000000005ca640000000000000000000000000540000000f00811a0028230f008115001c0c0f00814e0030110f00816100e81c0f00815b00d4170f00815300b01d0f0081240094110f00812c00b01d0f0081560044160f00814400d0200f008138002c1a0f00815500a406ffffffffffffffffffffffffffffffffffffffff009a4bd7d5b0020002000000b44100000000000000000000000000000000000005000000000000003e570000000000000000000000000000020000000000000054d8a6070000000000000000000000000400000000000000000000000000144000000000000c9640000000000000000000000000230000000f008111005c120f00813900100e0f00812600cc100f00815400c4090f008119006c20ffffffffffffffffffffffffffffffffffffffffaf0100000d000000040800000028312c63616c6d29020000008003b3d6d5b0020002000000aa410000ca4100000000000000000000000000000500000000000000cf5600000000000000000000000000000200000000000000c92076080000000000000000000000000400000000000000000000000000144000000000003c9340536000000000000000000000230000000f00814f00800c0f008114007c150f0081510050140f00811300b80b0f008115001815000000002d000000040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffff009a4bd7d5b0020002000000704000004e6300000000000000000000000000000100000000000000661700000000000000000000000000000200000000000000a47c23020000000000000000000000000400000000000000000000000000f03f0000000000907240062200000000000000000000070000000f00813b0028230000000009000000040400000063616c6dffffffffffffffff0000000009000000040400000063616c6dffffffffc90200000c000000040700000028312c7361642903000000006d1ad6d5b002000200000056410000e841000000000000000000000000000007000000000000000daa000000000000000000000000000002000000000000003d2d011200000000000000000000000004000000000000000000000000001c4000000000006c9440f42200000000000015000000310000000f0081590014050f0081150064190f00812f0064190f00814c00b01d18000000380000000403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff8003b3d6d5b00200020000009d6000005660000000000000000000000000000007000000000000000b9e00000000000000000000000000000200000000000000519b761000000000000000000000000004000000000000000000000000001c4000000000009c9840794000000000000000000000310000000f00814700dc050f00813700581b0f008141007c150f0081600044160f00812a00b0040f00813e00a41f0f00810a00f41a00000000380000000403000000736164040300000073616404030000007361640403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff009a4bd7d5b002000200000067630000ff210000000000000000000000000000040000000000000099650000000000000000000000000000020000000000000019aa5f0d0000000000000000000000000400000000000000000000000000104000000000000092407d40000000000000000000001c0000000f00815c00401f0f00815f0018150f00810300540b0f00814400f81100000000200000000403000000736164040300000073616404030000007361640403000000736164ffffffffffffffff00000000080000000403000000736164ffffffff
4	1	2	\\x0100000015c131f24d000000002200000001000000108555d7d5b002007001000000000000010000000000000000000000020000000a1a000000000000108e92d7d5b00200108555d7d5b00200108e92d7d5b00200ffffffff4d000000000d00000001000000607d62d7d5b00200700100000000000001000000000000000000000002000000e70200000000000060869fd7d5b00200607d62d7d5b0020060869fd7d5b00200ffffffff4d000000001a0000000100000030d7fbd7d5b00200020100000000000001000000000000000000000002000000661600000000000030e038d8d5b0020000000000000000000000000000000000ffffffff4d00000000120000000100000050317dd7d5b002007001000000000000010000000000000000000000020000000e08000000000000503abad7d5b0020050317dd7d5b00200503abad7d5b00200ffffffff4d000000000a00000001000000d0e16ad7d5b00200700100000000000001000000000000000000000002000000cb08000000000000d0eaa7d7d5b00200d0e16ad7d5b00200d0eaa7d7d5b00200ffffffff4d00000000170000000100000090b1d5d7d5b00200700100000000000001000000000000000000000002000000042200000000000090ba12d8d5b0020090b1d5d7d5b0020090ba12d8d5b00200ffffffff4d00000000020000000100000090d467d7d5b00200700100000000000001000000000000000000000002000000e10300000000000090dda4d7d5b0020090d467d7d5b0020090dda4d7d5b00200ffffffff4d000000000f00000001000000805376d7d5b00200700100000000000001000000000000000000000002000000170a000000000000805cb3d7d5b00200805376d7d5b00200805cb3d7d5b00200ffffffff4d000000001c0000000100000030e038d8d5b00200020100000000000001000000000000000000000002000000ed1b00000000000030e975d8d5b0020000000000000000000000000000000000ffffffff4d000000000700000001000000c0c154d7d5b002007001000000000000010000000000000000000000020000004901000000000000c0ca91d7d5b00200c0c154d7d5b00200c0ca91d7d5b00200ffffffff4d000000001400000001000000700791d7d5b0020070010000000000000100000000000000000000000200000070000000000000007010ced7d5b00200700791d7d5b002007010ced7d5b00200ffffffff4d000000000c00000001000000f0b77ed7d5b002007001000000000000010000000000000000000000020000009c24000000000000f0c0bbd7d5b00200f0b77ed7d5b00200f0c0bbd7d5b00200ffffffff4d000000001900000001000000d0f3e4d7d5b002007001000000000000010000000000000000000000020000002d03000000000000d0fc21d8d5b00200d0f3e4d7d5b00200d0fc21d8d5b00200ffffffff4d00000000040000000100000030265dd7d5b002007001000000000000010000000000000000000000020000001704000000000000302f9ad7d5b0020030265dd7d5b00200302f9ad7d5b00200ffffffff4d000000001100000001000000a0298ad7d5b002007001000000000000010000000000000000000000020000006617000000000000a032c7d7d5b00200a0298ad7d5b00200a032c7d7d5b00200ffffffff4d000000001e0000000100000030e975d8d5b00200020100000000000001000000000000000000000002000000541100000000000030f2b2d8d5b0020000000000000000000000000000000000ffffffff4d00000000090000000100000020da77d7d5b00200700100000000000001000000000000000000000002000000e92000000000000020e3b4d7d5b0020020da77d7d5b0020020e3b4d7d5b00200ffffffff4d00000000160000000100000030cebed7d5b00200700100000000000001000000000000000000000002000000680300000000000030d7fbd7d5b0020030cebed7d5b0020030d7fbd7d5b00200ffffffff4d000000000100000001000000604856d7d5b002007001000000000000010000000000000000000000020000004024000000000000605193d7d5b00200604856d7d5b00200605193d7d5b00200ffffffff4d00000000230000000100000000cf57d7d5b00200700100000000000001000000000000000000000002000000db0b00000000000000d894d7d5b0020000cf57d7d5b0020000d894d7d5b00200ffffffff4d000000000e0000000100000050c764d7d5b00200700100000000000001000000000000000000000002000000bf1f00000000000050d0a1d7d5b0020050c764d7d5b0020050d0a1d7d5b00200ffffffff4d000000001b0000000100000090ba12d8d5b00200020100000000000001000000000000000000000002000000040800000000000090c34fd8d5b0020000000000000000000000000000000000ffffffff4d00000000060000000100000050fc70d7d5b002007001000000000000010000000000000000000000020000007c110000000000005005aed7d5b0020050fc70d7d5b002005005aed7d5b00200ffffffff4d000000001300000001000000003970d7d5b00200700100000000000001000000000000000000000002000000be1a0000000000000042add7d5b00200003970d7d5b002000042add7d5b00200ffffffff4d000000000b00000001000000006e7cd7d5b00200700100000000000001000000000000000000000002000000d20e0000000000000077b9d7d5b00200006e7cd7d5b002000077b9d7d5b00200ffffffff4d000000001800000001000000f094ecd7d5b00200700100000000000001000000000000000000000002000000680f000000000000f09d29d8d5b00200f094ecd7d5b00200f09d29d8d5b00200ffffffff4d000000002500000001000000e0625cd7d5b00200700100000000000001000000000000000000000002000000e30f000000000000e06b99d7d5b00200e0625cd7d5b00200e06b99d7d5b00200ffffffff4d00000000100000000100000030522cd7d5b00200700100000000000002000000000000000000000002000000710c0000000000003064a6d7d5b0020030522cd7d5b002003064a6d7d5b00200ffffffff4d000000001d00000001000000d0055fd8d5b00200020100000000000001000000000000000000000002000000ec0e000000000000d00e9cd8d5b0020000000000000000000000000000000000ffffffff4d000000000800000001000000f04d66d7d5b002007001000000000000010000000000000000000000020000002d1d000000000000f056a3d7d5b00200f04d66d7d5b00200f056a3d7d5b00200ffffffff4d000000001500000001000000506689d7d5b00200700100000000000001000000000000000000000002000000ef1c000000000000506fc6d7d5b00200506689d7d5b00200506fc6d7d5b00200ffffffff
3	1	3	\\x0100000030970a833b00000009000000136e6e6e6e6e6e6e6e010000008030e4d7d5b0020002010000952200003101000000000000000000000a0000000973616403023101000034000000050000000b6e6e6e6e010000008030e4d7d5b00200020100002c2000003601000000000000000000000700000000030236010000
1	1	4	\\x0100000005101e41480100000800000004030000007361640200000000c77cd8d5b0020002000000000000005c0000000000000000000000000000005c00000000000000a2ce06000000000000000000000000000200000000000000f540000000000000f340000000000000ff40000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000e00000004090000007b7361642c7361647dffffffff805d15d9d5b00200020000000000000024000000000000000000000000000000240000000000000068a202000000000000000000000000000200000000000000b42200000000000046200000000000002720000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000e00000004090000007b7361642c7361647dffffffff4b010000090000000404000000676c61640200000000c77cd8d5b0020002000000000000005800000000000000000000000000000058000000000000002bbb060000000000000000000000000002000000000000004121000000000000d9200000000000001420000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff805d15d9d5b0020002000000000000002300000000000000000000000000000023000000000000001af402000000000000000000000000000200000000000000d420000000000000f840000000000000fc40000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b676c61642c7361647dffffffff4301000001000000000200000000c77cd8d5b0020002000000000000007c0000000000000000000000000000007c00000000000000d6a509000000000000000000000000000200000000000000e82000000000000050200000000000004a20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff805d15d9d5b0020002000000000000002300000000000000000000000000000023000000000000007c260200000000000000000000000000020000000000000052200000000000004820000000000000a920000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b4e554c4c2c7361647dffffffff4b01000009000000040400000063616c6d0200000000c77cd8d5b0020002000000000000006300000000000000000000000000000063000000000000002d8e07000000000000000000000000000200000000000000b120000000000000db20000000000000dd20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff805d15d9d5b002000200000000000000210000000000000000000000000000002100000000000000549b020000000000000000000000000002000000000000004d200000000000007120000000000000ac20000000000000ffffffff0000000009000000136e6e6e6e6e6e6e6effffffff000000000500000002ff030000ffffffff000000000f000000040a0000007b63616c6d2c7361647dffffffff
3	1	4	\\x010000002c108cf3bf00000009000000136e6e6e6e6e6e6e6e0200000000c77cd8d5b0020002010000082100005717000000000000000000005d0000000b63616c6d03028b0100000b63616c6d0302b80100000b676c61640302e5010000000302120200000b676c616403023f0200000003026c02000000030299020000097361640302c60200000b676c61640302f302000000030220030000805d15d9d5b002000201000097230000c70600000000000000000000110000000003024d0300000973616403027a030000bf000000070000000f6e6e6e6e6e6e0200000000c77cd8d5b0020002010000152100001815000000000000000000005c000000097361640302a4010000097361640302d10100000b676c61640302fe0100000b676c616403022b0200000b676c6164030258020000097361640302850200000b676c61640302b20200000b63616c6d0302df0200000003020c030000805d15d9d5b00200020100009f2300009f0600000000000000000000140000000973616403023903000009736164030266030000bb00000002000000056e0200000000c77cd8d5b0020002010000834000001112000000000000000000004a0000000b63616c6d03029f0100000b676c61640302cc010000000302f90100000003022602000009736164030253020000097361640302800200000b63616c6d0302ad02000000030207030000805d15d9d5b002000201000015400000fd0c00000000000000000000270000000b676c61640302da02000009736164030234030000000302610300000b63616c6d03028e030000c9000000060000000d6e6e6e6e6e0200000000c77cd8d5b00200020100002e2100002b16000000000000000000005a0000000b676c616403026d0100000973616403029a010000000302c7010000000302f4010000097361640302210200000003024e0200000003027b020000097361640302a8020000097361640302d50200000b63616c6d030202030000805d15d9d5b0020002010000f7230000140a00000000000000000000210000000b63616c6d03022f0300000b676c616403025c0300000b63616c6d030289030000d000000008000000116e6e6e6e6e6e6e0200000000c77cd8d5b0020002010000f24000005e1500000000000000000000640000000b63616c6d030254010000000302810100000b63616c6d0302ae010000097361640302db0100000b676c6164030208020000000302350200000b63616c6d0302620200000b63616c6d03028f020000097361640302bc0200000b676c6164030216030000805d15d9d5b0020002010000db2300009c09000000000000000000001c000000000302e90200000b63616c6d03024303000009736164030270030000c000000003000000076e6e0200000000c77cd8d5b0020002010000d6200000831300000000000000000000590000000b676c616403024f0100000b676c61640302a9010000097361640302d601000009736164030203020000097361640302300200000973616403025d0200000003028a020000097361640302b7020000097361640302e4020000805d15d9d5b0020002010000e4230000ba09000000000000000000001c0000000b676c61640302110300000973616403023e0300000003026b030000c000000001000000000200000000c77cd8d5b00200020100004d4000009411000000000000000000004c00000009736164030295010000000302c2010000097361640302ef0100000b63616c6d03021c020000097361640302490200000b63616c6d030276020000000302a3020000097361640302d0020000805d15d9d5b002000201000018200000020d000000000000000000002b0000000b676c61640302fd0200000973616403022a0300000b63616c6d0302570300000b676c6164030284030000d0000000050000000b6e6e6e6e0200000000c77cd8d5b0020002010000aa210000ec18000000000000000000006e000000097361640302630100000b676c61640302900100000b676c61640302bd0100000b676c61640302ea0100000b676c616403021702000009736164030244020000000302710200000003029e020000097361640302cb0200000b676c61640302f80200000b63616c6d030225030000805d15d9d5b0020002010000e0230000d1060000000000000000000015000000097361640302520300000b63616c6d03027f030000ba00000004000000096e6e6e0200000000c77cd8d5b0020002010000222100000a1400000000000000000000550000000b63616c6d030286010000097361640302b3010000000302e00100000973616403020d0200000003023a0200000b676c61640302670200000b63616c6d030294020000000302c10200000b63616c6d0302ee020000805d15d9d5b0020002010000f2230000d80900000000000000000000190000000b63616c6d03021b0300000003024803000000030275030000
4	1	3	\\x0100000041e0809b4d000000002200000001000000902d68d8d5b0020002010000000000000f000000000000000000000002000000b226000000000000d0936bd9d5b0020000000000000000000000000000000000ffffffff4d00000000000000000100000080776ad8d5b0020002010000000000000f000000000000000000000002000000072700000000000000207dd9d5b0020000000000000000000000000000000000ffffffff4d000000000d00000001000000086d6fd8d5b0020002010000000000000f0000000000000000000000020000009722000000000000c85791d9d5b0020000000000000000000000000000000000ffffffff4d000000001a00000001000000906274d8d5b0020002010000000000000f0000000000000000000000020000002826000000000000504d96d9d5b0020000000000000000000000000000000000ffffffff4d000000000500000001000000c85f6cd8d5b0020002010000000000000f0000000000000000000000020000006425000000000000884a8ed9d5b0020000000000000000000000000000000000ffffffff4d000000002700000001000000d8156ad8d5b0020002010000000000000f0000000000000000000000020000009a22000000000000187c6dd9d5b0020000000000000000000000000000000000ffffffff4d000000001200000001000000101362d8d5b0020002010000000000000f0000000000000000000000020000002626000000000000104093d9d5b0020000000000000000000000000000000000ffffffff4d000000001f00000001000000980867d8d5b0020002010000000000000f000000000000000000000002000000241c00000000000058f388d9d5b0020000000000000000000000000000000000ffffffff4d000000000a0000000100000010486ed8d5b0020002010000000000000f000000000000000000000002000000792200000000000090f080d9d5b0020000000000000000000000000000000000ffffffff4d00000000170000000100000058fb63d8d5b0020002010000000000000f000000000000000000000002000000dc2500000000000018e685d9d5b0020000000000000000000000000000000000ffffffff4d000000000200000001000000d03a6bd8d5b0020002010000000000000f000000000000000000000002000000b22000000000000010a16ed9d5b0020000000000000000000000000000000000ffffffff4d000000002400000001000000203378d8d5b0020002010000000000000f000000000000000000000002000000b42600000000000060997bd9d5b0020000000000000000000000000000000000ffffffff4d000000000f00000001000000583070d8d5b0020002010000000000000f0000000000000000000000020000004023000000000000d8d882d9d5b0020000000000000000000000000000000000ffffffff4d000000001c0000000100000030e038d8d5b00200020100000000000010000000000000000000000002000000db25000000000000a01097d9d5b0020000000000000000000000000000000000ffffffff4d00000000070000000100000058657cd8d5b0020002010000000000000f0000000000000000000000020000003a25000000000000d80d8fd9d5b0020000000000000000000000000000000000ffffffff4d000000001400000001000000a01872d8d5b0020002010000000000000f000000000000000000000002000000352500000000000020c184d9d5b0020000000000000000000000000000000000ffffffff4d000000002100000001000000a88958d8d5b0020002010000000000000f000000000000000000000002000000c72600000000000028326bd9d5b0020000000000000000000000000000000000ffffffff4d000000000c00000001000000600b6fd8d5b0020002010000000000000f000000000000000000000002000000272600000000000020f690d9d5b0020000000000000000000000000000000000ffffffff4d000000001900000001000000a8be64d8d5b0020002010000000000000f0000000000000000000000020000006b25000000000000a8eb95d9d5b0020000000000000000000000000000000000ffffffff4d00000000040000000100000060407bd8d5b0020002010000000000000f0000000000000000000000020000003624000000000000e0e88dd9d5b0020000000000000000000000000000000000ffffffff4d00000000260000000100000070f678d8d5b0020002010000000000000f0000000000000000000000020000008025000000000000f09e8bd9d5b0020000000000000000000000000000000000ffffffff4d000000001100000001000000a8f370d8d5b0020002010000000000000f000000000000000000000002000000f725000000000000e85974d9d5b0020000000000000000000000000000000000ffffffff4d000000001e0000000100000030e975d8d5b002000201000000000000100000000000000000000000020000005926000000000000b09188d9d5b0020000000000000000000000000000000000ffffffff4d00000000090000000100000028a45ed8d5b0020002010000000000000f0000000000000000000000020000008325000000000000e88e80d9d5b0020000000000000000000000000000000000ffffffff4d000000001600000001000000f0db72d8d5b0020002010000000000000f000000000000000000000002000000fc22000000000000b0c694d9d5b0020000000000000000000000000000000000ffffffff4d000000000100000001000000681b7ad8d5b0020002010000000000000f000000000000000000000002000000b825000000000000683f6ed9d5b0020000000000000000000000000000000000ffffffff4d00000000230000000100000078d177d8d5b0020002010000000000000f0000000000000000000000020000007223000000000000b8377bd9d5b0020000000000000000000000000000000000ffffffff4d000000000e00000001000000b0ce6fd8d5b0020002010000000000000f0000000000000000000000020000008125000000000000f03473d9d5b0020000000000000000000000000000000000ffffffff4d000000001b0000000100000038c474d8d5b0020002010000000000000f0000000000000000000000020000007f22000000000000b86c87d9d5b0020000000000000000000000000000000000ffffffff4d000000000600000001000000307f5dd8d5b0020002010000000000000f0000000000000000000000020000000724000000000000f0697fd9d5b0020000000000000000000000000000000000ffffffff4d000000001300000001000000b87462d8d5b0020002010000000000000f0000000000000000000000020000002d26000000000000785f84d9d5b0020000000000000000000000000000000000ffffffff4d000000002000000001000000002858d8d5b0020002010000000000000f0000000000000000000000020000009826000000000000005589d9d5b0020000000000000000000000000000000000ffffffff4d000000000b00000001000000b8a96ed8d5b0020002010000000000000f0000000000000000000000020000000f24000000000000789490d9d5b0020000000000000000000000000000000000ffffffff4d000000001800000001000000409f73d8d5b0020002010000000000000f0000000000000000000000020000001623000000000000800577d9d5b0020000000000000000000000000000000000ffffffff4d000000000300000001000000b8de7ad8d5b0020002010000000000000f000000000000000000000002000000b325000000000000f8447ed9d5b0020000000000000000000000000000000000ffffffff4d000000002500000001000000885269d8d5b0020002010000000000000f0000000000000000000000020000003d2500000000000008fb7bd9d5b0020000000000000000000000000000000000ffffffff4d000000001000000001000000009270d8d5b0020002010000000000000f0000000000000000000000020000001e25000000000000803a83d9d5b0020000000000000000000000000000000000ffffffff4d000000001d00000001000000d0055fd8d5b002000201000000000000100000000000000000000000020000006f21000000000000083088d9d5b0020000000000000000000000000000000000ffffffff4d00000000080000000100000080425ed8d5b0020002010000000000000f0000000000000000000000020000001821000000000000806f8fd9d5b0020000000000000000000000000000000000ffffffff4d00000000150000000100000088bc81d8d5b0020002010000000000000f000000000000000000000002000000e826000000000000c82285d9d5b0020000000000000000000000000000000000ffffffff
\.

COPY windowstream.history (view_id, minute, generation, sampled_at, watermark, last_commit_at, open_keys, open_windows, state_bytes, spilled_bytes, checkpoint_bytes, rows_read, rows_written, late, partly_late, future, invalid_time, no_match, error) FROM stdin;
1	14192490	851549421986274	2026-12-25 21:30:22.038557+00	2024-01-01 00:00:09.55+00	2026-12-25 21:30:22.028099+00	4	8	1504	0	1334	0	0	0	0	0	0	0	0
2	14192490	851549422002802	2026-12-25 21:30:22.048327+00	2024-01-01 00:00:13.55+00	2026-12-25 21:30:22.04565+00	8	19	4752	0	4422	0	0	0	0	0	0	0	0
3	14192490	851549422019709	2026-12-25 21:30:22.065242+00	2024-01-01 00:00:09.55+00	2026-12-25 21:30:22.065042+00	9	16	1200	0	875	0	0	0	0	0	0	0	0
4	14192490	851549422040857	2026-12-25 21:30:22.066388+00	2024-01-01 00:00:09.55+00	2026-12-25 21:30:22.065708+00	40	95	7608	0	6992	0	0	0	0	0	0	0	0
5	14192490	851549422058494	2026-12-25 21:30:22.07735+00	2024-01-01 00:00:09.55+00	-infinity	0	0	0	0	0	0	0	0	0	0	0	0	0
\.

COPY windowstream.logical_slots (slot_name, view_id, shard, server, owner, copy_of, dropped_at, retry_at) FROM stdin;
\.

COPY windowstream.logical_sources (view_id, token, shards, skips, skip_backlog, accept_columns) FROM stdin;
\.

COPY windowstream.logical_tables (view_id, relation, shard, membership) FROM stdin;
\.

COPY windowstream.progress (view_id, generation, watermark, closed_until, newest_time, next_due, partial_until, removed_until, last_commit_at, current_delay, holding_shard, rows_read, rows_written, open_keys, open_windows, updates, deletes, truncates, late, partly_late, future, invalid_time, no_match, error, "position", timeline, directory, holding_value) FROM stdin;
2	851549422002804	2024-01-01 00:00:43.55+00	2024-01-01 00:00:23.55+00	2024-01-01 00:00:44.55+00	2024-01-01 00:00:50+00	-infinity	-infinity	2026-12-25 21:30:22.094231+00	1000000	0	300	36	8	40	0	0	0	0	0	0	0	0	0	\\x01000000031f88f5020000000000000000000000000000000000000000000000	\\x0100000073823edb903a1c000000000000bd000000000000003b02000000000000004301000000000000004701000000000000004801000000000000004901000000000000004b01000000000000004d01000000000000004e01000000000000004f0100000000000000500100000000000000f900c800000000000000f9f9700791d7d5b002000000000000000000010000000000000000000000700791d7d5b0020000000000000000800000000000000000	\\x01000000c43685476700000077696e646f7720312c2070616e65203131322c206b65797320332f2d312c20636f756e7465645f7365742f312076617269616e63655f646563696d616c2f31206176675f666c6f61742f312072756e6e696e675f76616c75652f31206b6570745f6c6973742f3101000000020000008030e4d7d5b0020008000000000000002800000000000000002900000000000000000000000000000300000000000000a4310000000000001800000000000000	\N
1	851549421986278	2024-01-01 00:01:09.5+00	2024-01-01 00:01:09.5+00	2024-01-01 00:01:14.5+00	2024-01-01 00:01:10+00	-infinity	-infinity	2026-12-25 21:30:22.185806+00	5000000	0	910	28	4	8	0	0	0	0	0	0	0	0	0	\\x01000000340b1c66040000000000000000000000000000000000000000000000	\\x01000000aa4f028c30c11d000000000000f6020000000000003b03000000000000003d01000000000000003f02000000000000004102000000000000004302000000000000004401000000000000004502000000000000004602000000000000004706000000000000004805000000000000004903000000000000004a03000000000000004b03000000000000004c04000000000000004d05000000000000004e03000000000000004f0200000000000000500300000000000000f9002a03000000000000f9f9a0075ad9d5b002000000000000000000010000000000000000000000a0075ad9d5b0020000000000000000800000000000000000	\\x010000006697aa266200000077696e646f7720302c2070616e652038382c206b65797320332f342c20636f756e742f302073756d5f646563696d616c2f312072756e6e696e675f76616c75652f312072756e6e696e675f76616c75652f312072756e6e696e675f76616c75652f310100000002000000805d15d9d5b002000400000000000000080000000000000000060000000000000000000000000000050000000000000085140000000000001300000000000000	\N
3	851549422019713	2024-01-01 00:01:09.5+00	2024-01-01 00:01:09.5+00	2024-01-01 00:01:14.5+00	2024-01-01 00:01:10+00	-infinity	-infinity	2026-12-25 21:30:22.185806+00	5000000	0	910	54	9	18	0	0	0	0	0	0	0	0	0	\\x01000000340b1c66040000000000000000000000000000000000000000000000	\\x01000000aa4f028c30c11d000000000000f6020000000000003b03000000000000003d01000000000000003f02000000000000004102000000000000004302000000000000004401000000000000004502000000000000004602000000000000004706000000000000004805000000000000004903000000000000004a03000000000000004b03000000000000004c04000000000000004d05000000000000004e03000000000000004f0200000000000000500300000000000000f9002a03000000000000f9f9a0075ad9d5b002000000000000000000010000000000000000000000a0075ad9d5b0020000000000000000800000000000000000	\\x01000000d83cb9303300000077696e646f7720322c2070616e652032342c206b65797320322f2d312c2073756d5f696e742f31206b6570745f6c6973742f330100000002000000805d15d9d5b0020009000000000000001200000000000000580800000000000000000000000000000500000000000000ba110000000000002600000000000000	\N
4	851549422040860	2024-01-01 00:01:09.5+00	2024-01-01 00:00:59.5+00	2024-01-01 00:01:14.5+00	2024-01-01 00:01:15.625+00	-infinity	-infinity	2026-12-25 21:30:22.185806+00	5000000	0	910	277	40	40	0	0	0	0	0	0	0	0	0	\\x01000000340b1c66040000000000000000000000000000000000000000000000	\\x01000000aa4f028c30c11d000000000000f6020000000000003b03000000000000003d01000000000000003f02000000000000004102000000000000004302000000000000004401000000000000004502000000000000004602000000000000004706000000000000004805000000000000004903000000000000004a03000000000000004b03000000000000004c04000000000000004d05000000000000004e03000000000000004f0200000000000000500300000000000000f9002a03000000000000f9f9a0075ad9d5b002000000000000000000010000000000000000000000a0075ad9d5b0020000000000000000800000000000000000	\\x010000005968720d3600000077696e646f7720332c2070616e652036342c206b65797320302f342c20636f756e742f302065787472656d655f646563696d616c2f31010000000200000028326bd9d5b0020028000000000000002800000000000000800c000000000000000000000000000004000000000000002b510000000000009700000000000000	\N
5	851549422058498	2024-01-01 00:01:09.5+00	2024-01-01 00:01:09.5+00	2024-01-01 00:00:59.999999+00	infinity	-infinity	-infinity	-infinity	0	0	28	8	0	0	0	0	0	0	0	0	0	0	0	\\x01000000bcd06eb960bc0dd9d5b00200	\\x01000000beac5b8d0000000000000000f9f9f9000000000000008000000000000000000100000000000000000000000000000000000080ffc67cd8d5b002000000000000000000	\\x01000000401cd13f3800000077696e646f7720302c2070616e652039362c206b65797320332f342c2073756d5f646563696d616c2f312073756d5f646563696d616c2f310100000002000000ffffffffffffff7f0000000000000000000000000000000000000000000000000300000000000000030000000000000000000000000000000000000000000000	\N
\.

COPY windowstream.queue_commits (stream_id, number, total_rows, total_bytes, committed_at, spool, parts, data) FROM stdin;
0	82486878	0	0	2000-01-01 00:00:00+00	0	0	\\x
82486878	1	100	5071	2026-12-25 21:30:22.089588+00	0	0	\\x01000000a99fdf480400000064000700010004006d000000650000000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f6061626302000800990100006009abd5d5b002000400000000f0490200e09304005062250040ac2700b0710b0020402c009005100000d4300070991400a0252600502d190040771b0070032d00200b200090d9400080234300706d4500e032290050014a0000093d00f0523f0020df500090a43400c0304600b07a480060823b0050cc3d004016400030604200a02e630010f446004080580030ca5a00e0d14d00105e5f00c0655200b0af5400207e7500d0856800808d5b00f05b7c006021600090ad7100c0398300b0838500a0cd870050d57a00401f7d0030697f0060f59000d0ba740040899500b04e7900a0987b0010679c0000b19e0070768200a0029400500a870040548900b022aa0020e88d0090b6ae00007c9200f0c594006094b500d05999004028ba003072bc00a037a000d0c3b100c00db4007015a700a0a1b800d02dca008035bd00b0c1ce0060c9c10010d1b400001bb70030a7c8006033da00507ddc000085cf00f0ced100e018d400d062d60000efe70070b4cb00e082ec005048d000c016f10030dcd400a0aaf5001070d90000badb007088fc002090ef00501c0101030000008102000004030000007361640404000000676c6164040400000063616c6d0404000000676c61640404000000676c6164040300000073616404030000007361640404000000676c6164000404000000676c6164040400000063616c6d040400000063616c6d00000404000000676c61640404000000676c61640004030000007361640404000000676c61640000040400000063616c6d040400000063616c6d04030000007361640000040400000063616c6d0404000000676c61640404000000676c6164040400000063616c6d000404000000676c61640404000000676c6164040400000063616c6d040300000073616400040400000063616c6d0404000000676c6164040300000073616404030000007361640404000000676c6164000403000000736164000404000000676c6164040400000063616c6d0404000000676c616404030000007361640404000000676c6164040400000063616c6d040400000063616c6d040400000063616c6d0404000000676c61640004030000007361640404000000676c6164000403000000736164040400000063616c6d04030000007361640404000000676c61640404000000676c616400040400000063616c6d0404000000676c61640404000000676c61640004030000007361640404000000676c6164000404000000676c6164040400000063616c6d00040400000063616c6d040300000073616404030000007361640004030000007361640404000000676c6164000000040400000063616c6d040400000063616c6d0404000000676c61640403000000736164000000040400000063616c6d00040400000063616c6d0404000000676c61640403000000736164040400000063616c6d0404000000676c61640000000004000000c905000004090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d05000000b80200000f0081220064000f00811c00e81c0f0081050018150f0081150034080f00812a00bc020f0081030018150f00812d0000190f00812600fc210f00815000100e0f00815400a8160f00811c00c8190f008119000c170f0081210038180f00812200800c0f0081490000190f00814a00c4090f0081230038180f00812500f4010f00814b0060220f00814e00e40c0f00810c00a41f0f0081020040060f008121004c1d0f00812600e81c0f0081040090010f008124006c200f00815700540b0f00815a0098210f008149001c0c0f00816300540b0f0081330008070f00814d00a41f0f00815000f41a0f00815900480d0f0081440034080f00812800e0150b7f81b80b0f00811f0070170f0081360054240f0081160000190f00810800f8110f00814d002c010f00811600100e0f00810500581b0b7f81ec130f0081480030110f00816100c8000f00814200a8160f00815a0034210f0081560018150f00813d00781e0f00810a00f41a0f00813200d80e0f0081370070170f0081420064190f0081630064190f00814f00e8030f00810400dc1e0f00812d00b0040f008108004c040f00815c004c040f00813000841c0f00810b0018150f008154009c180f00810900c4090f00812900e0150f0081260070170f00814300e4250f00812600b8240f00815a00b80b0f0081080034080f0081290004100f0081170054240f00814600b0040f00814e00e0150f0081180090010f00812600c0120f00812600740e0f00811f0018150f00813300b0040f00815b0024130f00812700e81c0f00811300f41a0f00811900c8190f0081340018150f00812300f0230f00815200100e0f00812100c8000f00812e00c8190f00815f00fc080f00814400c4220f008113006c200f00814800141e0f00815200141e0f0081040064000f00811500f4010f0081330060220f00812700a00f0f00815900c0120f008140009c1806000000f2010000076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e0700000089040000040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c676c616429040700000028302c73616429040700000028312c73616429040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040800000028302c63616c6d29040400000028312c29040400000028302c29040800000028312c676c616429040800000028302c676c616429040400000028312c29040700000028302c73616429040800000028312c676c616429040400000028302c29040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040400000028312c29040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040700000028312c73616429040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040700000028312c73616429040700000028302c73616429040800000028312c676c616429040400000028302c29040700000028312c73616429040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040700000028312c73616429040800000028302c676c616429040400000028312c29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040800000028312c676c616429040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040800000028302c676c616429040400000028312c29040700000028302c73616429040800000028312c676c616429040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040400000028312c29040700000028302c73616429040800000028312c676c616429040400000028302c29040400000028312c29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040400000028312c29040400000028302c29040400000028312c29040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040400000028302c29040400000028312c29040400000028302c29
82486878	2	200	10049	2026-12-25 21:30:22.094231+00	0	0	\\x01000000da2690270400000064000700010004006d000000c90000000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162630200080099010000a03aa2d6d5b002000400350c00f07e0e00e0c8100090d00300c05c1500b0a61700a0f01900903a1c000000000070ce200020d6130050622500c0270900b0710b00a0bb0d00d0471f00c0912100b0db2300e0673500502d190040771b0070032d00a08f3e0090d9400080234300302b36002075380010bf3a00c0c62d00f0523f00a05a3200d0e6430080ee3600f0bc5700a0c44a00900e4d0080584f0070a25100a02e63009078650080c2670030ca5a0060566c00d01b5000c065520030347300e03b660010c8770000127a00b0196d0060216000506b620040b5640030ff66002049690090178a0080618c0030697f00e0707200503f9300c0047700f0908800201d9a00d0248d00802c8000b0b89100e044a300d08ea500c0d8a700309e8b00a06cac00103290008000b100704ab3006094b500109ca8004028ba00f02fad00a037a0009081a200c00db400f099c500605fa90090ebba0040f3ad00b0c1ce002087b2005013c400809fd50030a7c8006033da00507ddc00c042c000b08cc200e018d4009020c70000efe700b0f6da0060fecd00d0ccee00030000004502000004030000007361640404000000676c6164000404000000676c6164040300000073616400000404000000676c61640403000000736164040400000063616c6d00000403000000736164000403000000736164040400000063616c6d04030000007361640404000000676c61640403000000736164000404000000676c6164040400000063616c6d0403000000736164000000000403000000736164000004030000007361640404000000676c6164040400000063616c6d04030000007361640403000000736164040400000063616c6d0404000000676c616400040400000063616c6d040400000063616c6d0404000000676c6164040400000063616c6d040400000063616c6d0004030000007361640403000000736164000000000004030000007361640404000000676c616404030000007361640404000000676c6164040400000063616c6d040400000063616c6d0404000000676c6164040400000063616c6d000404000000676c6164000404000000676c6164040400000063616c6d0004030000007361640404000000676c6164040400000063616c6d000000040400000063616c6d00040400000063616c6d0404000000676c6164000404000000676c616400000004030000007361640403000000736164000404000000676c616404030000007361640404000000676c616404030000007361640403000000736164000404000000676c61640404000000676c6164000404000000676c61640404000000676c61640000040400000063616c6d0004030000007361640404000000676c616404000000c505000004090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d05000000ba0200000f0081590014050f008163004c040f00811a0028230f00812e0008200f00814700dc050f00811200a4060f008115001c0c0f00810a00e8030f0081150064190f0081610030110f00814e0030110f00813700ac0d0f00812f0064190f00812700ac260f00814c00b01d0f008155005c120f00813700581b0f00813000d0200f008141007c150f00811b00a4060f00811e002c1a0f00812700a4060f0081600044160f00812a00901a0f00816100e81c0f00815300cc100f00815b00d4170f00812900b4140f00815300b01d0f0081390088130f00812a00b0040f0081570024130f00814f00800c0f0081420044160f00813e00a41f0f00815e00800c0f00812a00dc050f008148004c040f008114007c150f00814200f4010f0081460070170f008105006c070f0081510050140f0081100028230f00810a00f41a0f00810d007c150f0081240094110f00812d006c070f00812c00b01d0f0081020064190f0081560044160f00813f004c040f0081220090010f0081090034210f00813c008c0a0f00811f0034210f00811300b80b0f0081300070170f0081150018150f00813100cc100f00811d00f00a0f00812400d80e0f008157008c230f00814e00fc210f00814400d0200f00814c00bc1b0f00815600901a0b7f81c0120f008138002c1a0f0081580098080f008111005c120f00815d0090010f00813900100e0f00814200c8190f00811e00ac0d0f0081140064000f008128002c1a0f00811800ac260f00815500a4060f00810b00c8000f00815c00401f0f0081090054240f00812600cc100f00810a005c120f00815f0018150f00812c00b01d0f00810300540b0f00814a00f41a0f00815400c4090f00811600ec130f00812500b8240f00815d00201c0f00810700cc100f008151008c0a0f008119006c200f0081070064000f00813b0028230f0081140038180f00814400f8110f00810100b00406000000f3010000096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0700000069040000040700000028312c73616429040800000028302c676c616429040400000028312c29040800000028302c676c616429040700000028312c73616429040400000028302c29040400000028312c29040800000028302c676c616429040700000028312c73616429040800000028302c63616c6d29040400000028312c29040400000028302c29040700000028312c73616429040400000028302c29040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040800000028302c676c616429040700000028312c73616429040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040400000028302c29040400000028312c29040700000028302c73616429040400000028312c29040400000028302c29040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040800000028302c63616c6d29040800000028312c63616c6d29040400000028302c29040700000028312c73616429040700000028302c73616429040400000028312c29040400000028302c29040400000028312c29040400000028302c29040400000028312c29040700000028302c73616429040800000028312c676c616429040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040800000028312c676c616429040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040400000028302c29040400000028312c29040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040800000028312c676c616429040400000028302c29040400000028312c29040400000028302c29040700000028312c73616429040700000028302c73616429040400000028312c29040800000028302c676c616429040700000028312c73616429040800000028302c676c616429040700000028312c73616429040700000028302c73616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040400000028302c29040800000028312c676c616429040800000028302c676c616429040400000028312c29040400000028302c29040800000028312c63616c6d29040400000028302c29040700000028312c73616429040800000028302c676c616429
82486878	3	210	10608	2026-12-25 21:30:22.173296+00	0	0	\\x01000000e7ada4b7040000000a00070001000400130000002d0100000000000001000102030405060708090200080031000000506689d7d5b002000400000000e0673500404b4c00a02e6300808d5b00e070720040548900e079af00809fd500e082ec000300000029000000040400000063616c6d040400000063616c6d000404000000676c6164040300000073616400000000000400000095000000040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d05000000460000000f00814a00bc020f00810800201c0f0081570020030f0081270030110f0081080014050f00813900480d0f0081140050140f0081470024130f00812600d0070f00812c00100e06000000320000000b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0700000069000000040800000028312c63616c6d29040800000028302c63616c6d29040400000028312c29040800000028302c676c616429040700000028312c73616429040400000028302c29040400000028312c29040400000028302c29040400000028312c29040400000028302c29
82486878	4	810	40838	2026-12-25 21:30:22.185806+00	2331215916221007519	3	\\x01000000a42c3063040000007d0007000100040086000000120300000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c02000800fd010000081e0ed9d5b0020004481d0e00f07e0e00d8221e0000000000a861000050c3000078a91f00200b200048e80100308c1100d8ed1100804f120068f32100d0121300383204006018230088f50400b0db230018fb1400801a0600287c060010201600783f070020a1070048872600b0a6170018c60800006a180068890900502d1900b84c0a00e032290088942900f0b31a00d8572a0080b92a00281b2b0050f80c00389c1c0020402c00481d0e00f07e0e0098e00e00c0c62d0068282e00108a2e00b8eb2e00200b2000882a1100b010300018302100c091210068f32100105522007874130020d61300087a2300b0db2300583d2400009f2400a800250090a43400f8c32500e067350048872600b0a617005808180040ac2700e80d2800d0b1370078133800e0322900c8d6380030f62900189a3900c0fb3900e8d81b0010bf3a0078de2b0060823b00885f1d00b0453c0018652d0000093d00a86a3d0050cc3d00f82d3e00200b2000c86c200070ce20005872300000d43000e877400010552200f8f8310060182300087a2300f01d3300d8c1420080234300e8423400d0e6430078484400a025260088c93500706d450018cf4500c0304600e80d2800906f280078133800e03229000819480070383900d8572a00c0fb3900a89f4900d07c2b0078de2b00a0c44a0048264b00b0453c0098e94b0000093d00a86a3d000300000036030000040400000063616c6d040300000073616400000404000000676c6164040400000063616c6d0404000000676c61640404000000676c616400040400000063616c6d040400000063616c6d04030000007361640403000000736164000000040400000063616c6d0404000000676c61640404000000676c6164040400000063616c6d0404000000676c6164040400000063616c6d00000403000000736164040400000063616c6d0403000000736164040400000063616c6d00040400000063616c6d040400000063616c6d04030000007361640404000000676c6164040400000063616c6d0403000000736164040400000063616c6d0403000000736164000004030000007361640404000000676c6164000403000000736164040400000063616c6d040300000073616404030000007361640004030000007361640403000000736164040400000063616c6d0000040400000063616c6d040300000073616400040400000063616c6d0403000000736164040300000073616400000004030000007361640404000000676c6164040400000063616c6d040300000073616404030000007361640004030000007361640404000000676c6164040400000063616c6d0404000000676c6164040400000063616c6d00000404000000676c6164000404000000676c61640404000000676c61640404000000676c6164000404000000676c6164040400000063616c6d04030000007361640404000000676c6164040300000073616400040400000063616c6d040400000063616c6d040400000063616c6d00040400000063616c6d0404000000676c616404030000007361640004030000007361640004030000007361640404000000676c61640404000000676c616400040400000063616c6d040400000063616c6d0403000000736164040300000073616404030000007361640404000000676c616400040300000073616400040400000063616c6d000404000000676c61640004030000007361640404000000676c61640404000000676c6164040400000063616c6d0404000000676c61640404000000676c6164040400000063616c6d0404000000676c6164000404000000676c61640404000000676c6164040400000063616c6d0400000034070000040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d05000000670300000f00815000bc020f00813600540b0b7f818c0a0f00812300b80b0f00810a0014050f0081060060220f0081570030110f0081400090010f0081350060090f0081230094110f00810b00581b0f00811300ec130f008114000c170f0081070054240f00810c0054240f00810500d0070f00812f002c1a0f0081570008200f00811700740e0f00810e00c4220f0081290058020f00814000141e0f00810e00a4060f00812a0028230f00811c00f0230f00810100f41a0f00810a008c0a0f00811400dc1e0f00813d00201c0f00810700b0040f00814a00a41f0f00813700d0070f00814700b80b0f00816100841c0f00812b00c4090f00815200581b0f00814000f8110f00811d00dc1e0f00811800480d0f00815f00dc1e0f00811700a4060f00810c00401f0f008142001c250f00814b00ec130f0081170000190f00810d006c070f0081430094110f00814100dc1e0f00814d00e8030f00812200b4140f00812b0058020f00810900401f0f00811700ec130f008142005c120f00810200f8110f00814f0084030f00812d00d4170f0081600040060f0081350070170f00814400c4220f0081590040060f00812b003c0f0f00811700f00a0f00812600141e0f0081290014050f00813900480d0f00812e00781e0b7f81e8030f00810b00b0040f008108007c150f00813c0018150f00815c002c010f00813100540b0f00815b00f41a0f00814500e8030f00811d00480d0f00813c00e0150f0081580094110f00811300b80b0f00812b0094110f00811600b0040f00814d00dc1e0f00815100581b0f0081500070170f00811f00b80b0f0081280088130f00816200401f0f00812f004c040f0081130064190f00810f00bc1b0f0081510058020f00812f00d80e0f008136009c180f00810d00280a0f00814900d80e0f00813c002c010f00814500a8160f0081330054240f00813600141e0f0081550038180f00814f009c180f00815300f00a0f00812c00100e0f008160002c010f0081070018150f00812500c4090f0081210050140f00811f002c010f0081130034080f00812c0060090f00812a006c200f0081330054240f00812800ac0d0f008125002c1a0f00814200f41a0f008149003c0f0f0081540098080f00812c001c250f00813f0054240f0081250008070f00811c007c150f008158001c0c0f00814400a41f0f00813200f4010f008154003c0f0600000073020000096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e07000000b2050000040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040400000028312c29040400000028302c29040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040400000028312c29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040400000028312c29040400000028302c29040700000028312c73616429040800000028302c676c616429040400000028312c29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040700000028312c73616429040700000028302c73616429040800000028312c63616c6d29040400000028302c29040400000028312c29040800000028302c63616c6d29040700000028312c73616429040400000028302c29040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040400000028312c29040400000028302c29040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040400000028312c29040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040800000028312c676c616429040700000028302c73616429040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040400000028312c29040700000028302c73616429040400000028312c29040700000028302c73616429040800000028312c676c616429040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040700000028302c73616429040800000028312c676c616429040400000028302c29040700000028312c73616429040400000028302c29040800000028312c63616c6d29040400000028302c29040800000028312c676c616429040400000028302c29040700000028312c73616429040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29
\.

COPY windowstream.queue_floors (stream_id, number, total_rows, total_bytes) FROM stdin;
82486878	0	0	0
\.

COPY windowstream.queue_parts (spool, part, data) FROM stdin;
2331215916221007519	0	\\x01000000ec24d86f040000009e00070001000400a7000000370100000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d0200080081020000002858d8d5b002000498e00e0000000000a86100009005100078a91f00200b2000c86c200070ce2000d8ed1100804f120068f32100d0121300b8b6220060182300c837140030570500583d2400801a0600287c060010201600b881160060e3160008451700f0e82600984a2700006a1800e80d280010eb0900b84c0a00e032290088942900f0b31a0058d30b0040771b00a8960c00903a1c0078de2b00e0fd1c00481d0e0030c11d0098e00e00c0c62d00e8a30f00108a2e00b8eb2e00200b2000882a1100b010300058723000c0912100a835310010552200f8f831006018230048bc3200f01d3300583d2400c05c1500a8002500102016003806350060e3160008451700b0a617005808180080ee3600a8cb1800d0b13700f88e1900a0f019008894290070383900d8572a0040771b00685d3a00903a1c00389c1c0060823b0008e43b00b0453c00d8221e00c0c62d00a86a3d00108a2e00b8eb2e00604d2f0008af2f00f0523f001830210040164000a835310010552200b8b62200a05a320048bc320030604200d8c1420080234300e8423400506225007848440020aa4400c80b4500f0e82600984a2700c0304600e80d2800906f280038d1280060b74700c8d63800b07a4800d8572a0080b92a00281b2b0050014a0078de2b00a0c44a00c8a12c00b0453c0018652d0000093d00e8ac4c0050cc3d0038704d00e0d14d0088334e00f0523f00d8f64e0040164000a8353100d01b5000383b4100e09c410048bc320030604200d8c1420040e133002885430010295300b88a5300e067350088c93500302b3600d88c3600c0304600a8d4550010f44600b8554700a0f95600485b5700b07a480058dc4800c0fb3900e8e1580090435900b8203b00e0065a000300000002040000040400000063616c6d0403000000736164040400000063616c6d00040400000063616c6d0404000000676c616400040400000063616c6d040400000063616c6d040400000063616c6d0403000000736164040300000073616400000403000000736164040400000063616c6d00040400000063616c6d040400000063616c6d0404000000676c6164000404000000676c61640404000000676c616404030000007361640404000000676c61640403000000736164040400000063616c6d040400000063616c6d00040400000063616c6d040400000063616c6d04030000007361640403000000736164040400000063616c6d04030000007361640404000000676c6164040400000063616c6d040400000063616c6d0404000000676c616404030000007361640404000000676c61640000000403000000736164040400000063616c6d0403000000736164000404000000676c61640403000000736164040300000073616400040400000063616c6d04030000007361640404000000676c61640404000000676c616400040300000073616400040400000063616c6d040400000063616c6d040400000063616c6d040400000063616c6d0403000000736164000404000000676c61640000040300000073616400040400000063616c6d0404000000676c6164040400000063616c6d040300000073616400040300000073616404030000007361640404000000676c616400040400000063616c6d040400000063616c6d040400000063616c6d04030000007361640403000000736164040400000063616c6d040400000063616c6d040400000063616c6d00000404000000676c61640404000000676c6164000403000000736164000403000000736164040400000063616c6d00000004030000007361640403000000736164040400000063616c6d0000040400000063616c6d040400000063616c6d0404000000676c6164040400000063616c6d00040300000073616400000404000000676c6164040400000063616c6d0404000000676c61640404000000676c61640404000000676c61640000040400000063616c6d040400000063616c6d0403000000736164040300000073616404030000007361640403000000736164040400000063616c6d00040400000063616c6d00040400000063616c6d040400000063616c6d0404000000676c6164000404000000676c61640404000000676c6164040400000063616c6d0404000000676c616400040400000063616c6d000403000000736164040400000063616c6d0404000000676c6164000000040300000073616400040400000063616c6d0404000000676c6164040400000063616c6d00040400000063616c6d0004030000007361640403000000736164040400000063616c6d040400000063616c6d040000001e090000040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d05000000480400000f0081480090010f00811c0014050f0081430070170f0081630058020f00815a00e81c0f0081090068100b7f812c010f00813c002c010f00814300f00a0f00815000480d0f00814d00ec130f00811100c8000f008143002c1a0f00812300e40c0f00815f00201c0f0081370078050f0081360064190f00814d00b01d0f00815400c4090f0081290000190f00812800d4170f0081550038180f00815400bc020f00814e0048260f00814000ac0d0f008151003c0f0f00815100cc100f0081290000190f0081500048260f00815700540b0f00815d00a8160f0081150088130f00816000401f0f0081350060220f00812f00c8000f0081590064190f008128005c120f00813f0024130f008155000c170f0081620014050f00814600781e0f0081590048260f0081430008070f00811300d0200f00812300fc210b00810b000f00811c0008200f00815200280a0f00813300ec130f0081570004100f00814500781e0f00814900bc1b0f0081410040060f00812800b80b0f00815400e81c0f0081030058020f00815f00b80b0f00811d0050140f0081340068100f0081400084030f00815100a41f0f0081450028230f00812b0034080f00813000201c0f00810a00540b0f00813d0048260f00815b00d4170f00816100c8190f00810c00ac260f008121008c0a0f0081630070170f00810700b0040f00810300f4010f00812500e8030f008123005c120f0081120054240f00813a0090010f008160008c230f00812c0080250f0081100040060f00812b00c8190f00813e0034210f00815200a00f0f0081120078050f0081110008070f00815f00201c0f00815a0060220f0081570098080f00813400a41f0f00813500f41a0f00812000c4090f00811000d4170f00813700d80e0f00810a0020030f00814000fc080f00810d0078050f0081590080250f00812c000c170f00810b004c040f0081200038180f00810b0058020f00814500fc080f0081150048260f00815f0098080b00812e000f00812000b8240f0081020000190f008127005c120f0081250040060f00810c002c010f008128006c070f00813900fc080f00816000f0230f0081210014050f00811400ec130f00812e0070170f00813f003c0f0f00814500d80e0f0081060020030f0081560004100f00811d0084030f00811a00401f0f00813100f4010f00811800141e0f00812700e81c0f00814a00b8240f0081570094110f008148004c1d0f008128002c010f00811100d4170f00810b00c8000f00812600b80b0f00811c00ec130f00810800cc100f00810b0084030f008142000c170f00815c00bc020f00812c0008200f00815700581b0f008109001c250f00810b004c1d0f00813900ec130f00814a0000190b7f8128230f00813b004c1d0f00815f00c8000f00812800cc100f0081170000190f008124000c170f00811c00100e0f00811b00e4250f0081350008200f00815100a41f0b7f81c4220f008153001c0c0f00811000b8240f00811d00c4220f00813b009001060000001c0300000d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00070000002e070000040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040400000028312c29040400000028302c29040700000028312c73616429040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040700000028302c73616429040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040800000028312c676c616429040400000028302c29040400000028312c29040400000028302c29040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040400000028302c29040800000028312c676c616429040700000028302c73616429040700000028312c73616429040400000028302c29040800000028312c63616c6d29040700000028302c73616429040800000028312c676c616429040800000028302c676c616429040400000028312c29040700000028302c73616429040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040400000028312c29040800000028302c676c616429040400000028312c29040400000028302c29040700000028312c73616429040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040400000028312c29040700000028302c73616429040700000028312c73616429040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c63616c6d29040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c676c616429040400000028302c29040700000028312c73616429040400000028302c29040700000028312c73616429040800000028302c63616c6d29040400000028312c29040400000028302c29040400000028312c29040700000028302c73616429040700000028312c73616429040800000028302c63616c6d29040400000028312c29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040700000028302c73616429040400000028312c29040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040800000028302c676c616429040800000028312c676c616429040400000028302c29040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040700000028302c73616429040700000028312c73616429040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040400000028302c29040700000028312c73616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040400000028312c29040400000028302c29040700000028312c73616429040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040400000028302c29040700000028312c73616429040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29
2331215916221007519	1	\\x010000000b4d9b3c040000009f00070001000400a8000000d50100000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e0200080085020000080c94d8d5b002000400000000a86100009005100078a91f00200b200048e80100f0490200d8ed1100804f120068f32100d01213007874130020d61300c837140070991400d8b80500009f2400287c060050622500f8c3250020a10700c8020800b0a61700984a2700006a1800a8cb180010eb090038d12800a0f0190048521a0030f62900d8572a0080b92a00a8960c00d07c2b00f8590d0020402c00c8a12c00f07e0e00d8221e00c0c62d00e8a30f00d0471f0038671000e0c81000882a110070ce2000d8ed110000d43000a835310010552200b8b6220060182300087a2300f01d3300583d240040e13300e842340050622500f8c3250060e3160048872600302b3600d88c3600006a1800a8cb1800d0b13700f88e1900207538008894290030f62900d8572a00c0fb3900685d3a00903a1c00389c1c0020402c00c8a12c0070032d00d8221e00c0c62d00a86a3d00d0471f00f82d3e00a08f3e0048f13e00f0523f001830210000d4300068f3210010552200b8b62200a05a320088fe4100f01d3300987f330080234300e8423400d0e6430038063500e067350088c93500302b3600d88c3600c03046006892460010f4460038d12800e0322900c8d6380070383900189a3900003e4900a89f490050014a00f8624a0020402c0048264b0070032d0098e94b00c0c62d00e8ac4c00108a2e00b8eb2e00e0d14d0048f13e00b010300098b43f0040164000a835310090d94000f8f8310020df500048bc3200f01d3300180452008023430068c75200d0e643003806350020aa4400084e5400302b360018cf450000735500a8d45500d0b13700f8975600a0f95600c8d63800b07a480058dc480040805800a89f49009043590038a55900e0065a0088685a0030ca5a0003000000ed03000004030000007361640403000000736164040400000063616c6d040300000073616404030000007361640004030000007361640004030000007361640404000000676c61640403000000736164000404000000676c61640404000000676c6164000404000000676c61640404000000676c6164040300000073616404030000007361640404000000676c61640404000000676c61640404000000676c6164000403000000736164000404000000676c61640403000000736164000404000000676c616400040400000063616c6d0004030000007361640404000000676c616404030000007361640404000000676c616400040400000063616c6d0000040400000063616c6d0404000000676c616404030000007361640404000000676c616400040400000063616c6d04030000007361640404000000676c6164000403000000736164000404000000676c61640404000000676c6164040400000063616c6d0403000000736164040300000073616404030000007361640404000000676c61640404000000676c6164000403000000736164000404000000676c6164000404000000676c61640404000000676c61640404000000676c61640403000000736164040400000063616c6d000404000000676c6164040400000063616c6d040400000063616c6d0403000000736164040400000063616c6d040400000063616c6d040300000073616404030000007361640404000000676c6164040400000063616c6d040400000063616c6d00040400000063616c6d040400000063616c6d0403000000736164000404000000676c61640404000000676c61640000040400000063616c6d0403000000736164040400000063616c6d04030000007361640404000000676c61640000040400000063616c6d04030000007361640404000000676c6164000000040400000063616c6d0404000000676c616404030000007361640404000000676c61640403000000736164040400000063616c6d040400000063616c6d000403000000736164000403000000736164040400000063616c6d0403000000736164040300000073616400000404000000676c61640404000000676c616400040400000063616c6d0404000000676c6164000404000000676c61640403000000736164040400000063616c6d040300000073616400000404000000676c61640403000000736164040400000063616c6d00000403000000736164040300000073616400000403000000736164040400000063616c6d0403000000736164000004030000007361640404000000676c6164040400000063616c6d00040400000063616c6d0000040400000063616c6d040400000063616c6d040400000063616c6d0000040400000063616c6d00040000002709000004090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d05000000550400000f0081350050140f00811c005c120f00813100b0040f008160001c0c0f00811c00e40c0f0081160044160f00814600b8240f00813f00fc080f00814d004c1d0f00810a0088130f00814d00841c0f008163008c230f00815100a00f0f00811d00f41a0f00810d00781e0f0081510028230f008151000c170f00814900b01d0f0081210060090f00810e0060090f00814500c8000f00815800c4090f00812f0048260f0081310008200f00810600ac0d0f0081600064000f00814a002c1a0f00815e0000190f00812800480d0f00814b004c040f00815700ec130f00812700dc050f00815400c4220f00810c00280a0f00813e00a41f0f00812800fc080f00814a008c0a0f008155002c1a0f00814300800c0f00814900201c0f00813d008c230f00810200fc210f00810700e81c0f008113005c120f00811d00c4220f00815500800c0f00811b0084030f00815c00c4090f00812b004c040f008133008c0a0f00810b00781e0f00813500bc1b0f00814e0030110f00812800d4170f00814d00ec130f00811800f00a0f00812d0028230f008135000c170f00812b0038180f008105006c070f0081320050140f00810c00bc1b0f00811b0078050f00813b0050140f00811600d4170f00814200141e0f00812d00f41a0f00811300d0070f0081380054240f008149006c070f0081450058020f00815f00c4090f00815e0008070f008147004c040f008108002c010f00810900a8160f0081170058020f00810d00a4060f00810700dc050f00814200f4010f0081190034080f00812000c0120b008106000f0081020018150f00814000dc1e0f00811d00c8190f00815700e40c0f00812a00fc080f00813c00401f0f00811e00c8000f00815800a8160f00814600800c0f0081400084030f00812300bc020f008116000c170f00813300a41f0f00813a00fc080f00812d0050140f0081480038180f00815300e40c0f0081130094110f008119001c0c0f00813f00a8160f00811500f0230f00814000f8110f00810d00b01d0f00815a0060090f00814100bc1b0f0081040038180f00813700e40c0f00812000c4090f008113006c200f0081040008070f00815000c8190f0081310034080f00815600a4060f00810c0098210f00816100901a0f00811e00d0200f00814100b4140f0081350034080f00816200a4060f00810100c8000f00813f00bc020f008163008c0a0f00811b00f0230f00814f00ac0d0f00815800dc050f00815f00e40c0b008160000f0081380094110f00816200740e0f00816000e0150f008129001c0c0f00815700901a0f00815c00581b0f00810300e4250f00815c00fc080f0081050090010f00810b001c0c0f008139009c180f00810800f4010f0081160060090f00813e008c0a0f00813a0070170f00811d00d80e0f00812900e40c0f00813c00cc100f00814600800c0f008121002c1a0f00815f00f8110f00815800100e0f00812a0064000f008155009c180f00815e00e0150f00810a00f00a0f00812000ac0d0f00813000141e0f0081460028230600000018030000056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e0700000029070000040700000028312c73616429040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040700000028312c73616429040400000028302c29040700000028312c73616429040800000028302c676c616429040700000028312c73616429040400000028302c29040800000028312c676c616429040800000028302c676c616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040700000028302c73616429040700000028312c73616429040800000028302c676c616429040800000028312c676c616429040800000028302c676c616429040400000028312c29040700000028302c73616429040400000028312c29040800000028302c676c616429040700000028312c73616429040400000028302c29040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040400000028302c29040700000028312c73616429040800000028302c676c616429040700000028312c73616429040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040400000028312c29040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040700000028312c73616429040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040700000028312c73616429040800000028302c676c616429040400000028312c29040700000028302c73616429040400000028312c29040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040700000028312c73616429040800000028302c676c616429040800000028312c676c616429040400000028302c29040700000028312c73616429040400000028302c29040800000028312c676c616429040400000028302c29040800000028312c676c616429040800000028302c676c616429040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040400000028302c29040800000028312c676c616429040800000028302c676c616429040400000028312c29040400000028302c29040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040800000028312c676c616429040400000028302c29040400000028312c29040800000028302c63616c6d29040700000028312c73616429040800000028302c676c616429040400000028312c29040400000028302c29040400000028312c29040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040400000028312c29040700000028302c73616429040400000028312c29040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040400000028312c29040800000028302c676c616429040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040800000028302c676c616429040700000028312c73616429040800000028302c63616c6d29040400000028312c29040400000028302c29040700000028312c73616429040700000028302c73616429040400000028312c29040400000028302c29040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040400000028312c29040800000028302c63616c6d29040400000028312c29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c63616c6d29040400000028302c29040400000028312c29040800000028302c63616c6d29040400000028312c29
2331215916221007519	2	\\x01000000257897d2040000009e00070001000400a7000000740200000000000001000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d020008008102000060b3d0d8d5b00200040000000028e61e0050c30000f8240100200b2000c86c2000f049020098ab0200804f120028b112001055220038320400e0930400c83714007099140018fb1400801a060068be150050622500f8c3250020a10700488726007064080058081800c0270900e80d2800906f2800b84c0a00e032290088942900b0710b0098151b0040771b00a8960c00d07c2b00389c1c00e0fd1c00c8a12c0070032d0018652d0040420f0068282e009005100078a91f00200b200008af2f00308c110058723000c0912100a8353100d0121300b8b6220060182300c8371400b0db230018fb140040e13300e842340090a434003806350060e3160048872600302b3600d88c360080ee3600a8cb1800906f280078133800e0322900c8d6380030f62900d8572a0080b92a00e8d81b0010bf3a00b8203b0060823b0008e43b0030c11d0018652d00c0c62d00a86a3d0050cc3d0078a91f00200b200008af2f00f0523f001830210040164000a835310090d94000f8f83100a05a3200087a2300b0db2300583d240040e13300e842340090a4340078484400e067350088c93500706d4500d88c360080ee360068924600906f280038d12800e03229008894290070383900189a390080b92a00281b2b0010bf3a00b8203b00a0c44a0048264b0070032d0098e94b0000093d00a86a3d00108a2e0038704d00604d2f0008af2f00f0523f0098b43f004016400028ba4f00d01b5000383b4100a05a320088fe410070a251001804520040e1330068c7520010295300b88a530020aa440088c93500302b3600d88c360080ee3600a8d45500d0b1370078133800a0f95600c8d63800b07a480058dc4800c0fb3900a89f490090435900b8203b00e0065a0088685a0003000000f0030000000403000000736164040400000063616c6d0404000000676c61640000040400000063616c6d0004030000007361640404000000676c6164040400000063616c6d0404000000676c61640403000000736164000404000000676c616400040400000063616c6d0403000000736164040400000063616c6d040400000063616c6d000404000000676c6164000404000000676c61640403000000736164040400000063616c6d0404000000676c6164040400000063616c6d0403000000736164000404000000676c616400040400000063616c6d000404000000676c6164040400000063616c6d04030000007361640000000404000000676c6164040400000063616c6d00040400000063616c6d000000000404000000676c61640000000403000000736164000403000000736164040400000063616c6d0404000000676c6164040400000063616c6d040300000073616400000404000000676c61640404000000676c61640404000000676c61640404000000676c61640403000000736164040300000073616404030000007361640404000000676c61640404000000676c6164040400000063616c6d0404000000676c61640403000000736164040400000063616c6d04030000007361640403000000736164000004030000007361640404000000676c61640404000000676c616404030000007361640403000000736164040300000073616400000404000000676c616404030000007361640403000000736164040400000063616c6d00000403000000736164040400000063616c6d040400000063616c6d0403000000736164000403000000736164040400000063616c6d04030000007361640403000000736164000404000000676c6164040400000063616c6d0404000000676c616404030000007361640404000000676c6164040400000063616c6d040400000063616c6d04030000007361640000040300000073616400000404000000676c616400000404000000676c6164040400000063616c6d00040400000063616c6d040400000063616c6d040300000073616404030000007361640403000000736164040400000063616c6d0404000000676c616400040400000063616c6d0404000000676c616404030000007361640404000000676c6164040400000063616c6d0403000000736164040400000063616c6d040400000063616c6d0404000000676c61640404000000676c6164040400000063616c6d0403000000736164040400000063616c6d040400000063616c6d0403000000736164000000000404000000676c6164040400000063616c6d0404000000676c61640403000000736164000404000000676c6164040400000063616c6d0404000000676c6164000404000000676c6164040000001c090000040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b63616c6d2c7361647d040a0000007b63616c6d2c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d04090000007b7361642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d040a0000007b63616c6d2c7361647d040a0000007b676c61642c7361647d040a0000007b4e554c4c2c7361647d040a0000007b676c61642c7361647d05000000500400000f00810300dc1e0f00813800201c0f0081140024130f00814300b0040f0081290034080f0081320024130f00810700bc020f00815800e81c0f00813100841c0f00810c00fc080f00814200e40c0f00811500e0150f00813f007c150f00812200141e0f00813c00c8000f008117004c1d0f00811b0058020f00811b00b0040f00812400c4220f00814600ac260f008138002c010f0081400050140f00811c00f41a0f0081520080250f00812f00c4220f008158007c150f00810400800c0f00813800ac0d0f0081080060220f00815900b4140f00812d0034210f00816000ac260f0081330070170f00810400d0070f00810100c8190f0081040080250f00810d00f4010f008104004c1d0f00811e00b80b0f00813c00d0070f00815000fc210f0081060050140f00810f0000190f00810d00b8240f00810200e0150f00815e00e4250f00815e0098210f00811a003c0f0f0081050080250f008142005c120f0081250058020f008154003c0f0f00815900901a0b7f81bc1b0f00810300901a0f00816000ec130f00812d00bc1b0f008133004c1d0f00811e00a8160f008129009c180f00813500141e0f00810f0014050f00812b0068100f00815c001c0c0f00813c00540b0f00810c00e4250f00814100141e0f0081590020030f00813f00a4060f00815b0070170f0081290034210f00810800201c0f00813000ac0d0f00812c00dc1e0f0081520060090f008126002c010f0081590008200f00811300e81c0f00811600ec130f00811b00e40c0f00810a00d80e0f0081240060220f00810900e0150f008128006c070f00815800841c0f008138006c200f0081400058020f0081090008070f0081630020030f00812700a00f0f00814700a41f0f0081390078050f0081270078050f0081580068100f00815300581b0f00811d006c070f00814e00b80b0f00814f000c170f0081440098210f00814c00a41f0f00813300c4220f00813500f41a0f0081410058020f0081380008200f008161002c1a0f00811b00a4060f00812100841c0f00813d0048260f00811b0068100f008161006c070f00815e001c250f00815c00781e0f00810c00ec130f008144005c120f00815900e0150f00815f00740e0f0081410064000f00815e002c010f00815800b4140f0081030000190f00815b00b4140f00814b007c150f00811600a4060f00810a0038180f00814c0094110f00811300dc050f00813500781e0f00812a00e8030f00811e00781e0f00811f009c180f00814d0064190f00814800ac0d0f00813600b8240f00810600fc080f00811600b4140f00811f00d4170f0081240064190f00811f00100e0f00814b0024130f00810b00a00f0f00815400201c0f0081400064190f00813e0064000f00812a00901a0f0081080060220f00810a00cc100f00813f00d80e0f00811e00cc100f00813300c4220f00812100e4250f00814f0024130f00814100bc020f0081500040060f00815900100e0f00813f008c230f0081480038180f00810600480d0f00812100c0120600000014030000116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e096e6e6e0b6e6e6e6e0d6e6e6e6e6e0f6e6e6e6e6e6e116e6e6e6e6e6e6e136e6e6e6e6e6e6e6e00056e076e6e0700000024070000040400000028302c29040700000028312c73616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040400000028312c29040800000028302c63616c6d29040400000028312c29040700000028302c73616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040400000028312c29040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040700000028312c73616429040800000028302c63616c6d29040800000028312c63616c6d29040400000028302c29040800000028312c676c616429040400000028302c29040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040400000028312c29040800000028302c676c616429040400000028312c29040800000028302c63616c6d29040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040400000028312c29040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040400000028302c29040400000028312c29040400000028302c29040400000028312c29040800000028302c676c616429040400000028312c29040400000028302c29040400000028312c29040700000028302c73616429040400000028312c29040700000028302c73616429040800000028312c63616c6d29040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040400000028312c29040400000028302c29040800000028312c676c616429040800000028302c676c616429040800000028312c676c616429040800000028302c676c616429040700000028312c73616429040700000028302c73616429040700000028312c73616429040800000028302c676c616429040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040700000028302c73616429040800000028312c63616c6d29040700000028302c73616429040700000028312c73616429040400000028302c29040400000028312c29040700000028302c73616429040800000028312c676c616429040800000028302c676c616429040700000028312c73616429040700000028302c73616429040700000028312c73616429040400000028302c29040400000028312c29040800000028302c676c616429040700000028312c73616429040700000028302c73616429040800000028312c63616c6d29040400000028302c29040400000028312c29040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040400000028302c29040700000028312c73616429040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040700000028302c73616429040400000028312c29040400000028302c29040800000028312c676c616429040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040400000028302c29040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040700000028302c73616429040700000028312c73616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040800000028312c63616c6d29040800000028302c676c616429040700000028312c73616429040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040800000028312c676c616429040800000028302c676c616429040800000028312c63616c6d29040700000028302c73616429040800000028312c63616c6d29040800000028302c63616c6d29040700000028312c73616429040400000028302c29040400000028312c29040400000028302c29040400000028312c29040800000028302c676c616429040800000028312c63616c6d29040800000028302c676c616429040700000028312c73616429040400000028302c29040800000028312c676c616429040800000028302c63616c6d29040800000028312c676c616429040400000028302c29040800000028312c676c616429
\.

COPY windowstream.stream_readers (view_id, stream_id, start, epoch, tags) FROM stdin;
1	82486878	0	1	{1,2,3,4,5,6}
2	82486878	0	2	{1,2,3,7,5}
3	82486878	0	3	{1,2,3,6}
4	82486878	0	4	{1,2,5}
5	0	-9223372036854775808	0	{}
\.

COPY windowstream.streams (stream_id, epoch, stream, columns) FROM stdin;
82486878	4	public.events	{id,ts,mood,moods,price,note,place}
\.

COPY windowstream.view_catalog (view_id, result, live, quarantine, definition, stream, paused, fast_paths, time_zone, date_style, interval_style, carried_columns, watermark_delay, allowed_lateness, max_future, backfill, quarantine_columns, source, publication, idle_timeout, watermark_by, max_watermark_delay, delay_quantile, limit_by, emit_every, emit_every_event_time, emit_every_rows, keep_last, keep_within, keep_near, keep_distance, state_ttl, retention) FROM stdin;
1	public.tumbling	public.tumbling_live	public.tumbling_quarantine	windowstream.definition_1	public.events	f	t	UTC	ISO, MDY	postgres	{id}	00:00:05	00:00:00	01:00:00	t	\N	table	\N	\N	\N	\N	0.99	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
3	public.running	public.running_live	public.running_quarantine	windowstream.definition_3	public.events	f	t	UTC	ISO, MDY	postgres	{id}	00:00:05	00:00:00	01:00:00	t	\N	table	\N	\N	\N	\N	0.99	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
4	public.visits	public.visits_live	public.visits_quarantine	windowstream.definition_4	public.events	f	t	UTC	ISO, MDY	postgres	{id}	00:00:05	00:00:10	01:00:00	t	\N	table	\N	\N	\N	\N	0.99	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
5	public.minutes	public.minutes_live	public.minutes_quarantine	windowstream.definition_5	public.tumbling	f	t	UTC	ISO, MDY	postgres	{}	00:00:00	00:00:00	01:00:00	t	\N	cascade	\N	\N	\N	\N	0.99	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
2	public.sliding	public.sliding_live	public.sliding_quarantine	windowstream.definition_2	public.events	t	t	UTC	ISO, MDY	postgres	{id}	00:00:01	00:00:20	01:00:00	t	\N	table	\N	\N	\N	\N	0.99	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
\.

SELECT pg_catalog.setval('windowstream.view_ids', 5, true);

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.events_0
    ADD CONSTRAINT events_0_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.events_1
    ADD CONSTRAINT events_1_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.minutes_quarantine
    ADD CONSTRAINT minutes_quarantine_pkey PRIMARY KEY (quarantine_id);

ALTER TABLE ONLY public.minutes
    ADD CONSTRAINT minutes_window_start_window_end_mood_key UNIQUE NULLS NOT DISTINCT (window_start, window_end, mood);

ALTER TABLE ONLY public.running_quarantine
    ADD CONSTRAINT running_quarantine_pkey PRIMARY KEY (quarantine_id);

ALTER TABLE ONLY public.running
    ADD CONSTRAINT running_window_start_window_end_note_key UNIQUE NULLS NOT DISTINCT (window_start, window_end, note);

ALTER TABLE ONLY public.sliding_quarantine
    ADD CONSTRAINT sliding_quarantine_pkey PRIMARY KEY (quarantine_id);

ALTER TABLE ONLY public.sliding
    ADD CONSTRAINT sliding_window_start_window_end_place_key UNIQUE NULLS NOT DISTINCT (window_start, window_end, place);

ALTER TABLE ONLY public.tumbling_quarantine
    ADD CONSTRAINT tumbling_quarantine_pkey PRIMARY KEY (quarantine_id);

ALTER TABLE ONLY public.tumbling
    ADD CONSTRAINT tumbling_window_start_window_end_mood_key UNIQUE NULLS NOT DISTINCT (window_start, window_end, mood);

ALTER TABLE ONLY public.visits_quarantine
    ADD CONSTRAINT visits_quarantine_pkey PRIMARY KEY (quarantine_id);

ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_window_start_window_end_visitor_key UNIQUE NULLS NOT DISTINCT (window_start, window_end, visitor);

CREATE INDEX tumbling_cascade ON public.tumbling USING btree (window_end);

COMMENT ON INDEX public.tumbling_cascade IS 'lets the views that read this one find its closed windows';

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_0_pkey;

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_1_pkey;

CREATE TRIGGER windowstream_capture_82486878 AFTER INSERT ON public.events FOR EACH ROW WHEN (windowstream.capture(new.tableoid, 82486878, '{4,1,2,3,4,5,6,7}'::integer[], new.id, new.ts, new.mood, new.moods, new.price, new.note, new.place)) EXECUTE FUNCTION windowstream.capture_trigger('82486878');

ALTER TABLE public.events ENABLE ALWAYS TRIGGER windowstream_capture_82486878;




SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

COPY test.definitions (view, query) FROM stdin;
public.tumbling	\n    SELECT mood, count(*) AS n, sum(price) AS total, max(note), either(id), max(moods) AS moods\n    FROM events GROUP BY mood, windowstream.tumble(ts, '10 s') 
public.sliding	\n    SELECT place, count(DISTINCT mood), stddev(price), avg(id::float8), min(mood),\n           percentile_disc(0.5) WITHIN GROUP (ORDER BY price)\n    FROM events GROUP BY place, windowstream.hop(ts, '10 s', '30 s') 
public.running	\n    SELECT note, sum(id), string_agg(mood::text, '' ORDER BY id) FROM events WHERE id % 5 = 0\n    GROUP BY note, windowstream.cumulate(ts, '10 s', '1 minute') 
public.visits	\n    SELECT id % 40 AS visitor, count(*), max(price) FROM events\n    GROUP BY id % 40, windowstream.session(ts, '4 s') 
public.minutes	 SELECT mood, sum(n) AS n, sum(total) AS total FROM tumbling\n                 GROUP BY mood, windowstream.tumble(window_time, '1 minute') 
\.


