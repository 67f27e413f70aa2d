/*
 * queue_source.c
 *		The source that reads a captured table's queue.
 *
 * A transaction's rows and its commit in the queue become visible together. So once this source has
 * caught up, the table under the batch's snapshot holds exactly the commits that were consumed.
 * Backfills, corrections and replace_view() rely on that.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "shmem/fail_point.h"
#include "shmem/registry.h"
#include "source/capture/trigger.h"
#include "source/queue/chunk.h"
#include "source/queue/mend.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"
#include "source/queue_source.h"
#include "util/invalidation.h"

/* How often to look whether a prepared transaction has ended: soon at first, then less. */
#define MIN_POLL_INTERVAL INT64CONST(10000)
#define MAX_POLL_INTERVAL USECS_PER_SEC

typedef struct QueueSource
{
	Source source;
	const View *view;
	Stream *stream;
	ChunkLayout *layout;
	QueuePosition position;

	uint64 signal;		 /* what stream_watch() said before the last batch */
	uint64 verified;	 /* the count of invalidations when the trigger was last found in order */
	bool caught_up;		 /* as of the last batch's snapshot */
	int64 poll_interval; /* while commits are in progress */
	bool has_goal;
	int64 goal;			/* the last commit that it covers; QUEUE_END until a batch has looked */
	bool skips;			/* the backfill has not begun, and will find all queued rows in the table */
	Snapshot snapshot;	/* during a batch */
	List *bulk_changes; /* of the chunks since the last fragment */
} QueueSource;

static uint64 invalidations;

static void
count_invalidation(Oid relation)
{
	invalidations++;
}

static void
verify_trigger(QueueSource *self)
{
	uint64 seen = invalidations;

	listen_to_relations(count_invalidation);
	trigger_verify(self->stream, self->view);
	self->verified = seen;
}

static ChunkLayout *
layout_of_inputs(const Stream *stream, const StreamReader *reader, const ViewQuery *query)
{
	ChunkLayout *layout = chunk_layout_create(reader->epoch, query->nstream_inputs);

	for (int i = 0; i < layout->ncolumns; i++)
	{
		const InputColumn *input = &query->inputs[i];
		int tag = stream_tag(stream, input->name);

		if (tag == 0)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("column \"%s\" is not captured", input->name),
					errhint("Call windowstream.repair_capture() for this view."));
		chunk_column_init(&layout->columns[i], tag, input->type);
	}
	return layout;
}

static void
check_position(const QueueSource *self, const QueueTotals *floor, Snapshot snapshot)
{
	int64 highest = self->position.highest;
	QueueTotals last;

	if (position_horizon(&self->position) < floor->number)
		report_damage("The queue is trimmed past the view's position.");
	if (highest > floor->number &&
		!queue_find_last(self->stream->id, highest, highest, snapshot, &last))
		report_damage("The queue lacks the commit at the view's position.");
}

static QueueSource *
open_at(const View *view, const ViewQuery *query, ByteReader *position, Snapshot snapshot)
{
	QueueSource *self = palloc0(sizeof(QueueSource));
	StreamReader *reader = stream_reader_find(view->id, snapshot);
	QueueTotals floor;

	self->view = view;
	self->stream = reader ? stream_find(reader->stream_id, snapshot) : NULL;
	if (self->stream == NULL || self->stream->relation != view->stream ||
		!queue_read_floor(reader->stream_id, snapshot, &floor) ||
		!queue_commits_are_loaded(snapshot))
		report_view_lacks("queue");
	if (queue_needs_mending(reader->stream_id, snapshot))
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("the view's queue was damaged by a concurrent reindex before it was dumped"),
			errhint(
				"Unless the restore is still under way, call windowstream.repair_capture() for this view."));
	self->layout = layout_of_inputs(self->stream, reader, query);
	self->position =
		position ? position_read(position) : position_at(Max(reader->start, floor.number));
	check_position(self, &floor, snapshot);
	self->source = (Source){.methods = &queue_source_methods, .nshards = 1, .poll_at = TIME_MAX};
	return self;
}

/* A crash empties such a table, and no trigger sees that. */
static bool
has_unlogged_part(Oid table)
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(table, NoLock, NULL))
	{
		HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(lfirst_oid(cell)));

		if (tuple && ((Form_pg_class) GETSTRUCT(tuple))->relpersistence == RELPERSISTENCE_UNLOGGED)
			return true;
	}
	return false;
}

