/*
 * lanes.h
 *		The newest event time of each shard, or of each watermark_by value in it.
 */
#ifndef WINDOWSTREAM_LANES_H
#define WINDOWSTREAM_LANES_H

#include "lib/ilist.h"
#include "nodes/bitmapset.h"
#include "nodes/pg_list.h"
#include "utils/hsearch.h"

#include "util/bytes.h"
#include "util/times.h"

/* The value is empty for a whole shard. */
typedef struct LaneKey
{
	int32 shard;
	uint32 length;
	const char *value;
} LaneKey;

typedef struct Lane
{
	LaneKey key;
	EventTime newest;
	EventTime pending; /* the newest in its unfinished transaction, or TIME_MIN */
	int64 quiet;	   /* for how long it has been idle */
	bool heard;		   /* in this batch */
	dlist_node node;
} Lane;

/* An idle lane is forgotten. */
typedef struct Lanes
{
	HTAB *table;
	dlist_head all;
	List *pending;
	Lane *lowest; /* NULL if it must be looked for */
	MemoryContext context;
} Lanes;

extern void lanes_init(Lanes *lanes);
extern void lanes_expect_shards(Lanes *lanes, int first, int nshards, const Bitmapset *retired);
extern void lanes_note(Lanes *lanes, LaneKey key, EventTime time);
extern void lanes_commit(Lanes *lanes, int shard);
extern int64 lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout);
extern Lane *lanes_lowest(Lanes *lanes);
extern void lanes_write(Lanes *lanes, StringInfo buffer);
extern void lanes_read(Lanes *lanes, ByteReader *reader);

#endif
