/*
 * result_leaf.c
 *		A leaf of a result table, opened with its unique index.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_am.h"
#include "executor/executor.h"
#include "utils/memutils.h"

#include "sink/result_leaf.h"

ResultIdentity
result_identity(const ResultShape *shape)
{
	ResultIdentity identity = {0};

	if (shape->number == InvalidAttrNumber)
	{
		identity.columns[identity.count++] = shape->start;
		identity.columns[identity.count++] = shape->end;
	}
	for (int i = 0; i < shape->query->nkeys; i++)
		identity.columns[identity.count++] = shape->outputs[shape->query->keys[i].output];
	if (shape->number != InvalidAttrNumber)
		identity.columns[identity.count++] = shape->number;
	return identity;
}

Relation
result_try_index(Relation table, const ResultIdentity *identity)
{
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), RowExclusiveLock);
		Form_pg_index form = index->rd_index;

		if (form->indisunique && form->indisvalid && form->indnkeyatts == identity->count &&
			index->rd_rel->relam == BTREE_AM_OID && RelationGetIndexPredicate(index) == NIL &&
			memcmp(form->indkey.values, identity->columns, sizeof(AttrNumber) * identity->count) ==
				0)
			return index;
		index_close(index, NoLock);
	}
	return NULL;
}

Relation
result_open_index(Relation table, const ResultShape *shape)
{
	ResultIdentity identity = result_identity(shape);
	Relation index = result_try_index(table, &identity);

	if (index == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("table \"%s\" lacks its unique index", RelationGetRelationName(table)),
				errhint("Create a unique index, with NULLS NOT DISTINCT, on %s.",
						shape->number ? "the keys and window_number"
									  : "window_start, window_end and the keys"));
	return index;
}

ResultLeaf *
result_leaf_open(Oid result, Leaf leaf, const ViewQuery *query)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream leaf", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	ResultLeaf *opened = palloc(sizeof(ResultLeaf));

	*opened = (ResultLeaf){.context = context, .result = result, .starts = leaf.starts};
	opened->table = table_open(leaf.table, RowExclusiveLock);
	result_shape_init(&opened->shape, opened->table, query);
	opened->identity = result_identity(&opened->shape);
	opened->index = result_open_index(opened->table, &opened->shape);
	opened->found = table_slot_create(opened->table, NULL);
	MemoryContextSwitchTo(previous);
	return opened;
}

TableWriter *
result_leaf_writer(ResultLeaf *leaf)
{
	Relation result;
	TableWriter *writer;

	if (RelationGetRelid(leaf->table) == leaf->result)
		return writer_open(leaf->table, &leaf->shape.columns);
	result = table_open(leaf->result, NoLock);
	writer = writer_open_partition(leaf->table, &leaf->shape.columns, result,
								   starts_condition(leaf->starts, leaf->shape.query->time_type));
	table_close(result, NoLock);
	return writer;
}

void
result_leaf_close(ResultLeaf *leaf)
{
	ExecDropSingleTupleTableSlot(leaf->found);
	index_close(leaf->index, NoLock);
	table_close(leaf->table, NoLock);
	MemoryContextDelete(leaf->context);
}
