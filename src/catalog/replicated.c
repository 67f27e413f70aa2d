/*
 * replicated.c
 *		Keeps a subscription from writing another installation's rows into the extension's tables.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "replication/logicalworker.h"

PG_FUNCTION_INFO_V1(windowstream_ignore_replicated);

/* A restore may run as a replica too, and its rows are wanted. */
Datum
windowstream_ignore_replicated(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = (const TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_FOR_ROW(trigger->tg_event))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("this function must be called as a row trigger"));
	if (IsLogicalWorker())
		return PointerGetDatum(NULL);
	return PointerGetDatum(TRIGGER_FIRED_BY_UPDATE(trigger->tg_event) ? trigger->tg_newtuple
																	  : trigger->tg_trigtuple);
}
