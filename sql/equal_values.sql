-- watermark_by tells values apart as their type does.
CALL test.enter('equal_values');
CREATE TYPE pair AS (n numeric, t text);
CREATE DOMAIN amount AS numeric;
CREATE TABLE events (ts timestamptz, n numeric, f float8, nan float4,
                     i interval, c bpchar, a numeric[], j jsonb, p pair, d amount, r numrange,
                     m money[], differs numeric, nulls numeric);
SELECT count(windowstream.create_view('by_' || attname,
    $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 min') $$,
    watermark_delay => '0', watermark_by => attname, idle_timeout => '1 hour'))
FROM pg_attribute WHERE attrelid = 'events'::regclass AND attnum > 1 \gset
SELECT windowstream.sync() \gset
INSERT INTO events VALUES (t(1), 1.0, '0', 'NaN', '1 day', 'a', '{1.0}', '1.0', '(1.0,a)', 1.0,
                           '[1.0,2)', '{1}', 1, NULL);
SELECT windowstream.sync() \gset

-- Also once the values have been saved and read back.
SELECT count(windowstream.set_option(view_name, 'retention', '1 year')) FROM windowstream.views \gset
INSERT INTO events VALUES (t(100), 1.00, '-0', -('NaN'::float4), '24 hours', 'a  ', '{1.00}', '1.00',
                           '(1.00,a)', 1.00, '[1.00,2)', '{1}', 1.01, 0);
SELECT windowstream.sync() \gset
SELECT view_name, s(watermark), holding_value FROM windowstream.stats ORDER BY view_name::text;

CALL test.leave();
