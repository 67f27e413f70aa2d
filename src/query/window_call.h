/*
 * window_call.h
 *		The arguments of tumble, hop and cumulate, read alike in a view and in plain SQL.
 */
#ifndef WINDOWSTREAM_WINDOW_CALL_H
#define WINDOWSTREAM_WINDOW_CALL_H

#include "window/window.h"

/* The arguments are all of the function's, from the time on, but the time is not read. */
extern void window_spec_from_arguments(WindowSpec *spec, WindowKind kind, Oid time_type,
									   const NullableDatum *arguments);

#endif
