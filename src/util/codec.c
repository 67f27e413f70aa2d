/*
 * codec.c
 *		Values of any type as bytes that keep their meaning through a dump and restore.
 *
 * A value begins with a marker byte. A short varlena is its own marker, so that the commonest
 * strings and numerics are read in place.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/heaptoast.h"
#include "access/toast_internals.h"
#include "access/transam.h"
#include "access/tupmacs.h"
#include "catalog/pg_type.h"
#include "common/string.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "util/codec.h"
#include "util/object_form.h"
#include "util/text_form.h"

static bool
holds_no_oids(Oid type)
{
	Oid element = get_element_type(type);

	if (OidIsValid(element))
		return element < FirstGenbkiObjectId && holds_no_oids(element);
	if (type_names_object(type) || type == ACLITEMOID)
		return false;
	switch (get_typtype(type))
	{
		case TYPTYPE_BASE:
			return true;
		case TYPTYPE_RANGE:
		case TYPTYPE_MULTIRANGE:
			return type < FirstGenbkiObjectId;
		default:
			return false;
	}
}

void
codec_init(Codec *codec, Oid type, int32 typmod)
{
	Oid function;
	bool is_varlena;

	memset(codec, 0, sizeof(Codec));
	codec->type = getBaseType(type);
	codec->typmod = type == RECORDOID || type == RECORDARRAYOID ? typmod : -1;
	get_typlenbyval(codec->type, &codec->length, &codec->by_value);
	codec->packable = get_typstorage(codec->type) != TYPSTORAGE_PLAIN;
	if (holds_no_oids(codec->type))
	{
		codec->form = codec->by_value	  ? CODEC_BY_VALUE
					  : codec->length > 0 ? CODEC_FIXED
										  : CODEC_VARLENA;
		return;
	}
	codec->form = CODEC_TEXT;
	codec->holds_object = type_holds_object(codec->type, codec->typmod);
	codec->needs_settings = !type_is_enum(codec->type);
	codec->holds_domain = type_holds_domain(codec->type, codec->typmod);
	getTypeInputInfo(codec->type, &function, &codec->io_param);
	fmgr_info(function, &codec->input);
	getTypeOutputInfo(codec->type, &function, &is_varlena);
	fmgr_info(function, &codec->output);
}

/* As codec_init(), but also for an anonymous row, whose columns only the expression tells. */
void
codec_init_for_expression(Codec *codec, Node *expression)
{
	Oid type = exprType(expression);
	TupleDesc columns = type == RECORDOID ? get_expr_result_tupdesc(expression, true) : NULL;

	for (int i = 0; columns != NULL && i < columns->natts; i++)
	{
		if (get_typtype(TupleDescAttr(columns, i)->atttypid) == TYPTYPE_PSEUDO)
			columns = NULL;
	}
	if (columns == NULL && type != UNKNOWNOID && get_typtype(type) == TYPTYPE_PSEUDO)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a window cannot hold values of an unnamed or pseudo-type"),
				errhint("Cast the value to a named type, or to jsonb."));
	codec_init(codec, type, columns ? BlessTupleDesc(CreateTupleDescCopy(columns))->tdtypmod : -1);
}

static void
write_counted(StringInfo buffer, uint8 marker, const char *data, Size size)
{
	uint32 count = (uint32) size;

	write_field(buffer, marker);
	write_field(buffer, count);
	write_bytes(buffer, data, size);
}

/*
 * Compresses a value as TOAST would. Returns false, having written nothing, if that does not pay.
 */
static bool
write_compressed(StringInfo buffer, struct varlena *value)
{
	struct varlena *compressed = value;

	if (!VARATT_IS_COMPRESSED(value))
		compressed = VARSIZE_ANY(value) > TOAST_TUPLE_THRESHOLD
						 ? (struct varlena *) DatumGetPointer(toast_compress_datum(
							   PointerGetDatum(value), InvalidCompressionMethod))
						 : NULL;
	if (compressed == NULL)
		return false;
	write_counted(buffer, MARKER_COMPRESSED, VARDATA(compressed), VARSIZE(compressed) - VARHDRSZ);
	if (compressed != value)
		pfree(compressed);
	return true;
}

