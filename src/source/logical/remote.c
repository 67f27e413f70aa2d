/*
 * remote.c
 *		Follows a slot on a foreign server over the replication protocol.
 *
 * One connection, "stream", carries the slot's changes. Another, "control", runs the inspections.
 * Each poll only sends a command or takes what has arrived, so a shard that is slow or out of reach
 * holds up no other. Only the backfill waits. A failed connection leads back to DOWN from any
 * phase.
 *
 *	DOWN -> CONNECTING -> INSPECTING, and then one of:
 *
 *	the slot is usable		STARTING -> STREAMING
 *	the view was restored	COPYING_SLOT -> INSPECTING again
 *	a new slot is needed	DROPPING_SLOT -> CREATING_SLOT -> STARTING -> STREAMING
 *	with a backfill			DROPPING_SLOT -> PREPARING_SNAPSHOT -> CREATING_SLOT -> BACKFILLING
 *							-> STARTING -> STREAMING
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "replication/walreceiver.h"
#include "utils/builtins.h"

#include "shmem/fail_point.h"
#include "source/logical/catalog.h"

#define CONNECTION_PATIENCE (10 * USECS_PER_SEC)
#define FIRST_RETRY (100 * USECS_PER_MSEC)
#define LONGEST_RETRY (10 * USECS_PER_SEC)
#define FAILURES_TO_REPORT 4
#define GATHERING_TIME (20 * USECS_PER_MSEC)
#define CATCH_UP_TIME (500 * USECS_PER_MSEC)

typedef enum Phase
{
	PHASE_DOWN,
	PHASE_CONNECTING,
	PHASE_INSPECTING,
	PHASE_COPYING_SLOT,
	PHASE_DROPPING_SLOT,
	PHASE_PREPARING_SNAPSHOT,
	PHASE_CREATING_SLOT,
	PHASE_BACKFILLING,
	PHASE_STARTING,
	PHASE_STREAMING
} Phase;

typedef struct Remote
{
	Phase phase;
	Link *stream;
	Link *control;
	Link *failed; /* kept for its message */
	int failures; /* in a row */
	TimestampTz retry_at;

	bool tried_copy;
	StartAction action;
	XLogRecPtr first_lsn;
	CopyProgress copy;

	XLogRecPtr announced_lsn; /* how far the server has said that it has read */
	bool has_more;
	bool inspecting;
	bool inspecting_for_goal;
	bool probing;  /* this inspection repeats the last, with a probe */
	bool verified; /* inspected since the slot was ours, so it cannot have moved unseen */
	TimestampTz inspect_at;
	XLogRecPtr expected_lsn; /* the shard is behind if this has not come by then */
	TimestampTz expected_by;
} Remote;

static int64
patience(void)
{
	return wal_receiver_timeout * USECS_PER_MSEC;
}

static void
remote_stop(Shard *shard)
{
	Remote *remote = shard->transport;

	link_close(remote->stream);
	link_close(remote->control);
	remote->stream = remote->control = NULL;
	remote->phase = PHASE_DOWN;
	remote->probing = false;
	list_free_deep(shard->probes);
	shard->probes = NIL;
	shard->socket = PGINVALID_SOCKET;
}

/* The first failures are not reported: a new connection may work, or tell the cause better. */
static void
go_down(Shard *shard, Link **link)
{
	Remote *remote = shard->transport;
	bool was_reported = shard->failure != NULL;

	shard->failure = NULL;
	link_close(remote->failed);
	remote->failed = *link;
	*link = NULL;
	remote_stop(shard);
	record_buffer_reset(&shard->buffer);
	shard->receiver.lsn = InvalidXLogRecPtr;
	remote->retry_at =
		GetCurrentTimestamp() + Min(LONGEST_RETRY, FIRST_RETRY * ((1 << remote->failures) - 1));
	remote->failures = Min(remote->failures + 1, 2 * FAILURES_TO_REPORT);
	if (remote->failures < FAILURES_TO_REPORT && !remote->failed->timed_out && !was_reported)
		return;
	if (!link_failure_is_transient(remote->failed))
		link_report(remote->failed, ERROR);
	if (!was_reported)
		link_report(remote->failed, LOG);
	shard->failure = remote->failed;
}

