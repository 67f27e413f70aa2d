/*
 * tables.c
 *		The one way to the extension's own tables, which ordinary roles have no rights on.
 *
 * The tables are read and written much as PostgreSQL does its catalogs: without the executor, its
 * checks of rights and its triggers. But they are ordinary tables, which an administrator may
 * reindex, rewrite or give more indexes at any time. These rules make that safe.
 *
 * - Indexes are looked up under the table's lock, for each scan and each write. A write goes to
 *	 every index that is ready for it. REINDEX CONCURRENTLY waits for all holders of the table's
 *	 lock between its steps, so its new index misses no row, even one that is still in progress.
 * - An index is locked only while it is in use. A plain REINDEX locks the table against writes and
 *	 then waits for the index, so a transaction that read first and writes later would deadlock.
 * - A row's place (TID) holds only as long as the table's lock: VACUUM FULL and CLUSTER move rows.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/index.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/smgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/tables.h"
#include "compat.h"
#include "settings.h"
#include "util/guard.h"
#include "util/invalidation.h"

struct ExtensionScan
{
	Relation table;
	Relation index;
	IndexScanDesc entries;
	TupleTableSlot *slot;
	Snapshot snapshot;
	SnapshotData unvacuumable; /* stands in for the snapshot in a serializable transaction */
};

/* The table that was last looked up. Every commit with captured rows asks for the same one. */
static struct
{
	NameData name; /* empty if the catalogs have changed since */
	Oid table;
} last_found;

static void
forget_after_relation_change(Oid relation)
{
	NameStr(last_found.name)[0] = '\0';
}

static void
forget_after_schema_change(Datum unused, int cache, uint32 hash)
{
	forget_after_relation_change(InvalidOid);
}

/* pg_extension has no cache, so remember which catalog table has been checked. */
static bool
extension_is_installed(Oid schema)
{
	static Oid known_catalog;
	Oid catalog = get_relname_relid("view_catalog", schema);

	if (catalog != known_catalog && OidIsValid(get_extension_oid(EXTENSION_NAME, true)))
		known_catalog = catalog;
	return OidIsValid(catalog) && catalog == known_catalog;
}

static Oid
look_up_relation(const char *name)
{
	Oid schema = get_namespace_oid(EXTENSION_NAME, true);

	/* Without the extension, anyone may have made a schema of its name. */
	if (!OidIsValid(schema) || !extension_is_installed(schema))
		return InvalidOid;
	return get_relname_relid(name, schema);
}

/* Invalid if the extension is not installed in this database. */
Oid
extension_relation(const char *name)
{
	static bool listens;

	if (OidIsValid(last_found.table) && strcmp(name, NameStr(last_found.name)) == 0)
		return last_found.table;
	if (!listens)
	{
		listen_to_relations(forget_after_relation_change);
		CacheRegisterSyscacheCallback(NAMESPACEOID, forget_after_schema_change, (Datum) 0);
		listens = true;
	}

	/* The name is set first, so that an invalidation during the lookup empties it again. */
	last_found.table = InvalidOid;
	namestrcpy(&last_found.name, name);
	last_found.table = look_up_relation(name);
	return last_found.table;
}

/* Needs no right on the schema, unlike a lookup by name. */
bool
is_extension_function(Oid function, const char *name)
{
	char *actual = get_func_name(function);

	return actual != NULL && strcmp(actual, name) == 0 &&
		   get_func_namespace(function) == get_namespace_oid(EXTENSION_NAME, true);
}

Relation
extension_table_open(const char *name, LOCKMODE mode)
{
	Relation table = try_table_open(extension_relation(name), mode);

	if (table == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("table \"%s.%s\" does not exist", EXTENSION_NAME, name),
				errhint("Run CREATE EXTENSION windowstream in this database."));
	if (mode >= RowExclusiveLock && table->rd_tableam != GetHeapamTableAmRoutine())
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("table \"%s.%s\" does not use the heap access method", EXTENSION_NAME, name),
				errhint("Run ALTER TABLE %s.%s SET ACCESS METHOD heap.", EXTENSION_NAME, name));
	return table;
}

static Oid
primary_key(Relation table)
{
	if (!table->rd_indexvalid)
		list_free(RelationGetIndexList(table));
	if (!OidIsValid(table->rd_pkindex))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("table \"%s.%s\" has no valid primary key", EXTENSION_NAME,
					   RelationGetRelationName(table)));
	return table->rd_pkindex;
}

/*
 * An MVCC snapshot would take predicate locks in a serializable transaction, and so make it
 * conflict with others that merely queue rows. Such a transaction scans all row versions that any
 * snapshot could see, which takes none, and tests their visibility afterwards.
 */
