/*
 * stragglers.c
 *		The rows of an open session that their times alone do not tell from a closed session's.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "catalog/stragglers.h"
#include "catalog/table_row.h"

void
straggler_store(Progress *progress, const Straggler *straggler)
{
	Relation table = extension_table_open("stragglers", RowExclusiveLock);
	TableRow *row = table_row_create(table);

	table_row_set(row, "view_id", Int32GetDatum(progress->view_id));
	table_row_set(row, "key_hash", Int64GetDatum(straggler->key_hash));
	table_row_set(row, "number", Int64GetDatum(++progress->counters.stragglers));
	table_row_set(row, "event_time", TimestampGetDatum(straggler->time));
	table_row_set(row, "closed_until", TimestampGetDatum(straggler->closed_until));
	table_row_set(row, "own_from", TimestampGetDatum(straggler->own_from));
	if (straggler->row != NULL)
		table_row_set(row, "source_row", JsonbPGetDatum(straggler->row));
	table_row_store(row);
	table_close(table, NoLock);
}

static Straggler *
from_row(TableRow *row)
{
	Straggler *straggler = palloc(sizeof(Straggler));
	Datum json = table_row_get(row, "source_row");

	*straggler = (Straggler){.key_hash = DatumGetInt64(table_row_get(row, "key_hash")),
							 .time = DatumGetTimestamp(table_row_get(row, "event_time")),
							 .closed_until = DatumGetTimestamp(table_row_get(row, "closed_until")),
							 .own_from = DatumGetTimestamp(table_row_get(row, "own_from")),
							 .row = json != 0 ? DatumGetJsonbP(json) : NULL};
	return straggler;
}

List *
stragglers_read(int32 view_id, const int64 *key_hash)
{
	Relation table = extension_table_open("stragglers", AccessShareLock);
	int64 keys[] = {view_id, key_hash ? *key_hash : 0};
	List *stragglers = NIL;
	ListCell *cell;

	foreach(cell, table_rows(table, SnapshotSelf, key_hash ? 2 : 1, keys))
		stragglers = lappend(stragglers, from_row(lfirst(cell)));
	table_close(table, AccessShareLock);
	return stragglers;
}

/* A row that arrived after that session had closed belongs to a later session. */
void
stragglers_forget(int32 view_id, int64 key_hash, EventTime end)
{
	Relation table = extension_table_open("stragglers", RowExclusiveLock);
	ListCell *cell;

	CommandCounterIncrement();
	foreach(cell, table_rows(table, SnapshotSelf, 2, (int64[]){view_id, key_hash}))
	{
		if (from_row(lfirst(cell))->closed_until < end)
			table_row_delete(lfirst(cell));
	}
	table_close(table, NoLock);
}
