/*
 * piece_rows.h
 *		The rows of one piece, column by column and without pointers, for another process to take.
 */
#ifndef WINDOWSTREAM_PIECE_ROWS_H
#define WINDOWSTREAM_PIECE_ROWS_H

#include "source/row_copier.h"

typedef struct PieceRows PieceRows;
typedef struct Packer Packer;

extern Packer *packer_create(const InputColumn *inputs, int ninputs);

/* How many pages a piece may have, and the bytes that its PieceRows then need. */
extern int packer_piece_pages(const Packer *packer);
extern Size packer_size(const Packer *packer);

/* packer_add() returns false if the row does not fit. */
extern void packer_begin(Packer *packer, PieceRows *packed);
extern bool packer_add(Packer *packer, RowCopier *copier, TupleTableSlot *slot);
extern void packer_end(Packer *packer);

/*
 * Adds the rows from number "next" on while there is room, with their values in the current memory
 * context, and moves "next" on. False: there are no more.
 */
extern bool packer_unpack(Packer *packer, PieceRows *packed, int *next, RowBatch *batch);

#endif
