/*
 * restoring.h
 *		Knows the views and streams that a run of pg_restore has loaded, for as long as it lasts.
 */
#ifndef WINDOWSTREAM_RESTORING_H
#define WINDOWSTREAM_RESTORING_H

#include "utils/relcache.h"

/* Call it at the end of a statement that has inserted into one of the extension's tables. */
extern void restoring_note_rows(Relation table);

/* Is the pg_restore that loaded the view still running? */
extern bool restoring_view(int32 view_id);

/* The same for a stream, but true only in a session of pg_restore. */
extern bool restoring_stream(int32 stream_id);

#endif
