/*
 * lanes.c
 *		The newest event time of each shard, or of each watermark_by value in it.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "engine/lanes.h"

#define lane_at(iterator) dlist_container(Lane, node, (iterator).cur)

static uint32
hash_key(const void *key, Size size)
{
	const LaneKey *lane = key;

	return hash_bytes((const unsigned char *) lane->value, (int) lane->length) + lane->shard;
}

static int
compare_keys(const void *a, const void *b, Size size)
{
	const LaneKey *left = a;
	const LaneKey *right = b;

	return left->shard != right->shard || left->length != right->length ||
		   memcmp(left->value, right->value, left->length) != 0;
}

void
lanes_init(Lanes *lanes)
{
	HASHCTL info = {.keysize = sizeof(LaneKey),
					.entrysize = sizeof(Lane),
					.hash = hash_key,
					.match = compare_keys,
					.hcxt = CurrentMemoryContext};

	*lanes = (Lanes){.table = hash_create("windowstream lanes", 8, &info,
										  HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT),
					 .context = CurrentMemoryContext};
	dlist_init(&lanes->all);
}

static void
forget(Lanes *lanes, Lane *lane)
{
	char *value = unconstify(char *, lane->key.value);

	lanes->pending = list_delete_ptr(lanes->pending, lane);
	dlist_delete(&lane->node);
	(void) hash_search(lanes->table, &lane->key, HASH_REMOVE, NULL);
	pfree(value);
	lanes->lowest = NULL;
}

static Lane *
enter(Lanes *lanes, LaneKey key)
{
	bool found;
	Lane *lane = hash_search(lanes->table, &key, HASH_ENTER, &found);
	Lane *stand_in;

	if (found)
		return lane;
	key.value = memcpy(MemoryContextAlloc(lanes->context, key.length), key.value, key.length);
	*lane = (Lane){.key = key, .newest = TIME_MIN, .pending = TIME_MIN};
	dlist_push_tail(&lanes->all, &lane->node);
	lanes->lowest = NULL;

	/* A shard's first value takes over from the lane that held its place. */
	stand_in = hash_search(lanes->table, &(LaneKey){key.shard, 0, ""}, HASH_FIND, NULL);
	if (stand_in != NULL && stand_in != lane)
		forget(lanes, stand_in);
	return lane;
}

/* Has each shard from the first on hold the watermark, until it sends a row or is idle. */
void
lanes_expect_shards(Lanes *lanes, int first, int nshards, const Bitmapset *retired)
{
	Bitmapset *present = NULL;
	dlist_mutable_iter iterator;

	if (first >= nshards && bms_is_empty(retired))
		return;
	dlist_foreach_modify(iterator, &lanes->all)
	{
		present = bms_add_member(present, lane_at(iterator)->key.shard);
		if (bms_is_member(lane_at(iterator)->key.shard, retired))
			forget(lanes, lane_at(iterator));
	}
	for (int shard = first; shard < nshards; shard++)
	{
		if (!bms_is_member(shard, present) && !bms_is_member(shard, retired))
			(void) enter(lanes, (LaneKey){shard, 0, ""});
	}
}

static void
set_pending(Lanes *lanes, Lane *lane, EventTime time)
{
	if (lane->pending == TIME_MIN && time != TIME_MIN)
	{
		MemoryContext previous = MemoryContextSwitchTo(lanes->context);

		lanes->pending = lappend(lanes->pending, lane);
		MemoryContextSwitchTo(previous);
	}
	lane->pending = Max(lane->pending, time);
}

/* The time counts once its transaction ends. */
void
lanes_note(Lanes *lanes, LaneKey key, EventTime time)
{
	Lane *lane = enter(lanes, key);

	lane->heard = true;
	set_pending(lanes, lane, time);
}

void
lanes_commit(Lanes *lanes, int shard)
{
	for (int i = list_length(lanes->pending) - 1; i >= 0; i--)
	{
		Lane *lane = list_nth(lanes->pending, i);

		if (lane->key.shard != shard)
			continue;
		lane->newest = Max(lane->newest, lane->pending);
		lane->pending = TIME_MIN;
		lanes->pending = list_delete_nth_cell(lanes->pending, i);
		if (lane == lanes->lowest)
			lanes->lowest = NULL;
	}
}

/* Ends a batch, before which so much idle time passed. Returns how soon the next lane times out. */
int64
lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout)
{
	int64 soonest = PG_INT64_MAX;
	dlist_mutable_iter iterator;

	dlist_foreach_modify(iterator, &lanes->all)
	{
		Lane *lane = lane_at(iterator);

		lane->quiet = lane->heard || lane->pending != TIME_MIN ? 0 : lane->quiet + elapsed;
		lane->heard = false;
		if (lane->quiet >= Max(timeout, 1) && elapsed > 0)
			forget(lanes, lane);
		else
			soonest = Min(soonest, timeout - lane->quiet);
	}
	return soonest;
}

/* NULL if all are idle. */
Lane *
lanes_lowest(Lanes *lanes)
{
	dlist_iter iterator;

	if (lanes->lowest != NULL)
		return lanes->lowest;
	dlist_foreach(iterator, &lanes->all)
	{
		if (lanes->lowest == NULL || lane_at(iterator)->newest < lanes->lowest->newest)
			lanes->lowest = lane_at(iterator);
	}
	return lanes->lowest;
}

void
lanes_write(Lanes *lanes, StringInfo buffer)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &lanes->all)
	{
		Lane *lane = lane_at(iterator);

		write_field(buffer, lane->key.shard);
		write_field(buffer, lane->key.length);
		write_bytes(buffer, lane->key.value, lane->key.length);
		write_field(buffer, lane->newest);
		write_field(buffer, lane->pending);
		write_field(buffer, lane->quiet);
	}
}

void
lanes_read(Lanes *lanes, ByteReader *reader)
{
	while (!reader_at_end(reader))
	{
		LaneKey key;
		EventTime pending;
		Lane *lane;

		read_field(reader, key.shard);
		read_field(reader, key.length);
		key.value = read_bytes(reader, key.length);
		if (key.shard < 0 || key.shard > PG_UINT16_MAX)
			report_damage("A watermark belongs to no shard.");
		lane = enter(lanes, key);
		read_field(reader, lane->newest);
		read_field(reader, pending);
		read_field(reader, lane->quiet);
		set_pending(lanes, lane, pending);
	}
}
