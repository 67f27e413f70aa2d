
-- These come last, so that they do not fire for this script.

CREATE FUNCTION windowstream.before_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_before_ddl';

CREATE EVENT TRIGGER windowstream_before_ddl ON ddl_command_start
WHEN TAG IN ('DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED')
EXECUTE FUNCTION windowstream.before_ddl();
ALTER EVENT TRIGGER windowstream_before_ddl ENABLE ALWAYS;

CREATE FUNCTION windowstream.after_drop() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_after_drop';

CREATE EVENT TRIGGER windowstream_after_drop ON sql_drop
EXECUTE FUNCTION windowstream.after_drop();
ALTER EVENT TRIGGER windowstream_after_drop ENABLE ALWAYS;

CREATE FUNCTION windowstream.after_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_after_ddl';

CREATE EVENT TRIGGER windowstream_after_ddl ON ddl_command_end
EXECUTE FUNCTION windowstream.after_ddl();
ALTER EVENT TRIGGER windowstream_after_ddl ENABLE ALWAYS;
