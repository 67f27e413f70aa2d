/*
 * catalog.h
 *		The tables that say which slots a view has.
 */
#ifndef WINDOWSTREAM_LOGICAL_CATALOG_H
#define WINDOWSTREAM_LOGICAL_CATALOG_H

#include "source/logical/shard.h"

#define NO_MAPPING_CAUSE "The foreign server or the user mapping no longer exists."

typedef struct SlotRecord
{
	char *slot;
	int32 view_id;
	int shard;
	char *server; /* NULL for this database */
	char *owner;
	bool dropped;
	TimestampTz dropped_at;
	TimestampTz retry_at; /* long past if there has been no attempt */
} SlotRecord;

/* Outside a transaction. Between the two, memory comes from the context that was current. */
extern MemoryContext own_transaction_begin(void);
extern void own_transaction_commit(MemoryContext context);

/* These need a transaction, and lock the view's row. The first gives NULL if there is none. */
extern LogicalSettings *logical_settings_lock(int32 view_id);
extern LogicalSettings *logical_settings_require(int32 view_id);
extern LogicalSettings *logical_settings_create(int32 view_id);
extern void record_evidence(Shard *shard);

/* With that row locked. */
extern void logical_settings_store(int32 view_id, const LogicalSettings *settings);
extern void register_shards(const View *view, LogicalSettings *settings, List *shards);
extern void unregister_source(const View *view, const LogicalSettings *settings);

/* In a transaction. There are none where the extension is not installed. */
extern List *slot_records(void);
extern SlotRecord *slot_record_find(const char *slot);
extern void slot_record_postpone(const char *slot, TimestampTz retry_at);
extern void slot_record_delete(const char *slot);
extern Publisher *slot_publisher(const SlotRecord *record);

/* These run a transaction of their own. */
extern void await_extension_drop(void);
extern void record_start(Shard *shard);
extern void record_interruption(const Shard *shard, const PublishedTable *table);

/* drop.c */
extern void warn_if_unreachable(const SlotRecord *record);
extern void drop_slots_with_extension(void);

/* manage.c: asks the slot's server for its state. Returns why that failed, or NULL. */
extern const char *ask_about_slot(const SlotRecord *record, SlotState *slot);

#endif
