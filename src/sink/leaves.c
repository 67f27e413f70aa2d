/*
 * leaves.c
 *		Finds the tables that hold a result's rows.
 *
 * The bounds are read from PostgreSQL's catalog each time, since users may attach, detach and drop
 * partitions too.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "storage/lmgr.h"
#include "storage/sinval.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "query/statement.h"
#include "sink/leaves.h"

bool
result_is_partitioned(Oid result)
{
	return get_rel_relkind(result) == RELKIND_PARTITIONED_TABLE;
}

static void
refuse_layout(Relation result, const char *problem, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
			errmsg("result table \"%s\" %s", RelationGetRelationName(result), problem),
			errhint("%s", hint));
}

/* A default partition would have to be locked against readers whenever another is added. */
static PartitionDesc
partitions_of(Relation result)
{
	PartitionKey key = RelationGetPartitionKey(result);
	PartitionDesc partitions = RelationGetPartitionDesc(result, true);

	if (key->strategy != PARTITION_STRATEGY_RANGE || key->partnatts != 1 ||
		key->partopfamily[0] >= FirstNormalObjectId ||
		(key->parttypid[0] != TIMESTAMPTZOID && key->parttypid[0] != TIMESTAMPOID) ||
		key->partattrs[0] != get_attnum(RelationGetRelid(result), "window_start"))
		refuse_layout(result, "is not partitioned by range of window_start",
					  "Copy its rows to a table that is, and give that table this name.");
	if (partitions->nparts > 0 && partition_bound_has_default(partitions->boundinfo))
		refuse_layout(result, "cannot have a default partition",
					  "Do without it: the view adds a partition for every row that needs one.");
	return partitions;
}

static Oid
plain_partition(Relation result, PartitionDesc partitions, int index)
{
	if (!partitions->is_leaf[index])
		refuse_layout(result, "cannot have a partition that is itself partitioned",
					  "Use a plain table as the partition.");
	return partitions->oids[index];
}

void
leaves_check(Oid result)
{
	Relation table = table_open(result, AccessShareLock);
	PartitionDesc partitions = result_is_partitioned(result) ? partitions_of(table) : NULL;

	for (int i = 0; partitions != NULL && i < partitions->nparts; i++)
		(void) plain_partition(table, partitions, i);
	table_close(table, NoLock);
}

static EventTime
bound_time(PartitionBoundInfo bounds, int index)
{
	if (index < 0)
		return TIME_MIN;
	if (index >= bounds->ndatums)
		return TIME_MAX;
	if (bounds->kind[index][0] == PARTITION_RANGE_DATUM_VALUE)
		return DatumGetTimestamp(bounds->datums[index][0]);
	return bounds->kind[index][0] == PARTITION_RANGE_DATUM_MINVALUE ? TIME_MIN : TIME_MAX;
}

/* PostgreSQL keeps all bounds in one sorted array, and for each the partition that ends there. */
static Leaf
partition_at(Relation result, EventTime start)
{
	PartitionKey key = RelationGetPartitionKey(result);
	PartitionDesc partitions = partitions_of(result);
	PartitionBoundInfo bounds = partitions->boundinfo;
	Datum value = TimestampGetDatum(start);
	Leaf leaf = {InvalidOid, ALL_TIME};
	bool is_equal;
	int lower;

	if (partitions->nparts == 0)
		return leaf;
	lower = partition_range_datum_bsearch(key->partsupfunc, key->partcollation, bounds, 1, &value,
										  &is_equal);
	leaf.starts = (TimeSpan){bound_time(bounds, lower), bound_time(bounds, lower + 1)};
	if (bounds->indexes[lower + 1] >= 0)
		leaf.table = plain_partition(result, partitions, bounds->indexes[lower + 1]);
	return leaf;
}

Leaf
leaf_at(Oid result, EventTime start)
{
	Relation table = table_open(result, AccessShareLock);
	Leaf leaf = {result, ALL_TIME};

	if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
		leaf = partition_at(table, start);
	table_close(table, NoLock);
	return leaf;
}

bool
next_leaf(Oid result, TimeSpan *span, Leaf *leaf)
{
	while (span->from < span->until)
	{
		*leaf = leaf_at(result, span->from);
		span->from = leaf->starts.until;
		if (OidIsValid(leaf->table))
			return true;
	}
	return false;
}

uint32
leaves_hash(Oid result)
{
	Relation table = table_open(result, AccessShareLock);
	PartitionDesc partitions = RelationGetPartitionDesc(table, true);
	uint32 hash = 0;

	for (int i = 0; i < partitions->nparts; i++)
		hash = hash_combine(hash, partitions->oids[i]);
	table_close(table, NoLock);
	return hash;
}

char *
starts_condition(TimeSpan starts, Oid type)
{
	return psprintf("window_start >= %s AND window_start < %s", time_literal(type, starts.from),
					time_literal(type, starts.until));
}

/* The partitions that the snapshot sees, and that this process's cache lacks. */
static List *
uncached_partitions(Relation result, Snapshot snapshot)
{
	PartitionDesc cached = RelationGetPartitionDesc(result, true);
	int ncached = cached->nparts;
	Oid *sorted = palloc(sizeof(Oid) * ncached);
	List *uncached = NIL;
	Relation catalog;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;

	for (int i = 0; i < ncached; i++)
		sorted[i] = cached->oids[i];
	qsort(sorted, ncached, sizeof(Oid), oid_cmp);
	catalog = table_open(InheritsRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_inherits_inhparent, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(RelationGetRelid(result)));
	scan = systable_beginscan(catalog, InheritsParentIndexId, true, snapshot, 1, &key);
	while ((tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_inherits link = (Form_pg_inherits) GETSTRUCT(tuple);

		if (!link->inhdetachpending &&
			bsearch(&link->inhrelid, sorted, ncached, sizeof(Oid), oid_cmp) == NULL)
			uncached = lappend_oid(uncached, link->inhrelid);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return uncached;
}

/*
 * A transaction that attaches a partition becomes visible first, then tells other processes to
 * refresh their caches, and then releases its lock on the partition. So this waits for that lock.
 * Even then the cache can be stale, if the message came while PostgreSQL was listing the
 * partitions.
 */
void
leaves_catch_up(Oid result, Snapshot snapshot)
{
	Relation table;
	List *uncached;
	ListCell *cell;

	if (!result_is_partitioned(result))
		return;
	table = table_open(result, AccessShareLock);
	uncached = uncached_partitions(table, snapshot);
	table_close(table, NoLock);
	if (uncached == NIL)
		return;
	foreach(cell, uncached)
		LockRelationOid(lfirst_oid(cell), AccessShareLock);
	AcceptInvalidationMessages();
	InvalidateCatalogSnapshot();
	LocalExecuteInvalidationMessage(&(SharedInvalidationMessage){
		.rc = {.id = SHAREDINVALRELCACHE_ID, .dbId = MyDatabaseId, .relId = result}});
}
