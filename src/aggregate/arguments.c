/*
 * arguments.c
 *		An aggregate's arguments as rows in a blob.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgroids.h"

#include "aggregate/kernels.h"

Codec *
argument_codecs(const Aggregate *aggregate)
{
	Codec *codecs = palloc(sizeof(Codec) * aggregate->nargs);

	for (int i = 0; i < aggregate->nargs; i++)
		codec_init_for_expression(
			&codecs[i], (Node *) list_nth_node(TargetEntry, aggregate->aggref->args, i)->expr);
	return codecs;
}

/* Appends each row to the blob that lies at the offset in its state. */
void
append_arguments(const Aggregate *aggregate, Codec *codecs, Arena *arena, int offset,
				 char *const *states, const uint32 *rows, int count, StringInfo buffer)
{
	int ends[FOLD_VECTOR_SIZE];
	int start = 0;

	/* Blobs are scattered in memory, so prefetch their headers, and then their ends. */
	resetStringInfo(buffer);
	for (int i = 0; i < count; i++)
	{
		ArenaRef blob = *(ArenaRef *) (states[i] + offset);

		if (blob != 0)
			__builtin_prefetch(blob_at(arena, blob));
		write_arguments(aggregate, codecs, rows[i], buffer);
		ends[i] = buffer->len;
	}
	for (int i = 0; i < count; i++)
	{
		ArenaRef blob = *(ArenaRef *) (states[i] + offset);

		if (blob != 0)
			__builtin_prefetch(blob_at(arena, blob)->data + blob_at(arena, blob)->length + 4);
	}
	for (int i = 0; i < count; start = ends[i++])
		blob_append(arena, (ArenaRef *) (states[i] + offset), buffer->data + start,
					ends[i] - start);
}

/* The combine() of a kernel whose state begins with a blob of rows. */
void
combine_stored_rows(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	ByteReader rows = blob_reader(arena, *STATE_OF(ArenaRef, aggregate, from));

	if (!reader_at_end(&rows))
		blob_append(arena, STATE_OF(ArenaRef, aggregate, into), rows.next, rows.end - rows.next);
}

/*
 * Says of each blob whether folding only appends to it, and so needs none of its earlier bytes.
 * Returns NULL if that is true of none. Call it once the kernels are final.
 */
bool *
aggregate_set_appended_blobs(const AggregateSet *set)
{
	bool *appended = NULL;

	for (int i = 0; i < set->naggregates; i++)
	{
		const Aggregate *aggregate = &set->aggregates[i];

		/* Screening compares each array with the first of its state. */
		if (!aggregate->kernel->only_appends || aggregate->aggref->aggfnoid == F_ARRAY_AGG_ANYARRAY)
			continue;
		if (appended == NULL)
			appended = palloc0(sizeof(bool) * set->nblobs);
		for (int blob = 0; blob < set->nblobs; blob++)
			appended[blob] |= set->blob_offsets[blob] >= aggregate->offset &&
							  set->blob_offsets[blob] < aggregate->offset + aggregate->kernel->size;
	}
	return appended;
}

void
read_arguments(const Aggregate *aggregate, Codec *codecs, ByteReader *reader, Datum *values,
			   bool *nulls)
{
	if (aggregate->nargs == 0)
		(void) read_bytes(reader, 1);
	for (int i = 0; i < aggregate->nargs; i++)
		values[i] = codec_read(&codecs[i], reader, &nulls[i]);
}

/* Copies the next value to the buffer, in the database's encoding. */
void
recode_value(Codec *codec, ByteReader *reader, int from_encoding, StringInfo buffer)
{
	bool isnull;
	Datum value = codec_read_recoded(codec, reader, from_encoding, &isnull);

	codec_write(codec, buffer, value, isnull);
}

/* The same in place, for a blob of rows that have a value for each codec. */
void
recode_rows(Codec *codecs, int ncodecs, Arena *arena, ArenaRef *rows, int from_encoding,
			StringInfo buffer)
{
	ByteReader reader = blob_reader(arena, *rows);

	if (ncodecs == 0 || reader_at_end(&reader))
		return;
	resetStringInfo(buffer);
	for (int i = 0; !reader_at_end(&reader); i = (i + 1) % ncodecs)
	{
		CHECK_FOR_INTERRUPTS();
		recode_value(&codecs[i], &reader, from_encoding, buffer);
	}
	blob_assign(arena, rows, buffer->data, buffer->len);
}
