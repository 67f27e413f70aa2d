/*
 * create.c
 *		windowstream.create_view()
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"

#include "api/create.h"
#include "catalog/options.h"
#include "catalog/relations.h"
#include "catalog/tables.h"
#include "query/columns.h"
#include "query/definition.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/source.h"
#include "state/progress.h"

#define FIRST_OPTION_ARGUMENT 2
#define MAX_NAME_LENGTH ((int) (NAMEDATALEN - sizeof(QUARANTINE_SUFFIX)))

PG_FUNCTION_INFO_V1(windowstream_create_view);

static SourceKind
choose_source(const View *view)
{
	const View *parent = view_find(view->stream, NULL);

	if (parent == NULL && view->source == SOURCE_CASCADE)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"%s\" is not the result of a view", get_rel_name(view->stream)),
				errhint("Use source => 'table' or 'logical'."));
	if (parent == NULL)
		return view->source;
	if (view->source == SOURCE_LOGICAL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a view over another view's result cannot have a logical source"),
				errhint("Leave out source: the view takes the windows of \"%s\" as they close.",
						parent->name));
	return SOURCE_CASCADE;
}

/* The defaults are for event times. Other values stay, to be refused. */
static void
adapt_defaults(View *view, const ViewQuery *query)
{
	ViewSettings *options = &view->options;

	if (query->time_kind == TIME_OF_EVENT && view->source != SOURCE_CASCADE)
		return;
	if (options->watermark_delay == DEFAULT_WATERMARK_DELAY)
		options->watermark_delay = 0;
	if (options->allowed_lateness == DEFAULT_ALLOWED_LATENESS)
		options->allowed_lateness = 0;
	if (query->time_kind != TIME_OF_EVENT)
		options->backfill = false;
}

View *
view_draft(void)
{
	View *view = palloc0(sizeof(View));

	view->owner = GetUserId();
	view->fast_paths = fast_paths_enabled;
	view_take_settings(view);
	options_clear(view);
	return view;
}

Engine *
view_prepare(View *view, Query *definition)
{
	ViewQuery *query;

	view->stream = definition_stream(definition);
	view->source = choose_source(view);
	resolve_option_columns(view);
	definition_fix_window(definition);
	query = query_build(definition, view);
	adapt_defaults(view, query);
	query_check_options(query, view);
	return engine_prepare(view, query);
}

/* Sets the view's name, and returns its schema. */
static Oid
place_view(View *view, text *name)
{
	RangeVar *target = makeRangeVarFromNameList(textToQualifiedNameList(name));
	Oid schema = RangeVarGetAndCheckCreationNamespace(target, NoLock, NULL);

	if (isAnyTempNamespace(schema) || schema == get_namespace_oid(EXTENSION_NAME, false))
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("cannot create a view in schema \"%s\"", get_namespace_name(schema)),
				errhint("Give the name with an ordinary schema, such as public."));
	if ((int) strlen(target->relname) > MAX_NAME_LENGTH)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("view name \"%s\" is too long", target->relname),
				errhint("Use at most %d bytes, to leave room for \"%s\".", MAX_NAME_LENGTH,
						QUARANTINE_SUFFIX));
	view->name = target->relname;
	return schema;
}

static void
check_room(void)
{
	if (list_length(view_list_current()) >= max_views)
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("there are already %d views", max_views),
				errhint("Drop one, or raise windowstream.max_views and restart the server."));
}

/* A restore of the schema alone brings definitions, but not the sequence's value. */
static void
store_definition(View *view, const Query *definition)
{
	char *name;

	do
	{
		view->id = (int32) nextval_internal(extension_relation("view_ids"), false);
		name = psprintf("definition_%d", view->id);
	} while (OidIsValid(extension_relation(name)));
	view->definition = definition_store(name, definition);
}

static char *
duration_text(int64 micros)
{
	return DatumGetCString(
		DirectFunctionCall1(interval_out, IntervalPGetDatum(interval_from_duration(micros))));
}

static void
announce(const View *view, const ViewQuery *query)
{
	const WindowSpec *window = &query->window;
	const char *zone = "";

	if (query->time_type == TIMESTAMPTZOID && !length_is_under_a_day(window->size))
		zone =
			psprintf(" Days begin in time zone %s.",
					 window->starts.zone.tz ? pg_get_timezone_name(window->starts.zone.tz) : "UTC");
	ereport(NOTICE,
			errmsg("created table \"%s\", view \"%s\" and table \"%s\"", view->name,
				   get_rel_name(view->live), get_rel_name(view->quarantine)),
			errdetail("The watermark delay is %s, and the allowed lateness %s.%s",
					  duration_text(view->options.watermark_delay),
					  duration_text(view->options.allowed_lateness), zone));
}

Datum
windowstream_create_view(PG_FUNCTION_ARGS)
{
	View *view;
	Query *definition;
	ViewQuery *query;
	SavedIdentity saved;
	Oid schema;

	PreventCommandIfReadOnly("create_view()");
	registry_require();
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("a view needs a name and a query"), errhint("Neither may be null."));
	check_room();
	view = view_draft();
	for (int i = 0; i < NUM_OPTIONS; i++)
		option_assign(view, i, PG_GETARG_DATUM(FIRST_OPTION_ARGUMENT + i),
					  PG_ARGISNULL(FIRST_OPTION_ARGUMENT + i));

	/* Names resolve by the caller's search path. The rest runs as it will in the worker. */
	schema = place_view(view, PG_GETARG_TEXT_PP(0));
	definition = definition_parse(text_to_cstring(PG_GETARG_TEXT_PP(1)));
	saved = view_become_owner(view);
	query = view_prepare(view, definition)->query;
	relations_create(view, query, schema);
	store_definition(view, definition);
	view_insert(view);
	source_attach(view, query);
	progress_create(view->id);
	CommandCounterIncrement();
	restore_identity(saved);
	announce(view, query);
	PG_RETURN_OID(view->result);
}
