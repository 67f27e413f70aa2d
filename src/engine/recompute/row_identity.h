/*
 * row_identity.h
 *		The values by which a row that was recorded as jsonb is found again in the table.
 */
#ifndef WINDOWSTREAM_ROW_IDENTITY_H
#define WINDOWSTREAM_ROW_IDENTITY_H

#include "utils/jsonb.h"

#include "query/query.h"

/* Which columns must agree besides the event time. A recorded primary key must in every case. */
typedef enum Likeness
{
	BY_IDENTITY, /* all that were recorded */
	BY_KEYS,	 /* those that the view's keys read */
	BY_TIME		 /* none */
} Likeness;

/* The sets hold numbers of the query's inputs. */
typedef struct RowIdentity
{
	const ViewQuery *query;
	Bitmapset *primary_key; /* NULL unless the view reads all of it */
	Bitmapset *key_inputs;
	Bitmapset *zoned_inputs; /* of type timestamptz */
} RowIdentity;

extern void row_identity_init(RowIdentity *identity, Oid stream, const ViewQuery *query);

/* A "shape" is the inputs to compare. A row recorded under an earlier query may lack some. */
extern Bitmapset *row_identity_shape(const RowIdentity *identity, Jsonb *row, Likeness likeness);

/* The row's values in the shape, as one string. It is only for rows of the same event time. */
extern char *row_identity_values(const RowIdentity *identity, Jsonb *row, const Bitmapset *shape);

#endif
