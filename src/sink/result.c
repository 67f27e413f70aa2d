/*
 * result.c
 *		Collects a batch's changes to the result table, and applies them in index order.
 *
 * Of several changes to one row only the last is made, and none if it would change nothing.
 *
 * Rows are written to the result's leaves (leaves.h), of which one is open at a time. The index
 * begins with window_start, so a flush visits each leaf once. A partitioned result itself is not
 * kept open, since then no partition could be attached to it.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/heaptoast.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/tupconvert.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/sortsupport.h"

#include "compat.h"
#include "shmem/registry.h"
#include "sink/mold.h"
#include "sink/partitions.h"
#include "sink/result.h"
#include "sink/result_leaf.h"
#include "util/guard.h"
#include "util/heartbeat.h"

#define AMPLE_BYTES ((Size) 512 * 1024)
#define FIRST_BLOCK_BYTES (BUFFER_BYTES / 2)
#define BUFFER_BYTES ((Size) 48 * 1024 * 1024)
#define ORDER_COLUMNS 3
#define MIN_PRESORTED 512
#define PREFETCHED_CHANGES 64

typedef struct Change
{
	int64 order[ORDER_COLUMNS]; /* the index's first columns, as far as they are integers */
	HeapTuple tuple;
	int sequence;
	RowAction action;
} Change;

typedef struct WideWrite
{
	ResultSink *sink;
	HeapTuple tuple;
	bool exists;
} WideWrite;

struct ResultSink
{
	Oid result;
	bool is_partitioned;
	int added_partitions;
	ResultShape shape; /* of the result, and so of the changes */
	TupleMold *mold;
	int64 rows_written;
	TooWideHandler on_too_wide; /* NULL if such a row raises */
	void *too_wide_arg;
	int64 *rewrites; /* NULL unless they are counted */
	EventTime fired_until;

	/* The unique index's columns. */
	ResultIdentity identity;
	SortSupportData sorts[INDEX_MAX_KEYS];
	ScanKeyData conditions[INDEX_MAX_KEYS];
	int nordered; /* how many of them Change.order stands for */

	/* The open leaf, if any. */
	ResultLeaf *leaf;
	TableWriter *writer;
	TupleConversionMap *to_leaf; /* NULL if its columns lie as the result's do */

	MemoryContext context;
	MemoryContext tuples;
	Change *changes;
	int nchanges;
	int capacity;
	Size bytes;
};

void
result_shape_init(ResultShape *shape, Relation table, const ViewQuery *query)
{
	TableShape *columns = &shape->columns;

	shape_init(columns, table);
	shape->query = query;
	shape->start = shape_add(columns, table, "window_start", query->time_type);
	shape->end = shape_add(columns, table, "window_end", query->time_type);
	shape->time = shape_add(columns, table, "window_time", query->time_type);
	shape->number = InvalidAttrNumber;
	if (window_is_numbered(&query->window))
		shape->number = shape_add(columns, table, "window_number", INT8OID);
	shape->is_partial = shape_add(columns, table, "is_partial", BOOLOID);
	shape->outputs = columns->attnums + columns->ncolumns;
	for (int i = 0; i < query->noutputs; i++)
		(void) shape_add(columns, table, query->outputs[i].name,
						 exprType((Node *) query->outputs[i].expression));
	shape->emitted_at = shape_add(columns, table, "emitted_at", TIMESTAMPTZOID);
}

/* Sets every column but emitted_at. */
void
result_shape_fill(ResultShape *shape, const ResultRow *row)
{
	TableShape *columns = &shape->columns;

	shape_set(columns, shape->start, TimestampGetDatum(row->start), false);
	shape_set(columns, shape->end, TimestampGetDatum(row->end), false);
	shape_set(columns, shape->time, TimestampGetDatum(row->end - 1), false);
	if (shape->number != InvalidAttrNumber)
		shape_set(columns, shape->number, Int64GetDatum(row->number), false);
	shape_set(columns, shape->is_partial, BoolGetDatum(row->is_partial), false);
	for (int i = 0; i < shape->query->noutputs; i++)
		shape_set(columns, shape->outputs[i], row->values[i], row->nulls[i]);
}

/* A user's operator family may order these types in any way. */
static bool
sorts_as_integer(Oid family, Oid type)
{
	return family < FirstNormalObjectId &&
		   (type == INT2OID || type == INT4OID || type == INT8OID || type == DATEOID ||
			type == TIMESTAMPOID || type == TIMESTAMPTZOID);
}

