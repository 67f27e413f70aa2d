/*
 * closed_sessions.c
 *		In a view that corrects: the rows of sessions that closed before their period did.
 *
 * A period's sessions close together, except in the period in which set_option() turned corrections
 * on. Its earlier sessions had closed one by one, and stay as they are. So a key's rows from before
 * the end of its last closed session are left out, unless they were recorded as stragglers.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "catalog/stragglers.h"
#include "engine/recompute/closed_sessions.h"
#include "engine/recompute/replay.h"
#include "query/statement.h"
#include "util/sql.h"

static void
add_session(void *arg, Datum *values, bool *nulls)
{
	WindowSet *sessions = arg;
	Key key = key_from_values(sessions->format, values + 1, nulls + 1);

	window_set_add(sessions, &key, (Ends){TIME_MIN, DatumGetTimestamp(values[0])});
}

WindowSet *
closed_sessions_load(Engine *engine, EventTime from)
{
	ViewQuery *query = engine->query;
	EventTime closed_until = engine->counters->closed_until;
	StringInfo keys;
	WindowSet *sessions;
	ListCell *cell;

	if (query->window.kind != WINDOW_SESSION || from >= closed_until)
		return NULL;
	keys = makeStringInfo();
	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(keys, ", %s",
						 quote_identifier(query->outputs[query->keys[i].output].name));
	sessions = window_set_create(&engine->layout.keys, false);
	statement_fetch(
		psprintf("SELECT window_end%1$s FROM %2$s WHERE window_start BETWEEN %3$s AND %4$s "
				 "AND window_end <= %4$s",
				 keys->data, qualified_name(engine->view->result),
				 time_literal(query->time_type, from),
				 time_literal(query->time_type, closed_until)),
		NULL, add_session, sessions);
	foreach(cell, stragglers_read(engine->view->id, NULL))
	{
		const Straggler *straggler = lfirst(cell);

		ledger_add(engine->replay->ledger, ENTRY_STRAGGLER, straggler->time, straggler->row, 0);
	}
	return sessions;
}

bool
closed_sessions_have(WindowSet *sessions, Engine *engine, uint32 row)
{
	EventTime time = row_time(&engine->rows, row);

	return window_set_overlaps(sessions, &engine->rows.keys[row], (Ends){time, time + 1}) &&
		   !ledger_has(engine->replay->ledger, ENTRY_STRAGGLER, row, NULL);
}
