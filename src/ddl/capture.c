/*
 * capture.c
 *		Follows DDL on captured tables.
 *
 * PostgreSQL protects every column that a trigger names, but those captured only for a quarantined
 * row's sake are free to change. So the trigger lets go of them for the statement. A column that
 * has changed gets a new tag, and reads as NULL from the chunks that hold the old one.
 *
 * A statement reaches a captured table from its own relation, from a table that it inherits from,
 * or from the composite type that it is of.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"

#include "catalog/release.h"
#include "catalog/tables.h"
#include "compat.h"
#include "ddl/reach.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/capture/attach.h"
#include "source/capture/spool.h"
#include "source/capture/trigger.h"
#include "source/queue/backlog.h"
#include "source/queue/mend.h"

PG_FUNCTION_INFO_V1(windowstream_capture_before_ddl);
PG_FUNCTION_INFO_V1(windowstream_capture_after_ddl);

/* NULL where there can be nothing to follow. */
static Node *
statement_to_follow(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "not called as an event trigger");
	if (IsBinaryUpgrade || !OidIsValid(extension_relation("streams")))
		return NULL;
	return ((EventTriggerData *) fcinfo->context)->parsetree;
}

/* The names of the columns to which the statement does this. */
static List *
columns_under(Node *statement, AlterTableType change)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, IsA(statement, AlterTableStmt) ? ((AlterTableStmt *) statement)->cmds : NIL)
	{
		AlterTableCmd *command = lfirst(cell);

		if (command->subtype == change)
			names = lappend(names, command->name);
	}
	return names;
}

static List *
changed_columns(Node *statement)
{
	return list_concat(columns_under(statement, AT_DropColumn),
					   columns_under(statement, AT_AlterColumnType));
}

static bool
captures_any(const Stream *stream, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		if (stream_tag(stream, lfirst(cell)) != 0)
			return true;
	}
	return false;
}

/* The streams that DDL on the table reaches, and that capture any of the columns. */
static List *
streams_capturing(Oid table, List *columns)
{
	List *family = OidIsValid(table) ? tables_changed_with(table) : NIL;
	List *streams = NIL;
	ListCell *cell;

	foreach(cell, stream_list(NULL))
	{
		Stream *stream = lfirst(cell);

		if (list_member_oid(family, stream->relation) && captures_any(stream, columns))
			streams = lappend(streams, stream);
	}
	return streams;
}

static List *
views_of(const Stream *stream)
{
	List *views = view_list_current();
	ListCell *cell;

	foreach(cell, views)
	{
		View *view = lfirst(cell);

		if (view->stream != stream->relation || view->source != SOURCE_TABLE)
			views = foreach_delete_current(views, cell);
	}
	return views;
}

/* A view's definition protects the columns of its query, but not those that options name. */
static bool
options_name_any(const Stream *stream, List *columns)
{
	ListCell *cell;
	ListCell *column;

	foreach(cell, views_of(stream))
	{
		const ViewSettings *options = &((View *) lfirst(cell))->options;

		foreach(column, columns)
		{
			if ((options->watermark_by && strcmp(options->watermark_by, lfirst(column)) == 0) ||
				(options->keep_near && strcmp(options->keep_near, lfirst(column)) == 0))
				return true;
		}
	}
	return false;
}

Datum
windowstream_capture_before_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = statement_to_follow(fcinfo);
	List *columns = statement ? changed_columns(statement) : NIL;
	Oid table;
	ListCell *cell;

	if (columns == NIL || stream_list(NULL) == NIL)
		PG_RETURN_VOID();

	/* The statement is about to do the same, so the name cannot come to mean another table. */
	table = AlterTableLookupRelation((AlterTableStmt *) statement, AccessExclusiveLock);
	foreach(cell, streams_capturing(table, columns))
	{
		Stream *stream = stream_lock(lfirst(cell), AccessExclusiveLock);

		if (stream != NULL && trigger_is_intact(stream) && !options_name_any(stream, columns))
			trigger_release_columns(stream);
	}
	PG_RETURN_VOID();
}

static void
give_new_tag(Stream *stream, char *column)
{
	int old_tag = stream_tag(stream, column);
	ListCell *cell;

	if (old_tag == 0)
		return;
	lfirst(list_nth_cell(stream->columns, old_tag - 1)) = NULL;
	stream->columns = lappend(stream->columns, column);
	foreach(cell, stream_readers(stream->id, NULL))
	{
		StreamReader *reader = lfirst(cell);

		if (!list_member_int(reader->tags, old_tag))
			continue;
		reader->tags =
			lappend_int(list_delete_int(reader->tags, old_tag), list_length(stream->columns));
		stream_reader_store(reader);
	}
}

