
-- Live views call these functions. api/voucher.c explains their argument.
CREATE FUNCTION windowstream.check_voucher(internal) RETURNS internal STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_check_voucher';

ALTER FUNCTION windowstream.open_windows(anyelement) SUPPORT windowstream.check_voucher;

CREATE FUNCTION windowstream.live_closed_until(anyelement)
RETURNS timestamptz STABLE PARALLEL RESTRICTED SUPPORT windowstream.check_voucher
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_live_closed_until';

CREATE FUNCTION windowstream.live_closed_until_timestamp(anyelement)
RETURNS timestamp STABLE PARALLEL RESTRICTED SUPPORT windowstream.check_voucher
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_live_closed_until';

-- Whatever the default privileges are now, the readers of existing live views go on reading.
GRANT EXECUTE ON FUNCTION windowstream.live_closed_until, windowstream.live_closed_until_timestamp
TO PUBLIC;

CREATE FUNCTION windowstream.upgrade_live_view(live regclass, result regclass) RETURNS void STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_upgrade_live_view';

SELECT windowstream.upgrade_live_view(live, result) FROM windowstream.view_catalog ORDER BY view_id;

-- A dump of 1.0 brings live views in their old form. Only a restore inserts these rows by SQL.
CREATE FUNCTION windowstream.upgrade_restored_view() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM windowstream.upgrade_live_view(NEW.live, NEW.result)
    WHERE TG_RELID = 'windowstream.view_catalog'::regclass;
    RETURN NULL;
END $$;

REVOKE ALL ON FUNCTION windowstream.upgrade_live_view, windowstream.upgrade_restored_view
FROM PUBLIC;

CREATE TRIGGER upgrade_restored_view AFTER INSERT ON windowstream.view_catalog
FOR EACH ROW EXECUTE FUNCTION windowstream.upgrade_restored_view();
ALTER TABLE windowstream.view_catalog ENABLE ALWAYS TRIGGER upgrade_restored_view;
