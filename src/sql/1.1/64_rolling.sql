
CREATE FUNCTION windowstream.rolling(ts timestamptz, size interval) RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.rolling(ts timestamp, size interval) RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.rolling(ts date, size interval) RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';
