/*
 * chunk.h
 *		Captured rows, packed column by column into values that fit a page.
 */
#ifndef WINDOWSTREAM_CHUNK_H
#define WINDOWSTREAM_CHUNK_H

#include "source/source.h"
#include "util/codec.h"

/* Where a view corrects, a chunk's last column has this tag, and holds each row's RowChange. */
#define ROW_CHANGE_TAG PG_UINT16_MAX

/* A stream's column, as a writer or a reader has it. */
typedef struct ChunkColumn
{
	uint16 tag;	 /* its place among the stream's columns, from one */
	uint8 width; /* of a type passed by value; zero for those that go through the codec */
	Codec codec;
} ChunkColumn;

/* The columns to write or to read. All writers of one epoch have the same. */
typedef struct ChunkLayout
{
	int32 epoch;
	bool reads_changes; /* a reader's: it takes the rows that are not inserts too */
	int ncolumns;
	ChunkColumn columns[FLEXIBLE_ARRAY_MEMBER];
} ChunkLayout;

extern ChunkLayout *chunk_layout_create(int32 epoch, int ncolumns);
extern void chunk_column_init(ChunkColumn *column, int tag, Oid type);

typedef enum ChangeKind
{
	CHANGE_UPDATE,
	CHANGE_DELETE,
	CHANGE_TRUNCATE,
	NUM_CHANGE_KINDS
} ChangeKind;

/* What a transaction did to the table other than insert: rows, and statements for TRUNCATE. */
typedef struct ChangeCounts
{
	int64 epoch; /* the stream's epoch at the time; zero if there were no changes */
	int64 counts[NUM_CHANGE_KINDS];
	BulkChange bulk; /* for the views that correct. It is stored only if it is not empty */
} ChangeCounts;

/* How far a builder is filled. */
typedef struct ChunkExtent
{
	int nrows;
	int coded_bytes;
} ChunkExtent;

typedef struct BuiltColumn BuiltColumn;

/*
 * Rows on their way into a chunk. They are held row by row, so that a rollback can cut off the last
 * ones, and packed by column when the chunk is sealed. A "coded" value is one that is not passed by
 * value, and is written by its codec.
 */
typedef struct ChunkBuilder
{
	int32 epoch;
	ChunkExtent extent;
	int ncolumns;
	int max_columns; /* for which there is room */
	BuiltColumn *columns;
	int64 max_bits;
	int row_bits;		  /* an upper bound for one row's by-value columns */
	StringInfoData cells; /* a NullableDatum a value; if coded, its offset << 32 | length */
	StringInfoData coded;
} ChunkBuilder;

extern ChunkBuilder *chunk_builder_create(void);

/* Empties the builder, for rows of this layout. */
extern void chunk_builder_start(ChunkBuilder *builder, const ChunkLayout *layout);

/* A builder's first rows, packed into one allocation. Restoring them allocates nothing. */
typedef struct SavedRows SavedRows;

extern SavedRows *chunk_builder_save(const ChunkBuilder *builder, ChunkExtent extent);
extern void chunk_builder_restore(ChunkBuilder *builder, const SavedRows *saved);

/* False if the row belongs in a new chunk. An empty builder takes any row. */
extern bool chunk_builder_add(ChunkBuilder *builder, ChunkLayout *layout, const NullableDatum *row);

/* The same for an update's two rows, which must be in one chunk. If refused, neither is kept. */
extern bool chunk_builder_add_pair(ChunkBuilder *builder, ChunkLayout *layout,
								   const NullableDatum *old_row, const NullableDatum *new_row);

/* Empties the builder but for the row that it has just refused. */
extern void chunk_builder_carry_over(ChunkBuilder *builder, const ChunkLayout *layout);

/* Whether it holds a row that is too large for a page. */
extern bool chunk_builder_overflows(const ChunkBuilder *builder);

/* Returns a bytea that points into the buffer. */
extern Datum chunk_builder_seal(const ChunkBuilder *builder, const ChangeCounts *changes,
								StringInfo buffer);

typedef struct ChunkSummary
{
	int32 epoch;
	int nrows;	   /* even if they were left out */
	bool has_rows; /* of a kind that the layout takes, whatever their epoch */
	ChangeCounts changes;
} ChunkSummary;

/*
 * Adds a chunk's rows to the batch. Rows and changes from an epoch before the layout's are left
 * out. A column that the chunk lacks is NULL.
 */
extern ChunkSummary chunk_read(Datum chunk, ChunkLayout *layout, RowBatch *batch);

#endif