static ExtensionScan *
begin_scan(Relation table, Snapshot snapshot, int nconditions, ScanKey conditions)
{
	ExtensionScan *scan = palloc(sizeof(ExtensionScan));

	scan->table = table;
	scan->index = index_open(primary_key(table), AccessShareLock);
	scan->slot = table_slot_create(table, NULL);

	/* For a table that is no catalog this is always a new snapshot, also in parallel mode. */
	if (snapshot == NULL)
		snapshot = GetCatalogSnapshot(RelationGetRelid(table));
	if (IsMVCCSnapshot(snapshot))
		snapshot = RegisterSnapshot(snapshot);
	scan->snapshot = snapshot;
	if (IsolationIsSerializable() && IsMVCCSnapshot(snapshot))
	{
		InitNonVacuumableSnapshot(scan->unvacuumable, GlobalVisTestFor(table));
		snapshot = &scan->unvacuumable;
	}
	scan->entries = index_beginscan(table, scan->index, snapshot, NULL, nconditions, 0);
	index_rescan(scan->entries, conditions, nconditions, NULL, 0);
	return scan;
}

/* The primary key is always the table's first columns. */
static void
require_equal(ScanKey conditions, Relation table, int nkeys, const int64 *keys)
{
	for (int i = 0; i < nkeys; i++)
	{
		bool wide = TupleDescAttr(RelationGetDescr(table), i)->atttypid == INT8OID;

		ScanKeyInit(&conditions[i], (AttrNumber) (i + 1), BTEqualStrategyNumber,
					wide ? F_INT8EQ : F_INT4EQ, Int64GetDatum(keys[i]));
	}
}

ExtensionScan *
extension_scan_begin(Relation table, Snapshot snapshot, int nkeys, const int64 *keys)
{
	ScanKeyData conditions[INDEX_MAX_KEYS];

	require_equal(conditions, table, nkeys, keys);
	return begin_scan(table, snapshot, nkeys, conditions);
}

ExtensionScan *
extension_scan_range(Relation table, Snapshot snapshot, int nkeys, const int64 *keys, int64 first,
					 int64 last)
{
	ScanKeyData conditions[INDEX_MAX_KEYS];
	AttrNumber column = (AttrNumber) (nkeys + 1);

	require_equal(conditions, table, nkeys, keys);
	ScanKeyInit(&conditions[nkeys], column, BTGreaterEqualStrategyNumber, F_INT8GE,
				Int64GetDatum(first));
	ScanKeyInit(&conditions[nkeys + 1], column, BTLessEqualStrategyNumber, F_INT8LE,
				Int64GetDatum(last));
	return begin_scan(table, snapshot, nkeys + 2, conditions);
}

TupleTableSlot *
extension_scan_step(ExtensionScan *scan, ScanDirection direction)
{
	while (index_getnext_slot(scan->entries, direction, scan->slot))
	{
		if (scan->entries->xs_snapshot == scan->snapshot ||
			table_tuple_satisfies_snapshot(scan->table, scan->slot, scan->snapshot))
			return scan->slot;
		CHECK_FOR_INTERRUPTS();
	}
	return NULL;
}

HeapTuple
extension_scan_next(ExtensionScan *scan)
{
	TupleTableSlot *slot = extension_scan_step(scan, ForwardScanDirection);

	return slot ? ExecFetchSlotHeapTuple(slot, false, NULL) : NULL;
}

TupleTableSlot *
extension_scan_last_entry(ExtensionScan *scan)
{
	Assert(!IsMVCCSnapshot(scan->snapshot));
	if (index_getnext_tid(scan->entries, BackwardScanDirection) == NULL ||
		!index_fetch_heap(scan->entries, scan->slot))
		return NULL;
	return scan->slot;
}

void
extension_scan_end(ExtensionScan *scan)
{
	index_endscan(scan->entries);
	ExecDropSingleTupleTableSlot(scan->slot);
	index_close(scan->index, AccessShareLock);
	if (IsMVCCSnapshot(scan->snapshot))
		UnregisterSnapshot(scan->snapshot);
	pfree(scan);
}

/*
 * VACUUM may have truncated the table, though not while we hold its lock. A truncation also makes
 * every backend forget the size that it last saw, so that size is never too large.
 */
static bool
block_exists(Relation table, BlockNumber block)
{
	BlockNumber seen = RelationGetSmgr(table)->smgr_cached_nblocks[MAIN_FORKNUM];

	return (seen != InvalidBlockNumber && block < seen) || block < RelationGetNumberOfBlocks(table);
}

bool
extension_row_peek(Relation table, ItemPointer place, int ncolumns, Datum *values, bool *committed)
{
	HeapTupleData tuple = {.t_self = *place};
	SnapshotData dirty;
	Buffer buffer;
	bool isnull;

	InitDirtySnapshot(dirty);
	if (!block_exists(table, ItemPointerGetBlockNumber(place)) ||
		!heap_fetch(table, &dirty, &tuple, &buffer, false))
		return false;
	for (int i = 0; i < ncolumns; i++)
		values[i] = heap_getattr(&tuple, i + 1, RelationGetDescr(table), &isnull);
	ReleaseBuffer(buffer);
	*committed = !TransactionIdIsValid(dirty.xmin);
	return true;
}

