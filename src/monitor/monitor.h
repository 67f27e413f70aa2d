/*
 * monitor.h
 *		Who may see a view's counters.
 */
#ifndef WINDOWSTREAM_MONITOR_H
#define WINDOWSTREAM_MONITOR_H

#include "catalog/pg_authid.h"
#include "miscadmin.h"
#include "utils/acl.h"

#include "catalog/view.h"

static inline bool
view_may_be_monitored(const View *view)
{
	return view_is_readable(view) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
}

static inline View *
view_to_monitor(Oid result)
{
	View *view = view_require(result);

	if (!view_may_be_monitored(view))
		view_check_reader(view);
	return view;
}

#endif
