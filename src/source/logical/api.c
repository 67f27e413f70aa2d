/*
 * api.c
 *		What users do to a logical source: create and drop it, look at it, and get it going again.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/dependency.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_publication.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "compat.h"
#include "source/logical/catalog.h"

PG_FUNCTION_INFO_V1(windowstream_skip_gap);
PG_FUNCTION_INFO_V1(windowstream_accept_columns);
PG_FUNCTION_INFO_V1(windowstream_shard_name);
PG_FUNCTION_INFO_V1(windowstream_slot_status);

#if PG_VERSION_NUM >= 180000
#define GENERATED_COLUMNS ", publish_generated_columns = stored"
#else
#define GENERATED_COLUMNS ""
#endif

static void
explain_publication(void *arg)
{
	if (geterrcode() == ERRCODE_INSUFFICIENT_PRIVILEGE)
		errhint("To publish a table you must own it, and have CREATE on the database. Otherwise "
				"name a publication that exists, with the option \"publication\".");
}

/* As the caller. With inserts alone, the table needs no replica identity. */
static void
ensure_own_publication(const View *view, const LogicalSettings *settings)
{
	ErrorContextCallback callback = {error_context_stack, explain_publication, NULL};
	char *name = own_publication_name(settings);
	char *table = quote_qualified_identifier(get_namespace_name(get_rel_namespace(view->stream)),
											 get_rel_name(view->stream));

	if (view->options.publication != NULL || OidIsValid(get_publication_oid(name, true)))
		return;
	if (wal_level < WAL_LEVEL_LOGICAL)
		report_wal_level("in this database");
	if (get_rel_persistence(view->stream) != RELPERSISTENCE_PERMANENT)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("table \"%s\" is not logged", get_rel_name(view->stream)),
				errhint("Use ALTER TABLE ... SET LOGGED, or source => 'table'."));
	error_context_stack = &callback;
	SPI_connect();
	SPI_execute(psprintf("CREATE PUBLICATION %s FOR TABLE ONLY %s WITH (publish = 'insert', "
						 "publish_via_partition_root = true" GENERATED_COLUMNS ")",
						 name, table),
				false, 0);
	SPI_finish();
	error_context_stack = callback.previous;
}

/* A server that is out of reach is no reason to refuse: the worker makes the same checks. */
static void
check_remote(Shard *shard)
{
	Link *link = link_open(shard->publisher, false, SHORT_PATIENCE);

	if (link_run(link, inspection_command(shard, false), SHORT_PATIENCE))
		(void) check_publisher(shard, link->results);
	else
		link_report(link, link_failure_is_transient(link) ? WARNING : ERROR);
	link_close(link);
}

void
logical_attach(const View *view, const ViewQuery *query)
{
	LogicalSettings *settings = logical_settings_lock(view->id);
	List *shards;
	ListCell *cell;

	if (settings == NULL)
		settings = logical_settings_create(view->id);
	shards = plan_shards(view, query, settings);
	foreach(cell, shards)
	{
		Shard *shard = lfirst(cell);

		shard->slot = "";
		if (shard->publisher != NULL)
			check_remote(shard);
		else
		{
			ensure_own_publication(view, settings);
			(void) check_publisher(shard, inspect_here(shard));
		}
	}
	register_shards(view, settings, shards);
}

static void
detach(const View *view)
{
	LogicalSettings *settings = logical_settings_lock(view->id);
	ObjectAddress publication = {.classId = PublicationRelationId};

	if (settings == NULL)
		return;
	unregister_source(view, settings);

	publication.objectId = get_publication_oid(own_publication_name(settings), true);
	if (OidIsValid(publication.objectId))
		performDeletion(&publication, DROP_CASCADE,
						PERFORM_DELETION_INTERNAL | PERFORM_DELETION_QUIETLY);
	CommandCounterIncrement();
}

void
logical_detach(const View *view)
{
	ListCell *cell;

	detach(view);
	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);

		if (record->view_id == view->id && record->server != NULL)
			warn_if_unreachable(record);
	}
}

void
logical_before_drop_extension(void)
{
	ListCell *cell;

	foreach(cell, view_list_current())
		if (((View *) lfirst(cell))->source == SOURCE_LOGICAL)
			detach(lfirst(cell));
	drop_slots_with_extension();
}

static View *
lock_logical_view(FunctionCallInfo fcinfo)
{
	View *view;

	PreventCommandIfReadOnly(psprintf("%s()", get_func_name(fcinfo->flinfo->fn_oid)));
	release_require_update();
	view = view_lock_for_change(PG_GETARG_OID(0));
	if (view->source != SOURCE_LOGICAL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("view \"%s\" does not have a logical source", view->name),
				errhint("Call windowstream.resume() to retry a view that has failed."));
	return view;
}

