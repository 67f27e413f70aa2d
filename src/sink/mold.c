/*
 * mold.c
 *		Makes tuples quickly where all have the same size: no column is null or passed by reference.
 *
 * PostgreSQL works out each tuple's size and padding anew, which costs more than computing a
 * result. A mold has it make one tuple of zeros, and stores the values in copies of that.
 */
#include "postgres.h"

#include "access/htup_details.h"

#include "sink/mold.h"

typedef struct MoldedColumn
{
	int offset; /* from the start of the blank */
	int length;
} MoldedColumn;

struct TupleMold
{
	TupleDesc type;
	char *blank; /* NULL if the tuples' sizes differ */
	Size size;
	MoldedColumn columns[FLEXIBLE_ARRAY_MEMBER];
};

static bool
are_all_by_value(TupleDesc columns)
{
	for (int i = 0; i < columns->natts; i++)
	{
		if (!TupleDescAttr(columns, i)->attbyval)
			return false;
	}
	return true;
}

static TupleMold *
create_mold(TupleDesc columns)
{
	TupleMold *mold = palloc0(offsetof(TupleMold, columns) + sizeof(MoldedColumn) * columns->natts);

	mold->type = columns;
	return mold;
}

static void
set_blank(TupleMold *mold, void *blank, Size size, Size offset)
{
	mold->blank = blank;
	mold->size = size;
	for (int i = 0; i < mold->type->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(mold->type, i);

		offset = att_align_nominal(offset, column->attalign);
		mold->columns[i] = (MoldedColumn){(int) offset, column->attlen};
		offset += column->attlen;
	}
}

TupleMold *
mold_for_heap(TupleDesc columns)
{
	TupleMold *mold = create_mold(columns);
	HeapTuple blank;

	if (!are_all_by_value(columns))
		return mold;
	blank =
		heap_form_tuple(columns, palloc0(sizeof(Datum) * columns->natts), palloc0(columns->natts));
	set_blank(mold, blank, HEAPTUPLESIZE + blank->t_len, HEAPTUPLESIZE + blank->t_data->t_hoff);
	return mold;
}

TupleMold *
mold_for_index(TupleDesc columns)
{
	TupleMold *mold = create_mold(columns);
	IndexTuple blank;

	if (!are_all_by_value(columns))
		return mold;
	blank =
		index_form_tuple(columns, palloc0(sizeof(Datum) * columns->natts), palloc0(columns->natts));
	set_blank(mold, blank, IndexTupleSize(blank), IndexInfoFindDataOffset(blank->t_info));
	return mold;
}

/* Returns NULL if the values do not fit the mold. */
static inline void *
cast(const TupleMold *mold, const Datum *values, const bool *nulls)
{
	int ncolumns = mold->type->natts;
	char *tuple;

	if (mold->blank == NULL || memchr(nulls, true, ncolumns) != NULL)
		return NULL;
	tuple = memcpy(palloc(mold->size), mold->blank, mold->size);
	for (int i = 0; i < ncolumns; i++)
		store_att_byval(tuple + mold->columns[i].offset, values[i], mold->columns[i].length);
	return tuple;
}

HeapTuple
mold_heap_tuple(const TupleMold *mold, Datum *values, bool *nulls)
{
	HeapTuple tuple = cast(mold, values, nulls);

	if (tuple == NULL)
		return heap_form_tuple(mold->type, values, nulls);
	tuple->t_data = (HeapTupleHeader) ((char *) tuple + HEAPTUPLESIZE);
	return tuple;
}

IndexTuple
mold_index_tuple(const TupleMold *mold, Datum *values, bool *nulls)
{
	IndexTuple tuple = cast(mold, values, nulls);

	return tuple != NULL ? tuple : index_form_tuple(mold->type, values, nulls);
}
