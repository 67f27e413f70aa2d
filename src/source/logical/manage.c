/*
 * manage.c
 *		What users do to a logical source: create and drop it, look at it, and get it going again.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/dependency.h"
#include "catalog/pg_control.h"
#include "catalog/pg_publication.h"
#include "common/hashfn.h"
#include "replication/message.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/progress.h"
#include "compat.h"
#include "source/logical/catalog.h"
#include "util/sql.h"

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

/*
 * As the caller. A publication of inserts alone can never make an UPDATE fail for want of a replica
 * identity. It serves a view that corrects too: see observe.c.
 */
static void
ensure_own_publication(const View *view, const LogicalSettings *settings)
{
	ErrorContextCallback callback = {error_context_stack, explain_publication, NULL};
	char *name = own_publication_name(settings);

	if (view->options.publication != NULL || OidIsValid(get_publication_oid(name, true)))
		return;
	if (wal_level < WAL_LEVEL_LOGICAL)
		report_wal_level("in this database");
	if (get_rel_persistence(view->stream) != RELPERSISTENCE_PERMANENT)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("table \"%s\" is not logged", get_rel_name(view->stream)),
				errhint("Use ALTER TABLE ... SET LOGGED, or source => 'table'."));
	error_context_stack = &callback;
	run_statement(psprintf("CREATE PUBLICATION %s FOR TABLE ONLY %s WITH (publish = 'insert', "
						   "publish_via_partition_root = true" GENERATED_COLUMNS ")",
						   name, qualified_name(view->stream)));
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
			if (view_corrects(view))
				check_identity(view, query);
		}
	}
	register_shards(view, settings, shards);
}

/* The cluster's secret nonce lasts as long as any slot, and is the same on a standby. */
uint64
bulk_message_signature(const View *view)
{
	return hash_bytes_extended((unsigned char *) GetMockAuthenticationNonce(), MOCK_AUTH_NONCE_LEN,
							   view->id);
}

void
logical_bulk_change(const View *view, const BulkChange *change)
{
	BulkMessage message = {bulk_message_signature(view), *change};

	if (XLogLogicalInfoActive())
		(void) LogLogicalMessage(MESSAGE_PREFIX, (const char *) &message, sizeof(message), true,
								 false);
}

bool
logical_is_in_transaction(const View *view)
{
	Datum saved = progress_require(view->id, SnapshotSelf)->position;
	ShardPosition position;
	ByteReader reader;
	Seal seal;

	if (saved == 0)
		return false;
	reader = sealed_read(saved, FORMAT_POSITION, &seal);
	if (reader_at_end(&reader))
		return false;
	read_field(&reader, position);
	return position.partial_changes > 0;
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

/* A new version of the view's catalog row makes its worker open the source again. */
static void
change_settings(const View *view, const LogicalSettings *settings)
{
	logical_settings_store(view->id, settings);
	view_update(view);
}

void
logical_skip_gap(const View *view, bool skip_backlog)
{
	LogicalSettings *settings = logical_settings_require(view->id);

	ensure_own_publication(view, settings);
	settings->skips++;
	settings->skip_backlog = skip_backlog;
	change_settings(view, settings);
}

void
logical_accept_columns(const View *view)
{
	LogicalSettings *settings = logical_settings_require(view->id);

	settings->accept_columns = true;
	change_settings(view, settings);
}

const char *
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
