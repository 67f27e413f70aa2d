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
#include "util/heartbeat.h"

#define ROWS_PER_FETCH 256

static void
take_rows(SPITupleTable *fetched, MemoryContext scratch, FetchedRow take, void *arg)
{
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	for (uint64 i = 0; i < fetched->numvals; i++)
	{
		Datum *values = palloc(sizeof(Datum) * fetched->tupdesc->natts);
		bool *nulls = palloc(fetched->tupdesc->natts);

		heartbeat();
		heap_deform_tuple(fetched->vals[i], fetched->tupdesc, values, nulls);
		take(arg, values, nulls);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	SPI_freetuptable(fetched);
}

void
statement_fetch(const char *sql, EphemeralNamedRelation table, FetchedRow take, void *arg)
{
	MemoryContext scratch;
	Portal cursor;
	int guc_level;

	SPI_connect();
	scratch = AllocSetContextCreate(CurrentMemoryContext, "fetched rows", ALLOCSET_DEFAULT_SIZES);
	if (table != NULL)
		(void) SPI_register_relation(table);
	guc_level = use_system_search_path();
	set_local_option("jit", "off");
	cursor = SPI_cursor_open_with_args(NULL, sql, 0, NULL, NULL, NULL, true, CURSOR_OPT_NO_SCROLL);
	AtEOXact_GUC(false, guc_level);

	/* Users' functions run between the fetches, and could close the cursor. */
	PinPortal(cursor);
	for (SPI_cursor_fetch(cursor, true, ROWS_PER_FETCH); SPI_processed > 0;
		 SPI_cursor_fetch(cursor, true, ROWS_PER_FETCH))
		take_rows(SPI_tuptable, scratch, take, arg);
	UnpinPortal(cursor);
	SPI_cursor_close(cursor);
	SPI_finish();
}

static void
take_time(void *times, Datum *values, bool *nulls)
{
	sorted_times_add(times, DatumGetTimestamp(values[0]));
}

SortedTimes
statement_times(const char *sql)
{
	SortedTimes times = {.times = palloc(0)};

	statement_fetch(sql, NULL, take_time, &times);
	sorted_times_sort(&times);
	return times;
}

static void
take_value(void *value, Datum *values, bool *nulls)
{
	*(int64 *) value = DatumGetInt64(values[0]);
}

int64
statement_value(const char *sql)
{
	int64 value = 0;

	statement_fetch(sql, NULL, take_value, &value);
	return value;
}

char *
time_text(Oid type, EventTime time)
{
	int utc = 0;

	return JsonEncodeDateTime(NULL, TimestampGetDatum(time), type, &utc);
}

char *
time_literal(Oid type, EventTime time)
{
	return psprintf("'%s'::pg_catalog.%s", time_text(type, time),
					type == TIMESTAMPOID ? "timestamp" : "timestamptz");
}