static void
init_identity(ResultSink *sink, Relation table)
{
	Relation index = result_open_index(table, &sink->shape);

	sink->identity = result_identity(&sink->shape);
	for (int i = 0; i < sink->identity.count; i++)
	{
		Oid family = index->rd_opfamily[i];
		Oid type = index->rd_opcintype[i];
		SortSupport sort = &sink->sorts[i];

		sort->ssup_cxt = CurrentMemoryContext;
		sort->ssup_collation = index->rd_indcollation[i];
		PrepareSortSupportFromOrderingOp(
			get_opfamily_member(family, type, type, BTLessStrategyNumber), sort);
		ScanKeyEntryInitialize(
			&sink->conditions[i], 0, (AttrNumber) (i + 1), BTEqualStrategyNumber, InvalidOid,
			sort->ssup_collation,
			get_opcode(get_opfamily_member(family, type, type, BTEqualStrategyNumber)), 0);
		if (sink->nordered == i && i < ORDER_COLUMNS && sorts_as_integer(family, type))
			sink->nordered++;
	}
	index_close(index, NoLock);
}

ResultSink *
result_open(Oid result, const ViewQuery *query)
{
	ResultSink *sink = palloc0(sizeof(ResultSink));
	Relation table = table_open(result, RowExclusiveLock);

	sink->result = result;
	sink->is_partitioned = result_is_partitioned(result);
	sink->context = CurrentMemoryContext;

	/* A first block that outlasts flushes spares the system from mapping the same pages again. */
	sink->tuples = GenerationContextCreate(sink->context, "windowstream results", FIRST_BLOCK_BYTES,
										   ALLOCSET_DEFAULT_INITSIZE, FIRST_BLOCK_BYTES);
	result_shape_init(&sink->shape, table, query);
	sink->shape.columns.table = CreateTupleDescCopy(sink->shape.columns.table);
	sink->mold = mold_for_heap(sink->shape.columns.table);
	shape_set(&sink->shape.columns, sink->shape.emitted_at, TimestampTzGetDatum(clock_now()),
			  false);
	init_identity(sink, table);
	table_close(table, NoLock);
	sink->capacity = 64;
	sink->changes = palloc(sizeof(Change) * sink->capacity);
	return sink;
}

static void
close_leaf(ResultSink *sink)
{
	if (sink->leaf == NULL)
		return;
	writer_close(sink->writer);
	result_leaf_close(sink->leaf);
	sink->leaf = NULL;
}

/* Opens the leaf for windows with this start. False if there is none. */
static bool
use_leaf(ResultSink *sink, EventTime start)
{
	MemoryContext previous;
	Leaf leaf;

	if (sink->leaf != NULL && span_has(sink->leaf->starts, start))
		return true;
	leaf = leaf_at(sink->result, start);
	if (!OidIsValid(leaf.table))
		return false;
	close_leaf(sink);
	previous = MemoryContextSwitchTo(sink->context);
	sink->leaf = result_leaf_open(sink->result, leaf, sink->shape.query);
	MemoryContextSwitchTo(sink->leaf->context);
	sink->writer = result_leaf_writer(sink->leaf);
	writer_expect_order(sink->writer, sink->leaf->index);
	sink->to_leaf = sink->is_partitioned ? convert_tuples_by_name(sink->shape.columns.table,
																  sink->leaf->shape.columns.table)
										 : NULL;
	MemoryContextSwitchTo(previous);
	return true;
}

static inline Datum
identity_of(const ResultSink *sink, const Change *change, int column, bool *isnull)
{
	return heap_getattr(change->tuple, sink->identity.columns[column], sink->shape.columns.table,
						isnull);
}

static pg_noinline int
compare_identities(ResultSink *sink, const Change *a, const Change *b)
{
	for (int i = 0; i < sink->identity.count; i++)
	{
		bool nulls[2];
		Datum left = identity_of(sink, a, i, &nulls[0]);
		Datum right = identity_of(sink, b, i, &nulls[1]);
		int order = ApplySortComparator(left, nulls[0], right, nulls[1], &sink->sorts[i]);

		if (order != 0)
			return order;
	}
	return 0;
}

