/*
 * writer.c
 *		Writes rows to a table that its owner may have added indexes, triggers or columns to.
 *
 * A table as create_view made it, with any indexes and checks, is written in bulk. Anything more
 * gets ordinary SQL statements, and with them the ordinary meaning. The capture triggers of a view
 * that follows this one are no reason for that: they do all their work in their WHEN clauses.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "parser/parse_relation.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "compat.h"
#include "sink/append.h"
#include "sink/writer.h"
#include "util/heartbeat.h"
#include "util/sql.h"

#define BULK_ROWS 2048

typedef enum Statement
{
	STATEMENT_INSERT,
	STATEMENT_UPDATE,
	STATEMENT_DELETE,
	NUM_STATEMENTS
} Statement;

struct TableWriter
{
	Relation table;
	const TableShape *shape;
	EState *estate;
	bool uses_sql;
	Oid named_table;	/* in statements: the table, or the parent of a partition */
	const char *bounds; /* of a partition, as a condition; otherwise NULL */

	ResultRelInfo *target;
	TupleTableSlot *update_slot;
	TupleDesc columns; /* a copy, since each slot would have to pin the original */
	TupleTableSlot *slots[BULK_ROWS];
	int nbuffered;
	Relation ordered_index; /* the only index, if rows come in its order */

	SPIPlanPtr plans[NUM_STATEMENTS];
	MemoryContextCallback free_plans;
};

void
shape_init(TableShape *shape, Relation table)
{
	int natts = RelationGetNumberOfAttributes(table);

	*shape = (TableShape){.table = RelationGetDescr(table),
						  .attnums = palloc(sizeof(AttrNumber) * natts),
						  .values = palloc0(sizeof(Datum) * natts),
						  .nulls = memset(palloc(sizeof(bool) * natts), true, natts)};
}

AttrNumber
shape_add(TableShape *shape, Relation table, const char *name, Oid type)
{
	AttrNumber attnum = (AttrNumber) attnameAttNum(table, name, false);

	if (attnum == InvalidAttrNumber || TupleDescAttr(shape->table, attnum - 1)->atttypid != type)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("table \"%s\" has no column \"%s\" of type %s",
					   RelationGetRelationName(table), name, format_type_be(type)),
				errhint("Give the column its name and type back, and resume the view."));
	return shape->attnums[shape->ncolumns++] = attnum;
}

static bool
has_users_triggers(Relation table)
{
	for (int i = 0; table->trigdesc != NULL && i < table->trigdesc->numtriggers; i++)
	{
		if (!is_extension_function(table->trigdesc->triggers[i].tgfoid, "capture_trigger"))
			return true;
	}
	return false;
}

/* The rules and policies of a partition do not apply to statements on its parent. */
static bool
needs_sql(Relation table, const TableShape *shape, Relation named)
{
	int ncolumns = 0;

	for (int i = 0; i < shape->table->natts; i++)
		ncolumns += !TupleDescAttr(shape->table, i)->attisdropped;
	return ncolumns > shape->ncolumns || has_users_triggers(table) || has_users_triggers(named) ||
		   named->rd_rules != NULL || named->rd_rel->relispartition ||
		   check_enable_rls(RelationGetRelid(named), InvalidOid, true) == RLS_ENABLED;
}

static void
free_plans(void *arg)
{
	TableWriter *writer = arg;

	for (int i = 0; i < NUM_STATEMENTS; i++)
	{
		if (writer->plans[i] != NULL)
			SPI_freeplan(writer->plans[i]);
	}
}

TableWriter *
writer_open(Relation table, const TableShape *shape)
{
	return writer_open_partition(table, shape, table, NULL);
}

TableWriter *
writer_open_partition(Relation table, const TableShape *shape, Relation parent, const char *bounds)
{
	EState *estate = CreateExecutorState();
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);
	TableWriter *writer = palloc0(sizeof(TableWriter));

	writer->table = table;
	writer->shape = shape;
	writer->estate = estate;
	writer->uses_sql = needs_sql(table, shape, parent);
	writer->named_table = RelationGetRelid(parent);
	writer->bounds = bounds;
	writer->free_plans = (MemoryContextCallback){.func = free_plans, .arg = writer};
	MemoryContextRegisterResetCallback(estate->es_query_cxt, &writer->free_plans);
	if (!writer->uses_sql)
	{
		estate->es_snapshot = GetActiveSnapshot();
		writer->target = makeNode(ResultRelInfo);
		InitResultRelInfo(writer->target, table, 0, NULL, 0);
		ExecOpenIndices(writer->target, false);
		writer->columns = CreateTupleDescCopyConstr(shape->table);
		writer->update_slot = ExecInitExtraTupleSlot(estate, shape->table, &TTSOpsHeapTuple);
	}
	MemoryContextSwitchTo(previous);
	return writer;
}

