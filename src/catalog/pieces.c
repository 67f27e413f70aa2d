/*
 * pieces.c
 *		Streams of records in the table of checkpoints.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/pieces.h"
#include "catalog/tables.h"

/* Columns, from zero. */
enum
{
	PIECE_VIEW,
	PIECE_PARTITION,
	PIECE_NUMBER,
	PIECE_DATA,
	PIECE_COLUMNS
};

void
piece_insert(PieceRange range, StringInfo piece)
{
	Relation table = extension_table_open("checkpoints", RowExclusiveLock);
	Datum values[PIECE_COLUMNS] = {Int32GetDatum(range.view_id), Int32GetDatum(range.partition),
								   Int64GetDatum(range.end), sealed_close(piece, FORMAT_PIECE)};
	bool nulls[PIECE_COLUMNS] = {0};

	(void) extension_table_insert(table, values, nulls);
	table_close(table, NoLock);
}

/* Starts at the first live piece, so that dead ones cost nothing however many there are. */
static ExtensionScan *
scan_pieces(Relation table, PieceRange range, Snapshot snapshot)
{
	int64 keys[] = {range.view_id, range.partition};

	return extension_scan_range(table, snapshot, lengthof(keys), keys, range.first, range.end - 1);
}

void
pieces_delete(PieceRange range)
{
	Relation table = extension_table_open("checkpoints", RowExclusiveLock);
	ExtensionScan *scan;
	HeapTuple tuple;

	CommandCounterIncrement();
	scan = scan_pieces(table, range, SnapshotSelf);
	while ((tuple = extension_scan_next(scan)) != NULL)
		extension_tuple_delete(table, &tuple->t_self);
	extension_scan_end(scan);
	table_close(table, NoLock);
}

void
pieces_delete_buckets(int32 view_id)
{
	Relation table = extension_table_open("checkpoints", RowExclusiveLock);
	int64 key = view_id;
	ExtensionScan *scan;
	TupleTableSlot *slot;
	bool isnull;

	CommandCounterIncrement();
	scan = extension_scan_begin(table, SnapshotSelf, 1, &key);
	while ((slot = extension_scan_step(scan, ForwardScanDirection)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		if (DatumGetInt32(slot_getattr(slot, PIECE_PARTITION + 1, &isnull)) != LANES_PARTITION)
			extension_tuple_delete(table, &slot->tts_tid);
	}
	extension_scan_end(scan);
	table_close(table, NoLock);
}

static void
report_missing_piece(void)
{
	report_damage("A piece of the checkpoint is missing.");
}

void
pieces_read(PieceRange range, int64 min_gap, Snapshot snapshot, RecordPlayer play, void *arg)
{
	Relation table = extension_table_open("checkpoints", AccessShareLock);
	ExtensionScan *scan = scan_pieces(table, range, snapshot);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream load", ALLOCSET_DEFAULT_SIZES);
	StringInfoData buffer;
	int64 expected = range.first;
	int64 bytes = 0;
	HeapTuple tuple;

	initStringInfo(&buffer);
	while ((tuple = extension_scan_next(scan)) != NULL)
	{
		Datum values[PIECE_COLUMNS];
		bool nulls[PIECE_COLUMNS];
		MemoryContext previous = MemoryContextSwitchTo(scratch);
		ByteReader reader;
		int64 number;

		CHECK_FOR_INTERRUPTS();
		heap_deform_tuple(tuple, RelationGetDescr(table), values, nulls);
		number = DatumGetInt64(values[PIECE_NUMBER]);
		if (number != expected && (buffer.len > 0 || number - expected < min_gap))
			report_missing_piece();
		expected = number + 1;
		reader = sealed_read(values[PIECE_DATA], FORMAT_PIECE, NULL);
		bytes += (int64) SEAL_SIZE + (reader.end - reader.next);
		write_bytes(&buffer, reader.next, reader.end - reader.next);
		reader = byte_reader(buffer.data, buffer.len);
		play(arg, &reader);
		buffer.len = (int) (reader.end - reader.next);
		if (reader.next != buffer.data)
			memmove(buffer.data, reader.next, buffer.len);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(scratch);
	}
	if (bytes != range.bytes)
		report_missing_piece();
	if (buffer.len > 0)
		report_damage("The checkpoint ends in the middle of a record.");
	pfree(buffer.data);
	MemoryContextDelete(scratch);
	extension_scan_end(scan);
	table_close(table, AccessShareLock);
}
