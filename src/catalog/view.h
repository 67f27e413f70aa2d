/*
 * view.h
 *		The stored definition of a view.
 */
#ifndef WINDOWSTREAM_VIEW_H
#define WINDOWSTREAM_VIEW_H

#include "nodes/pg_list.h"
#include "storage/lockdefs.h"
#include "utils/snapshot.h"

#include "util/guard.h"
#include "util/times.h"

#define OPTION_OFF (-1)

typedef enum SourceKind
{
	SOURCE_TABLE,
	SOURCE_LOGICAL,
	SOURCE_CASCADE /* the stream is another view's result */
} SourceKind;

/*
 * A field for each option in options.c.
 * Lengths are in microseconds. A number that is off is OPTION_OFF, and a name NULL.
 */
typedef struct OptionValues
{
	int64 watermark_delay;
	int64 allowed_lateness;
	int64 max_future;
	bool backfill;
	List *quarantine_columns; /* of C strings */
	char *publication;
	int64 idle_timeout;
	char *watermark_by;
	int64 max_watermark_delay;
	float8 delay_quantile;
	List *limit_by; /* of C strings */
	int64 emit_every;
	int64 emit_every_event_time;
	int64 emit_every_rows;
	int64 keep_last;
	int64 keep_within;
	char *keep_near;
	float8 keep_distance;
	int64 state_ttl;
	int64 retention;
	int64 correct_within;
	Length partition_every; /* zero if off */
} OptionValues;

typedef struct View
{
	int32 id; /* unlike an OID, it survives a restore */
	char *name;
	Oid owner; /* of the result table */
	Oid result;
	Oid live;
	Oid quarantine;
	Oid definition; /* an ordinary view that holds the query */
	Oid stream;
	SourceKind source;
	bool paused;
	bool is_dormant;	   /* it has no row in the catalog: see ddl/dormant.h */
	bool follows_parent;   /* a cascade that was created over a view that corrects */
	bool fast_paths;	   /* the setting at creation: it shapes the stored state */
	TransactionId version; /* differs after any change to the catalog row */
	char *time_zone;
	char *date_style;
	char *interval_style;
	List *settings;			 /* the creator's other settings; see util/session_settings.c */
	List *withheld_settings; /* of a dormant view: the names of those that its manifest lacks */
	OptionValues options;

	/*
	 * The columns that are read only to be shown in the quarantine: the primary key and
	 * quarantine_columns. They are listed once, so that a later key or column does not change what
	 * the view reads.
	 */
	List *carried_columns;
} View;

/* Does the view follow updates, deletes and late rows? */
static inline bool
view_corrects(const View *view)
{
	return view->options.correct_within != OPTION_OFF || view->follows_parent;
}

static inline bool
view_is_partitioned(const View *view)
{
	return view->options.partition_every.months != 0 || view->options.partition_every.micros != 0;
}

/* How far the watermark must be past a window's end for the window to close. */
static inline int64
view_closing_lateness(const View *view)
{
	return Max(view->options.correct_within, view->options.allowed_lateness);
}

/* Do its rows come through the capture queue? */
static inline bool
view_is_captured(const View *view)
{
	return view->source == SOURCE_TABLE || view->follows_parent;
}

/* These read with the given snapshot, and allocate in the current memory context. */
extern List *view_list(Snapshot snapshot); /* NIL where the extension is not installed */
extern View *view_find(Oid result, Snapshot snapshot); /* NULL if it is no view's result */

/* The view whose result, live view, quarantine or definition this is, or NULL. */
extern View *view_of_relation(Oid relation);

/* Reads with a new snapshot. Unlike view_list(), it includes views whose result table is gone. */
extern List *view_list_current(void);

/* The views that only the schema knows, and those together with view_list_current(). */
extern List *view_list_dormant(void);
extern List *view_list_all(void);
extern View *view_find_dormant(Oid result);

/* As view_of_relation(), but it finds dormant views too. */
extern View *view_owning(Oid relation);

/* Removes from the list the views whose stream is not one of these tables. */
extern List *views_of_streams(List *views, const List *tables);

/* Raises, with a hint, if the relation is no view's result. */
extern View *view_require(Oid result);
extern void view_check_owner(const View *view);
extern bool view_is_readable(const View *view);
extern void view_check_reader(const View *view);

/* Takes VIEW_CHANGE_LOCK, and reads the view afresh. NULL if it has been dropped meanwhile. */
extern View *view_lock(const View *view);

/* As view_lock(), but raises unless the view exists and the caller owns it. */
extern View *view_lock_for_change(Oid result);

/* These write the catalog row and the manifest, and tell the workers at commit. */
extern void view_insert(const View *view);
extern void view_update(const View *view);
extern void view_delete(const View *view);

/* For when only the names of the view's relations have changed. See manifest.c. */
extern bool view_manifest_is_stale(const View *view);
extern void view_write_manifest(const View *view);

/* Are the windows of this result table of type timestamptz? */
extern bool result_has_time_zone(Oid result);

/* Records the session's settings that the view's code will run with. */
extern void view_take_settings(View *view);

/* Becomes the owner, with the settings of the create_view call. End it by restore_identity(). */
extern SavedIdentity view_become_owner(const View *view);

/*
 * A view is locked through its definition. A batch takes VIEW_BATCH_LOCK before any other lock, and
 * without waiting. So whoever holds VIEW_CHANGE_LOCK keeps the worker out until the transaction
 * ends.
 */
#define VIEW_BATCH_LOCK RowExclusiveLock
#define VIEW_CHANGE_LOCK ExclusiveLock

#endif
