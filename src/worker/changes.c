/*
 * changes.c
 *		Notices the catalog changes that may alter what a worker has compiled.
 *
 * An invalidation gives only a hash of what changed, and an expression depends on more than it
 * names, such as the constraints of a domain inside an array. So any change marks every view
 * "stale", and engine_matches() compares the query afresh before the next batch.
 *
 * A stale view with no rows to read stays idle. The exception is a change to rights or to the
 * view's own relations, which may have broken the view: its owner should see that failure at once.
 */
#include "postgres.h"

#include "storage/sinval.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "util/invalidation.h"
#include "worker/changes.h"
#include "worker/runner.h"

/* A change in these catalogs may take a right away from a view's owner. */
static const int rights_caches[] = {PROCOID, AUTHOID, AUTHMEMROLEMEM};

void
changes_note_any(void)
{
	ListCell *cell;

	foreach(cell, runners)
		((Runner *) lfirst(cell))->stale = true;
}

/*
 * Any message counts as a change, even one for another database. A syscache callback for each
 * relevant catalog would use a third of a process's callback entries, and running out is FATAL.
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
