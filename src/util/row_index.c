/*
 * row_index.c
 *		Rows in a temporary file, to be found by a hash. Only the hashes and places are in memory.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "storage/buffile.h"
#include "utils/memutils.h"

#include "util/row_index.h"

typedef struct Entry
{
	uint32 hash;
	uint32 size;
	int64 place; /* in the file */
} Entry;

struct RowIndex
{
	BufFile *file;
	Entry *entries; /* by hash, and then by place */
	int64 count;
	int64 next;
	uint32 sought;
};

static int
compare_entries(const void *first, const void *second)
{
	const Entry *a = first;
	const Entry *b = second;

	if (a->hash != b->hash)
		return a->hash < b->hash ? -1 : 1;
	return (a->place > b->place) - (a->place < b->place);
}

RowIndex *
row_index_build(Tuplestorestate *rows, TupleTableSlot *slot, RowHasher hash, void *arg)
{
	RowIndex *index = palloc0(sizeof(RowIndex));
	int64 place = 0;

	index->file = BufFileCreateTemp(false);
	index->entries = palloc_extended(sizeof(Entry) * tuplestore_tuple_count(rows), MCXT_ALLOC_HUGE);
	tuplestore_rescan(rows);
	while (tuplestore_gettupleslot(rows, true, false, slot))
	{
		bool is_copy;
		MinimalTuple row = ExecFetchSlotMinimalTuple(slot, &is_copy);

		CHECK_FOR_INTERRUPTS();
		index->entries[index->count++] = (Entry){hash(arg, slot), row->t_len, place};
		BufFileWrite(index->file, row, row->t_len);
		place += row->t_len;
	}
	qsort(index->entries, index->count, sizeof(Entry), compare_entries);
	return index;
}

void
row_index_end(RowIndex *index)
{
	BufFileClose(index->file);
	pfree(index->entries);
	pfree(index);
}

void
row_index_search(RowIndex *index, uint32 hash)
{
	int64 high = index->count;

	index->sought = hash;
	index->next = 0;
	while (index->next < high)
	{
		int64 middle = (index->next + high) / 2;

		if (index->entries[middle].hash < hash)
			index->next = middle + 1;
		else
			high = middle;
	}
}

bool
row_index_next(RowIndex *index, TupleTableSlot *slot)
{
	const Entry *entry = &index->entries[index->next];
	MinimalTuple row;

	if (index->next == index->count || entry->hash != index->sought)
		return false;
	index->next++;
	row = palloc(entry->size);
	if (BufFileSeek(index->file, 0, entry->place, SEEK_SET) != 0 ||
		BufFileRead(index->file, row, entry->size) != entry->size)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not read from a temporary file"));
	(void) ExecStoreMinimalTuple(row, slot, true);
	return true;
}
