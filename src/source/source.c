/*
 * source.c
 *		Finds the code for a view's kind of source.
 */
#include "postgres.h"

#include "source/capture/attach.h"
#include "source/capture/capture.h"
#include "source/capture/late_triggers.h"
#include "source/cascade.h"
#include "source/logical/logical.h"
#include "source/queue/position.h"
#include "source/queue/trim.h"
#include "source/queue_source.h"
#include "source/start.h"

typedef struct Kind
{
	const SourceMethods *methods;
	void (*attach)(const View *view, const ViewQuery *query);
	void (*detach)(const View *view);
} Kind;

static const Kind kinds[] = {
	[SOURCE_TABLE] = {&queue_source_methods, capture_attach, capture_detach},
	[SOURCE_LOGICAL] = {&logical_source_methods, logical_attach, logical_detach},
	[SOURCE_CASCADE] = {&cascade_source_methods, cascade_attach, cascade_detach},
};

/* A view that follows its parent's changes captures them from the result, as from any table. */
static const Kind *
kind_of(const View *view)
{
	return &kinds[view->follows_parent ? SOURCE_TABLE : view->source];
}

void
source_attach(const View *view, const ViewQuery *query)
{
	if (view->follows_parent)
		cascade_prepare_parent(view);
	kind_of(view)->attach(view, query);
}

void
source_detach(const View *view)
{
	kind_of(view)->detach(view);
}

void
source_note_bulk_change(const View *view, const BulkChange *change)
{
	if (view_is_captured(view))
		capture_bulk_change(stream_reader_find(view->id, NULL), change);
	else
		logical_bulk_change(view, change);
}

/* NULL until a batch has saved one. */
static ByteReader *
saved_position(const Progress *progress)
{
	ByteReader *position;

	if (progress->position == 0)
		return NULL;
	position = palloc(sizeof(ByteReader));
	*position = sealed_read(progress->position, FORMAT_POSITION, NULL);
	return position;
}

Source *
source_open(const View *view, const ViewQuery *query, const Progress *progress)
{
	return kind_of(view)->methods->open(view, query, saved_position(progress));
}

/* A slot has no position until the worker has made it. */
Datum
source_first_position(const View *view, EventTime parent_until)
{
	StringInfo bytes = makeStringInfo();

	sealed_begin(bytes);
	if (view_is_captured(view))
	{
		QueuePosition position = position_at(stream_reader_find(view->id, NULL)->start);

		position_write(&position, bytes);
	}
	else if (view->source == SOURCE_CASCADE)
		write_field(bytes, parent_until);
	return sealed_close(bytes, FORMAT_POSITION);
}

Source *
source_peek(const View *view, const ViewQuery *query, const Progress *progress)
{
	return view_is_captured(view) ? queue_peek(view, query, saved_position(progress)) : NULL;
}

List *
source_conditions(const View *view, const ViewQuery *query, const Progress *progress,
				  bool since_start)
{
	if (view->source == SOURCE_CASCADE && !view->follows_parent)
		return cascade_conditions(view, saved_position(progress), since_start);
	return since_start && !view->options.backfill ? start_conditions(view, progress->start) : NIL;
}

TimestampTz
sources_maintain(void)
{
	TimestampTz trim_at = trim_queues();
	TimestampTz logical_at = logical_maintain();
	TimestampTz triggers_at = add_late_triggers();

	return Min(Min(trim_at, logical_at), triggers_at);
}

void
sources_expect_drops(void)
{
	logical_expect_drops();
}
