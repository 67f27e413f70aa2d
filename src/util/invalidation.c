/*
 * invalidation.c
 *		Shares one of PostgreSQL's relation cache callbacks among all of our modules.
 *
 * A process has room for ten, which PostgreSQL and the other extensions need too. Asking for one
 * more ends the process.
 */
#include "postgres.h"

#include "utils/inval.h"

#include "util/invalidation.h"

static RelationListener listeners[16];
static int nlisteners;

static void
tell_listeners(Datum unused, Oid relation)
{
	for (int i = 0; i < nlisteners; i++)
		listeners[i](relation);
}

void
listen_to_relations(RelationListener listener)
{
	for (int i = 0; i < nlisteners; i++)
	{
		if (listeners[i] == listener)
			return;
	}
	if (nlisteners == lengthof(listeners))
		elog(ERROR, "too many listeners to relations");
	if (nlisteners == 0)
		CacheRegisterRelcacheCallback(tell_listeners, (Datum) 0);
	listeners[nlisteners++] = listener;
}
