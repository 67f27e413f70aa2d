/*
 * repartition.c
 *		Turns an empty result table into a partitioned one, and back.
 *
 * PostgreSQL has no statement for this, and a new table would lose all that refers to the old one:
 * grants, triggers, policies, publications, views and functions. But a partitioned table without
 * partitions differs from an empty table only in its kind, its storage, its key and the kind of its
 * indexes. So those are changed in the catalog, under the exclusive lock of a rebuild. A view that
 * reads the table looks up its kind whenever it is used.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/multixact.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/catalog.h"
#include "catalog/dependency.h"
#include "catalog/heap.h"
#include "catalog/indexing.h"
#include "catalog/partition.h"
#include "catalog/pg_am.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_tablespace.h"
#include "catalog/storage.h"
#include "catalog/toasting.h"
#include "commands/comment.h"
#include "commands/tablecmds.h"
#include "nodes/makefuncs.h"
#include "parser/parse_utilcmd.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "compat.h"
#include "ddl/repartition.h"
#include "query/statement.h"
#include "util/sql.h"

/* The indexes of a table, while it is without them. */
typedef struct SavedIndexes
{
	List *statements;	  /* IndexStmts, oldest first */
	List *comments;		  /* statements that comment on their constraints */
	const char *identity; /* the name of the replica identity's index, or NULL */
} SavedIndexes;

static void
drop_object(Oid class, Oid object)
{
	performDeletion(&(ObjectAddress){class, object, 0}, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
}

static IndexStmt *
describe_index(Relation table, Oid index_id)
{
	Relation index = index_open(index_id, AccessExclusiveLock);
	AttrMap *same_columns = make_attrmap(RelationGetNumberOfAttributes(table));
	IndexStmt *statement;

	for (int i = 0; i < same_columns->maplen; i++)
		same_columns->attnums[i] = (AttrNumber) (i + 1);
	statement = generateClonedIndexStmt(NULL, index, same_columns, NULL);
	statement->idxname = get_rel_name(index_id);
	statement->idxcomment = GetComment(index_id, RelationRelationId, 0);
	index_close(index, NoLock);
	return statement;
}

static SavedIndexes
drop_indexes(Oid result)
{
	Relation table = table_open(result, AccessExclusiveLock);
	SavedIndexes saved = {0};
	ListCell *cell;

	CheckTableNotInUse(table, "rebuild");
	foreach(cell, RelationGetIndexList(table))
	{
		Oid index = lfirst_oid(cell);
		Oid constraint = get_index_constraint(index);
		const char *comment = GetComment(constraint, ConstraintRelationId, 0);

		if (comment != NULL)
			saved.comments = lappend(saved.comments,
									 psprintf("COMMENT ON CONSTRAINT %s ON %s IS %s",
											  quote_identifier(get_constraint_name(constraint)),
											  qualified_name(result), quote_literal_cstr(comment)));
		saved.statements = lappend(saved.statements, describe_index(table, index));
		if (get_index_isreplident(index))
			saved.identity = get_rel_name(index);
		drop_object(OidIsValid(constraint) ? ConstraintRelationId : RelationRelationId,
					OidIsValid(constraint) ? constraint : index);
	}
	table_close(table, NoLock);
	return saved;
}

static void
create_indexes(Oid result, const SavedIndexes *saved)
{
	ListCell *cell;

	foreach(cell, saved->statements)
	{
		(void) DefineIndex(result, lfirst(cell), InvalidOid, InvalidOid, InvalidOid, -1, false,
						   false, false, false, true);
		CommandCounterIncrement();
	}
	foreach(cell, saved->comments)
		run_statement(lfirst(cell));
	if (saved->identity != NULL)
		run_statement(psprintf("ALTER TABLE %s REPLICA IDENTITY USING INDEX %s",
							   qualified_name(result), quote_identifier(saved->identity)));
}

/* Storage parameters and statistics go, since they are those of the old kind. */
static void
set_kind(Oid result, char kind, Oid method, Oid file)
{
	Relation table = table_open(result, NoLock);
	Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple tuple = heap_modify_tuple_by_cols(
		SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(result)), RelationGetDescr(catalog), 1,
		&(int){Anum_pg_class_reloptions}, &(Datum){0}, &(bool){true});
	Form_pg_class form = (Form_pg_class) GETSTRUCT(tuple);

	form->relkind = kind;
	form->relam = method;
	form->relfilenode = file;
	form->reltoastrelid = InvalidOid;
	form->relfrozenxid = InvalidTransactionId;
	form->relminmxid = InvalidMultiXactId;
	form->relhassubclass = false;
	CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
	table_close(catalog, RowExclusiveLock);

	/*
	 * Only a relation without files records that it needs its tablespace. Naming a pinned one
	 * removes just that record. Naming none would remove those of the owner and the grantees too.
	 */
	if (OidIsValid(form->reltablespace))
		changeDependencyOnTablespace(RelationRelationId, result,
									 OidIsValid(file) ? GLOBALTABLESPACE_OID : form->reltablespace);
	(void) deleteDependencyRecordsForClass(RelationRelationId, result, AccessMethodRelationId,
										   DEPENDENCY_NORMAL);
	RemoveStatistics(result, 0);

	/* The cache asserts that an entry which it rebuilds keeps its kind. */
	table->rd_rel->relkind = kind;
	CommandCounterIncrement();
	table_close(table, NoLock);
}