static inline int
compare_rows(const Change *a, const Change *b, ResultSink *sink)
{
	for (int i = 0; i < ORDER_COLUMNS; i++)
	{
		if (a->order[i] != b->order[i])
			return a->order[i] < b->order[i] ? -1 : 1;
	}
	return compare_identities(sink, a, b);
}

static inline int
compare_changes(const Change *a, const Change *b, ResultSink *sink)
{
	int order = compare_rows(a, b, sink);

	return order != 0 ? order : a->sequence - b->sequence;
}

#define ST_SORT sort_changes
#define ST_ELEMENT_TYPE Change
#define ST_COMPARE(a, b, sink) compare_changes(a, b, sink)
#define ST_COMPARE_ARG_TYPE ResultSink
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static inline uint8
order_byte(const Change *change, int column, int shift)
{
	return (uint8) (((uint64) change->order[column] ^ (uint64) PG_INT64_MIN) >> shift);
}

static void
distribute_by_byte(const Change *from, Change *to, int count, int column, int shift)
{
	int places[PG_UINT8_MAX + 2] = {0};

	for (int i = 0; i < count; i++)
		places[order_byte(&from[i], column, shift) + 1]++;
	for (int i = 1; i <= PG_UINT8_MAX; i++)
		places[i] += places[i - 1];
	for (int i = 0; i < count; i++)
		to[places[order_byte(&from[i], column, shift)]++] = from[i];
}

/* A stable radix sort by Change.order, which leaves sort_changes only to see that it is sorted. */
static void
presort_changes(ResultSink *sink)
{
	Change *spare = MemoryContextAlloc(sink->context, sizeof(Change) * sink->capacity);

	for (int column = sink->nordered - 1; column >= 0; column--)
	{
		uint64 varying = 0;

		for (int i = 1; i < sink->nchanges; i++)
			varying |= sink->changes[i].order[column] ^ sink->changes[0].order[column];
		for (int shift = 0; shift < 64; shift += BITS_PER_BYTE)
		{
			Change *sorted = spare;

			if ((uint8) (varying >> shift) == 0)
				continue;
			distribute_by_byte(sink->changes, sorted, sink->nchanges, column, shift);
			spare = sink->changes;
			sink->changes = sorted;
		}
	}
	pfree(spare);
}

static void
add_change(ResultSink *sink, RowAction action, Datum *values, bool *nulls)
{
	MemoryContext previous = MemoryContextSwitchTo(sink->tuples);
	Change change = {.tuple = mold_heap_tuple(sink->mold, values, nulls),
					 .sequence = sink->nchanges,
					 .action = action};

	MemoryContextSwitchTo(previous);

	/* A null ties with the highest value, so the columns after it must not decide. */
	for (int i = 0; i < sink->nordered && (i == 0 || change.order[i - 1] != PG_INT64_MAX); i++)
		change.order[i] = nulls[sink->identity.columns[i] - 1]
							  ? PG_INT64_MAX
							  : (int64) values[sink->identity.columns[i] - 1];
	if (sink->nchanges == sink->capacity)
		sink->changes = repalloc(sink->changes, sizeof(Change) * (sink->capacity *= 2));
	sink->changes[sink->nchanges++] = change;
	sink->bytes += sizeof(Change) + HEAPTUPLESIZE + change.tuple->t_len;
}

void
result_put(ResultSink *sink, RowAction action, const ResultRow *row)
{
	result_shape_fill(&sink->shape, row);
	add_change(sink, action, sink->shape.columns.values, sink->shape.columns.nulls);
	if (sink->bytes > BUFFER_BYTES)
		result_flush(sink);
}

static void
set_condition(ResultSink *sink, int column, Datum value, bool isnull)
{
	sink->conditions[column].sk_argument = value;
	sink->conditions[column].sk_flags = isnull ? SK_ISNULL | SK_SEARCHNULL : 0;
}

static IndexScanDesc
begin_scan(ResultSink *sink, int nconditions)
{
	return index_beginscan(sink->leaf->table, sink->leaf->index, SnapshotSelf, NULL, nconditions,
						   0);
}

static bool
find_first(ResultSink *sink, IndexScanDesc scan, ScanDirection direction)
{
	index_rescan(scan, sink->conditions, scan->numberOfKeys, NULL, 0);
	return index_getnext_slot(scan, direction, sink->leaf->found);
}

