/*
 * spool.c
 *		The rows that this transaction has captured from one stream.
 *
 * A "spool" belongs to one writing transaction and one stream. It collects rows in a chunk builder.
 * A full chunk is written to queue_parts at once, so memory stays bounded. Just before COMMIT or
 * PREPARE, the last chunk is written to queue_commits, which numbers the transaction. Readers see
 * all of it together, when the transaction commits.
 *
 * Invariant: the parts that are not rolled back, followed by the builder's rows, are exactly the
 * rows captured and not rolled back, in order. Savepoints make that hard:
 *
 *									builder		queue_parts
 *	INSERT a, b						a b
 *	SAVEPOINT s; INSERT c			a b c
 *	INSERT d (the chunk is full)	d			part 0: a b c
 *	ROLLBACK TO s					a b
 *
 * Part 0 was inserted by the subtransaction, so the rollback removes a and b with it. Therefore the
 * rows from before a savepoint are copied when their chunk is written, and put back in the builder
 * on rollback. All savepoints within one chunk share one packed copy.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/tables.h"
#include "compat.h"
#include "shmem/fail_point.h"
#include "shmem/registry.h"
#include "source/capture/spool.h"
#include "source/queue/backlog.h"
#include "source/queue/queue.h"

/* What has gone to the table of parts. */
typedef struct Written
{
	int64 parts;
	int64 rows;
	int64 bytes;
} Written;

typedef struct SharedRows
{
	int nsavepoints;
	SavedRows *rows;
} SharedRows;

/* How a spool stood before a subtransaction's first row. */
typedef struct Savepoint
{
	struct Savepoint *outer;
	int nest_level;
	Written written;
	ChunkExtent extent;
	ChangeCounts changes;
	bool chunk_ended;  /* the chunk that it was set in has been written as a part */
	SharedRows *saved; /* that chunk's rows up to the savepoint, if there were any */
} Savepoint;

struct Spool
{
	Spool *next;
	int32 stream_id;
	Oid stream;
	Oid queue_table; /* queue_commits at the start; the extension may be dropped since */
	int64 id;		 /* zero until there is a part */
	Written written;
	ChunkBuilder *builder;
	ChangeCounts changes; /* they go into the next chunk */
	StringInfoData sealed;
	int nest_level; /* of the innermost savepoint, or one */
	Savepoint *savepoint;
	SubTransactionId statement_scope; /* these two identify the last statement */
	CommandId statement;
	bool queued;
};

/* This transaction's spools. They and all that they hold are in TopTransactionContext. */
static Spool *spools;

static Datum
seal(Spool *spool, Written *written)
{
	Datum chunk = chunk_builder_seal(spool->builder, &spool->changes, &spool->sealed);

	*written =
		(Written){spool->written.parts + 1, spool->written.rows + spool->builder->extent.nrows,
				  spool->written.bytes + spool->sealed.len};
	return chunk;
}

/* The innermost savepoint has the most rows before it, so its copy serves the others too. */
static void
save_rows_before_savepoints(Spool *spool)
{
	Savepoint *point = spool->savepoint;
	SharedRows *saved = NULL;

	if (point != NULL && !point->chunk_ended && point->extent.nrows > 0)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

		saved = palloc0(sizeof(SharedRows));
		saved->rows = chunk_builder_save(spool->builder, point->extent);
		MemoryContextSwitchTo(caller);
	}
	for (; point != NULL && !point->chunk_ended; point = point->outer)
	{
		point->chunk_ended = true;
		point->saved = saved;
		if (saved != NULL)
			saved->nsavepoints++;
	}
}

static void
write_part(Spool *spool)
{
	Written written;
	Datum chunk = seal(spool, &written);

	save_rows_before_savepoints(spool);
	while (spool->id == 0)
	{
		if (!pg_strong_random(&spool->id, sizeof(spool->id)))
			elog(ERROR, "could not generate a random number");
	}
	fail_point("capture.before_part");
	queue_append_part(spool->id, spool->written.parts, chunk);
	fail_point("capture.after_part");
	backlog_pace_writer(spool->stream_id, spool->written.bytes, written.bytes);
	spool->written = written;
	spool->changes = (ChangeCounts){0};
}

