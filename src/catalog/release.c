/*
 * release.c
 *		Whether a database's SQL objects are of the same release as the library.
 *
 * Until they are, rows are captured and results can be read, but no view runs or changes. So only
 * those paths have to understand the tables of an earlier release.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"

#include "catalog/release.h"
#include "settings.h"

/* NULL if the extension is not installed in this database. */
static char *
installed_release(void)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	char *release = NULL;
	ScanKeyData name;
	SysScanDesc scan;
	HeapTuple tuple;
	bool isnull;

	ScanKeyInit(&name, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ,
				CStringGetDatum(EXTENSION_NAME));
	scan = systable_beginscan(catalog, ExtensionNameIndexId, true, NULL, 1, &name);
	if ((tuple = systable_getnext(scan)) != NULL)
		release = TextDatumGetCString(
			heap_getattr(tuple, Anum_pg_extension_extversion, RelationGetDescr(catalog), &isnull));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return release;
}

bool
release_awaits_update(void)
{
	const char *release = installed_release();

	return release != NULL && strcmp(release, LIBRARY_RELEASE) != 0;
}

void
release_require_update(void)
{
	if (release_awaits_update())
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("windowstream waits for its update from version %s to %s",
					   installed_release(), LIBRARY_RELEASE),
				errdetail("No view runs until then. Inserted rows are kept."),
				errhint("Run ALTER EXTENSION windowstream UPDATE in this database."));
}
