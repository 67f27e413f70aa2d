/*
 * start.c
 *		Tells the rows that a table had before a view without a backfill from those that came after.
 *
 * Nothing in a row's values says when it came, so this keeps the snapshot of create_view() and
 * tests each row's xmin against it. Writers were locked out at that moment. An xmin means nothing
 * in another cluster or database, and after a dump and restore the rows have new ones.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/transam.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "source/start.h"
#include "util/bytes.h"

/* After it come the IDs of the running transactions, and then those of the creator's own. */
typedef struct Start
{
	uint64 cluster;
	FullTransactionId next_xid;
	Oid database;
	Oid stream;
	TransactionId xmax; /* no transaction from this one on had ended */
	CommandId command;	/* the creator's rows count from this one on */
	int64 nrunning;
} Start;

/* The transactions of other sessions that had not ended, with their subtransactions. */
static StringInfo
running_xids(Snapshot snapshot)
{
	StringInfo xids = makeStringInfo();

	if (!snapshot->suboverflowed)
	{
		write_bytes(xids, snapshot->xip, sizeof(TransactionId) * snapshot->xcnt);
		write_bytes(xids, snapshot->subxip, sizeof(TransactionId) * snapshot->subxcnt);
		return xids;
	}

	/* The snapshot lacks some subtransactions, so ask pg_subtrans about each ID in its range. */
	for (TransactionId xid = snapshot->xmin; xid != snapshot->xmax;)
	{
		CHECK_FOR_INTERRUPTS();
		if (XidInMVCCSnapshot(xid, snapshot))
			write_field(xids, xid);
		TransactionIdAdvance(xid);
	}
	return xids;
}

/* CREATE TABLE AS and a rewrite fill a table under a lock other than that of a writer. */
static bool
may_have_own_rows(Oid stream)
{
	bool found = false;
	ListCell *cell;

	foreach(cell, find_all_inheritors(stream, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), AccessShareLock);

		found |= RELKIND_HAS_STORAGE(table->rd_rel->relkind) &&
				 (CheckRelationLockedByMe(table, RowExclusiveLock, false) ||
				  CheckRelationLockedByMe(table, AccessExclusiveLock, false)) &&
				 RelationGetNumberOfBlocks(table) > 0;
		relation_close(table, NoLock);
	}
	return found;
}

Datum
start_describe(const View *view)
{
	TransactionId own = GetTopTransactionId();
	StringInfo bytes = makeStringInfo();
	Start start = {
		.cluster = GetSystemIdentifier(), .database = MyDatabaseId, .stream = view->stream};
	Snapshot snapshot;
	StringInfo running;

	if (view->options.backfill || view->source == SOURCE_CASCADE)
		return 0;

	/* An UPDATE or DELETE overwrites cmin even if it is rolled back, so rely on it only at need. */
	start.command = may_have_own_rows(view->stream) ? GetCurrentCommandId(false) : FirstCommandId;
	snapshot = GetLatestSnapshot();
	running = running_xids(snapshot);
	start.xmax = snapshot->xmax;
	start.next_xid = ReadNextFullTransactionId();
	start.nrunning = running->len / (int64) sizeof(TransactionId);
	sealed_begin(bytes);
	write_field(bytes, start);
	write_bytes(bytes, running->data, running->len);
	while (own != XidFromFullTransactionId(start.next_xid))
	{
		if (TransactionIdIsCurrentTransactionId(own))
			write_field(bytes, own);
		TransactionIdAdvance(own);
	}
	return sealed_close(bytes, FORMAT_START);
}

static char *
read_xids(ByteReader *reader, int64 limit)
{
	StringInfo list = makeStringInfo();

	for (int64 i = 0; i < limit && !reader_at_end(reader); i++)
	{
		TransactionId xid;

		read_field(reader, xid);
		appendStringInfo(list, "%s%u", i > 0 ? "," : "", xid);
	}
	return list->data;
}

List *
start_conditions(const View *view, Datum sealed)
{
	Start start = {0};
	ByteReader reader = {0};
	FullTransactionId next_xid = ReadNextFullTransactionId();
	char *running;

	if (sealed != 0)
	{
		reader = sealed_read(sealed, FORMAT_START, NULL);
		read_field(&reader, start);
	}

	/* Reading xmin takes the right to the whole table, and IDs compare only for so long. */
	if (start.cluster != GetSystemIdentifier() || start.database != MyDatabaseId ||
		start.stream != view->stream ||
		pg_class_aclcheck(view->stream, GetUserId(), ACL_SELECT) != ACLCHECK_OK ||
		next_xid.value - start.next_xid.value > PG_INT32_MAX / 2)
		return NIL;
	running = read_xids(&reader, start.nrunning);

	/* A frozen row keeps its xmin, which seems to lie in the future after 2^31 transactions. */
	return list_make1(psprintf("CASE WHEN xmin = ANY ('{%s}'::xid[]) THEN cmin::text::bigint >= %u "
							   "ELSE age(xmin) <= age('%u'::xid) AND age(xmin) > age('%u'::xid) "
							   "OR xmin = ANY ('{%s}'::xid[]) END",
							   read_xids(&reader, PG_INT64_MAX), start.command, start.xmax,
							   XidFromFullTransactionId(next_xid), running));
}
