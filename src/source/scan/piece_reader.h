/*
 * piece_reader.h
 *		Reads the rows of a piece, in the same order in any process.
 */
#ifndef WINDOWSTREAM_PIECE_READER_H
#define WINDOWSTREAM_PIECE_READER_H

#include "source/scan/piece_rows.h"
#include "source/scan/pieces.h"

/* What all the processes of one scan must agree on. */
typedef struct ScanTerms
{
	List *leaves;
	const InputColumn *inputs; /* only their names and types matter */
	int ninputs;
	Snapshot snapshot;
} ScanTerms;

typedef struct PieceReader PieceReader;

/* It lives in the current memory context, and must end in the same transaction. */
extern PieceReader *piece_reader_create(const ScanTerms *terms);
extern void piece_reader_end(PieceReader *reader);

/* The piece's leaf must be locked, and the piece must stay until its rows have been read. */
extern void piece_reader_begin(PieceReader *reader, const Piece *piece);

/* Adds rows while there is room. False: the piece has no more. */
extern bool piece_reader_read(PieceReader *reader, RowBatch *batch);

/* In place of those two: leaves the piece's PieceRows, or a search's FoundRows, in the packer's
 * size of room. False: they do not fit. */
extern bool piece_reader_pack(PieceReader *reader, const Piece *piece, Packer *packer, void *room);

#endif
