/*
 * capture.h
 *		Copying the rows inserted into a table to its queue.
 */
#ifndef WINDOWSTREAM_CAPTURE_H
#define WINDOWSTREAM_CAPTURE_H

/* The capture function takes three other arguments. */
#define MAX_CAPTURED_COLUMNS (FUNC_MAX_ARGS - 3)

extern void capture_init(void);

#endif
