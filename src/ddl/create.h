/*
 * create.h
 *		Creates a view: its relations, its catalog row and its source.
 */
#ifndef WINDOWSTREAM_CREATE_H
#define WINDOWSTREAM_CREATE_H

#include "query/query.h"

/* A view of the caller's, with no name or relations yet and the default options. */
extern View *view_draft(void);

/* Constants such as '2024-05-01'::timestamptz are read in the view's time zone. */
extern Query *view_parse(const View *view, text *sql);

/* As the owner: completes a draft from a parsed query, and checks that the worker can run it. */
extern ViewQuery *view_prepare(View *view, Query *definition);

/* Creates the view from a draft that has its options, and fills in the rest of the draft. */
extern void view_create(View *view, text *name, text *sql);

/* Gives a notice with the CREATE INDEX that would help a view that corrects, if there is one. */
extern void view_advise_index(const View *view, ViewQuery *query);

extern char *view_purging_hint(const View *view);

#endif
