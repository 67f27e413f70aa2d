/*
 * loading.c
 *		Triggers for rows that reach the extension's tables from outside: from a dump, or from a
 *		subscription. The extension's own writes fire none.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "replication/logicalworker.h"

#include "shmem/registry.h"

PG_FUNCTION_INFO_V1(windowstream_skip_replicated);
PG_FUNCTION_INFO_V1(windowstream_announce_load);

/*
 * A publication FOR ALL TABLES includes these tables. Applied here, its queue and catalog would
 * count rows a second time, or collide with this installation's own.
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

/* A parallel restore loads the tables in any order, and a view may be waiting for this one. */
Datum
windowstream_announce_load(PG_FUNCTION_ARGS)
{
	registry_wake_at_commit();
	return PointerGetDatum(NULL);
}
