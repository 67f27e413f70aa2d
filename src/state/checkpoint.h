/*
 * checkpoint.h
 *		Saves buckets to a table and loads them again. docs/formats.md gives the format.
 */
#ifndef WINDOWSTREAM_CHECKPOINT_H
#define WINDOWSTREAM_CHECKPOINT_H

#include "utils/snapshot.h"

#include "state/bucket.h"

extern void checkpoint_append_changes(int32 view_id, Bucket *bucket);
extern void checkpoint_append_all(int32 view_id, Bucket *bucket, BucketEntry **targets,
								  int ntargets);
extern void checkpoint_delete(int32 view_id, BucketEntry *entry);
extern void checkpoint_load(int32 view_id, const BucketEntry *entry, Snapshot snapshot,
							int encoding, Bucket *into);

#endif