static void
refuse_feature(void *result, Datum *values, bool *nulls)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
			errmsg("cannot partition table \"%s\" because of %s", get_rel_name(*(Oid *) result),
				   TextDatumGetCString(values[0])),
			errdetail("A partitioned table cannot have %s.", TextDatumGetCString(values[1])),
			errhint("Remove that first."));
}

/* PostgreSQL checks these only as they are added. It checks the indexes as they are made again. */
static void
check_can_be_partitioned(Oid result)
{
	statement_fetch(
		psprintf(
			"SELECT format('trigger %%I', tgname), 'a row trigger with transition tables' "
			"FROM pg_trigger WHERE tgrelid = %1$u AND tgtype & 1 = 1 "
			"AND (tgoldtable IS NOT NULL OR tgnewtable IS NOT NULL) "
			"UNION ALL SELECT format('constraint %%I', conname), "
			"'a constraint that is NO INHERIT, or a foreign key that is NOT VALID' "
			"FROM pg_constraint WHERE conrelid = %1$u "
			"AND (contype IN ('c', 'n') AND connoinherit OR contype = 'f' AND NOT convalidated) "
			"UNION ALL SELECT format('table %%s', inhrelid::regclass), 'inheritance' "
			"FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid "
			"WHERE %1$u IN (inhrelid, inhparent) AND NOT relispartition "
			"UNION ALL SELECT format('publication %%I', pubname), "
			"'a row filter or a column list, except with publish_via_partition_root' "
			"FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid "
			"WHERE prrelid = %1$u AND NOT pubviaroot AND (prqual IS NOT NULL OR prattrs IS NOT NULL)",
			result),
		NULL, refuse_feature, &result);
}

/* A parent's cache, in any process, holds which of its partitions are themselves partitioned. */
static void
check_is_no_partition(Oid result)
{
	if (get_rel_relispartition(result))
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("cannot change the partitioning of \"%s\" while it is a partition of \"%s\"",
					   get_rel_name(result), get_rel_name(get_partition_parent(result, true))),
				errhint("Detach it first, and attach it again afterwards."));
}

static void
store_key(Oid result)
{
	Relation table = table_open(result, NoLock);
	AttrNumber column = get_attnum(result, "window_start");
	Oid class = GetDefaultOpClass(get_atttype(result, column), BTREE_AM_OID);

	StorePartitionKey(table, PARTITION_STRATEGY_RANGE, 1, &column, NIL, &class, &(Oid){InvalidOid});

	/* The cache takes a key for unchangeable, and may still have one from before. */
	table->rd_partkey = NULL;
	table_close(table, NoLock);
	CommandCounterIncrement();
}

void
result_begin_partitioning(Oid result)
{
	SavedIndexes indexes;
	Relation table;
	Oid toast;

	check_is_no_partition(result);
	check_can_be_partitioned(result);
	indexes = drop_indexes(result);
	table = table_open(result, NoLock);
	toast = table->rd_rel->reltoastrelid;
	RelationDropStorage(table);
	table_close(table, NoLock);
	set_kind(result, RELKIND_PARTITIONED_TABLE, InvalidOid, InvalidOid);
	if (OidIsValid(toast))
	{
		(void) deleteDependencyRecordsFor(RelationRelationId, toast, false);
		CommandCounterIncrement();
		drop_object(RelationRelationId, toast);
	}
	store_key(result);
	create_indexes(result, &indexes);
}

/* The first file number only holds the place: as in TRUNCATE, PostgreSQL then makes a new file. */
void
result_end_partitioning(Oid result)
{
	SavedIndexes indexes;
	Relation table;
	ListCell *cell;

	check_is_no_partition(result);
	foreach(cell, find_inheritance_children(result, AccessExclusiveLock))
		drop_object(RelationRelationId, lfirst_oid(cell));
	indexes = drop_indexes(result);
	RemovePartitionKeyByRelId(result);
	(void) deleteDependencyRecordsForSpecific(RelationRelationId, result, DEPENDENCY_INTERNAL,
											  RelationRelationId, result);
	set_kind(result, RELKIND_RELATION, HEAP_TABLE_AM_OID,
			 GetNewRelFileNumber(get_rel_tablespace(result), NULL, RELPERSISTENCE_PERMANENT));
	table = table_open(result, NoLock);
	RelationSetNewRelfilenumber(table, RELPERSISTENCE_PERMANENT);
	table_close(table, NoLock);
	NewRelationCreateToastTable(result, (Datum) 0);
	create_indexes(result, &indexes);
}
