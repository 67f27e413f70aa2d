/*
 * start.c
 *		Tells the rows that a table had before a view without a backfill from those that came after.
 *
 * Nothing in a row's values says when it came, so this keeps the snapshot of create_view() and
 * tests each row's xmin against it. Writers were locked out at that moment. An xmin means nothing
 * in another cluster or database, and after a dump and restore the rows have new ones.
 */
#include "postgres.h"

#include "access/transam.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/acl.h"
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
	CommandId command;	/* of the creator */
	int64 nrunning;
} Start;

Datum
start_describe(const View *view)
{
	TransactionId own = GetTopTransactionId();
	Snapshot snapshot = GetLatestSnapshot();
	StringInfo bytes = makeStringInfo();

	/* Where subtransactions are missing from the snapshot, err towards counting a row. */
	Start start = {.cluster = GetSystemIdentifier(),
				   .next_xid = ReadNextFullTransactionId(),
				   .database = MyDatabaseId,
				   .stream = view->stream,
				   .xmax = snapshot->suboverflowed ? snapshot->xmin : snapshot->xmax,
				   .command = GetCurrentCommandId(false),
				   .nrunning = snapshot->xcnt + snapshot->subxcnt};

	if (view->options.backfill || view->source == SOURCE_CASCADE)
		return 0;
	sealed_begin(bytes);
	write_field(bytes, start);
	write_bytes(bytes, snapshot->xip, sizeof(TransactionId) * snapshot->xcnt);
	write_bytes(bytes, snapshot->subxip, sizeof(TransactionId) * snapshot->subxcnt);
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
		ReadNextFullTransactionId().value - start.next_xid.value > PG_INT32_MAX / 2)
		return NIL;
	running = read_xids(&reader, start.nrunning);
	return list_make1(psprintf("CASE WHEN xmin = ANY ('{%s}'::xid[]) THEN cmin::text::bigint >= %u "
							   "ELSE age(xmin) <= age('%u'::xid) OR xmin = ANY ('{%s}'::xid[]) END",
							   read_xids(&reader, PG_INT64_MAX), start.command, start.xmax,
							   running));
}
