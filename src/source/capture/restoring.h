/*
 * restoring.h
 *		Tells the rows that pg_restore puts back into a table from new rows.
 */
#ifndef WINDOWSTREAM_RESTORING_H
#define WINDOWSTREAM_RESTORING_H

/* Call it at the end of a statement that has inserted into windowstream.streams. */
extern void restoring_note_streams(void);

/* Is this session part of the run of pg_restore that loaded the stream? */
extern bool restoring_stream(int32 stream_id);

#endif
