/*
 * testing.c
 *		What tests use to fix the clock and to provoke failures. It affects the whole server.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "shmem/fail_point.h"
#include "shmem/registry.h"

PG_FUNCTION_INFO_V1(windowstream_set_clock);
PG_FUNCTION_INFO_V1(windowstream_set_fail_point);

static void
check_may_test(void)
{
	registry_require();
	if (!superuser())
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be superuser to use the test functions of windowstream"));
}

Datum
windowstream_set_clock(PG_FUNCTION_ARGS)
{
	check_may_test();
	if (!PG_ARGISNULL(0) && TIMESTAMP_NOT_FINITE(PG_GETARG_TIMESTAMPTZ(0)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("the clock must be finite"),
				errhint("Give NULL for the real clock."));
	clock_fix(PG_ARGISNULL(0) ? TIME_MIN : PG_GETARG_TIMESTAMPTZ(0));
	registry_wake(MyDatabaseId, false);
	PG_RETURN_VOID();
}

Datum
windowstream_set_fail_point(PG_FUNCTION_ARGS)
{
	check_may_test();
	fail_point_set(text_to_cstring(PG_GETARG_TEXT_PP(0)), text_to_cstring(PG_GETARG_TEXT_PP(1)));
	PG_RETURN_VOID();
}
