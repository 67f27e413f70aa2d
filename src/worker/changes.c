/*
 * changes.c
 *		Notices the catalog changes that may alter what a worker has compiled.
 *
 * An invalidation gives only the hash of what changed, and an expression depends on more than it
 * names, such as the constraints of a domain inside an array. So any change makes every view
 * "stale", and engine_matches() decides. A stale view with no rows to read does nothing, unless the
 * change may have stopped it, which its owner should learn at once.
 */
#include "postgres.h"

#include "storage/sinval.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "util/invalidation.h"
#include "worker/changes.h"
#include "worker/runner.h"

/* These hold rights. */
static const int rights_caches[] = {PROCOID, AUTHOID, AUTHMEMROLEMEM};

void
changes_note_any(void)
{
	ListCell *cell;

	foreach(cell, runners)
		((Runner *) lfirst(cell))->stale = true;
}

/*
 * A callback for each catalog would take a third of those that a process has room for, and running
 * out of them ends it. So the messages are counted, although that includes other databases'.
 */
void
changes_accept(void)
{
	static uint64 seen;

	AcceptInvalidationMessages();
	if (SharedInvalidMessageCounter != seen)
		changes_note_any();
	seen = SharedInvalidMessageCounter;
}

/* Any relation may be a row type that the query uses. */
static void
note_relation(Oid relation)
{
	ListCell *cell;

	foreach(cell, runners)
	{
		Runner *runner = lfirst(cell);

		runner->stale = true;
		runner->may_be_broken |= !OidIsValid(relation) || relation == runner->view.result ||
								 relation == runner->view.definition ||
								 list_member_oid(runner->relations, relation);
	}
}

static void
note_rights(Datum arg, int cache, uint32 hash)
{
	note_relation(InvalidOid);
}

void
changes_init(void)
{
	listen_to_relations(note_relation);
	for (int i = 0; i < (int) lengthof(rights_caches); i++)
		CacheRegisterSyscacheCallback(rights_caches[i], note_rights, 0);
}
