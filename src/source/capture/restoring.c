/*
 * restoring.c
 *		Tells the rows that pg_restore puts back into a table from new rows.
 *
 * A dump's views have counted or queued the dump's rows, so capturing those would double them. A
 * script loads all rows before it creates the triggers. But with --jobs, the trigger of a
 * partitioned table does not wait for the partitions' rows, and with --data-only every trigger is
 * there from the start.
 *
 * So the pg_restore session that loads a stream's row locks the stream until it disconnects, which
 * is when the restore ends. Meanwhile no session of pg_restore captures into that stream. Other
 * writers do, and so does a later pg_restore that only adds rows.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "source/capture/restoring.h"
#include "source/queue/stream.h"

#define RESTORE_LOCK_CLASS 0x5752 /* SQL's advisory locks use 1 and 2 */

/* A psql session is left out: it may go on to insert new rows after it has run a dump. */
static bool
is_pg_restore(void)
{
	return strcmp(application_name, "pg_restore") == 0;
}

/* pg_restore carries on after an error, and only advisory session locks survive one. */
static LOCKTAG
restore_lock_tag(int32 stream_id)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, stream_id, RESTORE_LOCK_CLASS);
	return tag;
}

void
restoring_note_streams(void)
{
	ListCell *cell;

	if (!is_pg_restore())
		return;
	foreach(cell, stream_list(SnapshotSelf))
	{
		const Stream *stream = lfirst(cell);
		LOCKTAG tag = restore_lock_tag(stream->id);

		/* The statement's own snapshot lacks the rows that the statement has inserted. */
		if (stream_find(stream->id, GetActiveSnapshot()) == NULL)
			(void) LockAcquire(&tag, ShareLock, true, false);
	}
}

bool
restoring_stream(int32 stream_id)
{
	LOCKTAG tag = restore_lock_tag(stream_id);

	if (!is_pg_restore())
		return false;

	/* RowExclusiveLock conflicts with the loader's lock, but not with another session's test. */
	if (LockHeldByMe(&tag, ShareLock, false) ||
		LockAcquire(&tag, RowExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return true;
	(void) LockRelease(&tag, RowExclusiveLock, false);
	return false;
}