/* A new version of the view's catalog row makes its worker open the source again. */
static void
change_settings(const View *view, const LogicalSettings *settings)
{
	logical_settings_store(view->id, settings);
	view_update(view);
}

Datum
windowstream_skip_gap(PG_FUNCTION_ARGS)
{
	View *view = lock_logical_view(fcinfo);
	LogicalSettings *settings = logical_settings_require(view->id);

	ensure_own_publication(view, settings);
	settings->skips++;
	settings->skip_backlog = PG_GETARG_BOOL(1);
	change_settings(view, settings);
	PG_RETURN_VOID();
}

Datum
windowstream_accept_columns(PG_FUNCTION_ARGS)
{
	View *view = lock_logical_view(fcinfo);
	LogicalSettings *settings = logical_settings_require(view->id);

	settings->accept_columns = true;
	change_settings(view, settings);
	PG_RETURN_VOID();
}

/* NULL for a slot whose view is gone. */
static const View *
view_of_slot(List *views, const SlotRecord *record)
{
	ListCell *cell;

	foreach(cell, views)
		if (((View *) lfirst(cell))->id == record->view_id && !record->dropped)
			return lfirst(cell);
	return NULL;
}

static bool
caller_owns(const View *view, const SlotRecord *record)
{
	return has_privs_of_role(GetUserId(), view ? view->owner : get_role_oid(record->owner, true));
}

static bool
caller_may_see(const View *view, const SlotRecord *record)
{
	return caller_owns(view, record) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
}

Datum
windowstream_shard_name(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);

		if (record->view_id == PG_GETARG_INT32(0) && record->shard == PG_GETARG_INT32(1) &&
			record->server != NULL && !record->dropped &&
			caller_may_see(view_of_slot(view_list(GetActiveSnapshot()), record), record))
			PG_RETURN_TEXT_P(cstring_to_text(record->server));
	}
	PG_RETURN_NULL();
}

/* Returns why the server could not be asked, or NULL. */
static const char *
ask_about_slot(const SlotRecord *record, SlotState *slot)
{
	char *statement = slot_statement(record->slot);
	const char *error = NULL;
	Publisher *publisher;
	Link *link;

	if (record->server == NULL)
	{
		*slot = slot_state(query_catalogs(statement));
		return NULL;
	}
	if ((publisher = slot_publisher(record)) == NULL)
		return NO_MAPPING_CAUSE;
	link = link_open(publisher, false, SHORT_PATIENCE);
	if (link_run(link, statement, SHORT_PATIENCE))
		*slot = slot_state(linitial(link->results));
	else
		error = pstrdup(link->error);
	link_close(link);
	return error;
}

static NullableDatum
text_or_null(const char *value)
{
	return (NullableDatum){value ? CStringGetTextDatum(value) : (Datum) 0, value == NULL};
}

static NullableDatum
bytes_since(const SlotState *slot, XLogRecPtr lsn)
{
	return (NullableDatum){Int64GetDatum(slot->flushed > lsn ? slot->flushed - lsn : 0),
						   XLogRecPtrIsInvalid(lsn) || slot->invalidated};
}

static void
add_slot_row(ReturnSetInfo *result, const View *view, const SlotRecord *record)
{
	SlotState slot = {0};
	const char *error = ask_about_slot(record, &slot);
	const char *fault = !slot.exists	   ? "The slot does not exist."
						: slot.invalidated ? "The slot has been invalidated."
										   : NULL;
	NullableDatum row[] = {
		{ObjectIdGetDatum(view ? view->result : InvalidOid), view == NULL},
		text_or_null(record->server),
		text_or_null(record->slot),
		{BoolGetDatum(error == NULL), false},
		bytes_since(&slot, slot.confirmed),
		bytes_since(&slot, slot.restart),
		text_or_null(!caller_owns(view, record) ? NULL
					 : error					? error
												: fault),
	};
	Datum values[lengthof(row)];
	bool nulls[lengthof(row)];

	for (size_t i = 0; i < lengthof(row); i++)
	{
		values[i] = row[i].value;
		nulls[i] = row[i].isnull;
	}
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

/* It asks the servers, since a slot matters most when no worker is reading it. */
Datum
windowstream_slot_status(PG_FUNCTION_ARGS)
{
	List *views = view_list(GetActiveSnapshot());
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);
		const View *view = view_of_slot(views, record);

		if ((PG_ARGISNULL(0) || (view != NULL && view->id == PG_GETARG_INT32(0))) &&
			caller_may_see(view, record))
			add_slot_row((ReturnSetInfo *) fcinfo->resultinfo, view, record);
	}
	return (Datum) 0;
}
