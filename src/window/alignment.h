/*
 * alignment.h
 *		Whether the boundaries of some windows cut through others.
 */
#ifndef WINDOWSTREAM_ALIGNMENT_H
#define WINDOWSTREAM_ALIGNMENT_H

#include "window/window.h"

/* Do the windows start and end, or the sessions split, only at boundaries of the grid? */
extern bool windows_follow_grid(WindowSpec *spec, Grid *grid, EventTime now);

/* NULL if each window of the parent lies within the child's. Otherwise a sentence on why not. */
extern const char *windows_cut_parents(WindowSpec *child, WindowSpec *parent, EventTime now);

#endif