/* Promises that the rows inserted between two flushes ascend in the index. */
void
writer_expect_order(TableWriter *writer, Relation index)
{
	if (!writer->uses_sql && writer->target->ri_NumIndices == 1 && index_takes_appends(index))
		writer->ordered_index = index;
}

/* The first parameter is the old row's place, and the shape's columns follow. */
static SPIPlanPtr
prepare_statement(TableWriter *writer, Statement statement)
{
	const TableShape *shape = writer->shape;
	const char *table = qualified_name(writer->named_table);
	const char *only = writer->bounds ? "" : "ONLY ";
	const char *row = writer->bounds ? psprintf("ctid = $1 AND %s", writer->bounds) : "ctid = $1";
	Oid *types = palloc(sizeof(Oid) * (shape->ncolumns + 1));
	StringInfo names = makeStringInfo();
	StringInfo parameters = makeStringInfo();
	const char *sql;
	SPIPlanPtr plan;

	types[0] = TIDOID;
	for (int i = 0; i < shape->ncolumns; i++)
	{
		Form_pg_attribute column = TupleDescAttr(shape->table, shape->attnums[i] - 1);

		types[i + 1] = column->atttypid;
		appendStringInfo(names, "%s%s", i ? ", " : "", quote_identifier(NameStr(column->attname)));
		appendStringInfo(parameters, "%s$%d", i ? ", " : "", i + 2);
	}
	if (statement == STATEMENT_INSERT)
		sql = psprintf("INSERT INTO %s (%s) VALUES (%s)", table, names->data, parameters->data);
	else if (statement == STATEMENT_UPDATE)
		sql = psprintf("UPDATE %s%s SET (%s) = (%s) WHERE %s", only, table, names->data,
					   parameters->data, row);
	else
		sql = psprintf("DELETE FROM %s%s WHERE %s", only, table, row);
	plan = SPI_prepare_cursor(sql, shape->ncolumns + 1, types, CURSOR_OPT_GENERIC_PLAN);
	SPI_keepplan(plan);
	return plan;
}

/* A row that another transaction changed has left its place, and the statement missed it. */
static void
check_row_stayed(TableWriter *writer, TupleTableSlot *old)
{
	TupleTableSlot *slot = table_slot_create(writer->table, NULL);
	TM_FailureData failure;
	TM_Result result =
		table_tuple_lock(writer->table, &old->tts_tid, GetActiveSnapshot(), slot,
						 GetCurrentCommandId(true), LockTupleShare, LockWaitBlock, 0, &failure);

	ExecDropSingleTupleTableSlot(slot);
	if (result == TM_Updated || result == TM_Deleted)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("another transaction changed a row of table \"%s\"",
					   RelationGetRelationName(writer->table)));
}

static void
execute_statement(TableWriter *writer, Statement statement, TupleTableSlot *old, HeapTuple tuple)
{
	const TableShape *shape = writer->shape;
	Datum *values;
	char *nulls;

	SPI_connect();
	if (writer->plans[statement] == NULL)
		writer->plans[statement] = prepare_statement(writer, statement);
	values = palloc0(sizeof(Datum) * (shape->ncolumns + 1));
	nulls = palloc(shape->ncolumns + 1);
	values[0] = old ? PointerGetDatum(&old->tts_tid) : 0;
	nulls[0] = old ? ' ' : 'n';
	for (int i = 0; i < shape->ncolumns; i++)
	{
		bool isnull = true;

		if (tuple != NULL)
			values[i + 1] = heap_getattr(tuple, shape->attnums[i], shape->table, &isnull);
		nulls[i + 1] = isnull ? 'n' : ' ';
	}
	if (SPI_execute_plan(writer->plans[statement], values, nulls, false, 0) < 0)
		elog(ERROR, "could not write to table \"%s\"", RelationGetRelationName(writer->table));
	if (old != NULL && SPI_processed == 0)
		check_row_stayed(writer, old);
	SPI_finish();
}

