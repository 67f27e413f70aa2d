/*
 * disorder.h
 *		Histograms of how far rows lag behind the event time that the watermark follows.
 */
#ifndef WINDOWSTREAM_DISORDER_H
#define WINDOWSTREAM_DISORDER_H

#include "port/pg_bitutils.h"

#include "util/bytes.h"

/* Bucket zero is for no lag. After it, four buckets cover each doubling of the microseconds. */
#define HISTOGRAM_BUCKETS 249

typedef struct Histogram
{
	int64 counts[HISTOGRAM_BUCKETS];
} Histogram;

typedef struct Disorder
{
	Histogram lag;	   /* behind the followed time */
	Histogram overdue; /* the least delay plus lateness that would have kept the row whole */
	Histogram recent;  /* the lag, with older rows fading; kept only for the adaptive delay */
	int64 max_lag;
} Disorder;

extern int64 histogram_total(const Histogram *histogram);
extern int64 histogram_quantile(const Histogram *histogram, float8 quantile);
extern int64 histogram_bucket_limit(int bucket);
extern void histogram_fade(Histogram *histogram, int64 weight);
extern void disorder_write(const Disorder *disorder, StringInfo buffer);
extern void disorder_read(Disorder *disorder, ByteReader *reader);

/* Bucket n holds the lengths above the limit of bucket n - 1, up to its own. */
static inline int
histogram_bucket(int64 micros)
{
	int bits;

	if (micros <= 8)
		return (int) Max(micros, 0);
	bits = pg_leftmost_one_pos64(micros - 1);
	return 4 * (bits - 2) + (int) ((micros - 1) >> (bits - 2)) + 1;
}

#endif
