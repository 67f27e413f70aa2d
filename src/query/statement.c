/*
 * statement.c
 *		Queries that read with the active snapshot.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/memutils.h"

#include "query/statement.h"
#include "util/guard.h"

void
statement_fetch(const char *sql, List *relations, int count, FetchedRows take, void *arg)
{
	MemoryContext scratch;
	Portal cursor;
	int guc_level;
	ListCell *cell;

	SPI_connect();
	scratch = AllocSetContextCreate(CurrentMemoryContext, "fetched rows", ALLOCSET_DEFAULT_SIZES);
	foreach(cell, relations)
		(void) SPI_register_relation(lfirst(cell));
	guc_level = use_system_search_path();
	cursor = SPI_cursor_open_with_args(NULL, sql, 0, NULL, NULL, NULL, true, CURSOR_OPT_NO_SCROLL);
	AtEOXact_GUC(false, guc_level);
	for (SPI_cursor_fetch(cursor, true, count); SPI_processed > 0;
		 SPI_cursor_fetch(cursor, true, count))
	{
		SPITupleTable *fetched = SPI_tuptable;
		MemoryContext previous = MemoryContextSwitchTo(scratch);

		take(arg, fetched);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(scratch);
		SPI_freetuptable(fetched);
	}
	SPI_cursor_close(cursor);
	SPI_finish();
}

static void
take_value(void *value, SPITupleTable *fetched)
{
	bool isnull;

	*(int64 *) value = DatumGetInt64(SPI_getbinval(fetched->vals[0], fetched->tupdesc, 1, &isnull));
}

int64
statement_value(const char *sql)
{
	int64 value = 0;

	statement_fetch(sql, NIL, 1, take_value, &value);
	return value;
}

char *
time_text(const ViewQuery *query, EventTime time)
{
	int utc = 0;

	return JsonEncodeDateTime(NULL, TimestampGetDatum(time), query->time_type, &utc);
}

char *
time_literal(const ViewQuery *query, EventTime time)
{
	return psprintf("'%s'::%s", time_text(query, time),
					query->time_type == TIMESTAMPOID ? "timestamp" : "timestamptz");
}
