/*
 * create.c
 *		Creates a view: its relations, its catalog row and its source.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/varlena.h"

#include "catalog/options.h"
#include "catalog/progress.h"
#include "catalog/tables.h"
#include "ddl/create.h"
#include "ddl/dormant.h"
#include "ddl/relations.h"
#include "query/columns.h"
#include "query/definition.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/cascade.h"
#include "source/index_advice.h"
#include "source/start.h"
#include "engine/engine.h"
#include "query/statement.h"
#include "util/sql.h"

#define MAX_NAME_LENGTH ((int) (NAMEDATALEN - sizeof(QUARANTINE_SUFFIX)))

/* Whether a cascade follows its parent's changes is settled once, when it is created. */
static SourceKind
choose_source(View *view)
{
	const View *parent = view_find(view->stream, NULL);
	const View *dormant;

	/* Only a subscription's copy of a result is read as an ordinary table. */
	if (parent == NULL && (dormant = view_find_dormant(view->stream)) != NULL &&
		!dormant_is_replicated(dormant))
		parent = view_require(view->stream);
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
	if (view->id == 0)
		view->follows_parent = view_corrects(parent);
	return SOURCE_CASCADE;
}

/*
 * The default delay and lateness suit event times. A cascade, or a view by the clock, has no late
 * rows, so there they become zero. A value that the user chose stays, and is refused later.
 */
static void
adapt_defaults(View *view, const ViewQuery *query)
{
	OptionValues *options = &view->options;

	if (query->time_kind == TIME_OF_EVENT && view->source != SOURCE_CASCADE)
		return;
	if (option_is_default(view, "watermark_delay"))
		options->watermark_delay = 0;
	if (option_is_default(view, "allowed_lateness"))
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
	options_set_defaults(view);
	return view;
}

ViewQuery *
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
	(void) engine_prepare(view, query);
	return query;
}

Oid
view_place(View *view, text *name)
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

void
view_check_room(void)
{
	if (list_length(view_list_current()) >= max_views)
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("there are already %d views", max_views),
				errhint("Drop one, or raise windowstream.max_views and restart the server."));
}

/*
 * After a restore of the schema alone, definitions exist whose numbers the sequence has not given
 * out yet. Skip those.
 */
void
view_store_definition(View *view, const Query *definition)
{
	char *name;

	if (OidIsValid(view->definition))
	{
		name = get_rel_name(view->definition);
		performDeletion(&(ObjectAddress){RelationRelationId, view->definition}, DROP_RESTRICT,
						PERFORM_DELETION_INTERNAL);
		CommandCounterIncrement();
		view->definition = definition_store(name, definition);
		return;
	}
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

/* Such a view could be neither dropped nor restored. A new view has no relations yet. */
static void
check_not_reading_itself(const View *view, Query *definition)
{
	List *read = OidIsValid(view->result) ? definition_relations(definition) : NIL;

	if (list_member_oid(read, view->result) || list_member_oid(read, view->live) ||
		list_member_oid(read, view->quarantine))
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("view \"%s\" would read its own results", view->name),
				errhint("Give the new view another name."));
}

Query *
view_parse(const View *view, text *sql)
{
	int level = NewGUCNestLevel();
	Query *definition;

	set_local_option("TimeZone", view->time_zone);
	definition = definition_parse(text_to_cstring(sql));
	AtEOXact_GUC(true, level);
	check_not_reading_itself(view, definition);
	definition_check_dumping(definition);
	return definition;
}

static void
describe_time_zone(const View *view, const ViewQuery *query, StringInfo detail, StringInfo hint)
{
	pg_tz *tz = query->window.starts.zone.tz;

	if (query->time_type == TIMESTAMPTZOID)
	{
		if (!length_is_under_a_day(query->window.size))
			appendStringInfo(detail, " Days begin in time zone %s.",
							 tz ? pg_get_timezone_name(tz) : "UTC");
	}
	else if (query->clock.ahead > 0)
		appendStringInfoString(
			detail,
			" The time zone is not a constant, so each window waits until it has ended at UTC-12.");
	else if (view->source != SOURCE_CASCADE && !query->clock.has_own_zone)
	{
		appendStringInfo(detail, " Event times are read in time zone %s.", view->time_zone);
		appendStringInfo(
			hint,
			" If they are in another zone, give time_zone, or call windowstream.set_option(%s, 'time_zone', zone).",
			quote_literal_cstr(qualified_name(view->result)));
	}
}

char *
view_purging_hint(const View *view)
{
	return psprintf("Removing rows corrects their windows too. To purge, remove only those whose "
					"event time is before windowstream.purge_before(%s).",
					quote_literal_cstr(qualified_name(view->stream)));
}