static void
begin_connecting(Shard *shard)
{
	Remote *remote = shard->transport;
	MemoryContext previous;

	await_extension_drop();
	previous = MemoryContextSwitchTo(shard->context);
	remote->stream = link_open(shard->publisher, true, CONNECTION_PATIENCE);
	remote->control = link_open(shard->publisher, false, CONNECTION_PATIENCE);
	remote->phase = PHASE_CONNECTING;
	MemoryContextSwitchTo(previous);
}

static void
send_inspection(Shard *shard, bool for_goal)
{
	Remote *remote = shard->transport;

	link_send(remote->control, inspection_command(shard, for_goal), patience());
}

/*
 * Repeats the inspection with a probe (see evidence.c) if its answer calls for one, and returns
 * true if so. If that repeat calls for yet another probe, it waits for the next regular inspection.
 */
static bool
inspect_again(Shard *shard, bool for_goal)
{
	Remote *remote = shard->transport;

	remote->probing = !remote->probing && shard->probes != NIL;
	if (remote->probing)
		send_inspection(shard, for_goal);
	return remote->probing;
}

/* Replication commands know no escapes but the doubled quote. */
static char *
replication_literal(const char *value)
{
	StringInfoData literal;

	initStringInfo(&literal);
	for (; *value != '\0'; value++)
		appendBinaryStringInfo(&literal, *value == '\'' ? "''" : value, *value == '\'' ? 2 : 1);
	return psprintf("'%s'", literal.data);
}

static void
start_streaming(Shard *shard, XLogRecPtr lsn)
{
	Remote *remote = shard->transport;

	receiver_start(shard, lsn);
	shard->receiver.end = end_of_skip(shard, lsn);
	shard->has_started = true;
	link_send(remote->stream,
			  psprintf("START_REPLICATION SLOT %s LOGICAL %X/%X (proto_version '1', "
					   "publication_names %s, \"binary\" '%s')",
					   shard->slot, LSN_FORMAT_ARGS(lsn),
					   replication_literal(quote_identifier(shard->publication)),
					   shard->binary ? "true" : "false"),
			  patience());
	remote->phase = PHASE_STARTING;
}

/* A restored view reads a copy of the slot, since the dumped one may still be in use. */
static void
copy_slot(Shard *shard)
{
	Remote *remote = shard->transport;

	link_send(remote->control,
			  psprintf("SELECT pg_copy_logical_replication_slot(slot_name, '%s') "
					   "FROM pg_replication_slots WHERE slot_name = %s AND wal_status <> 'lost' "
					   "AND database = current_database() AND confirmed_flush_lsn IS NOT NULL",
					   shard->slot, quote_literal_cstr(shard->copy_of)),
			  0);
	remote->phase = PHASE_COPYING_SLOT;
}

static void
finish_copying_slot(Shard *shard)
{
	Remote *remote = shard->transport;

	if (((TextRows *) linitial(remote->control->results))->nrows > 0)
		ereport(WARNING,
				errmsg("restored view \"%s\" has copied replication slot \"%s\" %s",
					   shard->view->name, shard->copy_of, shard->place),
				errhint("Drop that slot if the view that was dumped no longer exists."));
	remote->tried_copy = true;
	send_inspection(shard, false);
	remote->phase = PHASE_INSPECTING;
}

static void
begin_shard(Shard *shard)
{
	Remote *remote = shard->transport;
	SlotState slot = check_publisher(shard, remote->control->results);

	if (inspect_again(shard, false))
		return;
	if (!slot.exists && shard->copy_of != NULL && !remote->tried_copy &&
		!XLogRecPtrIsInvalid(shard->position.lsn))
	{
		copy_slot(shard);
		return;
	}
	remote->action = choose_start(shard, &slot);
	if (remote->action == START_STREAMING)
	{
		record_start(shard);
		start_streaming(shard, shard->position.lsn);
		return;
	}
	link_send(remote->stream, drop_slot_statement(shard->slot), patience());
	remote->phase = PHASE_DROPPING_SLOT;
}

