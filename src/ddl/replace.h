/*
 * replace.h
 *		Gives a view another query with the same window and keys.
 */
#ifndef WINDOWSTREAM_REPLACE_H
#define WINDOWSTREAM_REPLACE_H

#include "catalog/progress.h"
#include "catalog/view.h"
#include "query/query.h"

extern void view_replace(View *view, text *sql);

/* Call it before locking a view whose state is to be rebuilt from its table. */
extern void view_prepare_rebuild(const View *view);

/* Turns correct_within off, with a last correction of all that has not closed. */
extern void view_stop_correcting(const View *view);

/* Call it before the open windows are computed from the table. */
extern void view_warn_of_purge(const View *view, ViewQuery *query, const Progress *progress);

#endif