/* A new version of its catalog row makes a view's worker open the source again. */
static void
restart_views(const Stream *stream)
{
	ListCell *cell;

	foreach(cell, views_of(stream))
	{
		View *view = lfirst(cell);

		LockRelationOid(view->definition, VIEW_CHANGE_LOCK);
		if ((view = view_of_part(view->result)) != NULL)
			view_update(view);
	}
}

/* A child keeps a column that its parent drops if it has defined the column too, or under ONLY. */
static bool
column_is_kept(const Stream *stream, const char *column)
{
	AttrNumber number = get_attnum(stream->relation, column);

	return number != InvalidAttrNumber &&
		   number == trigger_column(stream, stream_tag(stream, column));
}

static void
follow_changed_columns(Oid table, Node *statement)
{
	ListCell *cell;
	ListCell *item;

	foreach(cell, streams_capturing(table, changed_columns(statement)))
	{
		Stream *stream = stream_lock(lfirst(cell), STREAM_CHANGE_LOCK);

		if (stream == NULL)
			continue;
		foreach(item, columns_under(statement, AT_DropColumn))
		{
			if (!column_is_kept(stream, lfirst(item)))
				give_new_tag(stream, lfirst(item));
		}
		foreach(item, columns_under(statement, AT_AlterColumnType))
			give_new_tag(stream, lfirst(item));
		stream_begin_epoch(stream);
		restart_views(stream);
	}
}

/* A view computes a virtual column when it consumes the row, from the columns captured before. */
static void
capture_new_inputs(const Stream *stream, const View *view)
{
	StreamReader *reader = stream_reader_find(view->id, NULL);
	SavedIdentity caller = view_become_owner(view);
	ViewQuery *query = query_load(view);
	const char *lacking = NULL;

	for (int i = 0; reader != NULL && i < query->nstream_inputs; i++)
	{
		if (!list_member_int(reader->tags, stream_tag(stream, query->inputs[i].name)))
			lacking = query->inputs[i].name;
	}
	if (lacking != NULL && (spool_has_rows(stream->id) || backlog_has_rows(view)))
		ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
				errmsg("cannot change the expression while rows wait for windowstream view \"%s\"",
					   view->name),
				errdetail("The queued rows lack column \"%s\".", lacking),
				errhint("In one transaction, LOCK the table IN SHARE MODE, call "
						"windowstream.sync(), and then change the expression."));
	if (lacking != NULL)
		capture_attach(view, query);
	restore_identity(caller);
}

static bool
any_is_virtual(Oid table, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		AttrNumber number = get_attnum(table, lfirst(cell));

		if (number > 0 && get_attgenerated(table, number) == ATTRIBUTE_GENERATED_VIRTUAL)
			return true;
	}
	return false;
}

static void
follow_new_expressions(Oid table, List *columns)
{
	List *family = tables_changed_with(table);
	ListCell *cell;
	ListCell *item;

	foreach(cell, stream_list(NULL))
	{
		Stream *stream = lfirst(cell);

		/* Views of a broken trigger wait for repair_capture(), which does the same. */
		if (!list_member_oid(family, stream->relation) ||
			!any_is_virtual(stream->relation, columns) || !trigger_is_intact(stream))
			continue;
		restart_views(stream);
		foreach(item, views_of(stream))
			capture_new_inputs(stream, lfirst(item));
	}
}

static void
follow_renamed_column(Oid table, const RenameStmt *rename)
{
	ListCell *cell;

	foreach(cell, streams_capturing(table, list_make1(rename->subname)))
	{
		Stream *stream = lfirst(cell);
		int tag = stream_tag(stream, rename->subname);

		lfirst(list_nth_cell(stream->columns, tag - 1)) = rename->newname;
		stream_store(stream);
	}
}

/* A column also goes with its type or collation, and takes the trigger along. */
static void
follow_lost_columns(void)
{
	ListCell *cell;

	foreach(cell, stream_list(NULL))
	{
		Stream *stream = lfirst(cell);

		/* What is seen without the lock may be another session's change, half read. */
		if (stream_lacks_column(stream) && (stream = stream_lock(stream, STREAM_CHANGE_LOCK)) &&
			stream_lacks_column(stream))
			stream_begin_epoch(stream);
	}
}

