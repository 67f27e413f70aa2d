/*
 * logical.c
 *		The source that reads replication slots.
 */
#include "postgres.h"

#include "source/logical.h"

const SourceMethods logical_source_methods = {0};

void
logical_attach(const View *view, const ViewQuery *query)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("logical sources are not supported"), errhint("Use source => 'table'."));
}

void
logical_detach(const View *view)
{
}

TimestampTz
logical_maintain(void)
{
	return TIME_MAX;
}

void
logical_before_drop_extension(void)
{
}
