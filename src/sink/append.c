/*
 * append.c
 *		Adds entries to the right end of a B-tree, a page at a time.
 *
 * Fired windows nearly always sort after all that the result table holds, and inserting them one
 * by one, each with a search and a WAL record, would be the largest cost of a view with many keys.
 *
 * When the last leaf has reached its fill factor, this starts the next: a split that moves no
 * entry. That is the first of the two steps in which nbtree splits a page, and the tree is valid
 * after it. nbtree takes the second, and does everything else, such as splitting the root.
 */
#include "postgres.h"

#include "access/generic_xlog.h"
#include "access/htup_details.h"
#include "access/nbtree.h"
#include "storage/predicate.h"

#include "compat.h"
#include "sink/append.h"
#include "sink/mold.h"

typedef struct Appender
{
	Relation table;
	Relation index;
	TupleMold *mold;
	TupleTableSlot **rows;
	int count;
	int added;
} Appender;

/* Does it hold just plain columns, in ascending order? */
bool
index_takes_appends(Relation index)
{
	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		if (index->rd_indoption[i] != 0)
			return false;
	}
	return IndexRelationGetNumberOfAttributes(index) ==
		   IndexRelationGetNumberOfKeyAttributes(index);
}

static IndexTuple
next_entry(const Appender *appender)
{
	Form_pg_index index = appender->index->rd_index;
	TupleTableSlot *row = appender->rows[appender->added];
	HeapTuple tuple = ExecFetchSlotHeapTuple(row, false, NULL);
	Datum values[INDEX_MAX_KEYS];
	bool nulls[INDEX_MAX_KEYS];
	IndexTuple entry;

	for (int i = 0; i < index->indnatts; i++)
		values[i] =
			heap_getattr(tuple, index->indkey.values[i], row->tts_tupleDescriptor, &nulls[i]);
	entry = mold_index_tuple(appender->mold, values, nulls);
	entry->t_tid = row->tts_tid;
	return entry;
}

static bool
is_small(IndexTuple entry)
{
	return IndexTupleSize(entry) <= BLCKSZ / MIN_APPENDED_ENTRIES;
}

static void
add_to_page(Relation index, Page page, IndexTuple entry, OffsetNumber place)
{
	if (PageAddItem(page, (Item) entry, MAXALIGN(IndexTupleSize(entry)), place, false, false) ==
		InvalidOffsetNumber)
		elog(ERROR, "failed to add an entry to index \"%s\"", RelationGetRelationName(index));
}

/* An equal key could be nowhere but on this page, so this is the check for uniqueness too. */
static bool
follows_last_entry(Relation index, Page page, BTScanInsert key)
{
	BTPageOpaque opaque = BTPageGetOpaque(page);
	OffsetNumber last = PageGetMaxOffsetNumber(page);

	return P_ISLEAF(opaque) && P_RIGHTMOST(opaque) && !P_IGNORE(opaque) &&
		   !P_INCOMPLETE_SPLIT(opaque) && last >= P_FIRSTDATAKEY(opaque) &&
		   _bt_compare(index, key, page, last) > 0;
}

/* Adds rows up to the fill factor. Returns the entry that the page has no room for, if any. */
static IndexTuple
fill_leaf(Appender *appender, Page page)
{
	int spare = Max(BTGetTargetPageFreeSpace(appender->index), BLCKSZ / MIN_APPENDED_ENTRIES);
	int room = (int) PageGetFreeSpace(page) - spare;

	for (; appender->added < appender->count; appender->added++)
	{
		IndexTuple entry = next_entry(appender);

		if (!is_small(entry))
			return NULL;
		room -= (int) (MAXALIGN(IndexTupleSize(entry)) + sizeof(ItemIdData));
		if (room < 0)
			return entry;
		add_to_page(appender->index, page, entry, InvalidOffsetNumber);
	}
	return NULL;
}

/* Gives the leaf an upper bound below the entry. Returns false if it has no room for that. */
static bool
add_high_key(Relation index, Page page, IndexTuple next, BTScanInsert key)
{
	IndexTuple last =
		(IndexTuple) PageGetItem(page, PageGetItemId(page, PageGetMaxOffsetNumber(page)));
	IndexTuple high_key = _bt_truncate(index, last, next, key);

	if (MAXALIGN(IndexTupleSize(high_key)) > PageGetFreeSpace(page))
		return false;
	add_to_page(index, page, high_key, P_HIKEY);
	return true;
}

/* Links a new leaf to the right of "left", whose image is "full". Returns it locked. */
static Buffer
start_leaf(Appender *appender, GenericXLogState *record, Buffer left, Page full, IndexTuple first)
{
	Buffer buffer = _bt_allocbuf(appender->index, appender->table);
	Page page = GenericXLogRegisterBuffer(record, buffer, GENERIC_XLOG_FULL_IMAGE);
	BTPageOpaque links = BTPageGetOpaque(full);

	*BTPageGetOpaque(page) = (BTPageOpaqueData){
		.btpo_prev = BufferGetBlockNumber(left), .btpo_next = P_NONE, .btpo_flags = BTP_LEAF};
	links->btpo_next = BufferGetBlockNumber(buffer);
	links->btpo_flags |= BTP_INCOMPLETE_SPLIT;
	PredicateLockPageSplit(appender->index, BufferGetBlockNumber(left), links->btpo_next);
	add_to_page(appender->index, page, first, InvalidOffsetNumber);
	appender->added++;

	/* More rows get another image of this page, so they need not be in this one. */
	if (appender->count - appender->added < MIN_APPENDED_ENTRIES)
		(void) fill_leaf(appender, page);
	return buffer;
}

/* Unlocks the leaf. A NULL stack says that it has no parent, or none that searches use. */
static void
append_to_leaf(Appender *appender, Buffer leaf, BTStack stack, BTScanInsert key)
{
	Relation index = appender->index;
	GenericXLogState *record = GenericXLogStart(index);
	Page page = GenericXLogRegisterBuffer(record, leaf, GENERIC_XLOG_FULL_IMAGE);
	IndexTuple overflow = fill_leaf(appender, page);
	Buffer next = InvalidBuffer;

	if (overflow != NULL && stack != NULL && add_high_key(index, page, overflow, key))
		next = start_leaf(appender, record, leaf, page, overflow);
	if (appender->added > 0)
		(void) GenericXLogFinish(record);
	else
		GenericXLogAbort(record);
	if (!BufferIsValid(next))
	{
		_bt_relbuf(index, leaf);
		return;
	}
	_bt_relbuf(index, next);
	_bt_finish_split(index, appender->table, leaf, stack);
}

/*
 * The rows are in the table, and in the index's order with no two equal. Returns how many of the
 * first were added, which is none unless they come after all that it holds. It frees nothing.
 */
int
index_append(Relation table, Relation index, TupleTableSlot **rows, int count)
{
	Appender appender = {table, index, mold_for_index(RelationGetDescr(index)), rows, count};
	BTScanInsert key = _bt_mkscankey(index, next_entry(&appender));
	Buffer leaf;
	BTStack stack;

	key->scantid = NULL;
	stack = _bt_search(index, table, key, &leaf, BT_WRITE);
	if (!follows_last_entry(index, BufferGetPage(leaf), key))
	{
		_bt_relbuf(index, leaf);
		return 0;
	}
	CheckForSerializableConflictIn(index, NULL, BufferGetBlockNumber(leaf));
	append_to_leaf(&appender, leaf, stack, key);
	return appender.added;
}
