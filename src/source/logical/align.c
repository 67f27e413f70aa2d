/*
 * align.c
 *		Lets a batch consume exactly the transactions that its snapshot shows.
 *
 * A correction reads the table, so it needs that. A slot is usually behind the snapshot. So the
 * batch first decodes up to the end of WAL, which is ahead of it, and then reads only up to the
 * "cut": the first transaction that the snapshot does not show.
 *
 * Transactions do not always become visible in the order of their commits. If the snapshot shows
 * one that lies beyond the cut, this batch is not aligned, and the next one tries again.
 */
#include "postgres.h"

#include "utils/snapmgr.h"

#include "source/logical/shard.h"

/* What is in the buffer already is visible: local.c has waited for that. */
void
align_with_snapshot(Shard *shard)
{
	Alignment *alignment = &shard->alignment;

	*alignment = (Alignment){.snapshot = GetActiveSnapshot(), .is_complete = true};
	if (!local_decode_in_batch(shard))
		alignment->is_complete = false;
	alignment->snapshot = NULL;
}

/* Call it as a transaction is put in the buffer. */
void
align_transaction(Shard *shard)
{
	Alignment *alignment = &shard->alignment;
	bool is_cut = !XLogRecPtrIsInvalid(alignment->cut);

	if (alignment->snapshot == NULL)
		return;
	if (!XidInMVCCSnapshot(shard->receiver.xid, alignment->snapshot))
		alignment->is_complete &= !is_cut;
	else if (!is_cut)
		alignment->cut = shard->receiver.commit_lsn;
}
