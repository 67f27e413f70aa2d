/*
 * disorder.c
 *		Histograms of how far rows lag behind the event time that the watermark follows.
 */
#include "postgres.h"

#include "engine/time/disorder.h"

int64
histogram_bucket_limit(int bucket)
{
	if (bucket <= 4)
		return bucket;
	return bucket == HISTOGRAM_BUCKETS - 1 ? PG_INT64_MAX
										   : (int64) (5 + (bucket - 5) % 4) << (bucket - 5) / 4;
}

int64
histogram_total(const Histogram *histogram)
{
	int64 total = 0;

	for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
		total += histogram->counts[i];
	return total;
}

/* A length that at least this share of the rows do not exceed. It is up to a quarter too long. */
int64
histogram_quantile(const Histogram *histogram, float8 quantile)
{
	float8 wanted = quantile * (float8) histogram_total(histogram);
	int64 seen = histogram->counts[0];
	int bucket = 0;

	while ((float8) seen < wanted && bucket < HISTOGRAM_BUCKETS - 1)
		seen += histogram->counts[++bucket];
	return histogram_bucket_limit(bucket);
}

/* Halves the counts until they weigh no more than so many rows. */
void
histogram_fade(Histogram *histogram, int64 weight)
{
	while (histogram_total(histogram) > weight)
	{
		for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
			histogram->counts[i] /= 2;
	}
}

/* Every batch writes these, so empty buckets are left out. */
static void
write_histogram(const Histogram *histogram, StringInfo buffer)
{
	uint8 bucket;

	for (bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
	{
		if (histogram->counts[bucket] == 0)
			continue;
		write_field(buffer, bucket);
		write_field(buffer, histogram->counts[bucket]);
	}
	write_field(buffer, bucket);
}

static void
read_histogram(Histogram *histogram, ByteReader *reader)
{
	uint8 bucket;

	memset(histogram, 0, sizeof(Histogram));
	for (read_field(reader, bucket); bucket < HISTOGRAM_BUCKETS; read_field(reader, bucket))
		read_field(reader, histogram->counts[bucket]);
}

void
disorder_write(const Disorder *disorder, StringInfo buffer)
{
	write_field(buffer, disorder->max_lag);
	write_histogram(&disorder->lag, buffer);
	write_histogram(&disorder->overdue, buffer);
	write_histogram(&disorder->recent, buffer);
}

/* A saved timeline begins with the disorder, so the rest of it need not be read. */
void
disorder_read(Disorder *disorder, ByteReader *reader)
{
	read_field(reader, disorder->max_lag);
	read_histogram(&disorder->lag, reader);
	read_histogram(&disorder->overdue, reader);
	read_histogram(&disorder->recent, reader);
}
