/*
 * window.h
 *		What a window function's arguments mean, and the windows and slices that follow from them.
 *
 * Tumble, hop and cumulate windows are "aligned": their bounds follow from the time alone. Count
 * and global windows are "numbered": their bounds are row numbers. Sessions are neither. Rolling
 * windows are not aligned, since each key has its own, but they are cut into slices too.
 *
 * Aligned windows may overlap, so state is kept for "slices", the stretches between one window
 * boundary and the next. With hop(ts, '2 min', '5 min'):
 *
 *	minute    0   1   2   3   4   5   6   7   8   9
 *	windows   [-------------------)
 *	                  [-------------------)
 *	                          [-------------------)
 *	slices    |   |   |   |   |   |   |   |   |   |
 *
 * A row at 4:30 goes to the one slice [4, 5), whose first_end is 5 and last_end is 9.
 *
 * A rolling window can end at any microsecond, so each microsecond is a slice. The functions here
 * list all the windows that can be, of which a key has only those that end with one of its rows.
 */
#ifndef WINDOWSTREAM_WINDOW_H
#define WINDOWSTREAM_WINDOW_H

#include "window/grid.h"

#define MAX_WINDOWS_PER_ROW 100000

typedef enum WindowKind
{
	WINDOW_TUMBLE,
	WINDOW_HOP,
	WINDOW_CUMULATE,
	WINDOW_SESSION,
	WINDOW_COUNT,
	WINDOW_GLOBAL,
	WINDOW_ROLLING
} WindowKind;

typedef struct WindowSpec
{
	WindowKind kind;
	Length size; /* for a session, split_every or zero */
	Length offset;
	Grid starts; /* where windows start, or sessions split */
	Grid steps;	 /* where cumulate windows end */
	int64 count_size;
	int64 count_every;
	int64
		clock_micros; /* the days in a rolling window's size, if they follow the zone of "starts" */
	EventTime min_time; /* windows of times outside these would leave the range of timestamps */
	EventTime max_time;
} WindowSpec;

/* Windows are ordered by start and then by end. */
typedef struct Window
{
	EventTime start;
	EventTime end;

	/* No window from this one on ends earlier. Only calendar hops have it below "end". */
	EventTime lowest_end;
} Window;

/* A stretch of time that no window starts or ends in. */
typedef struct Slice
{
	EventTime start;
	EventTime end;
	EventTime first_end; /* of the windows that hold it */
	EventTime last_end;
} Slice;

#define SLICE_CACHE_SIZE 256

/* Finds a row's slice without dividing or consulting the time zone. */
typedef struct SliceCache
{
	WindowSpec *spec;
	int shift;
	Slice cells[SLICE_CACHE_SIZE][2];
} SliceCache;

static inline bool
window_is_aligned(const WindowSpec *spec)
{
	return spec->kind <= WINDOW_CUMULATE;
}

static inline bool
window_is_rolling(const WindowSpec *spec)
{
	return spec->kind == WINDOW_ROLLING;
}

/* Does a window's end give its start, and a row's time the windows that can hold it? */
static inline bool
window_is_sliced(const WindowSpec *spec)
{
	return window_is_aligned(spec) || window_is_rolling(spec);
}

static inline bool
window_is_numbered(const WindowSpec *spec)
{
	return spec->kind == WINDOW_COUNT || spec->kind == WINDOW_GLOBAL;
}

/* Does a session have split_every? */
static inline bool
window_splits(const WindowSpec *spec)
{
	return spec->size.months != 0 || spec->size.micros != 0;
}

/* Split sessions lie in "periods", which are listed and sliced as tumbling windows are. */
static inline bool
window_has_periods(const WindowSpec *spec)
{
	return spec->kind == WINDOW_SESSION && window_splits(spec);
}

extern void window_spec_aligned(WindowSpec *spec, WindowKind kind, const Interval *step,
								const Interval *size, const Interval *offset, pg_tz *tz);
extern void window_spec_session(WindowSpec *spec, const Interval *split_every, pg_tz *tz);
extern void window_spec_rolling(WindowSpec *spec, const Interval *size, pg_tz *tz);
extern void window_spec_numbered(WindowSpec *spec, WindowKind kind, int64 size, int64 every);
extern bool window_spec_equal(const WindowSpec *a, const WindowSpec *b);
extern int64 session_gap(const Interval *gap);

extern Window window_first_ending_after(WindowSpec *spec, EventTime time);
extern Window window_following(WindowSpec *spec, const Window *window);

/* The earliest time that a window which ends after the given time can hold. */
extern EventTime window_first_time_after(WindowSpec *spec, EventTime time);

/* The same, but split sessions count as their whole period. */
extern EventTime window_first_time_needed(WindowSpec *spec, EventTime time);

/* The slice that holds the time. For many times, slice_of() is quicker. */
extern Slice window_slice_at(WindowSpec *spec, EventTime time);

extern void slice_cache_init(SliceCache *cache, WindowSpec *spec);
extern const Slice *slice_cache_fill(SliceCache *cache, Slice *cell, EventTime time);

/* The result lasts until the next call. */
static inline const Slice *
slice_of(SliceCache *cache, EventTime time)
{
	Slice *cell = cache->cells[((uint64) time >> cache->shift) % SLICE_CACHE_SIZE];
	const Slice *slice = &cell[time >= cell[0].end];

	if (likely(time >= slice->start && time < slice->end))
		return slice;
	return slice_cache_fill(cache, cell, time);
}

#endif
