/*
 * alignment.h
 *		Whether the boundaries of some windows cut through others.
 */
#ifndef WINDOWSTREAM_ALIGNMENT_H
#define WINDOWSTREAM_ALIGNMENT_H

#include "window/window.h"

/* Two sentences for the user. The reason is NULL if nothing is cut. */
typedef struct Misalignment
{
	const char *reason;
	const char *remedy;
} Misalignment;

/* Does some window of the parent lie partly inside a window of the child? */
extern Misalignment windows_misalignment(WindowSpec *child, WindowSpec *parent, EventTime now);

#endif
