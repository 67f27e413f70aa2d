/*
 * relations.h
 *		The result table, live view and quarantine table of a view.
 */
#ifndef WINDOWSTREAM_RELATIONS_H
#define WINDOWSTREAM_RELATIONS_H

#include "query/query.h"

#define LIVE_SUFFIX "_live"
#define QUARANTINE_SUFFIX "_quarantine"

/* Call it as the view's owner. It names them after the view, and fills in their OIDs. */
extern void relations_create(View *view, const ViewQuery *query, Oid schema);

/* Replaces the result's primary key with a unique index, if a key of the view may now be null. */
extern void relations_allow_null_keys(const View *view);
extern void relations_index_quarantine(const View *view);

/* Creates the live view, or replaces its query. */
extern void live_view_define(const char *name, const View *view, const ViewQuery *query);

/* The argument that a live view gives to our functions, as SQL. See api/voucher.c. */
extern char *result_voucher(Oid result);

/* A column's name, type and collation, as in CREATE TABLE. */
extern char *output_declaration(const OutputColumn *output);

#endif