static Source *
queue_open(const View *view, const ViewQuery *query, ByteReader *position)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	QueueSource *self = open_at(view, query, position, snapshot);

	UnregisterSnapshot(snapshot);
	verify_trigger(self);
	self->skips = position == NULL && source_wants_backfill(view, query);
	self->layout->reads_changes = view_corrects(view);
	self->source.lost_changes =
		view_corrects(view) && position != NULL && has_unlogged_part(view->stream);
	return &self->source;
}

/* The trigger is not checked: a view whose capture was disabled is one that needs repair. */
Source *
queue_peek(const View *view, const ViewQuery *query, ByteReader *position)
{
	QueueSource *self = open_at(view, query, position, GetActiveSnapshot());

	self->snapshot = GetActiveSnapshot();
	return &self->source;
}

static bool
queue_poll(Source *source)
{
	QueueSource *self = (QueueSource *) source;
	uint64 signal = stream_watch(self->view->stream);

	if (signal != self->signal)
		self->poll_interval = 0;
	if (signal != self->signal ||
		(source->poll_at != TIME_MAX && source->poll_at <= GetCurrentTimestamp()))
		self->caught_up = false;
	self->signal = signal;
	return !self->caught_up || self->has_goal || self->verified != invalidations;
}

static void
queue_begin(Source *source)
{
	QueueSource *self = (QueueSource *) source;
	QueueTotals last = {.number = self->position.highest};

	if (self->verified != invalidations)
		verify_trigger(self);
	self->snapshot = RegisterSnapshot(GetActiveSnapshot());
	self->caught_up = false;
	source->transactions = 0;
	if (self->has_goal && self->goal == QUEUE_END)
	{
		(void) queue_find_last(self->stream->id, last.number + 1, QUEUE_END, self->snapshot, &last);
		self->goal = last.number;
	}
}

/* Moves the position up to a visible commit. Those skipped are in progress, or aborted for good. */
static void
pass_to(QueueSource *self, const QueuedCommit *visible)
{
	QueuePosition *position = &self->position;
	int64 number = visible->totals.number;

	if (unlikely(number > position->highest + 1))
	{
		QueueScan scan;
		QueuedCommit commit;

		if (visible->follows_commit)
			ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
					errmsg("the view's queue lacks a committed transaction"),
					errhint("Run REINDEX TABLE windowstream.queue_commits. If that does not help, "
							"drop the view with keep_results and create it again."));
		commit_scan_begin(&scan, self->stream->id, position->highest + 1, number - 1, NULL);
		while (commit_scan_next(&scan, ForwardScanDirection, &commit))
			position_add_pending(position, commit.totals.number);
		queue_scan_end(&scan);
	}
	position->highest = number;
}

/* Returns whether the chunk has rows of a kind that the view takes. */
static bool
read_chunk(QueueSource *self, Datum chunk, RowBatch *batch)
{
	ChunkSummary summary = chunk_read(chunk, self->layout, batch);

	self->source.updates += summary.changes.counts[CHANGE_UPDATE];
	self->source.deletes += summary.changes.counts[CHANGE_DELETE];
	self->source.truncates += summary.changes.counts[CHANGE_TRUNCATE];
	if (self->layout->reads_changes && !bulk_change_is_empty(&summary.changes.bulk))
		self->bulk_changes =
			lappend(self->bulk_changes,
					memcpy(palloc(sizeof(BulkChange)), &summary.changes.bulk, sizeof(BulkChange)));
	return summary.has_rows;
}

/* True if all the parts are in, and there is room for the last chunk. */
static bool
read_parts(QueueSource *self, const QueuedCommit *commit, RowBatch *batch)
{
	int64 *next_part = &self->position.next_part;
	QueueScan scan;

	if (*next_part > commit->nparts)
		report_damage("The view's position is past the end of a transaction.");
	part_scan_begin(&scan, commit->spool, *next_part, self->snapshot);
	for (; *next_part < commit->nparts && batch_has_room(batch); (*next_part)++)
	{
		CHECK_FOR_INTERRUPTS();
		(void) read_chunk(self, part_scan_require(&scan, *next_part), batch);
	}
	queue_scan_end(&scan);
	return batch_has_room(batch);
}

/*
 * Adds one fragment to a batch that has room. The commit stays current if it did not all fit. A
 * transaction with nothing for the view adds no fragment, since its stream is still idle.
 */
