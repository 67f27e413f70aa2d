/*
 * logical.h
 *		The source that reads replication slots: in this database, or on foreign servers.
 */
#ifndef WINDOWSTREAM_LOGICAL_H
#define WINDOWSTREAM_LOGICAL_H

#include "utils/snapshot.h"

#include "source/source.h"

extern const SourceMethods logical_source_methods;

/* As the caller of create_view: checks what it can, and publishes a local table. */
extern void logical_attach(const View *view, const ViewQuery *query);

/* In the dropping transaction. The slots go after it commits. */
extern void logical_detach(const View *view);

/* Has a local view read part of a transaction? */
extern bool logical_is_in_transaction(const View *view);

/* As source_note_bulk_change(). The change travels as a message in the WAL. */
extern void logical_bulk_change(const View *view, const BulkChange *change);

/* Has the table rows of its own, and a replica identity that lacks one of the stream's columns? */
extern bool has_poor_identity(Oid table, Oid stream, const Bitmapset *columns);

/* What skip_gap() and accept_columns() do. The caller holds VIEW_CHANGE_LOCK. */
extern void logical_skip_gap(const View *view, bool skip_backlog);
extern void logical_accept_columns(const View *view);

/* Outside any transaction: drops the slots of dropped views. Returns when to call it again. */
extern TimestampTz logical_maintain(void);
extern void logical_expect_drops(void);

extern void logical_before_drop_extension(void);

#endif
