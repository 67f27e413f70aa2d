/*
 * row_copier.c
 *		Copies a view's stream inputs from tuples into a batch.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "rewrite/rewriteHandler.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "compat.h"
#include "source/row_copier.h"

typedef struct CopiedColumn
{
	int index; /* in the table's rows */
	int16 length;
	bool by_value;
	ExprState *generated; /* a virtual column is computed when read */
} CopiedColumn;

struct RowCopier
{
	int ncolumns;
	int nattributes; /* as far as rows must be taken apart */
	ExprContext *expressions;
	CopiedColumn columns[FLEXIBLE_ARRAY_MEMBER];
};

static RowCopier *
allocate_copier(int ncolumns)
{
	RowCopier *copier = palloc0(offsetof(RowCopier, columns) + sizeof(CopiedColumn) * ncolumns);

	copier->ncolumns = ncolumns;
	return copier;
}

RowCopier *
row_copier_create(Relation table, const ViewQuery *query)
{
	return row_copier_for_inputs(table, query->inputs, query->nstream_inputs);
}

RowCopier *
row_copier_for_inputs(Relation table, const InputColumn *inputs, int ninputs)
{
	RowCopier *copier = allocate_copier(ninputs);

	for (int i = 0; i < copier->ncolumns; i++)
	{
		const InputColumn *input = &inputs[i];
		AttrNumber number = get_attnum(RelationGetRelid(table), input->name);
		Form_pg_attribute attribute = number > 0 ? TupleDescAttr(table->rd_att, number - 1) : NULL;

		if (attribute == NULL || attribute->atttypid != input->type)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" of table \"%s\" has changed", input->name,
						   RelationGetRelationName(table)));
		copier->columns[i] = (CopiedColumn){number - 1, attribute->attlen, attribute->attbyval};
		copier->nattributes = Max(copier->nattributes, number);
		if (attribute->attgenerated != ATTRIBUTE_GENERATED_VIRTUAL)
			continue;
		copier->columns[i].generated =
			ExecInitExpr(expression_planner((Expr *) build_column_default(table, number)), NULL);
		if (copier->expressions == NULL)
			copier->expressions = CreateStandaloneExprContext();
	}
	return copier;
}

RowCopier *
row_copier_for_columns(TupleDesc columns, int first)
{
	RowCopier *copier = allocate_copier(columns->natts - first);

	copier->nattributes = columns->natts;
	for (int i = first; i < columns->natts; i++)
		copier->columns[i - first] = (CopiedColumn){i, TupleDescAttr(columns, i)->attlen,
													TupleDescAttr(columns, i)->attbyval};
	return copier;
}

Datum
batch_copy_value(RowBatch *batch, Datum value, int16 length)
{
	struct varlena *pointer = (struct varlena *) DatumGetPointer(value);

	if (length == -1 && (VARATT_IS_EXTERNAL(pointer) || VARATT_IS_COMPRESSED(pointer)))
		value = PointerGetDatum(pg_detoast_datum(pointer));
	else
		value = datumCopy(value, false, length);
	batch->bytes += datumGetSize(value, false, length) + 2 * sizeof(Datum);
	return value;
}

static pg_attribute_always_inline void
add_row(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch, bool copies)
{
	slot_getsomeattrs(slot, copier->nattributes);
	for (int i = 0; i < copier->ncolumns; i++)
	{
		const CopiedColumn *column = &copier->columns[i];
		Datum value = slot->tts_values[column->index];
		bool isnull = slot->tts_isnull[column->index];

		if (unlikely(column->generated != NULL))
		{
			copier->expressions->ecxt_scantuple = slot;
			value = ExecEvalExpr(column->generated, copier->expressions, &isnull);
		}
		if (isnull)
			value = (Datum) 0;
		else if (copies && !column->by_value)
			value = batch_copy_value(batch, value, column->length);
		column_set(&batch->columns[i], batch->nrows, value, isnull);
	}
	batch->nrows++;
}

void
row_copier_add(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch)
{
	add_row(copier, slot, batch, true);
}

void
row_copier_lend(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch)
{
	add_row(copier, slot, batch, false);
}
