/*
 * timeline_saved.c
 *		Writes a timeline into the view's progress, and reads it back. See docs/formats.md.
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "engine/time/timeline.h"

/* Marks a saved clock. The lanes that otherwise follow never begin with this number. */
#define CLOCK_MARKER (-1)

static void
write_clock(const Timeline *timeline, StringInfo buffer)
{
	const LocalClock *clock = timeline->clock;
	const char *zone = clock->zone.tz ? pg_get_timezone_name(clock->zone.tz) : "UTC";
	int32 marker = CLOCK_MARKER;
	uint8 knows_instant = clock->knows_instant;
	uint32 length = strlen(zone);

	if (!clock->knows_instant && !clock->has_own_zone)
		return;
	write_field(buffer, marker);
	write_field(buffer, knows_instant);
	write_field(buffer, timeline->newest);
	write_field(buffer, clock->shift);
	write_field(buffer, clock->behind);
	write_field(buffer, length);
	write_bytes(buffer, zone, length);
}

static SavedClock
read_clock(ByteReader *reader)
{
	SavedClock saved = {0};
	uint8 knows_instant;
	uint32 length;

	if (!read_marker(reader, CLOCK_MARKER))
		return saved;
	read_field(reader, knows_instant);
	read_field(reader, saved.newest);
	read_field(reader, saved.shift);
	read_field(reader, saved.behind);
	read_field(reader, length);
	saved.zone = pnstrdup(read_bytes(reader, length), length);
	saved.knows_instant = knows_instant != 0;
	return saved;
}

/* Reads all but the lanes, which the result is left at. */
static ByteReader
read_head(Timeline *timeline, const Progress *progress, SavedClock *clock, Seal *seal)
{
	ByteReader reader = sealed_read(progress->timeline, FORMAT_TIMELINE, seal);

	disorder_read(&timeline->disorder, &reader);
	read_field(&reader, timeline->followed);
	read_field(&reader, timeline->unmoved);
	read_field(&reader, timeline->nshards);
	*clock = read_clock(&reader);
	return reader;
}

/* Damage is left for the worker to report: one view's must not hide all views from stats. */
SavedClock
timeline_saved_clock(const Progress *progress)
{
	MemoryContext context = CurrentMemoryContext;
	SavedClock *clock = palloc0(sizeof(SavedClock));

	if (progress->timeline == 0)
		return *clock;
	PG_TRY();
	{
		(void) read_head(&(Timeline){0}, progress, clock, NULL);
	}
	PG_CATCH();
	{
		if (geterrcode() != ERRCODE_DATA_CORRUPTED)
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
	}
	PG_END_TRY();
	return *clock;
}

/*
 * Converts a stream time of the other kind: release 1.0 kept no instants, and a replaced function
 * can show or hide them. In doubt it takes the earlier time, which makes no row late.
 */
static EventTime
convert_time(void *arg, EventTime time)
{
	Timeline *timeline = arg;

	if (timeline->clock->knows_instant)
		return local_clock_first_reaches(timeline->clock, time);
	time = local_clock_lowest(timeline->clock, time);
	return Min(time, timeline->counters->newest_time);
}

void
timeline_restore(Timeline *timeline, const Progress *progress)
{
	SavedClock saved;
	Seal seal;
	ByteReader reader = read_head(timeline, progress, &saved, &seal);

	lanes_read(&timeline->lanes, progress->view_id, &reader, seal.encoding);
	if (saved.knows_instant != timeline->clock->knows_instant)
	{
		timeline->followed = convert_time(timeline, timeline->followed);
		lanes_convert_times(&timeline->lanes, convert_time, timeline);
	}
	if (timeline->clock->knows_instant)
		timeline->newest =
			saved.knows_instant ? saved.newest : convert_time(timeline, timeline->newest);
}

void
timeline_save(Timeline *timeline, Progress *progress)
{
	Lane *lowest = lanes_lowest(&timeline->lanes);
	StringInfo buffer = makeStringInfo();

	sealed_begin(buffer);
	disorder_write(&timeline->disorder, buffer);
	write_field(buffer, timeline->followed);
	write_field(buffer, timeline->unmoved);
	write_field(buffer, timeline->nshards);
	write_clock(timeline, buffer);
	lanes_write(&timeline->lanes, progress->view_id, buffer);
	progress->timeline = sealed_close(buffer, FORMAT_TIMELINE);

	progress->counters.holding_shard = lowest ? lowest->key.shard : 0;
	progress->holding_value = NULL;
	if (lowest != NULL && lowest->key.length > 0)
	{
		ByteReader reader = byte_reader(lowest->key.value, lowest->key.length);
		bool isnull;
		Datum value = codec_read(&timeline->lanes.codec, &reader, &isnull);
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(timeline->lanes.codec.type, &output, &is_varlena);
		progress->holding_value = isnull ? "NULL" : OidOutputFunctionCall(output, value);
	}
}
