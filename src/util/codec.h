/*
 * codec.h
 *		Values of any type as bytes that keep their meaning through a dump and restore.
 */
#ifndef WINDOWSTREAM_CODEC_H
#define WINDOWSTREAM_CODEC_H

#include "fmgr.h"

#include "util/bytes.h"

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
	Oid io_param;
	FmgrInfo input;
	FmgrInfo output;
} Codec;

extern void codec_init(Codec *codec, Oid type, int32 typmod);
extern void codec_init_for_expression(Codec *codec, Node *expression);
extern void codec_write(Codec *codec, StringInfo buffer, Datum value, bool isnull);
extern Datum codec_read(Codec *codec, ByteReader *reader, bool *isnull);
extern void codec_skip(const Codec *codec, ByteReader *reader);

#endif
