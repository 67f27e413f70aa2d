/*
 * release.c
 *		Tells an upgrade script which library the server has loaded.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"

#include "catalog/release.h"

PG_FUNCTION_INFO_V1(windowstream_library_release);

Datum
windowstream_library_release(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(LIBRARY_RELEASE));
}
