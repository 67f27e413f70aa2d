/*
 * upgrade.c
 *		The functions that the upgrade script calls.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/release.h"
#include "compat.h"
#include "ddl/relations.h"
#include "ddl/upgrade.h"
#include "source/capture/late_triggers.h"
#include "source/queue/mend.h"

PG_FUNCTION_INFO_V1(windowstream_library_release);
PG_FUNCTION_INFO_V1(windowstream_upgrade_live_view);
PG_FUNCTION_INFO_V1(windowstream_upgrade_queues);
PG_FUNCTION_INFO_V1(windowstream_allow_null_keys);

Datum
windowstream_library_release(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(LIBRARY_RELEASE));
}

/* A restore of a dump of 1.0 also calls it, for relations that may not have been restored. */
Datum
windowstream_upgrade_live_view(PG_FUNCTION_ARGS)
{
	Oid live = PG_GETARG_OID(0);
	Oid result = PG_GETARG_OID(1);

	if (get_rel_relkind(live) != RELKIND_VIEW || get_rel_name(result) == NULL)
		PG_RETURN_VOID();
	if (!object_ownercheck(RelationRelationId, live, GetUserId()))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_VIEW, get_rel_name(live));
	live_view_upgrade(live, result);
	PG_RETURN_VOID();
}

Datum
windowstream_upgrade_queues(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	foreach(cell, stream_list(NULL))
		add_triggers_if_free(lfirst(cell));
	mend_all_queues();
	PG_RETURN_VOID();
}

Datum
windowstream_allow_null_keys(PG_FUNCTION_ARGS)
{
	View *view = view_lock_for_change(PG_GETARG_OID(0));
	SavedIdentity saved = view_become_owner(view);

	relations_allow_null_keys(view);
	restore_identity(saved);
	PG_RETURN_VOID();
}
