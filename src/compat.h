/*
 * compat.h
 *		The newest PostgreSQL API, on every major version that we support.
 */
#ifndef WINDOWSTREAM_COMPAT_H
#define WINDOWSTREAM_COMPAT_H

#include "access/genam.h"
#include "catalog/pg_database.h"
#include "catalog/pg_proc.h"
#include "commands/defrem.h"
#include "executor/executor.h"
#include "nodes/tidbitmap.h"
#include "optimizer/optimizer.h"
#include "parser/parse_relation.h"
#include "replication/message.h"
#include "replication/slot.h"
#include "rewrite/rewriteHandler.h"
#include "rewrite/rewriteManip.h"
#include "storage/lock.h"
#include "utils/acl.h"
#include "utils/rangetypes.h"
#include "utils/regproc.h"

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif

/* In earlier minor releases SetSessionAuthorization() refuses an ordinary role's session. */
#if PG_VERSION_NUM < 150009 || (PG_VERSION_NUM >= 160000 && PG_VERSION_NUM < 160005)
#error "windowstream needs PostgreSQL 15.9, 16.5, 17 or later"
#endif

#if !defined(HAVE_INT128) || SIZEOF_VOID_P != 8
#error "windowstream needs a 64-bit platform with 128-bit integers"
#endif

#if PG_VERSION_NUM < 160000
#define object_aclcheck(class, object, role, mode) \
	((class) == ProcedureRelationId ? pg_proc_aclcheck(object, role, mode) \
									: pg_namespace_aclcheck(object, role, mode))
#define object_ownercheck(class, object, role) \
	((class) == DatabaseRelationId ? pg_database_ownercheck(object, role) \
								   : pg_class_ownercheck(object, role))
#define flatten_join_alias_vars(root, query, node) flatten_join_alias_vars(query, node)
#define ExecInsertIndexTuples(info, slot, estate, update, no_error, conflict, arbiters, summary) \
	ExecInsertIndexTuples(info, slot, estate, update, no_error, conflict, arbiters)
#define EvalPlanQualInit(state, estate, plan, marks, param, relations) \
	EvalPlanQualInit(state, estate, plan, marks, param)
#define DefineIndex(table, statement, index, parent, constraint, total_parts, ...) \
	DefineIndex(table, statement, index, parent, constraint, __VA_ARGS__)
#define make_range(type, lower, upper, empty, context) make_range(type, lower, upper, empty)
#define stringToQualifiedNameList(string, context) stringToQualifiedNameList(string)
#define RelationGetFileNumber(relation) ((relation)->rd_node.relNode)
#define IndexIsSummarizing(index) false
#define GetNewRelFileNumber GetNewRelFileNode
#define RelationSetNewRelfilenumber RelationSetNewRelfilenode
typedef enum TU_UpdateIndexes
{
	TU_None,
	TU_All,
	TU_Summarizing
} TU_UpdateIndexes;
#define heap_update_row(table, place, tuple, indexes) \
	(simple_heap_update(table, place, tuple), \
	 *(indexes) = HeapTupleIsHeapOnly(tuple) ? TU_None : TU_All)
#else
#define heap_update_row simple_heap_update
#define IndexIsSummarizing(index) ((index)->rd_indam->amsummarizing)
#define RelationGetFileNumber(relation) ((relation)->rd_locator.relNumber)
#endif

#if PG_VERSION_NUM < 170000
#define ReplicationSlotCreate(name, database, persistency, two_phase, failover, synced) \
	ReplicationSlotCreate(name, database, persistency, two_phase)
#endif

#if PG_VERSION_NUM < 180000
#define ReplicationSlotAcquire(name, nowait, error_if_invalid) ReplicationSlotAcquire(name, nowait)
#define index_beginscan(heap, index, snapshot, instrument, nkeys, norderbys) \
	index_beginscan(heap, index, snapshot, nkeys, norderbys)
#define expandRTE(entry, index, levels_up, returning, ...) \
	expandRTE(entry, index, levels_up, __VA_ARGS__)
#define ExecutorRun(query, direction, count) ExecutorRun(query, direction, count, false)
#define TBMPrivateIterator TBMIterator
#define tbm_begin_private_iterate tbm_begin_iterate
#define tbm_end_private_iterate tbm_end_iterate
#define ATTRIBUTE_GENERATED_VIRTUAL 'v'
#define expand_generated_columns_in_expr(node, relation, index) (node)
#endif

