/*
 * attach.c
 *		The capture trigger that a table's views share.
 *
 * Every change to a stream holds a lock that keeps writers, and other such changes, off the table
 * and its partitions.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
#include "commands/event_trigger.h"
#include "commands/trigger.h"
#include "common/pg_prng.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "compat.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/attach.h"
#include "source/capture.h"
#include "source/queue.h"

#define STREAM_CHANGE_LOCK ShareRowExclusiveLock

PG_FUNCTION_INFO_V1(windowstream_capture_after_ddl);
PG_FUNCTION_INFO_V1(windowstream_repair_capture);

/* Needs no right on the schema, unlike a lookup by name. */
static bool
is_our_function(Oid function, const char *name)
{
	char *actual = get_func_name(function);

	return actual != NULL && strcmp(actual, name) == 0 &&
		   get_func_namespace(function) == get_namespace_oid(EXTENSION_NAME, true);
}

/* A trigger names its stream in its argument, so that it may be renamed. NULL if there is none. */
static Form_pg_trigger
find_trigger(Oid table, int32 stream_id)
{
	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	char *argument = psprintf("%d", stream_id);
	Form_pg_trigger found = NULL;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ, table);
	scan = systable_beginscan(catalog, TriggerRelidNameIndexId, true, NULL, 1, &key);
	while (found == NULL && (tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_trigger trigger = (Form_pg_trigger) GETSTRUCT(tuple);
		bool isnull;
		Datum given = heap_getattr(tuple, Anum_pg_trigger_tgargs, catalog->rd_att, &isnull);

		if (trigger->tgnargs == 1 && strcmp(VARDATA_ANY(DatumGetByteaPP(given)), argument) == 0 &&
			is_our_function(trigger->tgfoid, "capture_trigger"))
			found = (Form_pg_trigger) GETSTRUCT(heap_copytuple(tuple));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

static char *
qualified_name(Oid relation)
{
	return DatumGetCString(DirectFunctionCall1(regclassout, ObjectIdGetDatum(relation)));
}

void
capture_verify(const Stream *stream, const View *view)
{
	char *remedy = psprintf("Run SELECT windowstream.repair_capture(%s). Rows inserted meanwhile "
							"are not in the view; windowstream.reconcile() adds them.",
							quote_literal_cstr(qualified_name(view->result)));
	ListCell *cell;

	foreach(cell, find_all_inheritors(stream->relation, NoLock, NULL))
	{
		Oid table = lfirst_oid(cell);
		Form_pg_trigger trigger = find_trigger(table, stream->id);

		/* A partition's trigger cannot be dropped alone: it is the partition that has just left. */
		if (trigger == NULL && table == stream->relation)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("the capture trigger on table %s is missing", qualified_name(table)),
					errhint("%s If a restore is under way, wait for it instead.", remedy));
		if (trigger != NULL && trigger->tgenabled != TRIGGER_FIRES_ALWAYS)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("the capture trigger on table %s is disabled, or no longer set to "
						   "ENABLE ALWAYS",
						   qualified_name(table)),
					errhint("%s", remedy));
	}
}

static char *
trigger_definition(const Stream *stream)
{
	Form_pg_trigger old = find_trigger(stream->relation, stream->id);
	StringInfoData tags;
	StringInfoData columns;
	int ncolumns = 0;
	ListCell *cell;

	initStringInfo(&tags);
	initStringInfo(&columns);
	foreach(cell, stream->columns)
	{
		if (lfirst(cell) == NULL)
			continue;
		appendStringInfo(&tags, ",%d", foreach_current_index(cell) + 1);
		appendStringInfo(&columns, ", NEW.%s", quote_identifier(lfirst(cell)));
		ncolumns++;
	}
	if (ncolumns > MAX_CAPTURED_COLUMNS || list_length(stream->columns) > PG_UINT16_MAX)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("the views of one table can read at most %d of its columns",
					   MAX_CAPTURED_COLUMNS),
				errhint("List fewer quarantine_columns, or use source => 'logical'."));
	return psprintf("CREATE OR REPLACE TRIGGER %s AFTER INSERT ON %s FOR EACH ROW "
					"WHEN (windowstream.capture(NEW.tableoid, %d, '{%d%s}'::integer[]%s)) "
					"EXECUTE FUNCTION windowstream.capture_trigger(%d)",
					old ? quote_identifier(NameStr(old->tgname))
						: psprintf("windowstream_capture_%d", stream->id),
					qualified_name(stream->relation), stream->id, stream->epoch, tags.data,
					columns.data, stream->id);
}

