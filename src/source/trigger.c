/*
 * trigger.c
 *		The capture trigger that a table's views share.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
#include "commands/trigger.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "catalog/tables.h"
#include "compat.h"
#include "settings.h"
#include "source/capture.h"
#include "source/trigger.h"
#include "util/guard.h"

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

bool
trigger_exists(const Stream *stream)
{
	return find_trigger(stream->relation, stream->id) != NULL;
}

/* A partition's trigger cannot be dropped alone: one that has none has just been detached. */
static Oid
find_disabled(const Stream *stream)
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(stream->relation, NoLock, NULL))
	{
		Form_pg_trigger trigger = find_trigger(lfirst_oid(cell), stream->id);

		if (trigger != NULL && trigger->tgenabled != TRIGGER_FIRES_ALWAYS)
			return lfirst_oid(cell);
	}
	return InvalidOid;
}

bool
trigger_is_intact(const Stream *stream)
{
	return trigger_exists(stream) && !OidIsValid(find_disabled(stream));
}

void
trigger_verify(const Stream *stream, Oid result)
{
	bool exists = trigger_exists(stream);
	Oid disabled = exists ? find_disabled(stream) : InvalidOid;

	if (exists && !OidIsValid(disabled))
		return;
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			exists
				? errmsg("the capture trigger on table %s is disabled, or not set to ENABLE ALWAYS",
						 qualified_name(disabled))
				: errmsg("the capture trigger on table %s is missing",
						 qualified_name(stream->relation)),
			errhint("Unless a restore is under way, run SELECT windowstream.repair_capture(%s). "
					"Rows inserted meanwhile are not in the view; windowstream.reconcile() adds "
					"them.",
					quote_literal_cstr(qualified_name(result))));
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
void
trigger_create(const Stream *stream)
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

void
trigger_drop(const Stream *stream)
{
	Form_pg_trigger trigger = find_trigger(stream->relation, stream->id);
	ObjectAddress address = {TriggerRelationId, trigger ? trigger->oid : InvalidOid, 0};

	if (trigger != NULL)
		performDeletion(&address, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
}

/* What ties the trigger to its table is an automatic dependency, and stays. */
void
trigger_release_columns(const Stream *stream)
{
	Form_pg_trigger trigger = find_trigger(stream->relation, stream->id);

	(void) deleteDependencyRecordsForClass(TriggerRelationId, trigger->oid, RelationRelationId,
										   DEPENDENCY_NORMAL);
	CommandCounterIncrement();
}

void
trigger_refuse_forgery(const CreateTrigStmt *statement)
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
			(is_our_function(dependency->refobjid, "capture") ||
			 is_our_function(dependency->refobjid, "capture_trigger")))
			ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("permission denied to create a capture trigger"),
					errhint("Use windowstream.create_view(), or restore the dump as a superuser."));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
}
