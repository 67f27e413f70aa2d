/*
 * verify.h
 *		Compares a view's closed windows with a batch run over its source.
 */
#ifndef WINDOWSTREAM_VERIFY_H
#define WINDOWSTREAM_VERIFY_H

#include "fmgr.h"

#include "repair/compare.h"

/* Refuses null arguments, and a view that the caller does not own. */
extern View *view_to_repair(FunctionCallInfo fcinfo);

/* The second and third arguments, in the view's type of time. */
extern Scope scope_of_arguments(const View *view, FunctionCallInfo fcinfo);

/* These let the worker catch up. The second does not raise where that is impossible. */
extern void sync_view(void *view);
extern void sync_if_possible(const View *view);

/* Pushes a snapshot from after the locks, which no rewrite of the source can have emptied. */
extern void push_source_snapshot(const View *view);

/* Refuses a view whose windows do not follow from the rows that the source holds. */
extern void check_replayable(const View *view, const ViewQuery *query, const char *action);
extern void check_order_is_irrelevant(const View *view, const char *hint);

/* Narrows the scope to the closed windows, and fills in all but the visitor. */
extern SortedRows *run_batch_for(Comparison *comparison, ViewQuery *query,
								 const Progress *progress);

extern Progress *progress_require(const View *view, Snapshot snapshot);

#endif