/* The caller's rights on the table were checked for its view. No user's code runs here. */
static void
create_trigger(const Stream *stream)
{
	SavedIdentity caller = become_role(BOOTSTRAP_SUPERUSERID);
	char *definition = trigger_definition(stream);
	RawStmt *parsed = linitial(raw_parser(definition, RAW_PARSE_DEFAULT));

	(void) CreateTriggerFiringOn(castNode(CreateTrigStmt, parsed->stmt), definition,
								 stream->relation, InvalidOid, InvalidOid, InvalidOid, InvalidOid,
								 InvalidOid, NULL, false, false, TRIGGER_FIRES_ALWAYS);
	restore_identity(caller);
	CommandCounterIncrement();
}

static bool
lacks_column(const Stream *stream, const char *name)
{
	return name != NULL && get_attnum(stream->relation, name) == InvalidAttrNumber;
}

/* Dropping a captured column with CASCADE drops the trigger too. */
static bool
has_lost_column(const Stream *stream)
{
	ListCell *cell;

	foreach(cell, stream->columns)
	{
		if (lacks_column(stream, lfirst(cell)))
			return true;
	}
	return false;
}

/* Retires the columns that no view needs or that are gone. Returns whether there were any. */
static bool
retire_columns(Stream *stream)
{
	List *needed = NIL;
	bool changed = false;
	ListCell *cell;

	foreach(cell, stream_readers(stream->id, NULL))
		needed = list_concat_unique_int(needed, ((StreamReader *) lfirst(cell))->tags);
	foreach(cell, stream->columns)
	{
		if (lfirst(cell) == NULL || (list_member_int(needed, foreach_current_index(cell) + 1) &&
									 !lacks_column(stream, lfirst(cell))))
			continue;
		lfirst(cell) = NULL;
		changed = true;
	}
	return changed;
}

static void
begin_epoch(Stream *stream)
{
	stream->epoch++;
	stream_store(stream);
	create_trigger(stream);
}

/* False if the table is gone. */
static bool
lock_table(Oid table, LOCKMODE mode)
{
	LockRelationOid(table, mode);
	if (get_rel_relkind(table) == '\0')
		return false;
	(void) find_all_inheritors(table, mode, NULL);
	return true;
}

static Stream *
find_or_create_stream(Oid table)
{
	Stream *stream;
	ListCell *cell;

	foreach(cell, stream_list(NULL))
	{
		if (((Stream *) lfirst(cell))->relation == table)
			return lfirst(cell);
	}
	stream = palloc0(sizeof(Stream));
	stream->relation = table;
	while (stream->id == 0 || stream_find(stream->id, NULL) != NULL)
		stream->id = pg_prng_int32p(&pg_global_prng_state);
	queue_create(stream->id);
	CommandCounterIncrement();
	return stream;
}

/* With the writers locked out, no commit is in progress. */
static int64
last_commit(int32 stream_id)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	QueueTotals last;

	(void) queue_read_floor(stream_id, snapshot, &last);
	(void) queue_find_last(stream_id, last.number + 1, QUEUE_END, snapshot, &last);
	UnregisterSnapshot(snapshot);
	return last.number;
}

void
capture_attach(const View *view, const ViewQuery *query)
{
	Stream *stream;
	StreamReader *earlier;
	StreamReader reader;

	(void) lock_table(view->stream, STREAM_CHANGE_LOCK);
	stream = find_or_create_stream(view->stream);
	earlier = stream_reader_find(view->id, NULL);
	reader = earlier && earlier->stream_id == stream->id
				 ? *earlier
				 : (StreamReader){view->id, stream->id, last_commit(stream->id), stream->epoch + 1};
	reader.tags = NIL;
	for (int i = 0; i < query->nstream_inputs; i++)
	{
		if (stream_tag(stream, query->inputs[i].name) == 0)
			stream->columns = lappend(stream->columns, query->inputs[i].name);
		reader.tags = lappend_int(reader.tags, stream_tag(stream, query->inputs[i].name));
	}
	stream_reader_store(&reader);
	(void) retire_columns(stream);
	begin_epoch(stream);
}