/* The server answers once the transactions that are running there have ended. */
static void
create_slot(Shard *shard)
{
	Remote *remote = shard->transport;

	link_send(remote->stream,
			  psprintf("CREATE_REPLICATION_SLOT %s LOGICAL pgoutput (SNAPSHOT '%s')", shard->slot,
					   remote->action == START_BACKFILL ? "use" : "nothing"),
			  0);
	remote->phase = PHASE_CREATING_SLOT;
}

static void
prepare_slot(Shard *shard)
{
	Remote *remote = shard->transport;

	if (remote->action != START_BACKFILL)
	{
		create_slot(shard);
		return;
	}
	link_send(remote->stream, "BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ", patience());
	remote->phase = PHASE_PREPARING_SNAPSHOT;
}

static void
finish_slot(Shard *shard)
{
	Remote *remote = shard->transport;
	const TextRows *slot = linitial(remote->stream->results);

	check_answer(slot->nrows == 1 && slot->ncolumns > 1 && slot->values[1] != NULL);
	remote->first_lsn = parse_lsn(slot->values[1]);
	fail_point("logical.slot_created");
	record_start(shard);
	if (remote->action != START_BACKFILL)
	{
		start_streaming(shard, remote->first_lsn);
		return;
	}
	remote->phase = PHASE_BACKFILLING;
	remote->copy = (CopyProgress){0};
	shard->backfill_ready = shard->has_started = true;
}

static bool
remote_backfill(Shard *shard, RowBatch *batch)
{
	Remote *remote = shard->transport;

	if (copy_tables(shard, remote->stream, &remote->copy, batch))
		return true;
	(void) link_run(remote->stream, "COMMIT", patience());
	start_streaming(shard, remote->first_lsn);
	return false;
}

static void
send_status(Shard *shard, XLogRecPtr flushed, bool wants_reply)
{
	Remote *remote = shard->transport;
	StringInfo message = &shard->scratch;

	resetStringInfo(message);
	pq_sendbyte(message, 'r');
	pq_sendint64(message, Max(shard->receiver.lsn, remote->announced_lsn));
	pq_sendint64(message, flushed);
	pq_sendint64(message, flushed);
	pq_sendint64(message, GetCurrentTimestamp());
	pq_sendbyte(message, wants_reply);
	link_reply(remote->stream, message);
}

/*
 * A WAL sender delays its server's shutdown until our last status message reports all WAL as
 * flushed or, if that message has no flush position, as received. We may never confirm the last few
 * bytes, so a second message without a flush position follows each confirmation.
 */
static void
remote_confirm(Shard *shard, XLogRecPtr lsn)
{
	if (((Remote *) shard->transport)->phase != PHASE_STREAMING)
		return;
	send_status(shard, lsn, false);
	send_status(shard, InvalidXLogRecPtr, false);
}

static void
receive_frame(Shard *shard, ByteReader frame)
{
	Remote *remote = shard->transport;
	char kind = *read_bytes(&frame, 1);

	if (kind == 'w')
	{
		/* Two positions and a time. */
		(void) read_bytes(&frame, 3 * sizeof(uint64));
		receive_message(shard, frame);
	}
	else if (kind == 'k')
	{
		remote->announced_lsn = read_uint64(&frame);
		receive_progress(shard, remote->announced_lsn);
		(void) read_uint64(&frame);
		if (*read_bytes(&frame, 1))
			send_status(shard, InvalidXLogRecPtr, false);
	}
}

