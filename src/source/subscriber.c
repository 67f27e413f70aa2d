/*
 * subscriber.c
 *		Keeps another installation's rows out of the extension's tables.
 *
 * A publication FOR ALL TABLES includes them. Applied here, its queue and catalog would count rows
 * a second time, or collide with this installation's own.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "replication/logicalworker.h"

PG_FUNCTION_INFO_V1(windowstream_skip_replicated);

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