static void
read_commit(QueueSource *self, const QueuedCommit *commit, RowBatch *batch)
{
	QueuePosition *position = &self->position;
	bool ends = commit->nparts == 0 || read_parts(self, commit, batch);
	bool has_rows = commit->nparts > 0;

	if (ends)
	{
		has_rows |= read_chunk(self, commit->chunk, batch);
		position->next_part = 0;
		self->source.transactions++;
	}
	position->current = ends ? 0 : commit->totals.number;
	if (!has_rows && self->bulk_changes == NIL)
	{
		/* So that the batch fills up some time. */
		batch->bytes += sizeof(QueuedCommit);
		return;
	}
	batch_add_fragment(batch, (Fragment){.ends_transaction = ends,
										 .committed_at = commit->committed_at,
										 .watermark = TIME_MIN,
										 .bulk_changes = self->bulk_changes});
	self->bulk_changes = NIL;
}

/* False if the snapshot does not see it. */
static bool
read_numbered_commit(QueueSource *self, int64 number, RowBatch *batch)
{
	QueueScan scan;
	QueuedCommit commit;
	bool visible;

	commit_scan_begin(&scan, self->stream->id, number, number, self->snapshot);
	visible = commit_scan_next(&scan, ForwardScanDirection, &commit);
	if (visible)
		read_commit(self, &commit, batch);
	queue_scan_end(&scan);
	return visible;
}

static bool
any_commit_exists(const QueueSource *self, int64 first, int64 last)
{
	QueueTotals found;

	return queue_find_last(self->stream->id, first, last, NULL, &found);
}

/* Reads what is left below the highest commit. False if the batch filled up first. */
static bool
read_earlier_commits(QueueSource *self, RowBatch *batch)
{
	QueuePosition *position = &self->position;
	int index = 0;

	if (position->current != 0 && batch_has_room(batch) &&
		!read_numbered_commit(self, position->current, batch))
		report_damage("The queue lacks a transaction that the view has begun to read.");
	while (index < position->npending && batch_has_room(batch))
	{
		int64 number = position->pending[index];

		if (read_numbered_commit(self, number, batch) || !any_commit_exists(self, number, number))
			position_remove_pending(position, index);
		else
			index++;
	}
	return batch_has_room(batch);
}

/* Without a batch it only moves the position. False if the batch filled up before the end. */
static bool
read_new_commits(QueueSource *self, RowBatch *batch)
{
	QueueScan scan;
	QueuedCommit commit;
	bool more = true;

	commit_scan_begin(&scan, self->stream->id, self->position.highest + 1, QUEUE_END,
					  self->snapshot);
	while ((batch == NULL || batch_has_room(batch)) &&
		   (more = commit_scan_next(&scan, ForwardScanDirection, &commit)))
	{
		CHECK_FOR_INTERRUPTS();
		pass_to(self, &commit);
		if (batch != NULL)
			read_commit(self, &commit, batch);
	}
	queue_scan_end(&scan);
	return !more;
}

static bool
queue_read(Source *source, RowBatch *batch)
{
	QueueSource *self = (QueueSource *) source;

	if (self->caught_up || !batch_has_room(batch))
		return !self->caught_up;
	if (self->skips)
		self->caught_up = read_new_commits(self, NULL);
	else if (read_earlier_commits(self, batch))
	{
		self->caught_up = read_new_commits(self, batch);
		if (self->position.current == 0 && self->position.highest >= self->goal)
			self->has_goal = false;
		fail_point("queue.read");
	}
	self->skips = false;
	if (self->caught_up)
		self->has_goal = false;
	return !self->caught_up;
}

static void
queue_end(Source *source, StringInfo position)
{
	QueueSource *self = (QueueSource *) source;

	UnregisterSnapshot(self->snapshot);
	position_write(&self->position, position);

	source->poll_at = TIME_MAX;
	if (self->caught_up && (self->position.npending > 0 ||
							any_commit_exists(self, self->position.highest + 1, QUEUE_END)))
	{
		self->poll_interval = Min(MAX_POLL_INTERVAL, MIN_POLL_INTERVAL + self->poll_interval * 2);
		source->poll_at = GetCurrentTimestamp() + self->poll_interval;
	}
}

static void
queue_set_goal(Source *source)
{
	QueueSource *self = (QueueSource *) source;

	self->has_goal = true;
	self->goal = QUEUE_END;
}

static bool
queue_goal_reached(Source *source)
{
	return !((QueueSource *) source)->has_goal;
}

const SourceMethods queue_source_methods = {.open = queue_open,
											.poll = queue_poll,
											.begin = queue_begin,
											.read = queue_read,
											.end = queue_end,
											.set_goal = queue_set_goal,
											.goal_reached = queue_goal_reached};
