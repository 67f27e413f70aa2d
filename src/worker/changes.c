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

#include "utils/inval.h"
#include "utils/syscache.h"

#include "worker/changes.h"
#include "worker/runner.h"

static const int definition_caches[] = {
	AGGFNOID,	 AMOPOPID, AMPROCNUM,	CASTSOURCETARGET, CLAOID,	   COLLOID,
	CONSTROID,	 ENUMOID,  DATABASEOID, LANGOID,		  OPEROID,	   NAMESPACEOID,
	TSCONFIGMAP, TYPEOID,  TSCONFIGOID, TSDICTOID,		  TSPARSEROID, TSTEMPLATEOID};

/* These hold rights as well. */
static const int rights_caches[] = {PROCOID, AUTHOID, AUTHMEMROLEMEM};

void
changes_note_any(void)
{
	ListCell *cell;

	foreach(cell, runners)
		((Runner *) lfirst(cell))->stale = true;
}

/* Any relation may be a row type that the query uses. */
static void
note_relation(Datum arg, Oid relation)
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
note_definition(Datum arg, int cache, uint32 hash)
{
	changes_note_any();
}

static void
note_rights(Datum arg, int cache, uint32 hash)
{
	note_relation(arg, InvalidOid);
}

void
changes_init(void)
{
	CacheRegisterRelcacheCallback(note_relation, 0);
	for (int i = 0; i < (int) lengthof(definition_caches); i++)
		CacheRegisterSyscacheCallback(definition_caches[i], note_definition, 0);
	for (int i = 0; i < (int) lengthof(rights_caches); i++)
		CacheRegisterSyscacheCallback(rights_caches[i], note_rights, 0);
}