static void
index_buffered(TableWriter *writer)
{
	int next_attempt = writer->ordered_index ? 0 : writer->nbuffered;

	for (int i = 0, added; i < writer->nbuffered; i += Max(added, 1))
	{
		heartbeat();
		added = 0;
		if (i >= next_attempt && writer->nbuffered - i >= MIN_APPENDED_ENTRIES)
		{
			added = index_append(writer->table, writer->ordered_index, &writer->slots[i],
								 writer->nbuffered - i);
			next_attempt = added > 0 ? i : i + MIN_APPENDED_ENTRIES;
		}
		if (added == 0)
			(void) ExecInsertIndexTuples(writer->target, writer->slots[i], writer->estate, false,
										 false, NULL, NIL, false);
	}
}

static void
insert_buffered(TableWriter *writer)
{
	MemoryContext previous = MemoryContextSwitchTo(GetPerTupleMemoryContext(writer->estate));

	table_multi_insert(writer->table, writer->slots, writer->nbuffered, GetCurrentCommandId(true),
					   0, NULL);
	index_buffered(writer);
	AfterTriggerBeginQuery();
	for (int i = 0; i < writer->nbuffered; i++)
	{
		if (writer->target->ri_TrigDesc != NULL)
			ExecARInsertTriggers(writer->estate, writer->target, writer->slots[i], NIL, NULL);
		ExecClearTuple(writer->slots[i]);
	}
	AfterTriggerEndQuery(writer->estate);
	writer->nbuffered = 0;
	MemoryContextSwitchTo(previous);
	ResetPerTupleExprContext(writer->estate);
}

void
writer_insert(TableWriter *writer, HeapTuple tuple)
{
	TupleTableSlot **slot = &writer->slots[writer->nbuffered];
	const TupleConstr *constraints = writer->shape->table->constr;
	MemoryContext previous;

	if (writer->uses_sql)
	{
		execute_statement(writer, STATEMENT_INSERT, NULL, tuple);
		return;
	}
	previous = MemoryContextSwitchTo(writer->estate->es_query_cxt);
	if (*slot == NULL)
		*slot = ExecInitExtraTupleSlot(writer->estate, writer->columns, &TTSOpsHeapTuple);

	/* Sorted rows lie scattered, and each is read several more times. */
	ExecStoreHeapTuple(heap_copytuple(tuple), *slot, true);
	MemoryContextSwitchTo(previous);
	if (constraints != NULL && (constraints->num_check > 0 || HeapTupleHasNulls(tuple)))
		ExecConstraints(writer->target, *slot, writer->estate);
	if (++writer->nbuffered < BULK_ROWS)
		return;
	insert_buffered(writer);

	/* Has the WAL writer write this out meanwhile, on another core. */
	XLogSetAsyncXactLSN(XactLastRecEnd);
}

void
writer_update(TableWriter *writer, TupleTableSlot *old, HeapTuple tuple)
{
	if (writer->uses_sql)
	{
		execute_statement(writer, STATEMENT_UPDATE, old, tuple);
		return;
	}
	ExecStoreHeapTuple(tuple, writer->update_slot, false);
	AfterTriggerBeginQuery();
	ExecSimpleRelationUpdate(writer->target, writer->estate, NULL, old, writer->update_slot);
	AfterTriggerEndQuery(writer->estate);
	ExecClearTuple(writer->update_slot);
	ResetPerTupleExprContext(writer->estate);
}

void
writer_delete(TableWriter *writer, TupleTableSlot *old)
{
	if (writer->uses_sql)
	{
		execute_statement(writer, STATEMENT_DELETE, old, NULL);
		return;
	}
	AfterTriggerBeginQuery();
	ExecSimpleRelationDelete(writer->target, writer->estate, NULL, old);
	AfterTriggerEndQuery(writer->estate);
	ResetPerTupleExprContext(writer->estate);
}

void
writer_flush(TableWriter *writer)
{
	if (writer->nbuffered > 0)
		insert_buffered(writer);
	CommandCounterIncrement();
}

void
writer_close(TableWriter *writer)
{
	writer_flush(writer);
	if (writer->target != NULL)
		ExecCloseIndices(writer->target);
	ExecResetTupleTable(writer->estate->es_tupleTable, false);
	FreeExecutorState(writer->estate);
}
