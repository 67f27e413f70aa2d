
-- Each window function exists for timestamptz, timestamp and date. A null time_zone is UTC.

CREATE FUNCTION windowstream.tumble(ts timestamptz, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tstzrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.tumble(ts timestamp, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tsrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.tumble(ts date, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tsrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.hop(ts timestamptz, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tstzrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.hop(ts timestamp, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.hop(ts date, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.cumulate(ts timestamptz, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tstzrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

CREATE FUNCTION windowstream.cumulate(ts timestamp, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

CREATE FUNCTION windowstream.cumulate(ts date, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

-- The next ones mean something only in the query of a view.

CREATE FUNCTION windowstream.session(ts timestamptz, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.session(ts timestamp, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.session(ts date, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts timestamptz, size bigint, every bigint DEFAULT NULL)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts timestamp, size bigint, every bigint DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts date, size bigint, every bigint DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts timestamptz, close_when boolean)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts timestamp, close_when boolean)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts date, close_when boolean)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.commit_time() RETURNS timestamptz STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.processing_time() RETURNS timestamptz STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.from_epoch_ms(milliseconds bigint)
RETURNS timestamptz IMMUTABLE STRICT PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_from_epoch_ms';

-- Holds a column that a query selects without grouping it, because it groups by the primary key.
CREATE FUNCTION windowstream.keep_first(anyelement, anyelement)
RETURNS anyelement IMMUTABLE STRICT PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_keep_first';

CREATE AGGREGATE windowstream.dependent_value(anyelement) (
    STYPE = anyelement, SFUNC = windowstream.keep_first, COMBINEFUNC = windowstream.keep_first
);
