/*
 * recent.h
 *		Where the last rows of a few keys went, so that one load finds the pane for the next.
 */
#ifndef WINDOWSTREAM_RECENT_H
#define WINDOWSTREAM_RECENT_H

#include "engine/internal.h"

typedef struct RecentPanes RecentPanes;

extern bool recent_suits(const Engine *engine, const Bucket *bucket, int nrows);

/* Makes the rows whose panes it knows the pending ones. Returns how many others there are. */
extern int recent_match(Engine *engine, const Bucket *bucket, const uint32 *rows, int count,
						uint32 *others);

/* For the pending rows from "first" on. Their panes must be open, and have a new row's marks. */
extern void recent_remember(Engine *engine, int first);

/* Call it before a key's record changes outside a visit of its bucket. */
extern void recent_forget(RecentPanes *recent, const Key *key);

#endif
