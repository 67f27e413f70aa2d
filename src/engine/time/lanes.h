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

#include "catalog/pieces.h"
#include "util/codec.h"
#include "util/column.h"
#include "util/times.h"

/* The most rows for one call of lanes_prefetch(). */
#define LANES_PER_PREFETCH 64

/* The value is as the codec writes it, and empty for a whole shard. */
typedef struct LaneKey
{
	int32 shard;
	uint32 length;
	const char *value;
} LaneKey;

/* What a row needs comes last, next to the value. */
typedef struct Lane
{
	struct Chain *chain; /* NULL unless equal values can have other bytes */
	dlist_node node;
	int64 heard_at; /* by the idle clock: when it last had a row */
	EventTime newest;
	EventTime pending; /* the newest in its unfinished transaction, or TIME_MIN */
	LaneKey key;
	int unsaved_place; /* in Lanes.unsaved, from one; or zero */
	bool heard;		   /* since the idle clock last moved */
	bool is_forgotten; /* only the ranks still have it */
	char value[FLEXIBLE_ARRAY_MEMBER];
} Lane;

typedef struct LaneRank LaneRank;

typedef struct LaneRanks
{
	LaneRank *heap;
	int count;
	int capacity;
	int nforgotten;
} LaneRanks;

/* The saved lanes: see lanes_saved.c. */
typedef struct LaneLog
{
	PieceRange pieces;
	int64 nrecords;	  /* in the pieces */
	bool is_outdated; /* adding records cannot bring the pieces up to date */
} LaneLog;

/* An idle lane is forgotten. */
typedef struct Lanes
{
	struct lane_table_hash *table; /* by the bytes of the value that each lane began with */
	dlist_head all;				   /* in the order of heard_at */
	LaneRanks ranks;
	int64 count;
	List *shard_counts; /* how many lanes each shard has */
	List *pending;
	List *heard;
	List *unsaved;		   /* those whose last change is in no piece */
	int64 idle_clock;	   /* adds up the time in which the view had nothing to read */
	int64 forgotten_until; /* the lanes that were last heard by then have fallen idle */
	LaneLog log;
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
extern void lanes_prefetch(Lanes *lanes, int shard, const Column *values, int first, int count,
						   StringInfo scratch);
extern void lanes_note(Lanes *lanes, LaneKey key, EventTime time);
extern void lanes_commit(Lanes *lanes, int shard);
extern int64 lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout);
extern void lanes_convert_times(Lanes *lanes, EventTime (*convert)(void *arg, EventTime time),
								void *arg);

/* lane_ranks.c. The lowest lane holds the watermark back. There is none if all are idle. */
extern Lane *lanes_lowest(Lanes *lanes);
extern void ranks_init(LaneRanks *ranks);
extern void ranks_add(LaneRanks *ranks, Lane *lane);
extern void ranks_forget(LaneRanks *ranks, Lane *lane); /* which frees it, now or later */
extern void ranks_renew(LaneRanks *ranks);				/* after a lane's time has fallen */

/* For lanes_saved.c. */
extern void lane_changed(Lanes *lanes, Lane *lane);
extern Lane *lanes_restore(Lanes *lanes, LaneKey key, EventTime newest, EventTime pending,
						   int64 heard_at);
extern void lanes_end_restore(Lanes *lanes);

/* lanes_saved.c. Writing may change the table of checkpoints, so the progress must be saved too. */
extern void lanes_write(Lanes *lanes, int32 view_id, StringInfo buffer);
extern void lanes_read(Lanes *lanes, int32 view_id, ByteReader *reader, int encoding);

#endif
