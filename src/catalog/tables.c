/*
 * tables.c
 *		Direct access to the extension's own tables, which ordinary roles have no rights on.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "settings.h"

/* Every captured commit asks, so the answer is kept while the catalog table is the same. */
static bool
extension_is_installed(Oid schema)
{
	static Oid known_catalog;
	Oid catalog = get_relname_relid("view_catalog", schema);

	if (catalog != known_catalog && OidIsValid(get_extension_oid(EXTENSION_NAME, true)))
		known_catalog = catalog;
	return OidIsValid(catalog) && catalog == known_catalog;
}

/* Invalid if the extension is not installed in this database. */
Oid
extension_relation(const char *name)
{
	Oid schema = get_namespace_oid(EXTENSION_NAME, true);

	/* Without the extension, anyone may have made a schema of its name. */
	if (!OidIsValid(schema) || !extension_is_installed(schema))
		return InvalidOid;
	return get_relname_relid(name, schema);
}

Relation
extension_table_open(const char *name, LOCKMODE mode)
{
	Relation table = try_table_open(extension_relation(name), mode);

	if (table == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("table \"%s.%s\" does not exist", EXTENSION_NAME, name),
				errhint("Run CREATE EXTENSION windowstream in this database."));
	return table;
}

Oid
extension_table_key(Relation table)
{
	list_free(RelationGetIndexList(table));
	return table->rd_pkindex;
}

/* Scans in primary key order, where the key's first columns, all integers, equal those given. */
SysScanDesc
extension_table_scan(Relation table, Snapshot snapshot, int nkeys, const int64 *keys)
{
	ScanKeyData conditions[INDEX_MAX_KEYS];

	/* The primary key is always the table's first columns. */
	for (int i = 0; i < nkeys; i++)
	{
		bool wide = TupleDescAttr(RelationGetDescr(table), i)->atttypid == INT8OID;

		ScanKeyInit(&conditions[i], (AttrNumber) (i + 1), BTEqualStrategyNumber,
					wide ? F_INT8EQ : F_INT4EQ, Int64GetDatum(keys[i]));
	}
	return systable_beginscan(table, extension_table_key(table), true, snapshot, nkeys, conditions);
}

void
extension_table_insert(Relation table, Datum *values, bool *nulls)
{
	HeapTuple tuple = heap_form_tuple(RelationGetDescr(table), values, nulls);

	CatalogTupleInsert(table, tuple);
	heap_freetuple(tuple);
}

/* Deletes what a scan would find now, whatever the transaction's snapshot. Returns how many. */
int64
extension_table_delete(Relation table, int nkeys, const int64 *keys)
{
	SysScanDesc scan = extension_table_scan(table, SnapshotSelf, nkeys, keys);
	HeapTuple tuple;
	int64 count = 0;

	for (; (tuple = systable_getnext(scan)) != NULL; count++)
	{
		CHECK_FOR_INTERRUPTS();
		CatalogTupleDelete(table, &tuple->t_self);
	}
	systable_endscan(scan);
	return count;
}
