/*
 * change.h
 *		The changes other than inserts that a source delivers to a view that corrects.
 */
#ifndef WINDOWSTREAM_SOURCE_CHANGE_H
#define WINDOWSTREAM_SOURCE_CHANGE_H

#include "util/times.h"

/* The numbers are stored in the queue. */
typedef enum RowChange
{
	ROW_INSERTED,
	ROW_DELETED,
	ROW_OLD, /* an update's old version. The new one is the next row of the same batch */
	ROW_NEW
} RowChange;

static inline bool
change_removes(RowChange change)
{
	return change == ROW_DELETED || change == ROW_OLD;
}

/*
 * A change whose rows are not known one by one, such as TRUNCATE or ATTACH PARTITION. It is stored
 * byte for byte, so it must have no padding. All zero, it is no change.
 */
typedef struct BulkChange
{
	int32 removes; /* rows are known to have gone */
	int32 adds;	   /* rows may have come, or may have changed in any way */
	NameData column;
	TimeSpan values; /* that the rows have in that column, unless its name is empty */
} BulkChange;

#define UNKNOWN_CHANGES ((BulkChange){.adds = true})

static inline bool
bulk_change_is_empty(const BulkChange *change)
{
	return !change->removes && !change->adds;
}

/* Widens the first change to cover the second, unless it would then cover more than both. */
static inline bool
bulk_change_merge(BulkChange *into, const BulkChange *other)
{
	if (bulk_change_is_empty(into))
	{
		*into = *other;
		return true;
	}
	if (memcmp(into, other, offsetof(BulkChange, values)) != 0 ||
		into->values.from > other->values.until || other->values.from > into->values.until)
		return false;
	into->values.from = Min(into->values.from, other->values.from);
	into->values.until = Max(into->values.until, other->values.until);
	return true;
}

#endif
