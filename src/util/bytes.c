/*
 * bytes.c
 *		The version and checksum around every stored value.
 */
#include "postgres.h"

#include "fmgr.h"
#include "port/pg_crc32c.h"

#include "compat.h"
#include "util/bytes.h"

/* Stored in native byte order, so that the other order reads as an unknown version. */
#define FORMAT_VERSION 1

static pg_crc32c
checksum_of(const char *data, Size size)
{
	pg_crc32c checksum;

	INIT_CRC32C(checksum);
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
sealed_finish(StringInfo buffer)
{
	uint32 seal[2] = {FORMAT_VERSION,
					  checksum_of(buffer->data + SEAL_SIZE, buffer->len - SEAL_SIZE)};

	SET_VARSIZE(buffer->data, buffer->len);
	memcpy(buffer->data + VARHDRSZ, seal, sizeof(seal));
	return PointerGetDatum(buffer->data);
}

/* The reader points into the value, or into a copy if the value is toasted. */
ByteReader
sealed_open(Datum value, const char *what)
{
	bytea *bytes = DatumGetByteaPP(value);
	ByteReader reader = byte_reader(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
	uint32 version;
	pg_crc32c checksum;

	read_field(&reader, version);
	read_field(&reader, checksum);
	if (version != FORMAT_VERSION)
		report_damage(psprintf("The %s has the unknown format version %u.", what, version));
	if (!EQ_CRC32C(checksum, checksum_of(reader.next, reader.end - reader.next)))
		report_damage(psprintf("The %s fails its checksum.", what));
	return reader;
}

void
report_damage(const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("stored windowstream data is damaged"),
			errdetail_internal("%s", detail),
			errhint("Restore a backup, or drop the view with keep_results and create it again."));
}