static void
remove_found(ResultSink *sink)
{
	int natts = sink->shape.columns.table->natts;
	Datum *values = palloc0(sizeof(Datum) * natts);
	bool *nulls = memset(palloc(sizeof(bool) * natts), true, natts);

	for (int i = 0; i < sink->identity.count; i++)
	{
		int column = sink->identity.columns[i] - 1;

		values[column] =
			slot_getattr(sink->leaf->found, sink->leaf->identity.columns[i], &nulls[column]);
	}
	add_change(sink, ROW_REMOVE, values, nulls);
	pfree(values);
	pfree(nulls);
}

/* Removes the window's rows, but for those that are put again. None may be put before. */
void
result_clear_window(ResultSink *sink, EventTime start, EventTime end)
{
	IndexScanDesc scan;

	if (!use_leaf(sink, start))
		return;
	scan = begin_scan(sink, 2);
	set_condition(sink, 0, TimestampGetDatum(start), false);
	set_condition(sink, 1, TimestampGetDatum(end), false);
	for (bool found = find_first(sink, scan, ForwardScanDirection); found;
		 found = index_getnext_slot(scan, ForwardScanDirection, sink->leaf->found))
		remove_found(sink);
	index_endscan(scan);
}

static void
scan_leaf(ResultLeaf *leaf, TimeSpan starts, Snapshot snapshot, RowVisitor visit, void *arg)
{
	const ResultShape *shape = &leaf->shape;
	TupleTableSlot *slot = leaf->found;
	ResultRow row = {.values = palloc(sizeof(Datum) * shape->query->noutputs),
					 .nulls = palloc(shape->query->noutputs)};
	IndexScanDesc scan = index_beginscan(leaf->table, leaf->index, snapshot, NULL, 2, 0);
	ScanKeyData bounds[2];

	/* Both types of timestamp compare alike. */
	ScanKeyInit(&bounds[0], 1, BTGreaterEqualStrategyNumber, F_TIMESTAMP_GE,
				TimestampGetDatum(starts.from));
	ScanKeyInit(&bounds[1], 1, BTLessStrategyNumber, F_TIMESTAMP_LT,
				TimestampGetDatum(starts.until));
	index_rescan(scan, bounds, lengthof(bounds), NULL, 0);
	while (index_getnext_slot(scan, ForwardScanDirection, slot))
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		slot_getallattrs(slot);
		row.start = DatumGetTimestamp(slot->tts_values[shape->start - 1]);
		row.end = DatumGetTimestamp(slot->tts_values[shape->end - 1]);
		row.is_partial = DatumGetBool(slot->tts_values[shape->is_partial - 1]);
		for (int i = 0; i < shape->query->noutputs; i++)
		{
			row.values[i] = slot->tts_values[shape->outputs[i] - 1];
			row.nulls[i] = slot->tts_isnull[shape->outputs[i] - 1];
		}
		visit(arg, &row);
	}
	index_endscan(scan);
}

/* Its snapshot hides the rows that a flush writes while the scan is under way. */
void
result_scan(ResultSink *sink, TimeSpan starts, RowVisitor visit, void *arg)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	TimeSpan rest = starts;
	Leaf leaf;

	while (next_leaf(sink->result, &rest, &leaf))
	{
		ResultLeaf *scanned = result_leaf_open(sink->result, leaf, sink->shape.query);

		scan_leaf(scanned, starts, snapshot, visit, arg);
		result_leaf_close(scanned);
	}
	UnregisterSnapshot(snapshot);
}

/* The key's highest window_number among the flushed rows, or zero. */
int64
result_last_number(ResultSink *sink, const Datum *keys, const bool *nulls)
{
	IndexScanDesc scan;
	int64 number = 0;
	bool isnull;

	/* Numbered windows have no partitions, so any start finds the only leaf. */
	(void) use_leaf(sink, TIME_MIN);
	scan = begin_scan(sink, sink->identity.count - 1);
	for (int i = 0; i < sink->identity.count - 1; i++)
		set_condition(sink, i, keys[i], nulls[i]);
	if (find_first(sink, scan, BackwardScanDirection))
		number = DatumGetInt64(slot_getattr(sink->leaf->found, sink->shape.number, &isnull));
	index_endscan(scan);
	return number;
}