/* The queue is left to be trimmed, since it may be large. */
static void
end_stream(Stream *stream)
{
	Form_pg_trigger trigger = find_trigger(stream->relation, stream->id);

	if (trigger != NULL)
	{
		ObjectAddress address = {TriggerRelationId, trigger->oid, 0};

		performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	}
	stream->relation = InvalidOid;
	stream->columns = NIL;
	stream_store(stream);
}

/* A trigger that someone dropped stays dropped, so that the views go on saying so. */
static void
narrow_stream(Stream *stream)
{
	bool lost_column = has_lost_column(stream);
	Form_pg_trigger trigger = find_trigger(stream->relation, stream->id);

	if ((trigger ? trigger->tgenabled == TRIGGER_FIRES_ALWAYS : lost_column) &&
		retire_columns(stream))
		begin_epoch(stream);
}

void
capture_detach(const View *view)
{
	StreamReader *reader = stream_reader_find(view->id, NULL);
	Stream *stream = reader ? stream_find(reader->stream_id, NULL) : NULL;
	bool exists;

	stream_reader_delete(view->id);
	if (stream == NULL || !OidIsValid(stream->relation))
		return;

	/* Dropping a trigger takes the strongest lock, and raising a weaker one could deadlock. */
	exists =
		lock_table(stream->relation, stream_readers(stream->id, NULL) == NIL ? AccessExclusiveLock
																			 : STREAM_CHANGE_LOCK);
	stream = stream_find(stream->id, NULL);
	if (stream == NULL)
		return;
	if (stream_readers(stream->id, NULL) == NIL)
		end_stream(stream);
	else if (exists)
		narrow_stream(stream);
}

static void
refuse_forged_trigger(const CreateTrigStmt *statement)
{
	Oid table = RangeVarGetRelid(statement->relation, NoLock, true);
	Relation catalog = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple tuple;

	ScanKeyInit(&keys[0], Anum_pg_depend_classid, BTEqualStrategyNumber, F_OIDEQ,
				TriggerRelationId);
	ScanKeyInit(&keys[1], Anum_pg_depend_objid, BTEqualStrategyNumber, F_OIDEQ,
				get_trigger_oid(table, statement->trigname, true));
	scan = systable_beginscan(catalog, DependDependerIndexId, true, NULL, lengthof(keys), keys);
	while ((tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_depend dependency = (Form_pg_depend) GETSTRUCT(tuple);

		if (dependency->refclassid == ProcedureRelationId &&
			is_our_function(dependency->refobjid, "capture"))
			ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("permission denied to create a capture trigger"),
					errhint("Use windowstream.create_view(), or restore the dump as a superuser."));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
}

/* Brings a stream's columns in line with its table's, after a statement renamed or dropped one. */
static void
follow_columns(Stream *stream, Node *statement)
{
	RenameStmt *rename = IsA(statement, RenameStmt) ? (RenameStmt *) statement : NULL;
	int tag;

	if (!OidIsValid(stream->relation) || !has_lost_column(stream))
		return;

	/* What was seen without the lock may have been another session's change, half read. */
	if (!lock_table(stream->relation, STREAM_CHANGE_LOCK))
		return;
	stream = stream_find(stream->id, NULL);
	if (stream == NULL || !has_lost_column(stream))
		return;
	tag = rename && rename->subname ? stream_tag(stream, rename->subname) : 0;
	if (tag == 0)
		narrow_stream(stream);
	else if (lacks_column(stream, rename->subname))
	{
		lfirst(list_nth_cell(stream->columns, tag - 1)) = rename->newname;
		stream_store(stream);
	}
}

Datum
windowstream_capture_after_ddl(PG_FUNCTION_ARGS)
{
	Node *statement;
	List *streams;
	ListCell *cell;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "not called as an event trigger");
	if (IsBinaryUpgrade || !OidIsValid(extension_relation("streams")))
		PG_RETURN_VOID();
	statement = ((EventTriggerData *) fcinfo->context)->parsetree;
	if (IsA(statement, CreateTrigStmt) && !superuser())
		refuse_forged_trigger((CreateTrigStmt *) statement);
	streams = stream_list(NULL);
	foreach(cell, streams)
		follow_columns(lfirst(cell), statement);

	/* The statement may have disabled a capture trigger, or restored one. */
	if (streams != NIL)
		registry_wake_at_commit();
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
