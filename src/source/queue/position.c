/*
 * position.c
 *		How much of a queue a view has consumed.
 *
 * A writer takes its commit number just before it commits, so numbers can become visible out of
 * order, and an aborted one never does. "The last number read" would lose the slower transaction.
 * So a position is the highest number read, and the lower ones that are "pending":
 *
 *	commit       5        6           7        8         9
 *	writer       done     PREPAREd    done     aborted   done
 *
 * From {highest 4}, a batch reads 5, 7 and 9. A dirty snapshot shows that 6 is in progress and that
 * 8 does not exist. The batch saves {highest 9, pending [6]}. Each later batch looks for 6 first,
 * and drops it from the list once it has been read or has aborted. So a slow or prepared
 * transaction delays only its own rows.
 *
 * A transaction that does not fit one batch is "current", and next_part says where to go on. Its
 * number is at most "highest", and it is not pending.
 *
 * The "horizon" is the number up to which everything is consumed: 5 in the example. The queue is
 * trimmed up to the lowest horizon of its views, so floor <= horizon <= highest always holds.
 *
 * source/queue_source.c moves the position.
 */
#include "postgres.h"

#include "catalog/progress.h"
#include "source/queue/position.h"

QueuePosition
position_at(int64 highest)
{
	return (QueuePosition){.highest = highest, .pending = palloc(sizeof(int64))};
}

QueuePosition
position_read(ByteReader *reader)
{
	QueuePosition position = position_at(0);
	int64 previous = 0;

	read_field(reader, position.highest);
	read_field(reader, position.current);
	read_field(reader, position.next_part);
	if (position.highest == PG_INT64_MAX || position.current < 0 ||
		position.current > position.highest || position.next_part < 0)
		report_damage("The view's position in its queue is impossible.");
	while (!reader_at_end(reader))
	{
		int64 number;

		read_field(reader, number);
		if (number <= previous || number >= position.highest)
			report_damage("The view's position in its queue is out of order.");
		position_add_pending(&position, number);
		previous = number;
	}
	return position;
}

void
position_write(const QueuePosition *position, StringInfo buffer)
{
	write_field(buffer, position->highest);
	write_field(buffer, position->current);
	write_field(buffer, position->next_part);
	write_bytes(buffer, position->pending, sizeof(int64) * position->npending);
}

Datum
position_seal(const QueuePosition *position)
{
	StringInfo buffer = makeStringInfo();

	sealed_begin(buffer);
	position_write(position, buffer);
	return sealed_close(buffer, FORMAT_POSITION);
}

void
position_add_pending(QueuePosition *position, int64 number)
{
	position->pending = repalloc(position->pending, sizeof(int64) * (position->npending + 1));
	position->pending[position->npending++] = number;
}

void
position_remove_pending(QueuePosition *position, int index)
{
	position->npending--;
	memmove(&position->pending[index], &position->pending[index + 1],
			sizeof(int64) * (position->npending - index));
}

int64
position_horizon(const QueuePosition *position)
{
	int64 horizon = position->current != 0 ? position->current - 1 : position->highest;

	return position->npending > 0 ? Min(horizon, position->pending[0] - 1) : horizon;
}

/*
 * Does not raise, so that damage stops only the view itself, and not trimming or monitoring.
 * Checking a seal takes no resources, so its error can be caught without a subtransaction.
 */
static bool
position_is_damaged(Datum position)
{
	MemoryContext context = CurrentMemoryContext;
	volatile bool damaged = false;

	PG_TRY();
	{
		(void) sealed_read(position, FORMAT_POSITION, NULL);
	}
	PG_CATCH();
	{
		if (geterrcode() != ERRCODE_DATA_CORRUPTED)
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
		damaged = true;
	}
	PG_END_TRY();
	return damaged;
}

bool
position_of_reader(const StreamReader *reader, Snapshot snapshot, QueuePosition *position)
{
	Progress *progress = progress_read(reader->view_id, snapshot);
	ByteReader bytes;

	*position = position_at(reader->start);
	if (progress == NULL || progress->position == 0)
		return progress != NULL;
	if (position_is_damaged(progress->position))
		return false;
	bytes = sealed_read(progress->position, FORMAT_POSITION, NULL);
	*position = position_read(&bytes);
	return true;
}
