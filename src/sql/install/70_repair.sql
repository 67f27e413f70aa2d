
CREATE FUNCTION windowstream.verify(view regclass, since timestamptz DEFAULT '-infinity',
                                    until timestamptz DEFAULT 'infinity')
RETURNS TABLE (window_start timestamptz, window_end timestamptz, key jsonb, in_view jsonb,
               in_source jsonb)
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_verify';
COMMENT ON FUNCTION windowstream.verify IS
    'the closed windows that differ from a batch run over the source';

CREATE FUNCTION windowstream.reconcile(view regclass, since timestamptz DEFAULT '-infinity',
                                       until timestamptz DEFAULT 'infinity',
                                       force boolean DEFAULT false)
RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_reconcile';
COMMENT ON FUNCTION windowstream.reconcile IS 'rewrites the windows that verify lists';

CREATE FUNCTION windowstream.replace_view(view regclass, query text) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_replace_view';
COMMENT ON FUNCTION windowstream.replace_view IS 'changes the filter or the aggregates of a view';

CREATE FUNCTION windowstream.same_values(record, record) RETURNS boolean STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_same_values';