static void
end_chunk(Spool *spool)
{
	write_part(spool);
	spool->builder->extent = (ChunkExtent){0};
}

static void
delete_parts(const Spool *spool)
{
	QueueScan scan;
	int64 part;
	Datum chunk;

	part_scan_begin(&scan, spool->id, 0, SnapshotSelf);
	while (part_scan_next(&scan, ForwardScanDirection, &part, &chunk))
		queue_scan_delete(&scan);
	queue_scan_end(&scan);
}

static void
write_commit(Spool *spool)
{
	Written all;
	QueuedCommit commit = {0};

	if (spool->written.parts == 0 && spool->builder->extent.nrows == 0 && spool->changes.epoch == 0)
		return;

	/*
	 * If this transaction dropped the extension, there is nothing to do. If the queue's table was
	 * only renamed, go on and fail, rather than lose the rows.
	 */
	if (extension_relation("queue_commits") != spool->queue_table &&
		get_rel_name(spool->queue_table) == NULL)
		return;

	/* If it dropped the table, nobody would read or trim the rows. */
	if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(spool->stream)))
	{
		delete_parts(spool);
		return;
	}

	/* Other writers wait while the commit is stored, so TOAST a large row as a part beforehand. */
	if (chunk_builder_overflows(spool->builder))
		end_chunk(spool);
	commit.spool = spool->id;
	commit.nparts = spool->written.parts;
	commit.chunk = seal(spool, &all);
	commit.totals = (QueueTotals){.rows = all.rows, .bytes = all.bytes};
	fail_point("capture.before_commit");
	queue_append_commit(spool->stream_id, &commit);
	fail_point("capture.after_commit");
	backlog_pace_writer(spool->stream_id, commit.totals.bytes - spool->sealed.len,
						commit.totals.bytes);
	spool->queued = true;
}

static void
start_chunk(Spool *spool, const ChunkLayout *layout)
{
	if (spool->builder->extent.nrows > 0)
		end_chunk(spool);
	chunk_builder_start(spool->builder, layout);
}

static void
push_savepoint(Spool *spool, int nest_level)
{
	Savepoint *point = MemoryContextAlloc(TopTransactionContext, sizeof(Savepoint));

	*point = (Savepoint){spool->savepoint, nest_level, spool->written, spool->builder->extent,
						 spool->changes};
	spool->savepoint = point;
	spool->nest_level = nest_level;
}

static void
pop_savepoint(Spool *spool)
{
	Savepoint *point = spool->savepoint;

	spool->savepoint = point->outer;
	spool->nest_level = point->outer ? point->outer->nest_level : 1;
	if (point->saved != NULL && --point->saved->nsavepoints == 0)
	{
		pfree(point->saved->rows);
		pfree(point->saved);
	}
	pfree(point);
}

static void
roll_back_to_savepoint(Spool *spool)
{
	Savepoint *point = spool->savepoint;

	/* Forget the builder's epoch: if rolled back, it may be used again with other columns. */
	if (point->extent.nrows == 0)
		chunk_builder_start(spool->builder, &(ChunkLayout){0});
	else if (point->saved != NULL)
		chunk_builder_restore(spool->builder, point->saved->rows);
	spool->builder->extent = point->extent;
	spool->written = point->written;
	spool->changes = point->changes;
	pop_savepoint(spool);
}

/* The enclosing subtransaction inherits the savepoint, unless it has an earlier one. */
static void
release_savepoint(Spool *spool)
{
	Savepoint *point = spool->savepoint;

	spool->nest_level = --point->nest_level;
	if (point->nest_level == (point->outer ? point->outer->nest_level : 1))
		pop_savepoint(spool);
}

static void
at_subtransaction_end(SubXactEvent event, SubTransactionId ending, SubTransactionId parent,
					  void *arg)
{
	for (Spool *spool = spools; spool != NULL; spool = spool->next)
	{
		if (spool->savepoint == NULL || spool->nest_level < GetCurrentTransactionNestLevel())
			continue;
		if (event == SUBXACT_EVENT_ABORT_SUB)
			roll_back_to_savepoint(spool);
		else if (event == SUBXACT_EVENT_COMMIT_SUB)
			release_savepoint(spool);
	}
}

