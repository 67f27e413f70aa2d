/*
 * logical_shard.h
 *		What the parts of the logical source share. A shard is one slot and the tables it carries.
 *
 * Changes take three steps. A transport, local or remote, brings pgoutput's messages outside any
 * batch. The receiver keeps those that matter in the shard's buffer. In a batch, the reader turns
 * them into rows and moves the position.
 */
#ifndef WINDOWSTREAM_LOGICAL_SHARD_H
#define WINDOWSTREAM_LOGICAL_SHARD_H

#include "access/xlogdefs.h"
#include "fmgr.h"
#include "port/pg_bswap.h"

#include "source/logical.h"
#include "source/logical_buffer.h"
#include "source/logical_link.h"

#define UNKNOWN_GOAL PG_UINT64_MAX
#define SMALL_STEPS 3 /* see follow_quiet_wal() */
#define INSPECTION_INTERVAL (10 * USECS_PER_SEC)

/* The row of logical_sources. */
typedef struct LogicalSettings
{
	char *token;
	int shards;
	int skips;
	bool skip_backlog;
	bool accept_columns;
} LogicalSettings;

/* Saved as it is, so it has no padding. */
typedef struct ShardPosition
{
	XLogRecPtr lsn;			   /* earlier commits are consumed; invalid until the backfill is */
	XLogRecPtr partial_commit; /* of a transaction that is consumed in part */
	int64 partial_changes;	   /* how many of its changes */
	int64 skips;			   /* the calls of skip_gap that have had their effect */
} ShardPosition;

/* How the values of one input are made from bytes. */
typedef struct InputReader
{
	const InputColumn *input;
	char *type_name; /* of the base type */
	int32 typmod;
	int swapped_size; /* if the binary form is the value in network byte order; else zero */
	Oid io_param;
	FmgrInfo from_text;
	FmgrInfo from_binary; /* unset if there is none */
} InputReader;

typedef struct PublishedTable
{
	Oid relation; /* here */
	char *schema; /* these are the publisher's names */
	char *name;
	char **columns;	  /* one for each input */
	Oid published_id; /* its OID on the publisher */
	char *membership; /* as recorded, or NULL */
	char *found_membership;
	int *fields; /* for each input, its place in the rows now being read, or -1 */
} PublishedTable;

/* Where an input is in a table's messages, and as what. */
typedef struct FieldLayout
{
	int field; /* -1 if it is missing */
	Oid type;
	int32 typmod;
	NameData type_name; /* empty for a built-in type */
} FieldLayout;

typedef struct Receiver
{
	XLogRecPtr lsn; /* earlier commits have all gone to the buffer */
	bool in_transaction;
	bool forwarded; /* the buffer has the transaction's beginning */
	TimestampTz committed_at;
	XLogRecPtr commit_lsn;
	int64 changes;
	int64 consumed_changes; /* by earlier batches */
	List *types;
} Receiver;

/* The body of a record that begins or commits a transaction. */
typedef struct CommitRecord
{
	XLogRecPtr lsn;
	TimestampTz time;
} CommitRecord;

typedef struct Shard Shard;

typedef struct ShardMethods
{
	/* Outside any transaction. Returns when to call it again. */
	TimestampTz (*poll)(Shard *shard);

	/* Adds rows while there is room. At the end it sets the position and returns false. */
	bool (*backfill)(Shard *shard, RowBatch *batch);

	/* Lets the slot forget what lies before this. */
	void (*confirm)(Shard *shard, XLogRecPtr lsn);

	void (*stop)(Shard *shard);
} ShardMethods;

struct Shard
{
	MemoryContext context;
	const View *view;
	const ViewQuery *query;
	const LogicalSettings *settings;
	InputReader *inputs;
	int ninputs;
	bool wants_backfill;

	Publisher *publisher; /* NULL for this database */
	char *place;		  /* for messages */
	char *publication;
	PublishedTable *tables;
	int ntables;
	int number;
	char *slot;
	char *copy_of;

