/*
 * verify.c
 *		Lists the closed windows of a view that differ from a recomputation.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/guc.h"

#include "query/statement.h"
#include "repair/repair.h"
#include "sink/row_json.h"

typedef struct Report
{
	Repair repair;
	ReturnSetInfo *set;
	RowJson *keys;
	RowJson *outputs;
	const char *callers_zone;
	bool skips_purged;
	int64 npurged;
} Report;

static void
describe_rows(Report *report, const ViewQuery *query)
{
	TupleDesc keys = CreateTemplateTupleDesc(query->nkeys);
	TupleDesc outputs = CreateTemplateTupleDesc(query->noutputs);

	for (int i = 0; i < query->noutputs; i++)
		TupleDescInitEntry(outputs, (AttrNumber) (i + 1), query->outputs[i].name,
						   query->outputs[i].type, -1, 0);
	for (int i = 0; i < query->nkeys; i++)
		TupleDescCopyEntry(keys, (AttrNumber) (i + 1), outputs,
						   (AttrNumber) (query->keys[i].output + 1));
	report->keys = row_json_create(keys);
	report->outputs = row_json_create(outputs);
}

static Datum
as_jsonb(RowJson *json, Datum *values, bool *nulls)
{
	const char *error;

	return JsonbPGetDatum(row_json(json, values, nulls, false, &error));
}

static Datum
as_timestamptz(const ViewQuery *query, EventTime time)
{
	return query->time_type == TIMESTAMPTZOID
			   ? TimestampTzGetDatum(time)
			   : DirectFunctionCall1(timestamp_timestamptz, TimestampGetDatum(time));
}

static void
add_row(Report *report, const ResultRow *stored, const ResultRow *computed)
{
	const ViewQuery *query = report->repair.query;
	const ResultRow *row = stored ? stored : computed;
	KeyValues key = key_of_row(query, row);
	Datum values[] = {as_timestamptz(query, row->start), as_timestamptz(query, row->end),
					  as_jsonb(report->keys, key.values, key.nulls),
					  stored ? as_jsonb(report->outputs, stored->values, stored->nulls) : 0,
					  computed ? as_jsonb(report->outputs, computed->values, computed->nulls) : 0};
	bool nulls[] = {false, false, false, stored == NULL, computed == NULL};

	tuplestore_putvalues(report->set->setResult, report->set->setDesc, values, nulls);
}

/* A window that raises has no row. */
static void
report_difference(void *arg, const Difference *difference)
{
	Report *report = arg;
	const ResultRow *computed = difference->error ? NULL : difference->computed;

	if (difference->stored == NULL && computed == NULL)
		return;
	if (report->skips_purged && may_be_purged(&report->repair.loss, difference))
		report->npurged++;
	else
	{
		int level = NewGUCNestLevel();

		set_local_option("TimeZone", report->callers_zone);
		add_row(report, difference->stored, computed);
		AtEOXact_GUC(false, level);
	}
}

/* Purged windows are listed only for a caller who gives a time to start from. */
void
view_verify(const View *view, Scope scope, ReturnSetInfo *set)
{
	Report report = {.set = set,
					 .callers_zone = pstrdup(GetConfigOption("TimeZone", false, false)),
					 .skips_purged = scope.since == TIME_MIN};
	Repair *repair = &report.repair;

	repair_begin(repair, view);
	check_recomputable(view, repair->query, "verify");
	check_order_is_irrelevant(view, "Compare it with a query that orders the rows yourself.");
	recompute_closed(repair, scope_within_parent(repair, scope), false);
	describe_rows(&report, repair->query);
	comparison_run(&repair->comparison, report_difference, &report);
	if (report.npurged > 0)
		ereport(NOTICE,
				errmsg_plural("passing over %lld result row whose source rows were purged",
							  "passing over %lld result rows whose source rows were purged",
							  report.npurged, (long long) report.npurged),
				errhint("Give a time for \"since\" to list such rows too."));
	repair_end(repair);
}

void
view_recompute(const View *view, TimeSpan span, List *keys, Tuplestorestate *rows)
{
	Repair repair;

	repair_begin(&repair, view);
	check_recomputable(view, repair.query, "recompute");
	(void) engine_recompute(
		&(Recomputation){.view = view,
						 .query = repair.query,
						 .progress = repair.progress,
						 .span = span,
						 .keys = keys,
						 .output = tuplestore_output(view, repair.query, rows)});
	repair_end(&repair);
}
