/*
 * source.c
 *		Finds the code for a view's kind of source.
 */
#include "postgres.h"

#include "source/capture/attach.h"
#include "source/capture/late_triggers.h"
#include "source/cascade.h"
#include "source/logical/logical.h"
#include "source/queue/trim.h"
#include "source/queue_source.h"

static const struct
{
	const SourceMethods *methods;
	void (*attach)(const View *view, const ViewQuery *query);
	void (*detach)(const View *view);
} kinds[] = {
	[SOURCE_TABLE] = {&queue_source_methods, capture_attach, capture_detach},
	[SOURCE_LOGICAL] = {&logical_source_methods, logical_attach, logical_detach},
	[SOURCE_CASCADE] = {&cascade_source_methods, cascade_attach, cascade_detach},
};

void
source_attach(const View *view, const ViewQuery *query)
{
	kinds[view->source].attach(view, query);
}

void
source_detach(const View *view)
{
	kinds[view->source].detach(view);
}

Source *
source_open(const View *view, const ViewQuery *query, ByteReader *position)
{
	return kinds[view->source].methods->open(view, query, position);
}

TimestampTz
sources_maintain(void)
{
	TimestampTz trim_at = trim_queues();
	TimestampTz logical_at = logical_maintain();
	TimestampTz triggers_at = add_late_triggers();

	return Min(Min(trim_at, logical_at), triggers_at);
}