static bool
equals_found(ResultSink *sink, HeapTuple tuple)
{
	const TableShape *columns = &sink->leaf->shape.columns;

	for (int i = 0; i < columns->ncolumns; i++)
	{
		AttrNumber attnum = columns->attnums[i];
		Form_pg_attribute column = TupleDescAttr(columns->table, attnum - 1);
		bool nulls[2];
		Datum new = heap_getattr(tuple, attnum, columns->table, &nulls[0]);
		Datum old = slot_getattr(sink->leaf->found, attnum, &nulls[1]);

		if (attnum != sink->leaf->shape.emitted_at &&
			(nulls[0] != nulls[1] ||
			 (!nulls[0] && !datum_image_eq(new, old, column->attbyval, column->attlen))))
			return false;
	}
	return true;
}

void
result_skip_too_wide(ResultSink *sink, TooWideHandler handler, void *arg)
{
	sink->on_too_wide = handler;
	sink->too_wide_arg = arg;
}

/* It has a writer of its own, since an error leaves a writer unusable. */
static void
write_wide_row(void *arg)
{
	WideWrite *write = arg;
	TableWriter *writer = result_leaf_writer(write->sink->leaf);

	if (write->exists)
		writer_update(writer, write->sink->leaf->found, write->tuple);
	else
		writer_insert(writer, write->tuple);
	writer_close(writer);
}

static bool
says_too_wide(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_PROGRAM_LIMIT_EXCEEDED;
}

/* An early result is not reported: its window is, if it is still too wide when it fires. */
static void
report_too_wide(ResultSink *sink, HeapTuple tuple, const char *error)
{
	const ResultShape *shape = &sink->leaf->shape;
	TupleDesc columns = shape->columns.table;
	ResultRow row = {.values = palloc(sizeof(Datum) * shape->query->noutputs),
					 .nulls = palloc(shape->query->noutputs)};
	bool isnull;

	if (DatumGetBool(heap_getattr(tuple, shape->is_partial, columns, &isnull)))
		return;
	row.start = DatumGetTimestamp(heap_getattr(tuple, shape->start, columns, &isnull));
	row.end = DatumGetTimestamp(heap_getattr(tuple, shape->end, columns, &isnull));
	for (int i = 0; i < shape->query->noutputs; i++)
		row.values[i] = heap_getattr(tuple, shape->outputs[i], columns, &row.nulls[i]);
	sink->on_too_wide(sink->too_wide_arg, &row, error);
}

/* Returns whether the table has changed. */
static bool
try_wide_row(ResultSink *sink, HeapTuple tuple, bool exists)
{
	const char *error;

	/* The subtransaction must not let go of a buffer that its parent pinned. */
	if (exists)
		ExecMaterializeSlot(sink->leaf->found);
	error = run_catching(write_wide_row, &(WideWrite){sink, tuple, exists}, says_too_wide);
	if (error == NULL)
		return true;
	report_too_wide(sink, tuple, error);
	if (exists)
		writer_delete(sink->writer, sink->leaf->found);
	return exists;
}

void
result_count_rewrites(ResultSink *sink, EventTime fired_until, int64 *count)
{
	sink->fired_until = fired_until;
	sink->rewrites = count;
}

static bool
has_fired(ResultSink *sink, const Change *change, bool exists)
{
	bool isnull;

	if (exists)
		return !DatumGetBool(
			slot_getattr(sink->leaf->found, sink->leaf->shape.is_partial, &isnull));
	return DatumGetTimestamp(heap_getattr(change->tuple, sink->shape.end, sink->shape.columns.table,
										  &isnull)) <= sink->fired_until;
}

/* The scan is NULL if the table is known to have no such row. */
static void
apply_change(ResultSink *sink, const Change *change, IndexScanDesc scan)
{
	HeapTuple tuple =
		sink->to_leaf ? execute_attr_map_tuple(change->tuple, sink->to_leaf) : change->tuple;
	bool exists;

	for (int i = 0; scan != NULL && i < sink->identity.count; i++)
	{
		bool isnull;
		Datum value = identity_of(sink, change, i, &isnull);

		set_condition(sink, i, value, isnull);
	}
	exists = scan != NULL && find_first(sink, scan, ForwardScanDirection);
	if (change->action == ROW_REMOVE ? !exists : exists && equals_found(sink, tuple))
		return;
	if (sink->rewrites != NULL)
		*sink->rewrites += has_fired(sink, change, exists);
	if (change->action == ROW_REMOVE)
		writer_delete(sink->writer, sink->leaf->found);
	else if (sink->on_too_wide != NULL && tuple->t_len > TOAST_TUPLE_THRESHOLD)
	{
		if (!try_wide_row(sink, tuple, exists))
			return;
	}
	else if (exists)
		writer_update(sink->writer, sink->leaf->found, tuple);
	else
		writer_insert(sink->writer, tuple);
	sink->rows_written++;
}

