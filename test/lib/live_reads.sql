-- Helpers for the tests of conditions on live views.

-- What a query's scans of open windows did, by EXPLAIN ANALYZE.
CREATE FUNCTION work_of(query text, OUT probes int, OUT keys int, OUT windows int,
                        OUT from_checkpoint boolean) LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) ' || query INTO plan;
    SELECT sum((scan->'Actual Loops')::int), sum((scan->'Keys Read')::int),
           sum((scan->'Windows Computed')::int), sum((scan->'Checkpoint Records Read')::int) > 0
    INTO probes, keys, windows, from_checkpoint
    FROM jsonb_path_query(plan, 'strict $.**?(@."Custom Plan Provider" == "Open Windows")') scan;
END $$;

-- Keeps all rows of a live view in the table "<name>_copy".
CREATE PROCEDURE copy_live(name text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE %1$s_copy AS TABLE %1$s_live', name);
END $$;

-- Runs a query in which @ stands for a relation: on the live view, and on its copy.
CREATE FUNCTION differs(name text, query text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT format('%s: %s: %s', name, query, difference)
    FROM test.diff(replace(query, '@', name || '_live'), replace(query, '@', name || '_copy'), true)
         difference
$$;
