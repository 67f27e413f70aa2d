/*
 * capture_ddl.c
 *		Follows DDL on captured tables.
 *
 * PostgreSQL protects every column that a trigger names, but those captured only for a quarantined
 * row's sake are free to change. So the trigger lets go of them for the statement. A column that
 * has changed gets a new tag, and reads as NULL from the chunks that hold the old one.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/event_trigger.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "storage/lmgr.h"

#include "catalog/tables.h"
#include "shmem/registry.h"
#include "source/attach.h"
#include "source/trigger.h"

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

/* The names of the columns that the statement drops or gives another type. */
static List *
changed_columns(Node *statement)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, IsA(statement, AlterTableStmt) ? ((AlterTableStmt *) statement)->cmds : NIL)
	{
		AlterTableCmd *command = lfirst(cell);

		if (command->subtype == AT_DropColumn || command->subtype == AT_AlterColumnType)
			names = lappend(names, command->name);
	}
	return names;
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

/* The streams on the table or its partitions that capture any of the columns. */
static List *
streams_capturing(Oid table, List *columns)
{
	List *family = OidIsValid(table) ? find_all_inheritors(table, NoLock, NULL) : NIL;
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

static void
follow_changed_columns(Oid table, List *columns)
{
	ListCell *cell;
	ListCell *item;

	foreach(cell, streams_capturing(table, columns))
	{
		Stream *stream = lfirst(cell);

		foreach(item, columns)
			give_new_tag(stream, lfirst(item));
		stream_begin_epoch(stream);
		restart_views(stream);
	}
}

static void
follow_renamed_column(const RenameStmt *rename)
{
	Oid table = RangeVarGetRelid(rename->relation, NoLock, true);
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

Datum
windowstream_capture_after_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = statement_to_follow(fcinfo);
	RenameStmt *rename = statement && IsA(statement, RenameStmt) ? (RenameStmt *) statement : NULL;

	if (statement == NULL)
		PG_RETURN_VOID();
	if (IsA(statement, CreateTrigStmt) && !superuser())
		trigger_refuse_forgery((CreateTrigStmt *) statement);
	if (rename && (rename->renameType == OBJECT_COLUMN || rename->renameType == OBJECT_ATTRIBUTE))
		follow_renamed_column(rename);
	else if (changed_columns(statement) != NIL)
		follow_changed_columns(
			RangeVarGetRelid(((AlterTableStmt *) statement)->relation, NoLock, true),
			changed_columns(statement));
	if (IsA(statement, DropStmt) || IsA(statement, DropOwnedStmt) || IsA(statement, AlterTableStmt))
		follow_lost_columns();

	/* The statement may also have disabled a capture trigger, or restored a view's last part. */
	if (IsA(statement, AlterTableStmt) || IsA(statement, CreateTrigStmt) ||
		IsA(statement, IndexStmt) ||
		(IsA(statement, DropStmt) && ((DropStmt *) statement)->removeType == OBJECT_TRIGGER))
		registry_wake_at_commit();
	PG_RETURN_VOID();
}
