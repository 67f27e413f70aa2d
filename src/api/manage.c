/*
 * manage.c
 *		Creating a view, and what its owner can do to it: pause, change, share and drop it.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/options.h"
#include "catalog/release.h"
#include "compat.h"
#include "ddl/create.h"
#include "ddl/drop.h"
#include "query/columns.h"
#include "shmem/registry.h"
#include "source/capture/attach.h"
#include "source/source.h"
#include "util/sql.h"

PG_FUNCTION_INFO_V1(windowstream_create_view);
PG_FUNCTION_INFO_V1(windowstream_pause);
PG_FUNCTION_INFO_V1(windowstream_resume);
PG_FUNCTION_INFO_V1(windowstream_set_option);
PG_FUNCTION_INFO_V1(windowstream_grant_read);
PG_FUNCTION_INFO_V1(windowstream_drop_view);
PG_FUNCTION_INFO_V1(windowstream_repair_capture);

#define FIRST_OPTION_ARGUMENT 2
#define TIME_ZONE_ARGUMENT (FIRST_OPTION_ARGUMENT + NUM_OPTIONS)

Datum
windowstream_create_view(PG_FUNCTION_ARGS)
{
	View *view;

	PreventCommandIfReadOnly("create_view()");
	registry_require();
	release_require_update();
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("a view needs a name and a query"), errhint("Neither may be null."));
	view = view_draft();
	for (int i = 0; i < NUM_OPTIONS; i++)
		option_assign(view, i, PG_GETARG_DATUM(FIRST_OPTION_ARGUMENT + i),
					  PG_ARGISNULL(FIRST_OPTION_ARGUMENT + i));
	if (!PG_ARGISNULL(TIME_ZONE_ARGUMENT))
		option_assign_time_zone(view, text_to_cstring(PG_GETARG_TEXT_PP(TIME_ZONE_ARGUMENT)));
	view_create(view, PG_GETARG_TEXT_PP(0), PG_GETARG_TEXT_PP(1));
	PG_RETURN_OID(view->result);
}

/* The view is the first argument. A strict function would do nothing for a null, and not say so. */
static View *
view_to_change(FunctionCallInfo fcinfo, const char *function, int nrequired)
{
	PreventCommandIfReadOnly(function);
	for (int i = 0; i < nrequired; i++)
	{
		if (PG_ARGISNULL(i))
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("argument %d of %s must not be null", i + 1, function));
	}
	return view_lock_for_change(PG_GETARG_OID(0));
}

Datum
windowstream_pause(PG_FUNCTION_ARGS)
{
	View *view = view_to_change(fcinfo, "pause()", 1);

	view->paused = true;
	view_update(view);
	PG_RETURN_VOID();
}

/* Any change to its catalog row makes the worker retry a failed view at once. */
Datum
windowstream_resume(PG_FUNCTION_ARGS)
{
	View *view = view_to_change(fcinfo, "resume()", 1);

	view->paused = false;
	view_update(view);
	PG_RETURN_VOID();
}

static void
change_time_zone(View *view, const char *name)
{
	if (result_has_time_zone(view->result))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot change %s on a view by timestamptz", TIME_ZONE_OPTION),
			errdetail(
				"Its windows follow the time_zone argument of the window function. The option only sets the zone of its stable functions."),
			errhint("Create a new view with that option."));
	option_assign_time_zone(view, name);
}

Datum
windowstream_set_option(PG_FUNCTION_ARGS)
{
	View *view = view_to_change(fcinfo, "set_option()", 2);
	const char *name = text_to_cstring(PG_GETARG_TEXT_PP(1));
	const char *value = PG_ARGISNULL(2) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(2));
	bool changes_inputs = pg_strcasecmp(name, "quarantine_columns") == 0;
	SavedIdentity saved;
	ViewQuery *query;

	release_require_update();
	if (pg_strcasecmp(name, TIME_ZONE_OPTION) == 0)
		change_time_zone(view, value);
	else
		option_change(view, option_number(name), value);
	saved = view_become_owner(view);
	if (changes_inputs)
		resolve_option_columns(view);
	query = query_load(view);
	view_update(view);
	if (changes_inputs)
		source_attach(view, query);
	restore_identity(saved);
	PG_RETURN_VOID();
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

/* The quarantine holds raw rows of the stream, so it takes a grant of its own. */
Datum
windowstream_grant_read(PG_FUNCTION_ARGS)
{
	View *view = view_to_change(fcinfo, "grant_read()", 2);
	Oid role = PG_GETARG_OID(1);
	const char *grantee = quote_identifier(GetUserNameFromId(role, false));

	grant_usage(get_rel_namespace(view->result), role, grantee);
	grant_usage(get_rel_namespace(view->live), role, grantee);
	run_statement(psprintf("GRANT SELECT ON %s, %s TO %s", qualified_name(view->result),
						   qualified_name(view->live), grantee));
	PG_RETURN_VOID();
}

Datum
windowstream_drop_view(PG_FUNCTION_ARGS)
{
	View *view = view_to_change(fcinfo, "drop_view()", 2);

	view_drop(view, PG_GETARG_BOOL(1), DROP_RESTRICT);
	PG_RETURN_VOID();
}

Datum
windowstream_repair_capture(PG_FUNCTION_ARGS)
{
	View *view = view_require(PG_GETARG_OID(0));
	SavedIdentity caller;

	view_check_owner(view);
	if (view->source != SOURCE_TABLE)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("view \"%s\" has no capture trigger", view->name),
				errhint("Only views with source => 'table' over an ordinary table have one."));
	caller = view_become_owner(view);
	capture_attach(view, query_load(view));
	restore_identity(caller);
	registry_wake_at_commit();
	PG_RETURN_VOID();
}