/* A dump that release 1.0 made has its triggers in that form, and perhaps a damaged queue. */
static void
follow_restored_trigger(Oid table)
{
	ListCell *cell;

	foreach(cell, trigger_streams(table))
	{
		Stream *stream;

		if (trigger_upgrade(table, lfirst_int(cell)) &&
			(stream = stream_find(lfirst_int(cell), NULL)) != NULL && stream->relation == table)
			mend_restored_queue(stream);
	}
}

static bool
is_own_relation(Oid relation)
{
	return get_rel_namespace(relation) == get_namespace_oid(EXTENSION_NAME, true) &&
		   OidIsValid(getExtensionOfObject(RelationRelationId, relation));
}

/* The library's writes fire no trigger. pg_repack relies on one, and its copy would lack them. */
static void
refuse_trigger_on_own_table(Oid table)
{
	if (!creating_extension && get_rel_relkind(table) == RELKIND_RELATION && is_own_relation(table))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot create a trigger on table \"%s.%s\"", EXTENSION_NAME,
					   get_rel_name(table)),
				errdetail("The extension writes this table without firing triggers."),
				errhint("Run pg_repack with --exclude-extension=windowstream."));
}

/* The library relies on the heap, and on the write-ahead log, for its sequence too. */
static void
protect_own_table(Oid table, const AlterTableStmt *statement)
{
	ListCell *cell;

	if (creating_extension || !is_own_relation(table))
		return;
	foreach(cell, statement->cmds)
	{
		AlterTableCmd *command = lfirst(cell);

		if (command->subtype == AT_SetUnLogged ||
			(command->subtype == AT_SetAccessMethod &&
			 strcmp(command->name ? command->name : default_table_access_method, "heap") != 0))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("table \"%s.%s\" must remain a logged heap table", EXTENSION_NAME,
						   get_rel_name(table)));
	}
}

static void
follow_altered_table(Oid table, Node *statement)
{
	List *recomputed = columns_under(statement, AT_SetExpression);

	protect_own_table(table, (AlterTableStmt *) statement);
	if (changed_columns(statement) != NIL)
		follow_changed_columns(table, statement);
	if (recomputed != NIL)
		follow_new_expressions(table, recomputed);
}

/* The relation whose columns, triggers or indexes the statement has changed. Invalid if none. */
static Oid
statement_relation(Node *statement)
{
	const RangeVar *name = NULL;

	if (IsA(statement, AlterTableStmt))
		name = ((AlterTableStmt *) statement)->relation;
	else if (IsA(statement, CreateTrigStmt))
		name = ((CreateTrigStmt *) statement)->relation;
	else if (IsA(statement, IndexStmt))
		name = ((IndexStmt *) statement)->relation;
	else if (IsA(statement, RenameStmt))
	{
		RenameStmt *rename = (RenameStmt *) statement;

		if (rename->renameType == OBJECT_COLUMN || rename->renameType == OBJECT_ATTRIBUTE)
			name = rename->relation;
	}
	else if (IsA(statement, DropStmt) && ((DropStmt *) statement)->removeType == OBJECT_TRIGGER)
	{
		/* The trigger's own name comes last. */
		List *names = list_copy(linitial(((DropStmt *) statement)->objects));

		name = makeRangeVarFromNameList(list_delete_last(names));
	}
	return name ? RangeVarGetRelid(name, NoLock, true) : InvalidOid;
}

Datum
windowstream_capture_after_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = statement_to_follow(fcinfo);
	Oid table;

	if (statement == NULL)
		PG_RETURN_VOID();
	table = statement_relation(statement);
	if (IsA(statement, CreateTrigStmt))
		refuse_trigger_on_own_table(table);
	if (IsA(statement, CreateTrigStmt) && !superuser())
		trigger_refuse_forgery((CreateTrigStmt *) statement);
	else if (IsA(statement, CreateTrigStmt) && !release_awaits_update())
		follow_restored_trigger(table);
	else if (IsA(statement, RenameStmt) && OidIsValid(table))
		follow_renamed_column(table, (RenameStmt *) statement);
	else if (IsA(statement, AlterTableStmt) && OidIsValid(table))
		follow_altered_table(table, statement);
	if (IsA(statement, DropStmt) || IsA(statement, DropOwnedStmt) || IsA(statement, AlterTableStmt))
		follow_lost_columns();

	/* The statement may also have disabled a capture trigger, or restored a view's last part. */
	if (OidIsValid(table) && relation_concerns_views(table))
		registry_wake_at_commit();
	PG_RETURN_VOID();
}