static void
at_transaction_end(XactEvent event, void *arg)
{
	bool ending = event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE;

	for (Spool *spool = spools; spool != NULL; spool = spool->next)
	{
		if (ending)
			write_commit(spool);

		/* COMMIT PREPARED runs no callback, so wake the workers at PREPARE. They then poll. */
		else if (spool->queued && (event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE))
			stream_signal_commit(spool->stream);
	}
	if (!ending)
		spools = NULL;
}

static Spool *
find_spool(int32 stream_id)
{
	Spool *spool = spools;

	while (spool != NULL && spool->stream_id != stream_id)
		spool = spool->next;
	return spool;
}

bool
spool_has_rows(int32 stream_id)
{
	const Spool *spool = find_spool(stream_id);

	return spool != NULL && spool->written.rows + spool->builder->extent.nrows > 0;
}

void
spool_register_callbacks(void)
{
	static bool registered;

	if (registered)
		return;
	RegisterXactCallback(at_transaction_end, NULL);
	RegisterSubXactCallback(at_subtransaction_end, NULL);
	registered = true;
}

Spool *
spool_for_stream(int32 stream_id, Oid stream)
{
	MemoryContext caller;
	Spool *spool = find_spool(stream_id);

	if (spool != NULL)
		return spool;
	spool_register_callbacks();
	caller = MemoryContextSwitchTo(TopTransactionContext);
	spool = palloc(sizeof(Spool));
	*spool = (Spool){.next = spools,
					 .stream_id = stream_id,
					 .stream = stream,
					 .queue_table = extension_relation("queue_commits"),
					 .builder = chunk_builder_create(),
					 .nest_level = 1};
	initStringInfo(&spool->sealed);
	MemoryContextSwitchTo(caller);
	spools = spool;
	return spool;
}

static inline void
notice_savepoint(Spool *spool)
{
	int nest_level = GetCurrentTransactionNestLevel();

	if (unlikely(nest_level > spool->nest_level))
		push_savepoint(spool, nest_level);
}

void
spool_add(Spool *spool, ChunkLayout *layout, const NullableDatum *row)
{
	notice_savepoint(spool);
	if (unlikely(spool->builder->epoch != layout->epoch))
		start_chunk(spool, layout);
	if (unlikely(!chunk_builder_add(spool->builder, layout, row)))
	{
		write_part(spool);
		chunk_builder_carry_over(spool->builder, layout);
	}

	/* Write an oversized row out at once, or the next savepoint would keep a copy of it. */
	if (unlikely(spool->savepoint != NULL) && chunk_builder_overflows(spool->builder))
		end_chunk(spool);
}

void
spool_add_update(Spool *spool, ChunkLayout *layout, const NullableDatum *old_row,
				 const NullableDatum *new_row)
{
	notice_savepoint(spool);
	while (unlikely(spool->builder->epoch != layout->epoch) ||
		   unlikely(!chunk_builder_add_pair(spool->builder, layout, old_row, new_row)))
		start_chunk(spool, layout);
	if (unlikely(spool->savepoint != NULL) && chunk_builder_overflows(spool->builder))
		end_chunk(spool);
}

static inline ChangeCounts *
changes_of_epoch(Spool *spool, int32 epoch)
{
	notice_savepoint(spool);

	/* A view that this transaction has just created must not count the earlier changes. */
	if (unlikely(spool->changes.epoch != epoch) && spool->changes.epoch != 0)
		end_chunk(spool);
	spool->changes.epoch = epoch;
	return &spool->changes;
}

void
spool_count(Spool *spool, int32 epoch, ChangeKind kind, int64 count)
{
	changes_of_epoch(spool, epoch)->counts[kind] += count;
}

void
spool_add_bulk_change(Spool *spool, int32 epoch, const BulkChange *change)
{
	while (!bulk_change_merge(&changes_of_epoch(spool, epoch)->bulk, change))
		end_chunk(spool);
}

bool
spool_is_new_statement(Spool *spool)
{
	SubTransactionId scope = GetCurrentSubTransactionId();
	CommandId statement = GetCurrentCommandId(true);
	bool is_new = scope != spool->statement_scope || statement != spool->statement;

	spool->statement_scope = scope;
	spool->statement = statement;
	return is_new;
}
