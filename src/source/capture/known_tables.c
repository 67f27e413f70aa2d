/*
 * known_tables.c
 *		What a writer remembers about the captured tables that it has written to.
 */
#include "postgres.h"

#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "source/capture/known_tables.h"
#include "util/invalidation.h"

static MemoryContext cache_context;
static HTAB *known_tables; /* NULL when it is out of date */

/* Any change to a stream replaces its trigger, which invalidates every partition. */
static void
forget_table(Oid table)
{
	if (known_tables != NULL &&
		(!OidIsValid(table) || hash_search(known_tables, &table, HASH_FIND, NULL) != NULL))
		known_tables = NULL;
}

KnownTable *
known_table(Oid table)
{
	HASHCTL info = {.keysize = sizeof(Oid), .entrysize = sizeof(KnownTable)};
	KnownTable *entry;
	bool found;

	if (cache_context == NULL)
	{
		cache_context =
			AllocSetContextCreate(CacheMemoryContext, "windowstream capture", ALLOCSET_SMALL_SIZES);
		listen_to_relations(forget_table);
	}
	if (known_tables == NULL)
	{
		MemoryContextReset(cache_context);
		info.hcxt = cache_context;
		known_tables =
			hash_create("captured tables", 16, &info, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	entry = hash_search(known_tables, &table, HASH_ENTER, &found);
	if (!found)
		*entry = (KnownTable){.table = table, .context = cache_context};
	return entry;
}
