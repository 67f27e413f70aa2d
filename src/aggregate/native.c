/*
 * native.c
 *		Finds the native kernel for an aggregate function.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "utils/lsyscache.h"

#include "aggregate/kernels.h"
#include "settings.h"

static const NativeAggregate *const native_aggregates[] = {
	scalar_aggregates, float_aggregates, decimal_aggregates, first_last_aggregates,
	points_aggregates};

/* The schema would not tell: a user may add an overload of first() there. */
bool
is_own_aggregate(Oid function)
{
	return function >= FirstNormalObjectId && getExtensionOfObject(ProcedureRelationId, function) ==
												  get_extension_oid(EXTENSION_NAME, false);
}

/* Returns NULL if there is none. */
const NativeAggregate *
find_native_aggregate(Oid function)
{
	const char *own_name = is_own_aggregate(function) ? get_func_name(function) : "";

	for (int i = 0; i < (int) lengthof(native_aggregates); i++)
	{
		for (const NativeAggregate *native = native_aggregates[i]; native->kernel; native++)
		{
			if (native->own_name != NULL ? strcmp(native->own_name, own_name) == 0
										 : native->function == function)
				return native;
		}
	}
	return NULL;
}
