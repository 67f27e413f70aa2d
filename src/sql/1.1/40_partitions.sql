
ALTER TABLE windowstream.view_catalog ADD partition_every interval;

-- The oldest partition of a view's result that retention has passed and not dropped, or NULL.
CREATE FUNCTION windowstream.undropped_partition(view regclass) RETURNS regclass STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_undropped_partition';
