/*
 * checkpoint.h
 *		Saves partitions to a table and loads them again. docs/formats.md gives the format.
 */
#ifndef WINDOWSTREAM_CHECKPOINT_H
#define WINDOWSTREAM_CHECKPOINT_H

#include "utils/snapshot.h"

#include "state/partition.h"

extern void checkpoint_append_changes(int32 view_id, Partition *partition);
extern void checkpoint_append_all(int32 view_id, Partition *partition, PartitionEntry **targets,
								  int ntargets);
extern void checkpoint_delete(int32 view_id, PartitionEntry *entry);
extern void checkpoint_load(int32 view_id, const PartitionEntry *entry, Snapshot snapshot,
							int encoding, Partition *into);

#endif
