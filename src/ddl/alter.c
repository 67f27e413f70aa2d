/*
 * alter.c
 *		Changes an existing view: its options, and who may read it.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "ddl/alter.h"
#include "query/columns.h"
#include "source/source.h"
#include "util/sql.h"

/* A backfill keeps its place as an event time, which for "ts::timestamp" follows the zone. */
static void
check_zone_may_change(const View *view, const ViewQuery *query)
{
	if (query->clock.knows_instant && !query->clock.has_own_zone &&
		progress_require(view->id, SnapshotSelf)->counters.backfill_from != TIME_MAX)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot change time_zone of view \"%s\" in the middle of its backfill",
					   view->name),
				errhint("Wait for it with windowstream.sync(), or create the view again."));
}

void
view_set_option(View *view, const Option *option, const char *value)
{
	bool changes_inputs = option->kind == OPTION_COLUMN || option->kind == OPTION_COLUMNS;
	SavedIdentity saved;
	ViewQuery *query;

	option_change(view, option, value);
	saved = view_become_owner(view);
	if (changes_inputs)
		resolve_option_columns(view);

	/* This also checks the new value against the query and the other options. */
	query = query_load(view);
	if (option->kind == OPTION_ZONE)
		check_zone_may_change(view, query);
	view_update(view);
	if (changes_inputs)
		source_attach(view, query);
	restore_identity(saved);
}

static void
grant_usage(Oid schema, Oid role, const char *grantee)
{
	const char *name = get_namespace_name(schema);

	if (object_aclcheck(NamespaceRelationId, schema, role, ACL_USAGE) == ACLCHECK_OK)
		return;

	/* GRANT itself would only warn. */
	if (object_aclcheck(NamespaceRelationId, schema, GetUserId(),
						ACL_GRANT_OPTION_FOR(ACL_USAGE)) != ACLCHECK_OK)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to let %s use schema \"%s\"", grantee, name),
				errhint("Have the schema's owner grant USAGE on it first."));
	run_statement(psprintf("GRANT USAGE ON SCHEMA %s TO %s", quote_identifier(name), grantee));
}

/* The quarantine is left out: it holds raw rows of the stream, so it needs a grant of its own. */
void
view_grant_read(const View *view, Oid role)
{
	const char *grantee = quote_identifier(GetUserNameFromId(role, false));

	grant_usage(get_rel_namespace(view->result), role, grantee);
	grant_usage(get_rel_namespace(view->live), role, grantee);
	run_statement(psprintf("GRANT SELECT ON %s, %s TO %s", qualified_name(view->result),
						   qualified_name(view->live), grantee));
}
