/*
 * tables.h
 *		Direct access to the extension's own tables, which ordinary roles have no rights on.
 */
#ifndef WINDOWSTREAM_TABLES_H
#define WINDOWSTREAM_TABLES_H

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/indexing.h"
#include "utils/rel.h"

extern Oid extension_relation(const char *name);
extern Relation extension_table_open(const char *name, LOCKMODE mode);
extern Oid extension_table_key(Relation table);
extern SysScanDesc extension_table_scan(Relation table, Snapshot snapshot, int nkeys,
										const int64 *keys);
extern void extension_table_insert(Relation table, Datum *values, bool *nulls);
extern int64 extension_table_delete(Relation table, int nkeys, const int64 *keys);

#endif