static void
receive_changes(Shard *shard, TimestampTz now)
{
	Remote *remote = shard->transport;
	bool was_empty = shard->buffer.bytes == 0;
	int64 room = RECORD_BUFFER_LIMIT - shard->buffer.bytes;
	ByteReader frame;

	/* Messages for other tables count too, or they could keep the worker here for good. */
	while (room > 0 && shard->receiver.lsn < shard->receiver.end &&
		   link_receive(remote->stream, &frame, false))
	{
		room -= frame.end - frame.next;
		receive_frame(shard, frame);
	}
	remote->has_more = room <= 0;
	if (!shard->receiver.in_transaction || shard->buffer.bytes >= RECORD_BUFFER_LIMIT)
		shard->gather_until = TIME_MIN;
	else if (was_empty)
		shard->gather_until = now + GATHERING_TIME;
	if (link_advance(remote->stream) != LINK_COPYING)
		link_end_stream(remote->stream);
}

/* A shard that has gone silent must be noticed before it passes for idle. */
static int64
inspection_interval(const Shard *shard)
{
	int64 idle_timeout = shard->view->options.idle_timeout;

	if (idle_timeout == OPTION_OFF)
		return INSPECTION_INTERVAL;
	return Min(INSPECTION_INTERVAL, Max(idle_timeout / 4, 100 * USECS_PER_MSEC));
}

/* The WAL sender has released the slot. Skip the changes in transit to get at its error message. */
static void
abandon_stream(Link *stream)
{
	int64 room = RECORD_BUFFER_LIMIT;
	ByteReader frame;

	while (room > 0 && link_receive(stream, &frame, false))
		room -= frame.end - frame.next;
	(void) link_advance(stream);
	link_end_stream(stream);
}

static void
finish_inspection(Shard *shard, TimestampTz now)
{
	Remote *remote = shard->transport;
	SlotState slot = check_publisher(shard, remote->control->results);

	if (inspect_again(shard, remote->inspecting_for_goal))
		return;
	check_slot(shard, &slot);
	check_tables(shard);
	if (!slot.active)
		abandon_stream(remote->stream);
	if (remote->inspecting_for_goal && !shard->goal_wanted)
		shard->goal = slot.inserted;
	if (!remote->verified || shard->receiver.lsn >= remote->expected_lsn)
	{
		remote->expected_lsn = slot.flushed;
		remote->expected_by = remote->verified ? now + CATCH_UP_TIME : now;
	}
	remote->inspecting = false;
	remote->verified = true;
	remote->inspect_at = now + inspection_interval(shard);

	/* Ask for a keepalive, which tells how far the server has decoded. */
	send_status(shard, InvalidXLogRecPtr, true);
}

static void
stream(Shard *shard, TimestampTz now)
{
	Remote *remote = shard->transport;

	if (remote->inspecting && remote->control->state == LINK_READY)
		finish_inspection(shard, now);
	if (!remote->inspecting && (shard->goal_wanted || now >= remote->inspect_at))
	{
		remote->inspecting = true;
		remote->inspecting_for_goal = shard->goal == UNKNOWN_GOAL;
		shard->goal_wanted = false;
		send_inspection(shard, remote->inspecting_for_goal);
	}
	if (!remote->verified)
		return;
	receive_changes(shard, now);
	if (shard->receiver.lsn >= remote->expected_lsn && remote->stream->state == LINK_COPYING)
		remote->failures = 0;
}

/* Goes on from a phase whose commands have been answered. */
static void
take_step(Shard *shard, TimestampTz now)
{
	Remote *remote = shard->transport;

	switch (remote->phase)
	{
		case PHASE_CONNECTING:
			send_inspection(shard, false);
			remote->phase = PHASE_INSPECTING;
			break;
		case PHASE_INSPECTING:
			begin_shard(shard);
			break;
		case PHASE_COPYING_SLOT:
			finish_copying_slot(shard);
			break;
		case PHASE_DROPPING_SLOT:
			prepare_slot(shard);
			break;
		case PHASE_PREPARING_SNAPSHOT:
			create_slot(shard);
			break;
		case PHASE_CREATING_SLOT:
			finish_slot(shard);
			break;
		case PHASE_STARTING:
			remote->phase = PHASE_STREAMING;
			remote->inspecting = remote->verified = false;
			remote->announced_lsn = InvalidXLogRecPtr;
			remote->inspect_at = now;
			shard->confirmed = InvalidXLogRecPtr;
			shard->failure = NULL;
			break;
		default:
			break;
	}
}