static void
write_uncompressed(const Codec *codec, StringInfo buffer, struct varlena *value)
{
	struct varlena *plain = pg_detoast_datum_packed(value);
	Size size = VARSIZE_ANY_EXHDR(plain);

	if (codec->packable && size + VARHDRSZ_SHORT <= VARATT_SHORT_MAX)
	{
		varattrib_1b header;

		SET_VARSIZE_SHORT(&header, size + VARHDRSZ_SHORT);
		write_bytes(buffer, &header, VARHDRSZ_SHORT);
		write_bytes(buffer, VARDATA_ANY(plain), size);
	}
	else
		write_counted(buffer, MARKER_COUNTED, VARDATA_ANY(plain), size);
	if (plain != value)
		pfree(plain);
}

static void
write_varlena(const Codec *codec, StringInfo buffer, Datum value)
{
	struct varlena *given = (struct varlena *) DatumGetPointer(value);
	struct varlena *fetched = VARATT_IS_EXTERNAL(given) ? detoast_external_attr(given) : given;

	if (!codec->compresses || !write_compressed(buffer, fetched))
		write_uncompressed(codec, buffer, fetched);
	if (fetched != given)
		pfree(fetched);
}

static void
write_text(Codec *codec, StringInfo buffer, Datum value)
{
	int level = codec->needs_settings ? use_portable_settings() : 0;
	char *string = codec->holds_object ? text_form_write(value, codec->type, codec->typmod)
									   : OutputFunctionCall(&codec->output, value);
	text *form;

	if (codec->needs_settings)
		AtEOXact_GUC(true, level);
	form = cstring_to_text(string);
	if (!codec->compresses || !write_compressed(buffer, form))
		write_counted(buffer, MARKER_COUNTED, string, strlen(string));
	pfree(form);
	pfree(string);
}

void
codec_write_any(Codec *codec, StringInfo buffer, Datum value, bool isnull)
{
	uint8 marker = isnull ? MARKER_NULL : MARKER_FIXED;
	Datum image;

	if (isnull)
	{
		write_field(buffer, marker);
		return;
	}
	switch (codec->form)
	{
		case CODEC_BY_VALUE:
			store_att_byval(&image, value, codec->length);
			write_field(buffer, marker);
			write_bytes(buffer, &image, Min((Size) codec->length, sizeof(image)));
			break;
		case CODEC_FIXED:
			write_field(buffer, marker);
			write_bytes(buffer, DatumGetPointer(value), codec->length);
			break;
		case CODEC_VARLENA:
			write_varlena(codec, buffer, value);
			break;
		case CODEC_TEXT:
			write_text(codec, buffer, value);
			break;
	}
}

/* Steps over one value. Returns its marker, and sets the place and size of its contents. */
static inline uint8
read_value_bytes(const Codec *codec, ByteReader *reader, const char **data, uint32 *size)
{
	const char *start = read_bytes(reader, 1);
	uint8 marker = (uint8) *start;

	if (marker == MARKER_NULL)
		*size = 0;
	else if (marker == MARKER_FIXED && codec->form <= CODEC_FIXED)
		*size = codec->length;
	else if ((marker == MARKER_COUNTED || marker == MARKER_COMPRESSED) &&
			 codec->form >= CODEC_VARLENA)
		read_field(reader, *size);
	else if (codec->form == CODEC_VARLENA && VARATT_IS_1B(start) && !VARATT_IS_1B_E(start))
		*size = VARSIZE_1B(start) - VARHDRSZ_SHORT;
	else
		report_damage("A value is not of its column's type.");
	*data = read_bytes(reader, *size);
	return marker;
}

static Datum
read_text(Codec *codec, char *string)
{
	int level = codec->needs_settings ? use_portable_settings() : 0;
	Datum value;

	if (codec->holds_domain || codec->holds_object)
		value = text_form_read(string, codec->type, codec->typmod);
	else
		value = InputFunctionCall(&codec->input, string, codec->io_param, codec->typmod);
	if (codec->needs_settings)
		AtEOXact_GUC(true, level);
	return value;
}

static struct varlena *
read_counted(uint8 marker, const char *data, uint32 size)
{
	struct varlena *copy = palloc((Size) size + VARHDRSZ);
	struct varlena *plain;

	SET_VARSIZE(copy, size + VARHDRSZ);
	memcpy(VARDATA(copy), data, size);
	if (marker != MARKER_COMPRESSED)
		return copy;
	if (size < sizeof(uint32))
		report_damage("A compressed value has no header.");
	SET_VARSIZE_COMPRESSED(copy, size + VARHDRSZ);
	plain = detoast_attr(copy);
	pfree(copy);
	return plain;
}