static void
describe_changes(const View *view, const ViewQuery *query, StringInfo detail, StringInfo hint)
{
	if (view->follows_parent)
		appendStringInfoString(detail, " It follows the corrections of its parent.");
	if (view->source == SOURCE_CASCADE)
		return;
	if (view_corrects(view))
	{
		appendStringInfo(
			detail,
			" Updates, deletes and late rows are followed until a window closes, %s after its end.",
			duration_text(view_closing_lateness(view)));
		appendStringInfo(hint, " %s", view_purging_hint(view));
		return;
	}
	appendStringInfoString(detail,
						   " Only inserts count: updates, deletes and truncates are not followed.");
	if (query->time_kind == TIME_OF_EVENT && !window_is_numbered(&query->window) &&
		view->options.keep_last == OPTION_OFF && view->options.keep_near == NULL)
		appendStringInfoString(
			hint,
			" If rows change or come late, give correct_within. Otherwise windowstream.verify() lists the closed windows that differ, and windowstream.reconcile() rewrites them.");
}

void
view_advise_index(const View *view, ViewQuery *query)
{
	const char *statement = missing_index(view, query);

	if (statement != NULL)
		ereport(NOTICE,
				errmsg("a correction of view \"%s\" may have to scan table \"%s\"", view->name,
					   get_rel_name(view->stream)),
				errdetail("No index finds the rows of a window."), errhint("%s", statement));
}

void
view_warn_of_misalignment(const View *view)
{
	Misalignment misalignment = query_misalignment(view, clock_now());

	if (misalignment.reason != NULL)
		ereport(WARNING,
				errmsg("the windows of view \"%s\" are not aligned with those of its parent \"%s\"",
					   view->name, get_rel_name(view->stream)),
				errdetail("%s Each window of the parent counts wholly on one side of a boundary.",
						  misalignment.reason),
				errhint("%s", misalignment.remedy));
}

static void
announce(const View *view, const ViewQuery *query)
{
	StringInfo detail = makeStringInfo();
	StringInfo hint = makeStringInfo();

	/* Each sentence begins with a space. */
	if (definition_joined_tables(view) != NIL)
		appendStringInfo(detail,
						 " It follows the rows of \"%s\", and only looks up those of other tables.",
						 get_rel_name(view->stream));
	describe_time_zone(view, query, detail, hint);
	describe_changes(view, query, detail, hint);
	ereport(NOTICE,
			errmsg("created table \"%s\", view \"%s\" and table \"%s\"", view->name,
				   get_rel_name(view->live), get_rel_name(view->quarantine)),
			errdetail("The watermark delay is %s, and the allowed lateness %s.%s",
					  duration_text(view->options.watermark_delay),
					  duration_text(view->options.allowed_lateness), detail->data),
			hint->len > 0 ? errhint("%s", hint->data + 1) : 0);
	view_warn_of_misalignment(view);
}

/*
 * A window over rows that retention has removed from the parent would be wrong for good. Views
 * built on this one lack the windows that are passed over, which end by "lost_until".
 */
EventTime
view_first_whole_start(const View *view, ViewQuery *query, EventTime *lost_until)
{
	WindowSpec *spec = &query->window;
	EventTime from = cascade_whole_from(view, query, SnapshotSelf);
	Window window;

	*lost_until = TIME_MIN;
	if (from == TIME_MIN || window_is_numbered(spec) || query->time_kind != TIME_OF_EVENT)
		return TIME_MIN;
	*lost_until = from;
	if (!window_is_sliced(spec) || from < spec->min_time || from > spec->max_time)
		return from;
	if (window_is_rolling(spec))
	{
		*lost_until = window_slice_at(spec, from - 1).last_end;
		return from;
	}
	for (window = window_first_ending_after(spec, from); window.start < from;)
	{
		*lost_until = window.end;
		window = window_following(spec, &window);
	}
	return window.start;
}

void
view_begin(const View *view, ViewQuery *query)
{
	EventTime first_start;
	EventTime lost_until;

	view_insert(view);
	source_attach(view, query);
	first_start = view_first_whole_start(view, query, &lost_until);
	progress_create(view->id, first_start, lost_until, start_describe(view));
	CommandCounterIncrement();
}

void
view_warn_of_late_start(const View *view, const ViewQuery *query)
{
	EventTime first_start = progress_require(view->id, SnapshotSelf)->counters.first_start;

	if (first_start != TIME_MIN)
		ereport(
			WARNING,
			errmsg("view \"%s\" starts with its first whole window, at or after %s", view->name,
				   time_text(query->time_type, first_start)),
			errdetail("Its parent \"%s\" no longer has the rows of earlier windows.",
					  get_rel_name(view->stream)),
			errhint(
				"To keep all history, create a view and those built on it in one transaction."));
}

void
view_create(View *view, Oid schema, text *sql)
{
	Query *definition;
	ViewQuery *query;
	SavedIdentity saved;

	view_check_room();

	/* Names resolve by the caller's search path. The rest runs as it will in the worker. */
	definition = view_parse(view, sql);
	saved = view_become_owner(view);
	query = view_prepare(view, definition);
	relations_create(view, query, schema);
	view_store_definition(view, definition);
	view_begin(view, query);
	restore_identity(saved);
	announce(view, query);
	view_advise_index(view, query);
	view_warn_of_late_start(view, query);
}
