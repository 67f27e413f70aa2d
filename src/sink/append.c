/*
 * append.c
 *		Adds entries to the right end of a B-tree, a page at a time.
 *
 * Fired windows nearly always sort after all that the result table holds, and inserting them one
 * by one, each with a search and a WAL record, would be the largest cost of a view with many keys.
 * This only fills the last leaf. Everything else, splitting it included, is left to the B-tree.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/nbtree.h"
#include "access/xloginsert.h"
#include "miscadmin.h"
#include "storage/predicate.h"

#include "compat.h"
#include "sink/append.h"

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
form_entry(Relation index, TupleTableSlot *row)
{
	HeapTuple tuple = ExecFetchSlotHeapTuple(row, false, NULL);
	Datum values[INDEX_MAX_KEYS];
	bool nulls[INDEX_MAX_KEYS];
	IndexTuple entry;

	for (int i = 0; i < IndexRelationGetNumberOfAttributes(index); i++)
		values[i] = heap_getattr(tuple, index->rd_index->indkey.values[i], row->tts_tupleDescriptor,
								 &nulls[i]);
	entry = index_form_tuple(RelationGetDescr(index), values, nulls);
	entry->t_tid = row->tts_tid;
	return entry;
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

/* Fills a private copy of the page. Returns how many of the rows it took. */
static int
fill_page(Relation index, Page page, TupleTableSlot **rows, int count)
{
	for (int i = 0; i < count; i++)
	{
		IndexTuple entry = form_entry(index, rows[i]);
		Size size = MAXALIGN(IndexTupleSize(entry));

		if (size > BLCKSZ / MIN_APPENDED_ENTRIES || size > PageGetFreeSpace(page))
			return i;
		if (PageAddItem(page, (Item) entry, size, InvalidOffsetNumber, false, false) ==
			InvalidOffsetNumber)
			elog(ERROR, "failed to add an entry to index \"%s\"", RelationGetRelationName(index));
	}
	return count;
}

/*
 * The rows are in the table, and in the index's order with no two equal. Returns how many of the
 * first were added, which is none unless they come after all that it holds. It frees nothing.
 */
int
index_append(Relation index, TupleTableSlot **rows, int count)
{
	BTScanInsert key = _bt_mkscankey(index, form_entry(index, rows[0]));
	Buffer buffer = _bt_get_endpoint(index, 0, true);
	PGAlignedBlock copy;
	int added = 0;

	if (!BufferIsValid(buffer))
		return 0;
	key->scantid = NULL;
	_bt_unlockbuf(index, buffer);
	_bt_lockbuf(index, buffer, BT_WRITE);
	if (follows_last_entry(index, BufferGetPage(buffer), key))
		added = fill_page(index, memcpy(copy.data, BufferGetPage(buffer), BLCKSZ), rows, count);
	if (added > 0)
	{
		CheckForSerializableConflictIn(index, NULL, BufferGetBlockNumber(buffer));
		START_CRIT_SECTION();
		memcpy(BufferGetPage(buffer), copy.data, BLCKSZ);
		MarkBufferDirty(buffer);
		if (RelationNeedsWAL(index))
			log_newpage_buffer(buffer, true);
		END_CRIT_SECTION();
	}
	_bt_relbuf(index, buffer);
	return added;
}