/*
 * An invalid index is a copy that REINDEX CONCURRENTLY is building or has left behind, so the valid
 * one decides what is unique. The two differ where release 1.0 left rows out of the valid one.
 */
static IndexUniqueCheck
unique_check(Relation index)
{
	return index->rd_index->indisunique && index->rd_index->indisvalid ? UNIQUE_CHECK_YES
																	   : UNIQUE_CHECK_NO;
}

static bool
is_plain_btree(Relation index)
{
	return index->rd_rel->relam == BTREE_AM_OID &&
		   heap_attisnull(index->rd_indextuple, Anum_pg_index_indexprs, NULL) &&
		   heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, NULL);
}

static void
add_to_plain_btree(Relation table, Relation index, HeapTuple tuple)
{
	Datum values[INDEX_MAX_KEYS];
	bool nulls[INDEX_MAX_KEYS];

	for (int i = 0; i < index->rd_index->indnatts; i++)
		values[i] = heap_getattr(tuple, index->rd_index->indkey.values[i], RelationGetDescr(table),
								 &nulls[i]);
	(void) index_insert(index, values, nulls, &tuple->t_self, table, unique_check(index), false,
						NULL);
}

/* Expressions run as the table's owner, as they do when the index is built. */
static void
add_to_any_index(Relation table, Relation index, HeapTuple tuple)
{
	EState *state = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(state->es_query_cxt);
	SavedIdentity identity = become_role(table->rd_rel->relowner);
	IndexInfo *info = BuildIndexInfo(index);
	ExprContext *context = GetPerTupleExprContext(state);
	TupleTableSlot *slot = MakeSingleTupleTableSlot(RelationGetDescr(table), &TTSOpsHeapTuple);
	Datum values[INDEX_MAX_KEYS];
	bool nulls[INDEX_MAX_KEYS];

	context->ecxt_scantuple = ExecStoreHeapTuple(tuple, slot, false);
	if (ExecQual(ExecPrepareQual(info->ii_Predicate, state), context))
	{
		FormIndexDatum(info, slot, state, values, nulls);
		(void) index_insert(index, values, nulls, &tuple->t_self, table, unique_check(index), false,
							info);
		index_insert_cleanup(index, info);
	}
	ExecDropSingleTupleTableSlot(slot);
	restore_identity(identity);
	MemoryContextSwitchTo(caller);
	FreeExecutorState(state);
}

static void
add_to_indexes(Relation table, HeapTuple tuple, TU_UpdateIndexes which)
{
	List *indexes = which == TU_None ? NIL : RelationGetIndexList(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		Relation index = index_open(lfirst_oid(cell), RowExclusiveLock);

		if (index->rd_index->indisready && (which == TU_All || IndexIsSummarizing(index)))
			(is_plain_btree(index) ? add_to_plain_btree : add_to_any_index)(table, index, tuple);
		index_close(index, RowExclusiveLock);
	}
	list_free(indexes);
}

/* Writing to a table that has a TOAST table needs a snapshot, and during commit there is none. */
static bool
push_snapshot_if_none(void)
{
	if (ActiveSnapshotSet())
		return false;
	PushActiveSnapshot(GetTransactionSnapshot());
	return true;
}

void
extension_tuple_insert(Relation table, HeapTuple tuple)
{
	bool pushed = push_snapshot_if_none();

	simple_heap_insert(table, tuple);
	add_to_indexes(table, tuple, TU_All);
	if (pushed)
		PopActiveSnapshot();
}

void
extension_tuple_update(Relation table, ItemPointer place, HeapTuple tuple)
{
	bool pushed = push_snapshot_if_none();
	TU_UpdateIndexes which;

	heap_update_row(table, place, tuple, &which);
	add_to_indexes(table, tuple, which);
	if (pushed)
		PopActiveSnapshot();
}

void
extension_tuple_delete(Relation table, ItemPointer place)
{
	bool pushed = push_snapshot_if_none();

	simple_heap_delete(table, place);
	if (pushed)
		PopActiveSnapshot();
}

ItemPointerData
extension_table_insert(Relation table, Datum *values, bool *nulls)
{
	HeapTuple tuple = heap_form_tuple(RelationGetDescr(table), values, nulls);
	ItemPointerData place;

	extension_tuple_insert(table, tuple);
	place = tuple->t_self;
	heap_freetuple(tuple);
	return place;
}

int64
extension_table_delete(Relation table, int nkeys, const int64 *keys)
{
	bool pushed = push_snapshot_if_none();
	ExtensionScan *scan = extension_scan_begin(table, SnapshotSelf, nkeys, keys);
	HeapTuple tuple;
	int64 count = 0;

	for (; (tuple = extension_scan_next(scan)) != NULL; count++)
	{
		CHECK_FOR_INTERRUPTS();
		extension_tuple_delete(table, &tuple->t_self);
	}
	extension_scan_end(scan);
	if (pushed)
		PopActiveSnapshot();
	return count;
}
