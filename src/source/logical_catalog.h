/*
 * logical_catalog.h
 *		The tables that say which slots a view has.
 */
#ifndef WINDOWSTREAM_LOGICAL_CATALOG_H
#define WINDOWSTREAM_LOGICAL_CATALOG_H

#include "source/logical_shard.h"

#define NO_MAPPING_CAUSE "The foreign server or the user mapping no longer exists."

typedef struct SlotRecord
{
	char *slot;
	int32 view_id;
	int shard;
	char *server; /* NULL for this database */
	char *owner;
	bool dropped;
	TimestampTz retry_at;
} SlotRecord;

/* Outside a transaction. Between the two, memory comes from the context that was current. */
extern MemoryContext own_transaction_begin(void);
extern void own_transaction_commit(MemoryContext context);

/* Runs with the extension's rights. Values must be quoted; text_rows_value() reads the result. */
extern TextRows *internal_query(const char *format, ...) pg_attribute_printf(1, 2);

/* All of these need a transaction. The first gives NULL if the view has no row. */
extern LogicalSettings *logical_settings_read(int32 view_id);
extern LogicalSettings *logical_settings_create(int32 view_id);
extern void logical_settings_lock(int32 view_id);
extern void register_shards(const View *view, LogicalSettings *settings, List *shards);
extern void retire_shards(const View *view, const LogicalSettings *settings, List *kept);
extern List *slot_records(void);
extern Publisher *slot_publisher(const SlotRecord *record);

/* These run a transaction of their own. */
extern void await_extension_drop(void);
extern void record_start(Shard *shard);
extern void record_interruption(const Shard *shard, const PublishedTable *table);

/* logical_drop.c */
extern void warn_if_unreachable(const SlotRecord *record);
extern void drop_slots_with_extension(void);

#endif
