/*
 * key.c
 *		Group keys in the form that state keeps them.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "state/key.h"
#include "util/equality.h"
#include "util/vectorized.h"

/* A record's header has this many null bits. */
#define MAX_IMAGE_FIELDS 4

void
key_format_init(KeyFormat *format, const ViewQuery *query)
{
	bool fits_image = query->nkeys <= MAX_IMAGE_FIELDS;
	int width = 0;

	format->nfields = query->nkeys;
	format->fields = palloc0(sizeof(KeyField) * query->nkeys);
	format->bytewise = true;
	for (int i = 0; i < query->nkeys; i++)
	{
		KeyField *field = &format->fields[i];
		Node *expression = (Node *) query->keys[i].expression;

		codec_init_for_expression(&field->codec, expression);
		field->collation = exprCollation(expression);
		field->bytewise = equality_is_bytewise(field->codec.type, field->collation);
		fmgr_info(get_opcode(query->keys[i].equality), &field->equality);
		format->bytewise &= field->bytewise;
		fits_image &= field->bytewise && field->codec.form == CODEC_BY_VALUE;
		width += field->codec.length;
	}
	format->form = !fits_image || width > 8 ? KEY_ENCODED : width > 4 ? KEY_WIDE : KEY_NARROW;
}

/* Makes the images of all rows, also of unselected ones, whose values may be garbage. */
VECTORIZED void
keys_pack(const KeyFormat *format, Column *const *columns, int nrows, Key *keys)
{
	int shift = 0;

	if (format->nfields == 1 && !columns[0]->has_nulls)
	{
		const Datum *values = columns[0]->values;
		uint64 mask = PG_UINT64_MAX >> (64 - 8 * format->fields[0].codec.length);

		for (int row = 0; row < nrows; row++)
			keys[row] =
				(Key){.image = values[row] & mask, .hash = key_hash_image(values[row] & mask, 0)};
		return;
	}
	memset(keys, 0, sizeof(Key) * nrows);
	for (int i = 0; i < format->nfields; i++)
	{
		const Datum *values = columns[i]->values;
		const bool *nulls = columns[i]->nulls;
		int bits = 8 * format->fields[i].codec.length;
		uint64 mask = PG_UINT64_MAX >> (64 - bits);

		for (int row = 0; row < nrows; row++)
		{
			keys[row].image |= (nulls[row] ? 0 : values[row] & mask) << shift;
			keys[row].detail |= (uint32) nulls[row] << i;
		}
		shift += bits;
	}
	for (int row = 0; row < nrows; row++)
		keys[row].hash = key_hash_image(keys[row].image, keys[row].detail);
}

/* The key may point into the row's value. The buffer is scratch space. */
void
key_encode(KeyFormat *format, Column *const *columns, int row, StringInfo buffer, Key *key)
{
	const char *bytes = DatumGetPointer(columns[0]->values[row]);

	if (format->nfields == 1 && !columns[0]->nulls[row] &&
		codec_writes_as_is(&format->fields[0].codec, bytes))
		key->detail = VARSIZE_1B(bytes);
	else
	{
		resetStringInfo(buffer);
		for (int i = 0; i < format->nfields; i++)
			codec_write(&format->fields[i].codec, buffer, columns[i]->values[row],
						columns[i]->nulls[row]);
		bytes = memcpy(palloc(buffer->len), buffer->data, buffer->len);
		key->detail = buffer->len;
	}
	key->bytes = bytes;
	key->hash = format->bytewise ? bytes_hash(bytes, key->detail) : key_hash(format, key);
}

/* The values may point into the key. */
void
key_decode(KeyFormat *format, const Key *key, Datum *values, bool *nulls)
{
	int shift = 0;

	if (format->form == KEY_ENCODED)
	{
		ByteReader reader = byte_reader(key->bytes, key->detail);

		for (int i = 0; i < format->nfields; i++)
			values[i] = codec_read(&format->fields[i].codec, &reader, &nulls[i]);
		return;
	}
	for (int i = 0; i < format->nfields; i++)
	{
		int unused = 64 - 8 * format->fields[i].codec.length;

		values[i] = (Datum) ((int64) (key->image >> shift << unused) >> unused);
		nulls[i] = key->detail >> i & 1;
		shift += 64 - unused;
	}
}

