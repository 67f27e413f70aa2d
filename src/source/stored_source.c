/*
 * stored_source.c
 *		A source that gives a parent's open windows as if they had fired.
 */
#include "postgres.h"

#include "access/table.h"
#include "executor/tuptable.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "source/row_copier.h"
#include "source/stored_source.h"

typedef struct StoredSource
{
	Source source;
	Tuplestorestate *rows;
	TupleTableSlot *slot;
	RowCopier *copier;
	AttrNumber is_partial;
} StoredSource;

static bool
stored_read(Source *source, RowBatch *batch)
{
	StoredSource *self = (StoredSource *) source;

	while (batch_has_room(batch))
	{
		if (!tuplestore_gettupleslot(self->rows, true, false, self->slot))
			return false;
		slot_getallattrs(self->slot);
		self->slot->tts_values[self->is_partial - 1] = BoolGetDatum(false);
		row_copier_add(self->copier, self->slot, batch);

		/* A tuple that was read from disk is in the run's memory, which the slot outlives. */
		ExecClearTuple(self->slot);
	}
	return true;
}

Source *
stored_source_open(const View *view, const ViewQuery *query, Tuplestorestate *rows)
{
	static const SourceMethods methods = {.read = stored_read};
	Relation table = table_open(view->stream, AccessShareLock);
	StoredSource *self = palloc(sizeof(StoredSource));

	*self = (StoredSource){.source.methods = &methods,
						   .rows = rows,
						   .slot = MakeSingleTupleTableSlot(
							   CreateTupleDescCopy(RelationGetDescr(table)), &TTSOpsMinimalTuple),
						   .copier = row_copier_create(table, query),
						   .is_partial = get_attnum(view->stream, "is_partial")};
	table_close(table, NoLock);
	return &self->source;
}
