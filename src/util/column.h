/*
 * column.h
 *		One value for each row of a batch.
 */
#ifndef WINDOWSTREAM_COLUMN_H
#define WINDOWSTREAM_COLUMN_H

typedef struct Column
{
	Datum *values;
	bool *nulls;	/* always filled in */
	bool has_nulls; /* false promises that there are none */
} Column;

static inline void
column_init(Column *column, int capacity)
{
	column->values = palloc(sizeof(Datum) * capacity);
	column->nulls = palloc(sizeof(bool) * capacity);
	column->has_nulls = false;
}

static inline void
column_set(Column *column, int row, Datum value, bool isnull)
{
	column->values[row] = value;
	column->nulls[row] = isnull;
	column->has_nulls |= isnull;
}

#endif
