/*
 * detaching.c
 *		Finds partitions whose DETACH CONCURRENTLY is under way, or was interrupted.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"

#include "source/detaching.h"
#include "util/invalidation.h"

/* A detach invalidates its parent, so a database that had none need not be searched until then. */
static uint64 generation = 1;
static uint64 generation_without_any;

static void
note_invalidation(Oid relation)
{
	generation++;
}

List *
lineage_of(Oid table)
{
	List *lineage = list_make1_oid(table);

	while (get_rel_relispartition(table) && has_superclass(table))
	{
		table = get_partition_parent(table, true);
		lineage = lappend_oid(lineage, table);
	}
	return lineage;
}

static List *
parents_with_pending_detach(void)
{
	Relation catalog = table_open(InheritsRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	List *parents = NIL;
	HeapTuple tuple;

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_inherits link = (Form_pg_inherits) GETSTRUCT(tuple);

		if (link->inhdetachpending)
			parents = lappend_oid(parents, link->inhparent);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return parents;
}

bool
has_detaching_partition(Oid table)
{
	uint64 searched;
	List *parents;
	ListCell *cell;

	if (get_rel_relkind(table) != RELKIND_PARTITIONED_TABLE)
		return false;
	listen_to_relations(note_invalidation);
	AcceptInvalidationMessages();
	if (generation == generation_without_any)
		return false;
	searched = generation;
	parents = parents_with_pending_detach();
	if (parents == NIL)
		generation_without_any = searched;
	foreach(cell, parents)
	{
		if (list_member_oid(lineage_of(lfirst_oid(cell)), table))
			return true;
	}
	return false;
}