static char *
read_string(uint8 marker, const char *data, uint32 size)
{
	return marker == MARKER_COMPRESSED ? text_to_cstring(read_counted(marker, data, size))
									   : pnstrdup(data, size);
}

Datum
codec_read_any(Codec *codec, ByteReader *reader, bool *isnull)
{
	const char *data;
	uint32 size;
	uint8 marker = read_value_bytes(codec, reader, &data, &size);
	Datum image = 0;

	*isnull = marker == MARKER_NULL;
	if (*isnull)
		return (Datum) 0;
	switch (codec->form)
	{
		case CODEC_BY_VALUE:
			memcpy(&image, data, Min(size, sizeof(image)));
			image = fetch_att(&image, true, codec->length);
			return image;
		case CODEC_FIXED:
			return PointerGetDatum(memcpy(palloc(size), data, size));
		case CODEC_VARLENA:
			if (marker != MARKER_COUNTED && marker != MARKER_COMPRESSED)
				return PointerGetDatum(data - VARHDRSZ_SHORT);
			return PointerGetDatum(read_counted(marker, data, size));
		case CODEC_TEXT:
			return read_text(codec, read_string(marker, data, size));
	}
	pg_unreachable();
}

/* Returns the same string if it needs no conversion. */
static char *
recode_string(char *string, int encoding)
{
	int length = (int) strlen(string);

	if (pg_is_ascii(string))
		return string;
	if (encoding != ENCODING_UNKNOWN)
		return pg_any_to_server(string, length, encoding);
	if (!pg_verifymbstr(string, length, true))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("text that windowstream 1.0 stored is not valid in encoding \"%s\"",
					   GetDatabaseEncodingName()),
				errhint("Restore the dump into a database of its own encoding and call "
						"windowstream.sync(). A dump made then can change encodings."));
	return string;
}

/* Most output functions copy bytes. Those for text search step by the database's characters. */
static char *
output_in_encoding(Oid type, Datum value, int encoding)
{
	Oid element = type_is_array(type) ? get_element_type(type) : type;
	int own_encoding = GetDatabaseEncoding();
	char *volatile string = NULL;
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(type, &output, &is_varlena);
	if (encoding == ENCODING_UNKNOWN || (element != TSVECTOROID && element != TSQUERYOID))
		return OidOutputFunctionCall(output, value);
	SetDatabaseEncoding(encoding);
	PG_TRY();
	{
		string = OidOutputFunctionCall(output, value);
	}
	PG_FINALLY();
	{
		SetDatabaseEncoding(own_encoding);
	}
	PG_END_TRY();
	return string;
}

/* Only the type's own functions know where a value has text. */
static Datum
recode_value(Codec *codec, Datum value, int encoding)
{
	char *string;
	char *recoded;
	int level;

	if (codec->by_value || codec->type == BYTEAOID || codec->type == NUMERICOID ||
		encoding == GetDatabaseEncoding())
		return value;

	/* Changing to the portable settings is slow. Skip that if the text needs no conversion. */
	string = output_in_encoding(codec->type, value, encoding);
	if (recode_string(string, encoding) == string)
		return value;

	level = use_portable_settings();
	recoded = recode_string(output_in_encoding(codec->type, value, encoding), encoding);
	value = text_form_read(recoded, codec->type, codec->typmod);
	AtEOXact_GUC(true, level);
	return value;
}

Datum
codec_read_recoded(Codec *codec, ByteReader *reader, int encoding, bool *isnull)
{
	const char *data;
	uint32 size;
	uint8 marker;

	if (codec->form != CODEC_TEXT)
	{
		Datum value = codec_read(codec, reader, isnull);

		return *isnull ? value : recode_value(codec, value, encoding);
	}
	marker = read_value_bytes(codec, reader, &data, &size);
	*isnull = marker == MARKER_NULL;
	return *isnull ? (Datum) 0
				   : read_text(codec, recode_string(read_string(marker, data, size), encoding));
}

void
codec_skip_any(const Codec *codec, ByteReader *reader)
{
	const char *data;
	uint32 size;

	(void) read_value_bytes(codec, reader, &data, &size);
}
