/*
 * parts.h
 *		Lets a few rows reach a spilled bucket without loading all of it.
 *
 * A bucket that is loaded again and again for little work is "divided": it is saved anew as "parts"
 * of about a page, by its keys' hashes. Each part has a range of piece numbers of its own, and is
 * loaded, worked on and saved as if it were a small bucket.
 *
 * Where most of a part is rows that its aggregates keep, it also has a "summary": a copy without
 * those rows. New rows that make no window fire or change are folded into the summary, and appended
 * to the part. So the rows kept earlier are not read until a window needs them.
 *
 *	piece numbers	|  0 ...	|  1M ...	|  2M ...	|  3M ...	|
 *	the bucket's id				   part 0				   part 1
 *	minus that id	 summary 0				 summary 1
 *
 * The list of parts is private to the worker, and may be forgotten at any time. Whoever lacks it
 * reads all pieces under the bucket's id, in order, as for any other bucket.
 */
#ifndef WINDOWSTREAM_STATE_PARTS_H
#define WINDOWSTREAM_STATE_PARTS_H

#include "state/store.h"

typedef struct Summary
{
	BucketEntry entry;	   /* it has no pieces if the part has no summary */
	int64 saved_with_rows; /* the part's saved bytes when it was last loaded with its rows */
} Summary;

typedef struct Parts
{
	int count;
	int64 visits;
	bool are_mostly_rows; /* as the bucket was when it was divided */
	bool lack_numbers;	  /* one has used half of its range */
	BucketEntry *entries;
	Summary *summaries; /* NULL if no aggregate appends rows */
} Parts;

/* Of a loaded bucket. */
extern bool bucket_is_mostly_rows(Bucket *bucket);
extern void bucket_divide(Store *store, Bucket *bucket, bool is_mostly_rows);

extern int parts_wanted(int64 size, int64 nkeys);
extern void parts_forget(Bucket *bucket);

/* End the work on a part with store_evict(), and the work on all parts with parts_end_visit(). */
extern Bucket *part_load(Store *store, Bucket *bucket, int number);
extern void part_save(Store *store, Bucket *part);
extern void parts_end_visit(Bucket *bucket);

/* Returns NULL if the part has no summary, or should be loaded with its rows now. */
extern Bucket *part_load_summary(Store *store, Bucket *bucket, int number);
extern void part_close(Bucket *part); /* without saving it */

#endif
