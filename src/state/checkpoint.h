/*
 * checkpoint.h
 *		Saves buckets to a table and loads them again. docs/formats.md gives the format.
 */
#ifndef WINDOWSTREAM_CHECKPOINT_H
#define WINDOWSTREAM_CHECKPOINT_H

#include "common/hashfn.h"
#include "utils/snapshot.h"

#include "state/bucket.h"

/* How many piece numbers a part has. A bucket's numbers have no gap that is smaller. */
#define PIECE_RANGE ((int64) 1 << 20)

/* Where all of a bucket's keys go. */
typedef enum Distribution
{
	SAVE_HEIRS, /* to a power of two of buckets, by further bits of the hash */
	SAVE_PARTS,
	SAVE_SUMMARIES /* as for parts, but without the appended blobs */
} Distribution;

/* Mixes the hash, whose low bits choose the bucket and whose high bits a place in its index. */
static inline int
part_of(uint32 hash, int nparts)
{
	return (int) ((uint64) murmurhash32(hash) * nparts >> 32);
}

extern void checkpoint_append_changes(int32 view_id, Bucket *bucket);
extern void checkpoint_append_all(int32 view_id, Bucket *bucket);
extern void checkpoint_distribute(int32 view_id, Bucket *bucket, BucketEntry **targets,
								  int ntargets, Distribution distribution);
extern void checkpoint_delete(int32 view_id, BucketEntry *entry);
extern void checkpoint_delete_bucket(int32 view_id, BucketEntry *entry);
extern void checkpoint_load(int32 view_id, const BucketEntry *entry, Snapshot snapshot,
							int encoding, Bucket *into);

#endif
