/*
 * codec.h
 *		Values of any type as bytes that keep their meaning through a dump and restore.
 */
#ifndef WINDOWSTREAM_CODEC_H
#define WINDOWSTREAM_CODEC_H

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "util/bytes.h"

/*
 * A stored value begins with one of these, or with a short varlena header, which never equals them
 * in either byte order.
 */
#define MARKER_NULL 0
#define MARKER_FIXED 2
#define MARKER_COUNTED 4
#define MARKER_COMPRESSED 6

typedef enum CodecForm
{
	CODEC_BY_VALUE,
	CODEC_FIXED,
	CODEC_VARLENA,
	CODEC_TEXT /* the type's internal form holds OIDs that a restore changes */
} CodecForm;

typedef struct Codec
{
	CodecForm form;
	Oid type; /* never a domain */
	int32 typmod;
	int16 length;
	bool by_value;
	bool packable;		 /* takes short varlena headers */
	bool needs_settings; /* its text form depends on DateStyle and the like */
	bool holds_domain;	 /* its input function would check the domain again */
	bool holds_object;	 /* it is a regclass or the like, or has one inside */
	bool compresses;	 /* set by a caller that needs no equal bytes for equal values */
	Oid io_param;
	FmgrInfo input;
	FmgrInfo output;
} Codec;

extern void codec_init(Codec *codec, Oid type, int32 typmod);
extern void codec_init_for_expression(Codec *codec, Node *expression);

/*
 * Reads a value that was stored in a database of another encoding, and converts its text. With
 * ENCODING_UNKNOWN the text is only checked.
 */
extern Datum codec_read_recoded(Codec *codec, ByteReader *reader, int encoding, bool *isnull);

/* The functions below call these for all but the commonest values. */
extern void codec_write_any(Codec *codec, StringInfo buffer, Datum value, bool isnull);
extern Datum codec_read_any(Codec *codec, ByteReader *reader, bool *isnull);
extern void codec_skip_any(const Codec *codec, ByteReader *reader);

static inline bool
codec_writes_as_is(const Codec *codec, const char *value)
{
	return codec->form == CODEC_VARLENA && VARATT_IS_1B(value) && !VARATT_IS_1B_E(value);
}

static inline bool
codec_is_word(const Codec *codec)
{
	return codec->form == CODEC_BY_VALUE && codec->length >= (int) sizeof(int32);
}

static inline void
codec_write(Codec *codec, StringInfo buffer, Datum value, bool isnull)
{
	if (!isnull && codec_is_word(codec) && buffer->len + 1 + (int) sizeof(Datum) < buffer->maxlen)
	{
		char *marker = buffer->data + buffer->len;
		int32 narrow = DatumGetInt32(value);

		*marker = MARKER_FIXED;
		if (codec->length == sizeof(int32))
			memcpy(marker + 1, &narrow, sizeof(narrow));
		else
			memcpy(marker + 1, &value, sizeof(value));
		buffer->len += 1 + codec->length;
	}
	else if (!isnull && codec_writes_as_is(codec, DatumGetPointer(value)))
		write_bytes(buffer, DatumGetPointer(value), VARSIZE_1B(DatumGetPointer(value)));
	else
		codec_write_any(codec, buffer, value, isnull);
}

/* The size of the next value if it is one of the commonest, and otherwise zero. */
static inline Size
codec_common_size(const Codec *codec, const ByteReader *reader)
{
	if (reader_at_end(reader))
		return 0;
	if (codec_writes_as_is(codec, reader->next))
		return VARSIZE_1B(reader->next);
	return codec_is_word(codec) && *reader->next == MARKER_FIXED ? 1 + codec->length : 0;
}

/* The result may point into the reader's bytes. */
static inline Datum
codec_read(Codec *codec, ByteReader *reader, bool *isnull)
{
	Size size = codec_common_size(codec, reader);
	const char *marker;
	Datum value;
	int32 narrow;

	if (unlikely(size == 0))
		return codec_read_any(codec, reader, isnull);
	marker = read_bytes(reader, size);
	*isnull = false;
	if (codec->form == CODEC_VARLENA)
		return PointerGetDatum(marker);
	if (codec->length == sizeof(int32))
	{
		memcpy(&narrow, marker + 1, sizeof(narrow));
		return Int32GetDatum(narrow);
	}
	memcpy(&value, marker + 1, sizeof(value));
	return value;
}

static inline void
codec_skip(const Codec *codec, ByteReader *reader)
{
	Size size = codec_common_size(codec, reader);

	if (likely(size != 0))
		(void) read_bytes(reader, size);
	else
		codec_skip_any(codec, reader);
}

#endif
