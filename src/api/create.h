/*
 * create.h
 *		The steps of create_view() that make nothing.
 */
#ifndef WINDOWSTREAM_CREATE_H
#define WINDOWSTREAM_CREATE_H

#include "aggregate/aggregate.h"
#include "state/key.h"

/* A view of the caller's with these values for all options, and no name or relations yet. */
extern View *view_draft(const NullableDatum *options);

/* As the owner: checks a parsed query against the draft, and completes both. */
extern ViewQuery *view_draft_query(View *view, Query *definition);

/* Lays out the keys and states as the worker will. Raises for types that state cannot hold. */
extern AggregateSet *view_plan_state(const View *view, const ViewQuery *query, KeyFormat *keys);

#endif
