
-- Until it is restarted, a server runs the library that it had before "make install". That of 1.0
-- lacks this function, and could not work with what follows.
DO $$
BEGIN
    CREATE FUNCTION windowstream.library_release() RETURNS text STABLE
    LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_library_release';
    PERFORM windowstream.library_release();
EXCEPTION WHEN undefined_function THEN
    RAISE 'the server has loaded an earlier release of the windowstream library'
    USING ERRCODE = 'object_not_in_prerequisite_state',
          HINT = 'Restart the server, and run this statement again.';
END $$;
COMMENT ON FUNCTION windowstream.library_release IS
    'the release of the library that the server has loaded';