static EventTime
start_of(const ResultSink *sink, int change)
{
	bool isnull;

	return DatumGetTimestamp(heap_getattr(sink->changes[change].tuple, sink->shape.start,
										  sink->shape.columns.table, &isnull));
}

static void
provide_partitions(ResultSink *sink)
{
	SortedTimes starts = {0};

	for (int i = 0; i < sink->nchanges; i++)
	{
		if (sink->changes[i].action != ROW_REMOVE &&
			(starts.count == 0 || start_of(sink, i) != starts.times[starts.count - 1]))
			sorted_times_add(&starts, start_of(sink, i));
	}
	partitions_provide(sink->result, sink->shape.query, &starts, &sink->added_partitions);
}

/* The first of the sorted changes, from "first" on, that lies beyond the open leaf. */
static int
end_of_leaf(const ResultSink *sink, int first)
{
	if (start_of(sink, sink->nchanges - 1) < sink->leaf->starts.until)
		return sink->nchanges;
	while (start_of(sink, first) < sink->leaf->starts.until)
		first++;
	return first;
}

/* Sorted rows lie scattered. A loop that does nothing else keeps many cache misses in flight. */
static int
prefetch_changes(const ResultSink *sink, int first)
{
	int end = Min(first + PREFETCHED_CHANGES, sink->nchanges);

	for (int i = first; i < end; i++)
	{
		__builtin_prefetch(sink->changes[i].tuple);
		__builtin_prefetch((char *) sink->changes[i].tuple + 64);
		__builtin_prefetch((char *) sink->changes[i].tuple + 128);
	}
	pg_compiler_barrier(); /* or the loop is dropped, as having no effect */
	return end;
}

static void
apply_to_leaf(ResultSink *sink, int from, int until)
{
	IndexScanDesc scan = begin_scan(sink, sink->identity.count);
	int prefetched = from;

	for (int first = from, last = from; first < until; first = ++last)
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		if (first >= prefetched)
			prefetched = prefetch_changes(sink, first);
		while (last + 1 < until &&
			   compare_rows(&sink->changes[first], &sink->changes[last + 1], sink) == 0)
			last++;
		apply_change(sink, &sink->changes[last],
					 sink->changes[first].action == ROW_ADD ? NULL : scan);
	}
	index_endscan(scan);
	ExecClearTuple(sink->leaf->found);
	writer_flush(sink->writer);
}

/* Only a removal can lack a leaf, and then there is nothing to remove. */
void
result_flush(ResultSink *sink)
{
	MemoryContext previous = MemoryContextSwitchTo(sink->tuples);

	if (sink->nordered == sink->identity.count && sink->nchanges >= MIN_PRESORTED)
		presort_changes(sink);
	sort_changes(sink->changes, sink->nchanges, sink);
	if (sink->is_partitioned)
		provide_partitions(sink);
	for (int from = 0, until; from < sink->nchanges; from = until)
	{
		until = from + 1;
		if (use_leaf(sink, start_of(sink, from)))
		{
			until = end_of_leaf(sink, from);
			apply_to_leaf(sink, from, until);
		}
	}
	MemoryContextSwitchTo(previous);
	MemoryContextReset(sink->tuples);
	sink->nchanges = 0;
	sink->bytes = 0;
}

/*
 * Call it where no window is half put: its halves would interleave in the index, which is slow.
 * Sessions that fire together began far apart, so it takes many for several to share an index page.
 */
void
result_flush_if_ample(ResultSink *sink)
{
	bool of_sessions = sink->shape.query->window.kind == WINDOW_SESSION;

	if (sink->bytes > (of_sessions ? FIRST_BLOCK_BYTES : AMPLE_BYTES))
		result_flush(sink);
}

/* Returns how many rows were inserted, updated or deleted. */
int64
result_close(ResultSink *sink)
{
	result_flush(sink);
	close_leaf(sink);
	return sink->rows_written;
}
