/*
 * lanes_saved.c
 *		Saves the lanes that have changed, and reads all of them back. See docs/formats.md.
 *
 * The saved lanes are a log of records, in which a lane's later record overrides its earlier one.
 * The log's "pieces" are in the table of checkpoints. Its last few records are in the saved
 * timeline, and are written with every batch until they are enough for a piece. So a view with few
 * lanes has no pieces. Once most records are out of date, the log is written anew.
 *
 * That a lane has fallen idle needs no record. Lanes do so in the order in which they were last
 * heard, so one reading of the idle clock says which records are those of forgotten lanes.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "engine/time/lanes.h"

/* Marks the description of the pieces. A record begins with a shard, which is not negative. */
#define PIECES_MARKER (-2)

/* The timeline holds at most so many records. */
#define MAX_LAST_RECORDS 8

/* The log is written anew before it has more than so many records for each lane. */
#define MAX_RECORDS_PER_LANE 3

/* A record is a shard, the length of the value, the value, and these. */
typedef struct SavedTimes
{
	EventTime newest;
	EventTime pending;
	int64 quiet; /* counted up to a reading of the idle clock: zero in a piece, and else the last */
} SavedTimes;

typedef struct Loader
{
	Lanes *lanes;
	int encoding;
	StringInfoData value;
} Loader;

static void
write_record(const Lane *lane, int64 idle_clock, StringInfo buffer)
{
	SavedTimes times = {lane->newest, lane->pending, idle_clock - lane->heard_at};

	write_field(buffer, lane->key.shard);
	write_field(buffer, lane->key.length);
	write_bytes(buffer, lane->key.value, lane->key.length);
	write_field(buffer, times);
}

static void
append_piece(LaneLog *log, StringInfo piece)
{
	piece_insert(log->pieces, piece);
	log->pieces.end++;
	log->pieces.bytes += piece->len;
	sealed_begin(piece);
	CHECK_FOR_INTERRUPTS();
}

/* Writes the unsaved lanes to pieces, which makes them saved. */
static void
append_unsaved(Lanes *lanes)
{
	StringInfoData record;
	StringInfoData piece;
	ListCell *cell;

	initStringInfo(&record);
	initStringInfo(&piece);
	sealed_begin(&piece);
	foreach(cell, lanes->unsaved)
	{
		Lane *lane = lfirst(cell);

		resetStringInfo(&record);
		write_record(lane, 0, &record);
		for (ByteReader rest = byte_reader(record.data, record.len); !reader_at_end(&rest);)
		{
			Size size = Min(rest.end - rest.next, PIECE_SIZE - piece.len);

			write_bytes(&piece, read_bytes(&rest, size), size);
			if (piece.len == PIECE_SIZE)
				append_piece(&lanes->log, &piece);
		}
		lane->unsaved_place = 0;
	}
	if (piece.len > (int) SEAL_SIZE)
		append_piece(&lanes->log, &piece);
	lanes->log.nrecords += list_length(lanes->unsaved);
	list_free(lanes->unsaved);
	lanes->unsaved = NIL;
	pfree(record.data);
	pfree(piece.data);
}

static void
discard_pieces(Lanes *lanes)
{
	dlist_iter iterator;

	pieces_delete(lanes->log.pieces);
	lanes->log.pieces.first = lanes->log.pieces.end;
	lanes->log.pieces.bytes = lanes->log.nrecords = 0;
	dlist_foreach(iterator, &lanes->all)
		lane_changed(lanes, dlist_container(Lane, node, iterator.cur));
}