/* At the end of a skipped gap, reconnects once the buffer is empty; see end_of_skip(). */
static void
reconnect_after_skip(Shard *shard, TimestampTz now)
{
	Remote *remote = shard->transport;

	if (remote->phase != PHASE_STREAMING || shard->receiver.lsn < shard->receiver.end ||
		shard->buffer.bytes > 0)
		return;
	shard->position.lsn = Max(shard->position.lsn, shard->receiver.end);
	remote_stop(shard);
	remote->retry_at = now;
}

static bool
is_waiting(const Link *link)
{
	return link->state == LINK_CONNECTING || link->state == LINK_BUSY;
}

/* Only the stream's socket wakes the worker. Other answers are looked for, ever less often. */
static TimestampTz
next_poll(const Shard *shard, TimestampTz now)
{
	const Remote *remote = shard->transport;
	const Link *awaited = is_waiting(remote->control) ? remote->control : remote->stream;

	if (remote->phase == PHASE_STREAMING && remote->verified && remote->has_more)
		return now;
	if (is_waiting(awaited))
		return now + Min(100 * USECS_PER_MSEC, USECS_PER_MSEC + (now - awaited->since) / 4);
	if (shard->receiver.lsn < remote->expected_lsn && now < remote->expected_by)
		return Min(remote->inspect_at, remote->expected_by);
	return remote->inspect_at;
}

static bool
is_behind(const Shard *shard, TimestampTz now)
{
	const Remote *remote = shard->transport;

	return remote->phase != PHASE_STREAMING || !remote->verified ||
		   (remote->inspecting &&
			now > remote->control->since + Min(CATCH_UP_TIME, inspection_interval(shard))) ||
		   (shard->receiver.lsn < remote->expected_lsn && now >= remote->expected_by);
}

static TimestampTz
remote_poll(Shard *shard)
{
	Remote *remote = shard->transport;
	TimestampTz now = GetCurrentTimestamp();

	/* A caller of sync() is waiting, and may know that the server is back. */
	if (remote->phase == PHASE_DOWN && shard->goal_wanted)
		remote->retry_at = now;
	if (remote->phase != PHASE_STREAMING)
		shard->goal_wanted = false;
	if (remote->phase == PHASE_DOWN && now >= remote->retry_at)
		begin_connecting(shard);

	if (remote->phase != PHASE_DOWN && remote->phase != PHASE_BACKFILLING)
	{
		LinkState control = link_advance(remote->control);

		if (link_advance(remote->stream) != LINK_FAILED && control == LINK_READY &&
			!is_waiting(remote->stream))
			take_step(shard, now);
		if (remote->phase == PHASE_STREAMING)
			stream(shard, now);
		if (remote->stream->state == LINK_FAILED)
			go_down(shard, &remote->stream);
		else if (remote->control->state == LINK_FAILED)
			go_down(shard, &remote->control);
		reconnect_after_skip(shard, now);
	}
	shard->behind = is_behind(shard, now);
	if (remote->phase == PHASE_DOWN)
		return remote->retry_at;
	shard->socket = remote->phase == PHASE_STREAMING && remote->verified
						? link_socket(remote->stream)
						: PGINVALID_SOCKET;
	return next_poll(shard, now);
}

void
remote_shard_init(Shard *shard)
{
	static const ShardMethods methods = {
		.poll = remote_poll,
		.backfill = remote_backfill,
		.confirm = remote_confirm,
		.stop = remote_stop,
	};

	shard->methods = &methods;
	shard->transport = palloc0(sizeof(Remote));
}