/* Converts the bytes of an encoded key from another database's encoding. It leaves the hash. */
void
key_recode(KeyFormat *format, Key *key, int encoding)
{
	ByteReader reader = byte_reader(key->bytes, key->detail);
	StringInfo buffer = makeStringInfo();

	for (int i = 0; i < format->nfields; i++)
	{
		Codec *codec = &format->fields[i].codec;
		bool isnull;
		Datum value = codec_read_recoded(codec, &reader, encoding, &isnull);

		codec_write(codec, buffer, value, isnull);
	}
	key->bytes = buffer->data;
	key->detail = buffer->len;
}

/* Compares encoded keys by their types' operators. */
bool
key_values_equal(KeyFormat *format, const Key *a, const Key *b)
{
	Datum values[2][MAX_KEYS];
	bool nulls[2][MAX_KEYS];

	key_decode(format, a, values[0], nulls[0]);
	key_decode(format, b, values[1], nulls[1]);
	for (int i = 0; i < format->nfields; i++)
	{
		KeyField *field = &format->fields[i];

		if (nulls[0][i] != nulls[1][i] ||
			(!nulls[0][i] && !DatumGetBool(FunctionCall2Coll(&field->equality, field->collation,
															 values[0][i], values[1][i]))))
			return false;
	}
	return true;
}

uint32
key_hash(KeyFormat *format, const Key *key)
{
	Datum values[MAX_KEYS];
	bool nulls[MAX_KEYS];
	uint32 hash = 0;

	if (format->form != KEY_ENCODED)
		return key_hash_image(key->image, key->detail);
	if (format->bytewise)
		return bytes_hash(key->bytes, key->detail);
	key_decode(format, key, values, nulls);
	for (int i = 0; i < format->nfields; i++)
	{
		const KeyField *field = &format->fields[i];

		hash = hash_combine(
			hash, nulls[i] ? 0 : portable_hash(values[i], field->codec.type, field->collation));
	}
	return murmurhash32(hash);
}

/* An encoded key may point into the reader's bytes. */
Key
key_read(KeyFormat *format, ByteReader *reader, int encoding)
{
	Key key = {0};
	uint8 null_bits;
	uint32 narrow;

	if (format->form == KEY_ENCODED)
	{
		read_field(reader, key.detail);
		key.bytes = read_bytes(reader, key.detail);
		if (encoding != GetDatabaseEncoding())
			key_recode(format, &key, encoding);
	}
	else
	{
		read_field(reader, null_bits);
		key.detail = null_bits & 0x0f;
		if (format->form == KEY_WIDE)
			read_field(reader, key.image);
		else
		{
			read_field(reader, narrow);
			key.image = narrow;
		}
	}
	key.hash = key_hash(format, &key);
	return key;
}

Key
key_copy(const KeyFormat *format, const Key *key)
{
	Key copy = *key;

	if (format->form == KEY_ENCODED)
		copy.bytes = memcpy(palloc(key->detail), key->bytes, key->detail);
	return copy;
}

/* The key may point into the values. */
Key
key_from_values(KeyFormat *format, const Datum *values, const bool *nulls)
{
	Column columns[MAX_KEYS];
	Column *fields[MAX_KEYS];
	Key key;

	for (int i = 0; i < format->nfields; i++)
	{
		columns[i] = (Column){unconstify(Datum *, &values[i]), unconstify(bool *, &nulls[i]), true};
		fields[i] = &columns[i];
	}
	if (format->nfields > 0 && format->form == KEY_ENCODED)
		key_encode(format, fields, 0, makeStringInfo(), &key);
	else
		keys_pack(format, fields, 1, &key);
	return key;
}
