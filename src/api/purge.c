/*
 * purge.c
 *		purge_before, for a view or for a table.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "monitor/purge.h"
#include "util/times.h"

PG_FUNCTION_INFO_V1(windowstream_purge_before);

/* Whoever may purge a table may know how far, whatever views others have built on it. */
static List *
views_of_table(Oid table)
{
	List *views = get_rel_name(table) ? views_reading_table(table) : NIL;

	if (views == NIL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("relation %s is neither a windowstream view nor read by one",
					   DatumGetCString(DirectFunctionCall1(regclassout, ObjectIdGetDatum(table)))),
				errhint("windowstream.views lists the views and their streams."));
	if (pg_class_aclmask(table, GetUserId(), ACL_SELECT | ACL_DELETE | ACL_TRUNCATE, ACLMASK_ANY) ==
		0)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(table));
	return views;
}

Datum
windowstream_purge_before(PG_FUNCTION_ARGS)
{
	View *view = view_find(PG_GETARG_OID(0), NULL);
	TimestampTz earliest = TIME_MAX;
	ListCell *cell;

	if (view != NULL)
		view_check_reader(view);
	foreach(cell, view ? list_make1(view) : views_of_table(PG_GETARG_OID(0)))
	{
		TimestampTz own = view_purge_before(lfirst(cell));

		earliest = Min(earliest, own);
	}
	PG_RETURN_TIMESTAMPTZ(earliest);
}
