/*
 * key.h
 *		Group keys in the form that state keeps them.
 *
 * Up to four short by-value columns whose equality is bytewise are packed into an integer, the
 * key's "image". Any other key is a string of bytes.
 */
#ifndef WINDOWSTREAM_KEY_H
#define WINDOWSTREAM_KEY_H

#include "query/query.h"
#include "util/codec.h"
#include "util/column.h"

typedef enum KeyForm
{
	KEY_NARROW, /* the values side by side, in four bytes */
	KEY_WIDE,	/* in eight */
	KEY_ENCODED /* one after another, as their codecs write them */
} KeyForm;

typedef struct KeyField
{
	Codec codec;
	Oid collation;
	bool bytewise;
	FmgrInfo equality;
} KeyField;

typedef struct KeyFormat
{
	KeyForm form;
	bool bytewise; /* equal keys have equal bytes */
	int nfields;
	KeyField *fields;
} KeyFormat;

typedef struct Key
{
	union
	{
		uint64 image;
		const char *bytes;
	};
	uint32 hash;   /* part of the stored format, since it picks the key's bucket */
	uint32 detail; /* an image's null bits, or the number of bytes */
} Key;

extern void key_format_init(KeyFormat *format, const ViewQuery *query);
extern void keys_pack(const KeyFormat *format, Column *const *columns, int nrows, Key *keys);
extern void key_encode(KeyFormat *format, Column *const *columns, int row, StringInfo buffer,
					   Key *key);
extern void key_decode(KeyFormat *format, const Key *key, Datum *values, bool *nulls);
extern void key_recode(KeyFormat *format, Key *key, int encoding);
extern bool key_values_equal(KeyFormat *format, const Key *a, const Key *b);
extern uint32 key_hash(KeyFormat *format, const Key *key);
extern Key key_copy(const KeyFormat *format, const Key *key);
extern Key key_from_values(KeyFormat *format, const Datum *values, const bool *nulls);
extern Key key_read(KeyFormat *format, ByteReader *reader, int encoding);

static inline void
key_write(KeyForm form, const Key *key, StringInfo buffer)
{
	uint8 null_bits = (uint8) key->detail;
	uint32 narrow = (uint32) key->image;

	if (form == KEY_ENCODED)
	{
		write_field(buffer, key->detail);
		write_bytes(buffer, key->bytes, key->detail);
		return;
	}
	write_field(buffer, null_bits);
	if (form == KEY_NARROW)
		write_field(buffer, narrow);
	else
		write_field(buffer, key->image);
}

static inline bool
encoded_keys_equal(KeyFormat *format, const Key *a, const Key *b)
{
	return (a->detail == b->detail && bytes_equal(a->bytes, b->bytes, a->detail)) ||
		   (!format->bytewise && key_values_equal(format, a, b));
}

static inline bool
keys_equal(KeyFormat *format, const Key *a, const Key *b)
{
	if (format->form != KEY_ENCODED)
		return a->image == b->image && a->detail == b->detail;
	return a->hash == b->hash && encoded_keys_equal(format, a, b);
}

/* Multiplying by the golden ratio spreads consecutive ids over an index without a collision. */
static inline uint32
key_hash_image(uint64 image, uint32 null_bits)
{
	return (uint32) (((image ^ image >> 32) + ((uint64) null_bits << 32)) *
						 UINT64CONST(0x9e3779b97f4a7c15) >>
					 32);
}

#endif
