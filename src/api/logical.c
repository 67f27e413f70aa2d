/*
 * logical.c
 *		SQL functions that look at a logical source's slots, and restart it after a gap.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "api/calls.h"
#include "catalog/release.h"
#include "source/logical/catalog.h"

PG_FUNCTION_INFO_V1(windowstream_skip_gap);
PG_FUNCTION_INFO_V1(windowstream_accept_columns);
PG_FUNCTION_INFO_V1(windowstream_shard_name);
PG_FUNCTION_INFO_V1(windowstream_slot_status);

static View *
lock_logical_view(FunctionCallInfo fcinfo)
{
	View *view;

	PreventCommandIfReadOnly(psprintf("%s()", get_func_name(fcinfo->flinfo->fn_oid)));
	release_require_update();
	view = view_lock_for_change(PG_GETARG_OID(0));
	if (view->source != SOURCE_LOGICAL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("view \"%s\" does not have a logical source", view->name),
				errhint("Call windowstream.resume() to retry a view that has failed."));
	return view;
}

Datum
windowstream_skip_gap(PG_FUNCTION_ARGS)
{
	logical_skip_gap(lock_logical_view(fcinfo), PG_GETARG_BOOL(1));
	PG_RETURN_VOID();
}

Datum
windowstream_accept_columns(PG_FUNCTION_ARGS)
{
	logical_accept_columns(lock_logical_view(fcinfo));
	PG_RETURN_VOID();
}

/* NULL for a slot whose view is gone. */
static const View *
view_of_slot(List *views, const SlotRecord *record)
{
	ListCell *cell;

	foreach(cell, views)
		if (((View *) lfirst(cell))->id == record->view_id && !record->dropped)
			return lfirst(cell);
	return NULL;
}

static bool
caller_owns(const View *view, const SlotRecord *record)
{
	return has_privs_of_role(GetUserId(), view ? view->owner : get_role_oid(record->owner, true));
}

static bool
caller_may_see(const View *view, const SlotRecord *record)
{
	return caller_owns(view, record) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
}

Datum
windowstream_shard_name(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);

		if (record->view_id == PG_GETARG_INT32(0) && record->shard == PG_GETARG_INT32(1) &&
			record->server != NULL && !record->dropped &&
			caller_may_see(view_of_slot(view_list(GetActiveSnapshot()), record), record))
			PG_RETURN_TEXT_P(cstring_to_text(record->server));
	}
	PG_RETURN_NULL();
}

static NullableDatum
bytes_since(const SlotState *slot, XLogRecPtr lsn)
{
	return present_if(!XLogRecPtrIsInvalid(lsn) && !slot->invalidated,
					  Int64GetDatum(slot->flushed > lsn ? slot->flushed - lsn : 0));
}

static void
add_slot_row(FunctionCallInfo fcinfo, const View *view, const SlotRecord *record)
{
	SlotState slot = {0};
	const char *error = ask_about_slot(record, &slot);
	const char *fault = error			   ? error
						: !slot.exists	   ? "The slot does not exist."
						: slot.invalidated ? "The slot has been invalidated."
										   : NULL;
	NullableDatum row[] = {
		present_if(view != NULL, ObjectIdGetDatum(view ? view->result : InvalidOid)),
		text_or_null(record->server),
		text_or_null(record->slot),
		present(BoolGetDatum(error == NULL)),
		bytes_since(&slot, slot.confirmed),
		bytes_since(&slot, slot.restart),
		text_or_null(caller_owns(view, record) ? fault : NULL),
	};

	result_set_add(fcinfo, row, lengthof(row));
}

/* This asks the servers and not the workers, since a slot matters most when no worker is reading
 * it. */
Datum
windowstream_slot_status(PG_FUNCTION_ARGS)
{
	List *views = view_list(GetActiveSnapshot());
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);
		const View *view = view_of_slot(views, record);

		if ((PG_ARGISNULL(0) || (view != NULL && view->id == PG_GETARG_INT32(0))) &&
			caller_may_see(view, record))
			add_slot_row(fcinfo, view, record);
	}
	return (Datum) 0;
}
