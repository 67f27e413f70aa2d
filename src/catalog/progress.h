/*
 * progress.h
 *		The one row for each view that every batch rewrites.
 */
#ifndef WINDOWSTREAM_PROGRESS_H
#define WINDOWSTREAM_PROGRESS_H

#include "storage/itemptr.h"
#include "utils/snapshot.h"

#include "util/bytes.h"
#include "util/times.h"

typedef enum QuarantineReason
{
	REASON_LATE,
	REASON_PARTLY_LATE,
	REASON_FUTURE,
	REASON_INVALID_TIME,
	REASON_NO_MATCH,
	REASON_ERROR,
	NUM_REASONS
} QuarantineReason;

/* Each has eight bytes, and a column that progress.c names. */
typedef struct ProgressCounters
{
	int64 generation;	 /* differs after every write */
	EventTime watermark; /* the times are TIME_MIN until known */
	EventTime closed_until;
	EventTime newest_time;
	EventTime next_due;			/* the watermark at which a window fires or closes, or TIME_MAX */
	EventTime partial_until;	/* no window that ends later has a partial row */
	EventTime removed_until;	/* retention has removed the windows that end by this time */
	TimestampTz last_commit_at; /* of the last transaction read */
	int64 current_delay;		/* microseconds */
	int64 holding_shard;		/* whose watermark is the lowest */
	int64 rows_read;
	int64 rows_written;
	int64 open_keys;
	int64 open_windows; /* slices, for hop and cumulate */
	int64 updates;
	int64 deletes;
	int64 truncates;
	int64 quarantined[NUM_REASONS];
	int64 stragglers;		 /* numbers the rows of catalog/stragglers.h */
	EventTime backfill_from; /* the backfill has yet to read from this time on, or TIME_MAX */
	EventTime oldest_time;	 /* no row read is older; TIME_MIN if that was not recorded */
	EventTime first_start;	 /* earlier windows get no row, as the parent had lost some of theirs */
	EventTime lost_until;	 /* see progress_lost_until() */
	EventTime freed_until;	 /* the state has no window that ends by this time */
	int64 corrections;		 /* result rows of fired windows that were written again */
	int64 corrections_pending;
	int64 changes_ignored; /* removed rows that a closed window had counted */
} ProgressCounters;

/* The Datum fields are sealed byte strings, or zero before the first batch. */
typedef struct Progress
{
	int32 view_id;
	ProgressCounters counters;
	Datum position;		 /* of the source */
	Datum timeline;		 /* what the watermark follows, and the disorder seen */
	Datum directory;	 /* of the checkpoint */
	Datum start;		 /* without a backfill: see source/start.c */
	Datum debts;		 /* zero if no correction is pending: see engine/debts/debts.h */
	char *holding_value; /* the watermark_by value whose watermark is the lowest, or NULL */
	ItemPointerData row; /* where it was last seen, in the table's file of that time */
	Oid file;
} Progress;

extern void progress_create(int32 view_id, EventTime first_start, EventTime lost_until,
							Datum start);
extern void progress_delete(int32 view_id); /* with the checkpoint */
extern void progress_delete_checkpoint(Progress *progress);
extern void progress_delete_stragglers(int32 view_id);

/* NULL if there is no such row, as in the middle of a restore. */
extern Progress *progress_read(int32 view_id, Snapshot snapshot);
extern Progress *progress_require(int32 view_id, Snapshot snapshot);
extern bool progress_is_current(Progress *progress, Snapshot snapshot);
extern void progress_write(Progress *progress);

/*
 * The result table lacks rows that end by this time, through retention or first_start. It is lower
 * than removed_until where retention found nothing to remove. The counter is TIME_MAX in a view
 * from release 1.0, which had none.
 */
static inline EventTime
progress_lost_until(const ProgressCounters *counters)
{
	return counters->lost_until == TIME_MAX ? counters->removed_until : counters->lost_until;
}

#endif
