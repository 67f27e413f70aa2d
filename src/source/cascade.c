/*
 * cascade.c
 *		The source that reads another view's closed windows.
 *
 * A closed window never changes, and none appears at or before closed_until. So the position is
 * a window_end, and the parent's result table is read in that order: see parent_scan.c.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/index.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/progress.h"
#include "catalog/tables.h"
#include "compat.h"
#include "query/statement.h"
#include "shmem/fail_point.h"
#include "shmem/registry.h"
#include "sink/leaves.h"
#include "source/cascade.h"
#include "source/parent_scan.h"
#include "source/queue/stream.h"

#define INDEX_SUFFIX "cascade"

typedef struct CascadeSource
{
	Source source;
	const View *view;
	const ViewQuery *query;
	int32 parent_id;
	WindowSpec *parent_window; /* only if the parent is partitioned */
	EventTime position;		   /* the windows that end by this time are consumed */
	uint64 signal;
	bool caught_up;
	bool has_begun; /* until then the view lacks even the watermark of its starting position */
	bool has_goal;
	bool goal_is_fixed;
	EventTime goal;

	/* During a batch. */
	EventTime closed_until;
	ParentScan *scan;
} CascadeSource;

static void
create_index(Oid parent, const char *parent_name)
{
	IndexStmt *statement = makeNode(IndexStmt);
	IndexElem *column = makeNode(IndexElem);

	column->name = "window_end";
	statement->idxname =
		ChooseRelationName(parent_name, NULL, INDEX_SUFFIX, get_rel_namespace(parent), false);
	statement->accessMethod = DEFAULT_INDEX_TYPE;
	statement->indexParams = list_make1(column);
	statement->idxcomment = "lets the views that read this one find its closed windows";
	(void) DefineIndex(parent, statement, InvalidOid, InvalidOid, InvalidOid, -1, false, false,
					   false, false, true);
	CommandCounterIncrement();
}

static EventTime
parent_closed_until(int32 parent_id, Snapshot snapshot)
{
	Progress *progress = progress_read(parent_id, snapshot);

	if (progress == NULL)
		report_view_lacks("parent");
	return progress->counters.closed_until;
}

View *
cascade_parent(const View *view)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	View *parent = view_find(view->stream, snapshot);

	UnregisterSnapshot(snapshot);
	if (parent == NULL)
		report_view_lacks("parent");
	return parent;
}

void
cascade_prepare_parent(const View *view)
{
	LockRelationOid(cascade_parent(view)->definition, VIEW_CHANGE_LOCK);
	if (!parent_is_indexed(view->stream))
		create_index(view->stream, get_rel_name(view->stream));
}

void
cascade_attach(const View *view, const ViewQuery *query)
{
	StreamReader reader = {.view_id = view->id, .start = TIME_MIN};

	cascade_prepare_parent(view);
	if (stream_reader_find(view->id, NULL) != NULL)
		return;
	if (!view->options.backfill)
		reader.start = parent_closed_until(cascade_parent(view)->id, NULL);
	stream_reader_store(&reader);
}

/* The index stays with the parent: queries by window_end may have come to rely on it. */
void
cascade_detach(const View *view)
{
	stream_reader_delete(view->id);
}

static EventTime
read_position(ByteReader *reader)
{
	EventTime position;

	read_field(reader, position);
	return position;
}

static EventTime
starting_position(const View *view)
{
	StreamReader *reader = stream_reader_find(view->id, NULL);

	if (reader == NULL)
		report_view_lacks("starting position");
	return reader->start;
}

List *
cascade_conditions(const View *view, ByteReader *position, bool since_start)
{
	Oid type = result_has_time_zone(view->stream) ? TIMESTAMPTZOID : TIMESTAMPOID;
	EventTime start = starting_position(view);

	return list_make1(psprintf("window_end > %s AND window_end <= %s",
							   time_literal(type, since_start ? start : TIME_MIN),
							   time_literal(type, position ? read_position(position) : start)));
}

/* A session that starts within a gap of the parent's lost rows may have begun among them. */
EventTime
cascade_whole_from(const View *view, ViewQuery *query, Snapshot snapshot)
{
	WindowSpec *window = &query->window;
	EventTime lost_until;
	EventTime from;

	if (view->source != SOURCE_CASCADE)
		return TIME_MIN;
	lost_until =
		progress_lost_until(&progress_require(cascade_parent(view)->id, snapshot)->counters);
	from = time_add(lost_until, query_constant_gap(query));

	/* None crosses into the next period, which a follower keeps its parent's rows from. */
	if (view->follows_parent && from > lost_until && from <= window->max_time)
		from = Min(from, window_first_ending_after(window, lost_until - 1).end);
	return from;
}