	const ShardMethods *methods;
	void *transport;
	pgsocket socket; /* that brings news, if any */
	bool binary;
	bool has_started; /* it has, or has had, a usable slot */
	bool backfill_ready;
	bool behind;		 /* rows may exist that have not been received */
	const Link *failure; /* while it stays out of reach */
	bool goal_wanted;
	XLogRecPtr goal;

	Receiver receiver;
	RecordBuffer buffer;
	TimestampTz gather_until; /* more is on its way, so a batch may wait until then */
	TimestampTz committed_at; /* of the transaction being read */
	StringInfoData scratch;

	ShardPosition position;
	ShardPosition saved;
	XLogRecPtr confirmed;
	TimestampTz confirmed_at;
	TimestampTz moved_at;
	int small_steps; /* left until the position rests */
};

/* What the publisher says about a slot. */
typedef struct SlotState
{
	bool logical_wal;
	XLogRecPtr flushed;
	XLogRecPtr inserted;
	bool exists;
	bool active;
	bool invalidated;
	XLogRecPtr confirmed;
	XLogRecPtr restart;
} SlotState;

typedef struct CopyProgress
{
	int tables; /* that are finished */
	bool in_table;
} CopyProgress;

typedef enum StartAction
{
	START_STREAMING,
	START_NEW_SLOT,
	START_BACKFILL /* with a new slot */
} StartAction;

/* Integers as the protocol sends them. */
static inline uint16
read_uint16(ByteReader *reader)
{
	uint16 value;

	read_field(reader, value);
	return pg_ntoh16(value);
}

static inline uint32
read_uint32(ByteReader *reader)
{
	uint32 value;

	read_field(reader, value);
	return pg_ntoh32(value);
}

static inline uint64
read_uint64(ByteReader *reader)
{
	uint64 value;

	read_field(reader, value);
	return pg_ntoh64(value);
}

/* logical_plan.c: in a transaction. */
extern List *plan_shards(const View *view, const ViewQuery *query, const LogicalSettings *settings);
extern bool plans_are_equal(List *shards, List *others);
extern char *own_publication_name(const LogicalSettings *settings);
extern void check_replication_right(const View *view);

/* logical_inspect.c: the statements give one result each, which the others judge. */
extern char *slot_statement(const char *slot, bool flush);
extern void check_answer(bool expected);
extern XLogRecPtr parse_lsn(const char *value);
extern SlotState slot_state(const TextRows *rows);
extern List *inspection_statements(const Shard *shard, bool flush);
extern char *inspection_command(const Shard *shard, bool flush);
extern SlotState check_publisher(Shard *shard, List *results);
extern StartAction choose_start(Shard *shard, const SlotState *slot);
extern void check_continuity(Shard *shard, const SlotState *slot);
extern void check_column(const Shard *shard, const PublishedTable *table, int input,
						 const char *type_name, int32 typmod);
extern void report_wal_level(const char *place);
extern void report_rewrite(const PublishedTable *table);

/* logical_receive.c */
extern void receiver_start(Shard *shard, XLogRecPtr lsn);
extern void receive_message(Shard *shard, ByteReader message);
extern void receive_progress(Shard *shard, XLogRecPtr lsn);

/* logical_read.c */
extern InputReader *input_readers(const ViewQuery *query);
extern void read_changes(Shard *shard, RowBatch *batch, Source *source);
extern void read_copied_row(Shard *shard, ByteReader row, RowBatch *batch);

/* logical_local.c */
extern void local_shard_init(Shard *shard);
extern List *inspect_here(const Shard *shard);
extern XLogRecPtr flush_wal(void);

/* logical_copy.c */
extern bool copy_tables(Shard *shard, Link *link, CopyProgress *progress, RowBatch *batch);

/* logical_remote.c */
extern void remote_shard_init(Shard *shard);

/* logical_drop.c: a worker holds the lock of each slot that it may make or read. */
extern void slot_lock(const char *slot);
extern void slot_release(const char *slot, const Publisher *publisher);
extern void drop_local_slot(const char *name);
extern char *drop_slot_statement(const char *slot);

#endif
