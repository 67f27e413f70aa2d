/*
 * testing.c
 *		Functions for tests. The clock and the fail points affect the whole server.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "api/calls.h"
#include "catalog/options.h"
#include "shmem/fail_point.h"
#include "shmem/registry.h"

PG_FUNCTION_INFO_V1(windowstream_set_clock);
PG_FUNCTION_INFO_V1(windowstream_set_fail_point);
PG_FUNCTION_INFO_V1(windowstream_option_table);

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

/* The extension does not declare this function. sql/options.sql does. */
Datum
windowstream_option_table(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);
	foreach_option(option)
	{
		NullableDatum row[] = {
			text_or_null(option->name), present(ObjectIdGetDatum(option_type(option))),
			text_or_null(option->default_value), present(BoolGetDatum(option->required))};

		result_set_add(fcinfo, row, lengthof(row));
	}
	return (Datum) 0;
}