static Source *
cascade_open(const View *view, const ViewQuery *query, ByteReader *position)
{
	CascadeSource *self = palloc0(sizeof(CascadeSource));

	self->source = (Source){.methods = &cascade_source_methods, .nshards = 1, .poll_at = TIME_MAX};
	self->view = view;
	self->has_begun = position != NULL;
	self->query = query;
	self->parent_id = cascade_parent(view)->id;
	if (result_is_partitioned(view->stream))
		self->parent_window = &query_load_window(cascade_parent(view))->window;
	self->position = position ? read_position(position) : starting_position(view);
	return &self->source;
}

static bool
cascade_poll(Source *source)
{
	CascadeSource *self = (CascadeSource *) source;
	uint64 signal = stream_watch(self->view->stream);

	if (signal != self->signal)
		self->caught_up = false;
	self->signal = signal;
	return !self->caught_up || self->has_goal;
}

static void
begin_scan(CascadeSource *self)
{
	EventTime first_start = self->parent_window
								? window_first_time_after(self->parent_window, self->position)
								: TIME_MIN;

	self->scan = parent_scan_begin(self->view->stream, self->query, first_start, self->position,
								   self->closed_until);
}

static void
cascade_begin(Source *source)
{
	CascadeSource *self = (CascadeSource *) source;

	self->closed_until = parent_closed_until(self->parent_id, GetActiveSnapshot());
	self->caught_up = self->has_begun && self->closed_until <= self->position;
	self->has_begun = true;
	if (self->has_goal && !self->goal_is_fixed)
	{
		self->goal = self->closed_until;
		self->goal_is_fixed = true;
	}
	if (!self->caught_up)
		begin_scan(self);
}

/* Adds the rows that share the next window_end. False if the batch cannot hold them all. */
static bool
read_one_end(CascadeSource *self, RowBatch *batch)
{
	EventTime end = parent_scan_next_end(self->scan);

	do
	{
		if (batch->nrows == batch->capacity || batch->bytes >= batch->max_bytes)
			return false;
		CHECK_FOR_INTERRUPTS();
		parent_scan_take_row(self->scan, batch);
	} while (parent_scan_next_end(self->scan) == end);
	self->position = end;
	return true;
}

/*
 * The position is a window_end, so a batch cannot end among the rows of one. If such rows overflow
 * a run, the next run takes only their remainder, which lets the batch end there.
 */
static bool
cascade_read(Source *source, RowBatch *batch)
{
	CascadeSource *self = (CascadeSource *) source;
	bool ran_over = source->must_continue;

	if (self->caught_up || !batch_has_room(batch))
		return !self->caught_up;
	while (parent_scan_next_end(self->scan) != TIME_MAX && batch_has_room(batch))
	{
		source->must_continue = !read_one_end(self, batch);
		if (ran_over)
			break;
	}
	self->caught_up = parent_scan_next_end(self->scan) == TIME_MAX;
	if (self->caught_up)
		self->position = self->closed_until;
	fail_point("cascade.read");
	batch_add_fragment(batch, (Fragment){.ends_transaction = !source->must_continue,
										 .committed_at = clock_now(),
										 .watermark = self->position});
	return !self->caught_up;
}

static void
cascade_end(Source *source, StringInfo position)
{
	CascadeSource *self = (CascadeSource *) source;

	if (self->scan != NULL)
		parent_scan_end(self->scan);
	self->scan = NULL;
	if (self->goal_is_fixed && self->position >= self->goal)
		self->has_goal = false;
	write_field(position, self->position);
}

static void
cascade_set_goal(Source *source)
{
	CascadeSource *self = (CascadeSource *) source;

	self->has_goal = true;
	self->goal_is_fixed = false;
}

static bool
cascade_goal_reached(Source *source)
{
	return !((CascadeSource *) source)->has_goal;
}

const SourceMethods cascade_source_methods = {.open = cascade_open,
											  .poll = cascade_poll,
											  .begin = cascade_begin,
											  .read = cascade_read,
											  .end = cascade_end,
											  .set_goal = cascade_set_goal,
											  .goal_reached = cascade_goal_reached};