#if PG_VERSION_NUM < 170000
#define LockHeldByMe(tag, mode, or_stronger) LockHeldByMe(tag, mode)
#define LogLogicalMessage(prefix, message, size, transactional, flush) \
	LogLogicalMessage(prefix, message, size, transactional)
#define AT_SetExpression ((AlterTableType) -1)
#define index_insert_cleanup(index, info) ((void) 0)
#define WaitEventExtensionNew(name) PG_WAIT_EXTENSION
#define CreateWaitEventSet(owner, count) CreateWaitEventSet(CurrentMemoryContext, count)
#endif

#if PG_VERSION_NUM < 160000
#define _bt_allocbuf(index, table) _bt_getbuf(index, P_NEW, BT_WRITE)
#define _bt_finish_split(index, table, leaf, stack) _bt_finish_split(index, leaf, stack)
#define _bt_search(index, table, key, leaf, access) _bt_search(index, key, leaf, access, NULL)
#elif PG_VERSION_NUM < 170000
#define _bt_search(index, table, key, leaf, mode) _bt_search(index, table, key, leaf, mode, NULL)
#endif

/* Replaces references to the GROUP BY items, which 18 introduced, with the items themselves. */
static inline Node *
expand_group_references(Query *query, Node *node)
{
#if PG_VERSION_NUM >= 180000
	if (query->hasGroupRTE)
		return flatten_group_exprs(NULL, query, node);
#endif
	return node;
}

/* The items that such references read, if this is their entry; otherwise NIL. */
static inline List *
group_entry_keys(const RangeTblEntry *entry)
{
#if PG_VERSION_NUM >= 180000
	return entry->groupexprs;
#else
	return NIL;
#endif
}

/* Removes that entry, which is the last, once nothing refers to it. */
static inline void
drop_group_entry(Query *query)
{
#if PG_VERSION_NUM >= 180000
	if (query->hasGroupRTE)
		query->rtable = list_delete_last(query->rtable);
	query->hasGroupRTE = false;
#endif
}

/* Before 16, the range table of a view's query starts with two entries, OLD and NEW. */
static inline Query *
drop_rule_placeholders(Query *query)
{
#if PG_VERSION_NUM < 160000
	query->rtable = list_copy_tail(query->rtable, PRS2_NEW_VARNO);
	OffsetVarNodes((Node *) query, -PRS2_NEW_VARNO, 0);
#endif
	return query;
}

/* Is this function "timestamptz AT LOCAL", which came with 17? */
#if PG_VERSION_NUM >= 170000
#define is_at_local(function) ((function) == F_TIMEZONE_TIMESTAMPTZ)
#else
#define is_at_local(function) false
#endif

/* Sets the type of a zone's abbreviation, or UNKNOWN_FIELD. It needs utils/datetime.h. */
#if PG_VERSION_NUM >= 160000
#define decode_zone_abbreviation(name, type, offset, tz) \
	((void) DecodeTimezoneAbbrev(0, name, type, offset, tz, &(DateTimeErrorExtra){0}))
#else
#define decode_zone_abbreviation(name, type, offset, tz) \
	((void) (*(type) = DecodeTimezoneAbbrev(0, name, offset, tz)))
#endif

/* Gives a bitmap's next page, its number of rows or zero if it is lossy, and the first "max". */
static inline bool
tbm_next_page(TBMPrivateIterator *iterator, BlockNumber *block, OffsetNumber *rows, int max,
			  int *count)
{
#if PG_VERSION_NUM >= 180000
	TBMIterateResult page;

	if (!tbm_private_iterate(iterator, &page))
		return false;
	*block = page.blockno;
	*count = page.lossy ? 0 : tbm_extract_page_tuple(&page, rows, max);
#else
	const TBMIterateResult *page = tbm_iterate(iterator);

	if (page == NULL)
		return false;
	*block = page->blockno;
	*count = Max(page->ntuples, 0);
	memcpy(rows, page->offsets, sizeof(OffsetNumber) * Min(*count, max));
#endif
	return true;
}

/* Is the column sure to hold no null? From 18, its constraint may be NOT VALID. */
static inline bool
column_has_no_nulls(TupleDesc columns, AttrNumber attnum)
{
#if PG_VERSION_NUM >= 180000
	return TupleDescCompactAttr(columns, attnum - 1)->attnullability == ATTNULLABLE_VALID;
#else
	return TupleDescAttr(columns, attnum - 1)->attnotnull;
#endif
}

#endif
