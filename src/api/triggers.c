/*
 * triggers.c
 *		The functions of triggers, on captured tables and on our own, and of event triggers.
 *
 * The extension's own writes fire no trigger. Those on its tables see only rows that come from
 * outside: from a dump, or from a subscription.
 */
#include "postgres.h"

#include "commands/event_trigger.h"
#include "replication/logicalworker.h"

#include "catalog/restoring.h"
#include "catalog/tables.h"
#include "ddl/events.h"
#include "shmem/registry.h"
#include "source/capture/capture.h"
#include "source/queue/mend.h"

PG_FUNCTION_INFO_V1(windowstream_capture);
PG_FUNCTION_INFO_V1(windowstream_capture_trigger);
PG_FUNCTION_INFO_V1(windowstream_skip_replicated);
PG_FUNCTION_INFO_V1(windowstream_announce_load);
PG_FUNCTION_INFO_V1(windowstream_set_aside_duplicate);
PG_FUNCTION_INFO_V1(windowstream_before_ddl);
PG_FUNCTION_INFO_V1(windowstream_after_drop);
PG_FUNCTION_INFO_V1(windowstream_after_ddl);
PG_FUNCTION_INFO_V1(windowstream_capture_before_ddl);
PG_FUNCTION_INFO_V1(windowstream_capture_after_ddl);

/* The WHEN clause of a capture trigger. It returns false, so the trigger itself never fires. */
Datum
windowstream_capture(PG_FUNCTION_ARGS)
{
	capture_row(fcinfo);
	PG_RETURN_BOOL(false);
}

/* Every capture trigger names this function, but only that for TRUNCATE, with no WHEN, runs it. */
Datum
windowstream_capture_trigger(PG_FUNCTION_ARGS)
{
	capture_count_truncate(CALLED_AS_TRIGGER(fcinfo) ? (TriggerData *) fcinfo->context : NULL);
	return PointerGetDatum(NULL);
}

/*
 * A publication FOR ALL TABLES includes the extension's tables. Applied here, the publisher's queue
 * and catalog would count rows a second time, or collide with this installation's own.
 */
Datum
windowstream_skip_replicated(PG_FUNCTION_ARGS)
{
	TriggerData *trigger = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo))
		elog(ERROR, "not called as a trigger");
	if (IsLogicalWorker())
		return PointerGetDatum(NULL);
	return PointerGetDatum(TRIGGER_FIRED_BY_UPDATE(trigger->tg_event) ? trigger->tg_newtuple
																	  : trigger->tg_trigtuple);
}

/* A parallel restore loads the tables in any order, and a view may be waiting for this table. */
Datum
windowstream_announce_load(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_TRIGGER(fcinfo))
		elog(ERROR, "not called as a trigger");
	restoring_note_rows(((TriggerData *) fcinfo->context)->tg_relation);
	registry_wake_at_commit();
	return PointerGetDatum(NULL);
}

/* A commit number that a dump holds twice would fail the load of the whole of queue_commits. */
Datum
windowstream_set_aside_duplicate(PG_FUNCTION_ARGS)
{
	TriggerData *trigger = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_BY_INSERT(trigger->tg_event) ||
		RelationGetRelid(trigger->tg_relation) != extension_relation("queue_commits"))
		elog(ERROR, "not called as a trigger on queue_commits");
	return PointerGetDatum(
		set_aside_duplicate_commit(trigger->tg_trigtuple, RelationGetDescr(trigger->tg_relation)));
}

static Node *
event_statement(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("this function must be called as an event trigger"));
	return ((EventTriggerData *) fcinfo->context)->parsetree;
}

Datum
windowstream_before_ddl(PG_FUNCTION_ARGS)
{
	ddl_command_start(event_statement(fcinfo));
	PG_RETURN_VOID();
}

Datum
windowstream_after_drop(PG_FUNCTION_ARGS)
{
	(void) event_statement(fcinfo);
	ddl_sql_drop();
	PG_RETURN_VOID();
}

Datum
windowstream_after_ddl(PG_FUNCTION_ARGS)
{
	ddl_command_end(event_statement(fcinfo));
	PG_RETURN_VOID();
}

/*
 * Release 1.0 has two more event triggers, which fire until the update drops them. The first is for
 * ALTER TABLE, for which 1.0 does not fire before_ddl().
 */
Datum
windowstream_capture_before_ddl(PG_FUNCTION_ARGS)
{
	return windowstream_before_ddl(fcinfo);
}

/* after_ddl() fires for the same statements, and has done the work. */
Datum
windowstream_capture_after_ddl(PG_FUNCTION_ARGS)
{
	(void) event_statement(fcinfo);
	PG_RETURN_VOID();
}
