/*
 * row_json.h
 *		Turns rows into jsonb objects, as the quarantine and verify() show them.
 */
#ifndef WINDOWSTREAM_ROW_JSON_H
#define WINDOWSTREAM_ROW_JSON_H

#include "access/tupdesc.h"
#include "utils/jsonb.h"

#include "query/query.h"

typedef struct RowJson RowJson;

extern RowJson *row_json_create(TupleDesc columns);
extern RowJson *row_json_for_inputs(const ViewQuery *query); /* the stream's */

/*
 * With "careful", a value that jsonb refuses, such as a json with \u0000, becomes a string or is
 * left out. If even that fails, the result is NULL, and *error says why.
 */
extern Jsonb *row_json(RowJson *json, Datum *values, bool *nulls, bool careful, const char **error);

#endif
