/*
 * visit.c
 *		Brings work to the buckets that it concerns, and loads what it needs of those that spilled.
 */
#include "postgres.h"

#include "engine/windows/model.h"
#include "state/parts.h"

/* What to do in each bucket, in this order. Any of it may be left out. */
typedef struct Work
{
	BucketRowsVisitor visit_rows;
	bool settles; /* the rows are folded, and the bucket is brought to the watermark */
	EventTime watermark;
	void (*visit_key)(void *arg, KeyRef *key);
	uint8 mark; /* of the keys to visit; zero for all */

	/*
	 * The run's watermark is still to be reached. Evicting a bucket writes its revisions as of that
	 * watermark, and a load takes it to be at the last one. So a bucket with changes must stay
	 * loaded.
	 */
	bool is_within_run;
} Work;

static void
revise_key(void *arg, KeyRef *key)
{
	(void) ((Engine *) arg)->model->advance(arg, key);
}

void
engine_write_revisions(Engine *engine, Bucket *bucket)
{
	engine_set_step(engine, engine->counters->watermark, engine->counters->watermark);
	bucket_visit_marked(bucket, MARK_REVISED, revise_key, engine);
}

/* Revised windows are written at the end of the batch, or now if their bucket must spill. */
void
engine_release(Engine *engine, Bucket *bucket)
{
	if ((engine->is_private && !engine->store.is_scratch) ||
		store_may_stay_loaded(&engine->store, bucket))
		return;
	engine_write_revisions(engine, bucket);
	store_evict(&engine->store, bucket);
}

static inline int
group_of(const Engine *engine, const Parts *parts, uint32 row)
{
	uint32 hash = engine->rows.keys[row].hash;

	return parts ? part_of(hash, parts->count) : store_bucket_number(&engine->store, hash);
}

/* Orders the rows by part, or by bucket for NULL. Returns where each one's rows end. */
static int *
group_rows(const Engine *engine, const Parts *parts, uint32 *rows, int count)
{
	int ngroups = parts ? parts->count : list_length(engine->store.buckets);
	int *ends = palloc0(sizeof(int) * (ngroups + 1));
	uint32 *unordered;

	if (ngroups == 1 || count == 0)
	{
		ends[0] = count;
		return ends;
	}
	unordered = memcpy(palloc(sizeof(uint32) * count), rows, sizeof(uint32) * count);
	for (int i = 0; i < count; i++)
		ends[group_of(engine, parts, unordered[i]) + 1]++;
	for (int i = 1; i < ngroups; i++)
		ends[i] += ends[i - 1];
	for (int i = 0; i < count; i++)
		rows[ends[group_of(engine, parts, unordered[i])]++] = unordered[i];
	pfree(unordered);
	return ends;
}

/* Is there anything to do in a bucket or part that gets no rows? */
static inline bool
has_work(const BucketEntry *entry, const Work *work)
{
	return entry->nkeys > 0 &&
		   ((work->settles && work->watermark >= entry->due) ||
			(work->visit_key != NULL && (entry->marks & work->mark) == work->mark));
}

static void
do_work(Engine *engine, Bucket *bucket, const uint32 *rows, int count, const Work *work,
		bool releases)
{
	if (work->visit_rows != NULL)
		work->visit_rows(engine, bucket, rows, count);
	if (work->settles)
		advance_bucket(engine, bucket, work->watermark);
	if (work->visit_key != NULL)
		bucket_visit_marked(bucket, work->mark, work->visit_key, engine);
	bucket->rows_since_load += count;
	if (releases)
		engine_release(engine, bucket);
}

static bool
rows_only_add(Engine *engine, Bucket *part, const uint32 *rows, int count, EventTime watermark)
{
	for (int i = 0; i < count; i++)
	{
		KeyRef key = key_find(part, &engine->rows.keys[rows[i]], engine->layout.keys.form);

		if (!engine->model->only_adds(engine, &key, rows[i], count, watermark))
			return false;
	}
	return true;
}

/* Leaves out the rows that the part's aggregates keep, if the work will read none of them. */
static Bucket *
load_part(Engine *engine, Bucket *bucket, int number, const uint32 *rows, int count,
		  const Work *work)
{
	bool screens_with_rows = engine->careful && engine->layout.aggregates->screens != NIL;
	Bucket *part = NULL;

	if (work->settles && !has_work(&bucket->parts->entries[number], work) && !counts_rows(engine) &&
		!screens_with_rows)
		part = part_load_summary(&engine->store, bucket, number);
	if (part != NULL)
	{
		if (!has_work(&part->entry, work) &&
			rows_only_add(engine, part, rows, count, work->watermark))
			return part;
		part_close(part);
	}
	return part_load(&engine->store, bucket, number);
}

static void
work_on_parts(Engine *engine, Bucket *bucket, uint32 *rows, int count, const Work *work)
{
	const Parts *parts = bucket->parts;
	int *ends = group_rows(engine, parts, rows, count);
	bool only_rows = !has_work(&bucket->entry, work);

	for (int i = 0, first = 0; i < parts->count; first = ends[i++])
	{
		int share = ends[i] - first;

		if (share > 0 || (!only_rows && has_work(&parts->entries[i], work)))
			do_work(engine, load_part(engine, bucket, i, rows + first, share, work), rows + first,
					share, work, true);
	}
	parts_end_visit(bucket);
	pfree(ends);
}

static void
work_on_buckets(Engine *engine, uint32 *rows, int count, const Work *work)
{
	int *ends = group_rows(engine, NULL, rows, count);
	List *buckets = list_copy(engine->store.buckets);

	for (int i = 0, first = 0; i < list_length(buckets); first = ends[i++])
	{
		Bucket *bucket = list_nth(buckets, i);
		int share = ends[i] - first;
		bool releases;

		if (share == 0 && !has_work(&bucket->entry, work))
			continue;
		releases =
			!work->is_within_run || (bucket->context == NULL && work->visit_rows != fold_rows);
		if (releases && store_prefers_parts(&engine->store, bucket, share))
			work_on_parts(engine, bucket, rows + first, share, work);
		else
		{
			store_load(&engine->store, bucket);
			do_work(engine, bucket, rows + first, share, work, releases);
		}
	}
	list_free(buckets);
	pfree(ends);
}

/* Reorders the rows, and visits each bucket that has some. Call engine_settle() afterwards. */
void
engine_visit_rows(Engine *engine, uint32 *rows, int count, BucketRowsVisitor visit)
{
	work_on_buckets(engine, rows, count, &(Work){.visit_rows = visit, .is_within_run = true});
}

/* Folds the selected rows, and brings every bucket to the watermark. */
void
engine_settle(Engine *engine)
{
	Work work = {.visit_rows = fold_rows,
				 .settles = true,
				 .watermark = Min(engine->counters->watermark, engine->settle_limit)};

	work_on_buckets(engine, engine->rows.selected, engine->rows.nselected, &work);
	engine->rows.nselected = 0;
	engine->settled = work.watermark;
}

/* Visits the keys that have the mark, or all for zero. */
void
engine_visit_keys(Engine *engine, uint8 mark, void (*visit)(void *arg, KeyRef *key))
{
	uint32 no_rows[1];

	work_on_buckets(engine, no_rows, 0, &(Work){.visit_key = visit, .mark = mark});
}
