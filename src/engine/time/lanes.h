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

#include "util/codec.h"
#include "util/times.h"

/* The value is as the codec writes it, and empty for a whole shard. */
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
	EventTime pending;	 /* the newest in its unfinished transaction, or TIME_MIN */
	int64 quiet;		 /* for how long it has been idle */
	bool heard;			 /* in this batch */
	struct Chain *chain; /* NULL unless equal values can have other bytes */
	dlist_node node;
} Lane;

/* An idle lane is forgotten. */
typedef struct Lanes
{
	HTAB *table; /* by the bytes of the value that each lane began with */
	dlist_head all;
	List *pending;
	Lane *lowest; /* NULL if it must be looked for */
	MemoryContext context;

	/* The type of the values. The rest is set only if equal values can have different bytes. */
	Codec codec;
	HTAB *chains;
	FmgrInfo equality;
	Oid collation;
	MemoryContext scratch;
} Lanes;

/* The column is watermark_by, or NULL. */
extern void lanes_init(Lanes *lanes, Node *column);
extern void lanes_expect_shards(Lanes *lanes, int first, int nshards, const Bitmapset *retired);
extern void lanes_note(Lanes *lanes, LaneKey key, EventTime time);
extern void lanes_commit(Lanes *lanes, int shard);
extern int64 lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout);
extern Lane *lanes_lowest(Lanes *lanes);
extern void lanes_convert_times(Lanes *lanes, EventTime (*convert)(void *arg, EventTime time),
								void *arg);
extern void lanes_write(Lanes *lanes, StringInfo buffer);
extern void lanes_read(Lanes *lanes, ByteReader *reader, int encoding);

#endif
