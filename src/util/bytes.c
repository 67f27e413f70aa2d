/*
 * bytes.c
 *		The version, encoding and checksum around every stored value.
 */
#include "postgres.h"

#include "fmgr.h"
#include "mb/pg_wchar.h"
#include "port/pg_crc32c.h"

#include "compat.h"
#include "util/bytes.h"

/* Every version up to the newest can be read. */
static const struct
{
	const char *name;
	uint32 newest_version;
} formats[] = {[FORMAT_CHUNK] = {"queued chunk", 3},
			   [FORMAT_POSITION] = {"source's position", 2},
			   [FORMAT_TIMELINE] = {"watermark's state", 2},
			   [FORMAT_DIRECTORY] = {"checkpoint's directory", 2},
			   [FORMAT_PIECE] = {"checkpoint", 2},
			   [FORMAT_START] = {"view's start", 1},
			   [FORMAT_DEBTS] = {"list of pending corrections", 1}};

/*
 * A label has the version in its low half, and the encoding plus one in its high half. It is in
 * native byte order, so that the other order reads as an unknown version.
 */
#define ENCODING_SHIFT 16

static pg_crc32c
checksum_of(uint32 label, const char *data, Size size)
{
	pg_crc32c checksum;

	INIT_CRC32C(checksum);

	/* Release 1.0, which recorded no encoding, left the label out of the checksum. */
	if (label >> ENCODING_SHIFT != 0)
		COMP_CRC32C(checksum, &label, sizeof(label));
	COMP_CRC32C(checksum, data, size);
	FIN_CRC32C(checksum);
	return checksum;
}

/* Empties an initialized buffer and leaves room for the seal. */
void
sealed_begin(StringInfo buffer)
{
	resetStringInfo(buffer);
	appendStringInfoSpaces(buffer, SEAL_SIZE);
}

/* Returns the buffer's contents as a bytea, which points into the buffer. */
Datum
sealed_close(StringInfo buffer, Format format)
{
	return sealed_close_as(buffer, formats[format].newest_version);
}

/* The same for a format of which several versions are written. */
Datum
sealed_close_as(StringInfo buffer, uint32 version)
{
	uint32 label = version | (GetDatabaseEncoding() + 1) << ENCODING_SHIFT;
	uint32 seal[2] = {label, checksum_of(label, buffer->data + SEAL_SIZE, buffer->len - SEAL_SIZE)};

	SET_VARSIZE(buffer->data, buffer->len);
	memcpy(buffer->data + VARHDRSZ, seal, sizeof(seal));
	return PointerGetDatum(buffer->data);
}

/* The reader points into the value, or into a copy if the value is toasted. "seal" may be NULL. */
ByteReader
sealed_read(Datum value, Format format, Seal *seal)
{
	bytea *bytes = DatumGetByteaPP(value);
	ByteReader reader = byte_reader(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
	const char *name = formats[format].name;
	uint32 label;
	uint32 version;
	pg_crc32c checksum;

	read_field(&reader, label);
	read_field(&reader, checksum);
	version = label & PG_UINT16_MAX;
	if (version == 0 || version > formats[format].newest_version)
		report_damage(psprintf("The %s has the unknown format version %u.", name, version));
	if (!EQ_CRC32C(checksum, checksum_of(label, reader.next, reader.end - reader.next)))
		report_damage(psprintf("The %s fails its checksum.", name));
	if (seal != NULL)
		*seal = (Seal){(int) version, (int) (label >> ENCODING_SHIFT) - 1};
	return reader;
}

void
report_damage(const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("stored windowstream data is damaged"),
			errdetail_internal("%s", detail),
			errhint("Restore a backup, or drop the view with keep_results and create it again."));
}
