/*
 * shard.h
 *		What the files of the logical source share. logical.c has the terms.
 */
#ifndef WINDOWSTREAM_LOGICAL_SHARD_H
#define WINDOWSTREAM_LOGICAL_SHARD_H

#include "access/xlogdefs.h"
#include "fmgr.h"
#include "port/pg_bswap.h"
#include "replication/logical.h"

#include "source/logical/buffer.h"
#include "source/logical/link.h"
#include "source/logical/logical.h"

#define UNKNOWN_GOAL PG_UINT64_MAX
#define SMALL_STEPS 3 /* see follow_quiet_wal() */
#define INSPECTION_INTERVAL (10 * USECS_PER_SEC)

/* Of a message in the WAL that tells the views of a table of a BulkChange. */
#define MESSAGE_PREFIX "windowstream bulk change"

typedef struct BulkMessage
{
	uint64 signature;
	BulkChange change;
} BulkMessage;

/* Any role can write a message to the WAL, but only the server knows this for the view. */
extern uint64 bulk_message_signature(const View *view);

/* The row of logical_sources. */
typedef struct LogicalSettings
{
	char *token;
	int shards;
	int skips;
	bool skip_backlog;
	bool accept_columns;
} LogicalSettings;

/* It is saved byte for byte, so it must have no padding. */
typedef struct ShardPosition
{
	XLogRecPtr lsn;			   /* earlier commits are consumed; invalid before the start */
	XLogRecPtr partial_commit; /* of a transaction that is consumed in part */
	int64 partial_changes;	   /* how many of its changes */
	int64 skips;			   /* how many calls of skip_gap() have taken effect */
} ShardPosition;

/* How the values of one input are made from bytes. */
typedef struct InputReader
{
	const InputColumn *input;
	Oid type; /* the base type */
	char *type_name;
	bool holds_domain; /* in an array, a row or a range */
	int32 typmod;
	int swapped_size; /* if the binary form is the value in network byte order; else zero */
	Oid io_param;
	FmgrInfo from_text;
	FmgrInfo from_binary; /* unset if there is none */
} InputReader;

/* Changes that are only counted. */
typedef struct IgnoredChanges
{
	int64 updates;
	int64 deletes;
	int64 truncates;
} IgnoredChanges;

/* See evidence.c and overlap.c. */
typedef struct Evidence Evidence;
typedef struct Overlap Overlap;

typedef struct Probe
{
	List *tables; /* that were probed */
	const TextRows *rewritten;
} Probe;

typedef struct PublishedTable
{
	Oid relation; /* here */
	char *schema; /* these are the publisher's names */
	char *name;
	char **columns;	  /* one for each input */
	Oid published_id; /* its OID on the publisher */
	int *fields;	  /* for each input, its place in the rows now being read, or -1 */

	/* The row of logical_tables. The first two are NULL until the first inspection. */
	char *membership;
	Evidence *evidence;
	XLogRecPtr skipped_until;
	bool has_unsaved_evidence;

	/* What the last inspection has found. */
	char *found_membership;
	Evidence *found_evidence; /* NULL once it is accepted */
	char *found_gap;
	IgnoredChanges found_changes;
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
	XLogRecPtr end; /* see end_of_skip(): later commits wait for a new connection */
	bool in_transaction;
	bool forwarded; /* the buffer has the transaction's beginning */
	TimestampTz committed_at;
	XLogRecPtr commit_lsn;
	TransactionId xid;
	int64 changes;
	int64 consumed_changes; /* by earlier batches */
	int64 own_changes;		/* to the shard's tables, since the start */
	IgnoredChanges ignored; /* unpublished changes since the last buffered commit */
	Oid described;			/* the table of the last message, if that gave its columns */
	RowChange change;		/* what the next insert stands for; see observe.c */
	List *types;
} Receiver;

/* The body of a record that begins or commits a transaction. */
typedef struct CommitRecord
{
	XLogRecPtr lsn;
	TimestampTz time;
	TransactionId xid;
	IgnoredChanges ignored;
} CommitRecord;

/* How a batch stops reading where its snapshot ends. See align.c. */
typedef struct Alignment
{
	Snapshot snapshot; /* while the slot is read for it */
	bool is_complete;  /* all commits that it shows are in the buffer, and come before the cut */
	XLogRecPtr cut;	   /* the first buffered commit that it does not show, if any */
} Alignment;

typedef struct Shard Shard;

typedef struct ShardMethods
{
	/* Outside any transaction. Returns when to call it again. */
	TimestampTz (*poll)(Shard *shard);

	/* Remote only. Adds rows while there is room. False at the end, when it sets the position. */
	bool (*backfill)(Shard *shard, RowBatch *batch);

	/* Lets the slot forget what lies before this. */
	void (*confirm)(Shard *shard, XLogRecPtr lsn);

	void (*stop)(Shard *shard);
} ShardMethods;

struct Shard
{
	MemoryContext context;
	Source *source;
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
	pgsocket socket; /* to wait on for changes, if any */
	bool binary;
	bool may_flush;	  /* the publisher lets us make it flush its WAL */
	bool has_started; /* it has, or has had, a usable slot */
	bool backfill_ready;
	bool recovers;		 /* a view that corrects skips a gap by itself */
	bool behind;		 /* rows may exist that have not been received */
	const Link *failure; /* the failed link, while the server is out of reach */
	bool goal_wanted;
	XLogRecPtr goal;
	XLogRecPtr inspected_lsn; /* the end of the publisher's WAL at the last inspection */
	List *probes;			  /* the names of tables that the next inspection must look into */