void
lanes_write(Lanes *lanes, int32 view_id, StringInfo buffer)
{
	LaneLog *log = &lanes->log;
	int32 marker = PIECES_MARKER;
	ListCell *cell;

	log->pieces.view_id = view_id;
	if (log->nrecords > 0 && (log->is_outdated || log->nrecords + list_length(lanes->unsaved) >
													  MAX_RECORDS_PER_LANE * lanes->count))
		discard_pieces(lanes);
	log->is_outdated = false;
	if (list_length(lanes->unsaved) > MAX_LAST_RECORDS)
		append_unsaved(lanes);
	if (log->nrecords > 0)
	{
		write_field(buffer, marker);
		write_field(buffer, log->pieces.first);
		write_field(buffer, log->pieces.end);
		write_field(buffer, log->pieces.bytes);
		write_field(buffer, lanes->idle_clock);
		write_field(buffer, lanes->forgotten_until);
	}
	foreach(cell, lanes->unsaved)
		write_record(lfirst(cell), lanes->idle_clock, buffer);
}

/* Writes the value anew, since a restore can change the bytes that it has. */
static LaneKey
recode_key(Loader *loader, LaneKey key)
{
	Codec *codec = &loader->lanes->codec;
	ByteReader saved = byte_reader(key.value, key.length);
	Datum value;
	bool isnull;

	if (key.length == 0)
		return (LaneKey){key.shard, 0, ""};
	if (!OidIsValid(codec->type))
		report_damage("A watermark has a value, but the view has no watermark_by.");
	value = codec_read_recoded(codec, &saved, loader->encoding, &isnull);
	resetStringInfo(&loader->value);
	codec_write(codec, &loader->value, value, isnull);
	return (LaneKey){key.shard, loader->value.len, loader->value.data};
}

/* Returns the record's lane, or NULL if that has been forgotten. */
static Lane *
read_record(Loader *loader, ByteReader *reader, int64 idle_clock)
{
	LaneKey key;
	SavedTimes times;
	int64 heard_at;

	read_field(reader, key.shard);
	read_field(reader, key.length);
	key.value = read_bytes(reader, key.length);
	read_field(reader, times);
	if (key.shard < 0 || key.shard > PG_UINT16_MAX)
		report_damage("A watermark belongs to no shard.");
	if (pg_sub_s64_overflow(idle_clock, times.quiet, &heard_at))
		report_damage("A watermark has been idle for an impossible time.");
	if (heard_at <= loader->lanes->forgotten_until)
		return NULL;
	return lanes_restore(loader->lanes, recode_key(loader, key), times.newest, times.pending,
						 heard_at);
}

static void
play_piece(void *arg, ByteReader *reader)
{
	Loader *loader = arg;
	Size fixed_size = sizeof(int32) + sizeof(uint32) + sizeof(SavedTimes);
	uint32 length;

	while ((Size) (reader->end - reader->next) >= fixed_size)
	{
		memcpy(&length, reader->next + sizeof(int32), sizeof(length));
		if (length > reader->end - reader->next - fixed_size)
			break;
		(void) read_record(loader, reader, 0);
		loader->lanes->log.nrecords++;
	}
}

void
lanes_read(Lanes *lanes, int32 view_id, ByteReader *reader, int encoding)
{
	Loader loader = {.lanes = lanes, .encoding = encoding};
	LaneLog *log = &lanes->log;

	log->pieces.view_id = view_id;
	initStringInfo(&loader.value);
	if (read_marker(reader, PIECES_MARKER))
	{
		read_field(reader, log->pieces.first);
		read_field(reader, log->pieces.end);
		read_field(reader, log->pieces.bytes);
		read_field(reader, lanes->idle_clock);
		read_field(reader, lanes->forgotten_until);
		pieces_read(log->pieces, PG_INT64_MAX, SnapshotSelf, play_piece, &loader);
	}
	while (!reader_at_end(reader))
	{
		Lane *lane = read_record(&loader, reader, lanes->idle_clock);

		if (lane != NULL)
			lane_changed(lanes, lane);
	}
	pfree(loader.value.data);
	lanes_end_restore(lanes);

	/* The pieces are read in the timeline's encoding, and a text form can name a renamed object. */
	log->is_outdated = encoding != GetDatabaseEncoding() || lanes->codec.form == CODEC_TEXT;
}
