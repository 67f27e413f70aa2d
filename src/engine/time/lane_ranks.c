/*
 * lane_ranks.c
 *		A binary heap that finds the lane with the lowest time.
 *
 * A lane's time only rises, so it need not be ranked anew until it has come to the top. A forgotten
 * lane also stays until then, or until most are forgotten.
 *
 * PostgreSQL's heaps would follow a pointer for each comparison, which among many lanes misses the
 * processor's cache. This one holds the times itself.
 */
#include "postgres.h"

#include "engine/time/lanes.h"

struct LaneRank
{
	EventTime time; /* the lane's newest when it took this place */
	Lane *lane;
};

static int
compare_keys(const LaneKey *a, const LaneKey *b)
{
	if (a->shard != b->shard)
		return a->shard < b->shard ? -1 : 1;
	if (a->length != b->length)
		return a->length < b->length ? -1 : 1;
	return memcmp(a->value, b->value, a->length);
}

/* Keys break ties, so that a restart finds the same lane. */
static inline bool
is_lower(const LaneRank *a, const LaneRank *b)
{
	if (likely(a->time != b->time))
		return a->time < b->time;
	return compare_keys(&a->lane->key, &b->lane->key) < 0;
}

/* Puts the lane, with its present time, at the place or below it. */
static void
sift_down(LaneRanks *ranks, int place, Lane *lane)
{
	LaneRank *heap = ranks->heap;
	LaneRank rank = {lane->newest, lane};

	for (int child; (child = 2 * place + 1) < ranks->count; place = child)
	{
		child += child + 1 < ranks->count && is_lower(&heap[child + 1], &heap[child]);
		if (!is_lower(&heap[child], &rank))
			break;
		heap[place] = heap[child];
	}
	heap[place] = rank;
}

void
ranks_init(LaneRanks *ranks)
{
	*ranks = (LaneRanks){.heap = palloc(sizeof(LaneRank)), .capacity = 1};
}

void
ranks_add(LaneRanks *ranks, Lane *lane)
{
	LaneRank rank = {lane->newest, lane};
	int place;

	if (ranks->count == ranks->capacity)
	{
		ranks->heap = repalloc_huge(ranks->heap, sizeof(LaneRank) * 2 * ranks->capacity);
		ranks->capacity *= 2;
	}
	for (place = ranks->count++; place > 0 && is_lower(&rank, &ranks->heap[(place - 1) / 2]);
		 place = (place - 1) / 2)
		ranks->heap[place] = ranks->heap[(place - 1) / 2];
	ranks->heap[place] = rank;
}

void
ranks_renew(LaneRanks *ranks)
{
	int nkept = 0;

	for (int i = 0; i < ranks->count; i++)
	{
		if (ranks->heap[i].lane->is_forgotten)
			pfree(ranks->heap[i].lane);
		else
			ranks->heap[nkept++] = ranks->heap[i];
	}
	ranks->count = nkept;
	ranks->nforgotten = 0;
	for (int i = nkept - 1; i >= 0; i--)
		sift_down(ranks, i, ranks->heap[i].lane);
}

void
ranks_forget(LaneRanks *ranks, Lane *lane)
{
	lane->is_forgotten = true;
	if (++ranks->nforgotten > ranks->count / 2)
		ranks_renew(ranks);
}

Lane *
lanes_lowest(Lanes *lanes)
{
	LaneRanks *ranks = &lanes->ranks;

	while (ranks->count > 0)
	{
		Lane *top = ranks->heap[0].lane;

		if (top->is_forgotten)
		{
			sift_down(ranks, 0, ranks->heap[--ranks->count].lane);
			ranks->nforgotten--;
			pfree(top);
		}
		else if (top->newest != ranks->heap[0].time)
			sift_down(ranks, 0, top);
		else
			return top;
	}
	return NULL;
}
