/*
 * overlap.c
 *		Tells which decoded rows a step of the backfill has already read from the table.
 *
 * A local shard is backfilled by engine/backfill.c, which reads a span of event time in each step.
 * A slot cannot be read exactly up to the step's snapshot, as a queue can, so it goes on to deliver
 * some transactions that the snapshot saw. These are the step's "overlap". Of a decoded row:
 *
 *	                     read in earlier steps | the last step | still to come
 *	                     ----------------------+---------------+---------------> event time
 *	in the overlap              counts         |  is dropped   |  is dropped
 *	any other                   counts         |    counts     |  is dropped
 *
 * The overlap is saved with the position. One is enough, because the next step waits until the slot
 * has delivered all of it.
 *
 * A row that is dropped as still to come must be visible to the later step. But a commit can be
 * decoded before it is visible, and long before if it waits for a synchronous standby. So during a
 * backfill, local.c waits for each transaction to end before it takes its rows.
 */
#include "postgres.h"

#include "access/transam.h"
#include "utils/builtins.h"

#include "source/logical/shard.h"

/* It is saved byte for byte, so it must have no padding. */
struct Overlap
{
	XLogRecPtr end; /* every commit that the snapshot saw lies before this */
	EventTime from; /* where the step's span began */
	TransactionId xmax;
	uint32 nrunning;
	TransactionId running[FLEXIBLE_ARRAY_MEMBER]; /* top-level, in numerical order */
};

static Size
overlap_size(uint32 nrunning)
{
	return offsetof(Overlap, running) + sizeof(TransactionId) * nrunning;
}

/* The WAL is flushed, since only then can the overlap be decoded. */
Overlap *
overlap_create(MemoryContext context, Snapshot snapshot, EventTime from)
{
	Overlap *overlap = MemoryContextAlloc(context, overlap_size(snapshot->xcnt));

	overlap->end = flush_wal();
	overlap->from = from;
	overlap->xmax = snapshot->xmax;
	overlap->nrunning = snapshot->xcnt;
	for (uint32 i = 0; i < snapshot->xcnt; i++)
		overlap->running[i] = snapshot->xip[i];
	qsort(overlap->running, overlap->nrunning, sizeof(TransactionId), xidComparator);
	return overlap;
}

bool
overlap_ends_by(const Overlap *overlap, XLogRecPtr lsn)
{
	return overlap == NULL || overlap->end <= lsn;
}

/* The event time from which the last step has read the transaction's rows, or TIME_MAX. */
EventTime
overlap_from(const Overlap *overlap, TransactionId xid, XLogRecPtr commit)
{
	if (overlap_ends_by(overlap, commit) || TransactionIdFollowsOrEquals(xid, overlap->xmax) ||
		bsearch(&xid, overlap->running, overlap->nrunning, sizeof(TransactionId), xidComparator))
		return TIME_MAX;
	return overlap->from;
}

void
overlap_forget(Shard *shard)
{
	if (shard->overlap != NULL)
		pfree(shard->overlap);
	shard->overlap = NULL;
}

void
overlap_write(const Overlap *overlap, StringInfo bytes)
{
	write_bytes(bytes, overlap, overlap_size(overlap->nrunning));
}

/* It takes the rest of the bytes. */
Overlap *
overlap_read(ByteReader *bytes)
{
	Size size = bytes->end - bytes->next;
	Overlap *overlap = memcpy(palloc(size), read_bytes(bytes, size), size);

	if (size < overlap_size(0) || size != overlap_size(overlap->nrunning))
		report_damage("The position of a logical source has the wrong length.");
	return overlap;
}
