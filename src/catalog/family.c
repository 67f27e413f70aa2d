/*
 * family.c
 *		The tables that DDL on one table or row type reaches.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "catalog/family.h"

/* It takes no locks: the statement holds them on every table that it changes. */
List *
tables_changed_with(Oid relation)
{
	List *tables = find_all_inheritors(relation, NoLock, NULL);
	Relation catalog;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;

	if (get_rel_relkind(relation) != RELKIND_COMPOSITE_TYPE)
		return tables;
	catalog = table_open(RelationRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_class_reloftype, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(get_rel_type_id(relation)));
	scan = systable_beginscan(catalog, InvalidOid, false, NULL, 1, &key);
	while ((tuple = systable_getnext(scan)) != NULL)
		tables = list_concat_unique_oid(
			tables, find_all_inheritors(((Form_pg_class) GETSTRUCT(tuple))->oid, NoLock, NULL));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return tables;
}