	Receiver receiver;
	RecordBuffer buffer;
	Alignment alignment;
	TimestampTz gather_until; /* more is on its way, so a batch may wait until then */
	TimestampTz committed_at; /* of the transaction being read */
	EventTime overlap_from;	  /* of that transaction */
	StringInfoData scratch;

	ShardPosition position;
	Overlap *overlap; /* of the backfill's last step, until the position has passed it; or NULL */
	IgnoredChanges ignored; /* before the position, and not yet in the view's counters */
	ShardPosition saved;
	XLogRecPtr confirmed;
	TimestampTz confirmed_at;
	TimestampTz moved_at;
	int small_steps; /* how many are left; see LARGE_STEP in logical.c */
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
	bool may_flush;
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

static inline void
move_ignored_changes(IgnoredChanges *to, IgnoredChanges *from)
{
	to->updates += from->updates;
	to->deletes += from->deletes;
	to->truncates += from->truncates;
	*from = (IgnoredChanges){0};
}

static inline bool
has_ignored_changes(const IgnoredChanges *changes)
{
	return changes->updates > 0 || changes->deletes > 0 || changes->truncates > 0;
}

/* Has skip_gap been called since the shard last started, or is that not needed? */
static inline bool
may_skip_gap(const Shard *shard)
{
	return shard->recovers || shard->position.skips < shard->settings->skips;
}

/* Has the reader begun a transaction that the batch must leave for the next one? */
static inline bool
is_at_cut(const Shard *shard)
{
	return !XLogRecPtrIsInvalid(shard->alignment.cut) &&
		   shard->position.partial_commit == shard->alignment.cut;
}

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

/* plan.c: in a transaction. */
extern List *plan_shards(const View *view, const ViewQuery *query, const LogicalSettings *settings);
extern bool plans_are_equal(List *shards, List *others);
extern char *own_publication_name(const LogicalSettings *settings);
extern void check_replication_right(const View *view);

/* inspect.c: builds the statements of an inspection, and judges their results. */
extern char *slot_statement(const char *slot);
extern void check_answer(bool expected);
extern XLogRecPtr parse_lsn(const char *value);
extern SlotState slot_state(const TextRows *rows);
extern List *inspection_statements(const Shard *shard);
extern char *inspection_command(const Shard *shard, bool flush);
extern SlotState check_publisher(Shard *shard, List *results);
extern void check_column(const Shard *shard, const PublishedTable *table, int input,
						 const char *type_name, int32 typmod);
extern void report_wal_level(const char *place);
extern void report_rewrite(const PublishedTable *table);

/* evidence.c */
extern char *subtables_statement(const Shard *shard, const PublishedTable *table,
								 const char *condition);
extern char *probe_statement(const Shard *shard);
extern void weigh_evidence(Shard *shard, PublishedTable *table, const char *route,
						   const TextRows *rows, const Probe *probe);
extern void accept_evidence(Shard *shard, PublishedTable *table);
extern bool evidence_has_subtable(const PublishedTable *table, Oid id);
extern char *evidence_to_text(const Evidence *evidence);
extern Evidence *evidence_from_text(const char *text);

/* gap.c: check_tables() and choose_start() run outside a transaction. */
extern void check_slot(const Shard *shard, const SlotState *slot);
extern void check_tables(Shard *shard);
extern XLogRecPtr end_of_skip(const Shard *shard, XLogRecPtr lsn);
extern StartAction choose_start(Shard *shard, const SlotState *slot);
extern void report_missed_rows(const Shard *shard, const PublishedTable *table, XLogRecPtr commit,
							   const char *cause, const char *name);

/* align.c */
extern void align_with_snapshot(Shard *shard);
extern void align_transaction(Shard *shard);

/* identity.c. "key" has the columns of the replica identity index, as the relcache gives them. */
extern bool identity_covers(Relation table, const Bitmapset *key, Oid stream,
							const Bitmapset *columns);
extern void check_identity(const View *view, const ViewQuery *query);

/* observe.c */
extern void observe_decoder(LogicalDecodingContext *decoder);

/* overlap.c */
extern Overlap *overlap_create(MemoryContext context, Snapshot snapshot, EventTime from);
extern bool overlap_ends_by(const Overlap *overlap, XLogRecPtr lsn);
extern EventTime overlap_from(const Overlap *overlap, TransactionId xid, XLogRecPtr commit);
extern void overlap_forget(Shard *shard);
extern void overlap_write(const Overlap *overlap, StringInfo bytes);
extern Overlap *overlap_read(ByteReader *bytes);

/* receive.c */
extern void receiver_start(Shard *shard, XLogRecPtr lsn);
extern void receive_message(Shard *shard, ByteReader message);
extern void receive_progress(Shard *shard, XLogRecPtr lsn);

/* read.c */
extern InputReader *input_readers(const ViewQuery *query);
extern void read_changes(Shard *shard, RowBatch *batch);
extern int use_published_forms(void);
extern void read_copied_row(Shard *shard, ByteReader row, RowBatch *batch);

/* local.c */
extern void local_shard_init(Shard *shard);
extern XLogRecPtr flush_wal(void);
extern bool local_decode_in_batch(Shard *shard);

/* query.c: in a transaction. */
extern TextRows *query_catalogs(const char *statement);
extern List *inspect_here(const Shard *shard);

/* copy.c */
extern bool copy_tables(Shard *shard, Link *link, CopyProgress *progress, RowBatch *batch);

/* remote.c */
extern void remote_shard_init(Shard *shard);

/* drop.c: a worker holds the lock of each slot that it may make or read. */
extern void slot_lock(const char *slot);
extern void slot_release(const char *slot, const Publisher *publisher);
extern void drop_local_slot(const char *name);
extern char *drop_slot_statement(const char *slot);

#endif
