/*
 * restoring.c
 *		Knows the views and streams that a run of pg_restore has loaded, for as long as it lasts.
 *
 * A serial restore loads all rows before it creates the capture triggers, and a view waits for its
 * trigger. But with --jobs, the trigger of a partitioned table does not wait for the partitions'
 * rows, and with --data-only every trigger is there from the start. Capturing the rows that are
 * loaded after the trigger would double them, and a view that started would backfill from, or join
 * with, half-loaded tables.
 *
 * So the pg_restore session that loads the row of a view or stream takes an advisory lock on its
 * ID, and keeps the lock until the restore ends and its sessions disconnect. Meanwhile the view
 * does not start, and no session of pg_restore captures into the stream. Other writers do, and so
 * does a later pg_restore that only adds rows.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/guc.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "catalog/restoring.h"
#include "catalog/table_row.h"
#include "compat.h"

#define RESTORE_LOCK_CLASS 0x5752 /* SQL's advisory locks use 1 and 2 */

/* A psql session is left out: it may go on to insert new rows after it has run a dump. */
static bool
is_pg_restore(void)
{
	return strcmp(application_name, "pg_restore") == 0;
}

/* pg_restore carries on after an error, and only advisory session locks survive one. */
static LOCKTAG
row_lock_tag(Oid table, int64 id)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, table, (uint32) id, RESTORE_LOCK_CLASS);
	return tag;
}

static void
lock_new_rows(Relation table, const char *id_column)
{
	ListCell *cell;

	foreach(cell, table_rows(table, SnapshotSelf, 0, NULL))
	{
		int64 id = DatumGetInt32(table_row_get(lfirst(cell), id_column));
		LOCKTAG tag = row_lock_tag(RelationGetRelid(table), id);

		/* The statement's own snapshot lacks the rows that the statement has inserted. */
		if (table_row_find(table, GetActiveSnapshot(), 1, &id) == NULL)
			(void) LockAcquire(&tag, ShareLock, true, false);
	}
}

void
restoring_note_rows(Relation table)
{
	if (!is_pg_restore())
		return;
	if (RelationGetRelid(table) == extension_relation("view_catalog"))
		lock_new_rows(table, "view_id");
	else if (RelationGetRelid(table) == extension_relation("streams"))
		lock_new_rows(table, "stream_id");
}

static bool
row_is_locked(const char *table, int32 id)
{
	LOCKTAG tag = row_lock_tag(extension_relation(table), id);

	/* RowExclusiveLock conflicts with the loader's lock, but not with another session's test. */
	if (LockHeldByMe(&tag, ShareLock, false) ||
		LockAcquire(&tag, RowExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return true;
	(void) LockRelease(&tag, RowExclusiveLock, false);
	return false;
}

bool
restoring_view(int32 view_id)
{
	return row_is_locked("view_catalog", view_id);
}

bool
restoring_stream(int32 stream_id)
{
	return is_pg_restore() && row_is_locked("streams", stream_id);
}
