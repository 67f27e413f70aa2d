
-- One trigger for each event: see ddl/events.c. The functions of the two that go must stay, since a
-- dump of 1.0 may revoke rights on them.
DROP EVENT TRIGGER windowstream_capture_before_ddl;
DROP EVENT TRIGGER windowstream_capture_after_ddl;

-- A column also changes through a composite type, or a foreign table that its table inherits from.
-- An event trigger's tags cannot be altered.
DROP EVENT TRIGGER windowstream_before_ddl;
CREATE EVENT TRIGGER windowstream_before_ddl ON ddl_command_start
WHEN TAG IN ('ALTER TABLE', 'ALTER FOREIGN TABLE', 'ALTER TYPE',
             'DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED')
EXECUTE FUNCTION windowstream.before_ddl();
ALTER EVENT TRIGGER windowstream_before_ddl ENABLE ALWAYS;
