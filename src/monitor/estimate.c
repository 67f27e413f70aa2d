/*
 * estimate.c
 *		The size of a view that does not exist yet.
 *
 * The sizes of keys and panes come from the engine's own layout. Their numbers assume that the rows
 * of every key arrive at random, at the same rate.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "monitor/estimate.h"

/* State swells and shrinks as windows open and close, so it is sampled across one period. */
#define PHASES 240

/* Rough figures for the store and the aggregates. sql/estimate.sql checks them on real views. */
#define INDEX_BYTES_PER_KEY 11
#define PANES_PER_CACHED_STATE 4
#define MAX_UNCACHED_PANES 8
#define EXACT_ALLOCATION 128
#define ALLOCATION_SLACK 1.1
#define OPAQUE_STATE_BYTES 1024

/* The view, and the stream that it is assumed to read. */
typedef struct Model
{
	const View *view;
	const ViewQuery *query;
	const StateLayout *layout;
	double keys;
	double rate; /* rows of one key in a microsecond; infinite if not given */
	double hold; /* microseconds from a window's end to its closing */
} Model;

/* What one key is expected to hold at some moment. */
typedef struct Holding
{
	double present; /* the chance that it holds anything */
	double panes;
	double rows;
	double panes_per_window;
} Holding;

/* As SizeEstimate, but the panes and the results are those of one key. */
typedef struct Estimate
{
	double panes;
	double bytes;
	double peak_bytes;
	double results; /* in a microsecond */
} Estimate;

static double
chance_of_row(const Model *model, double micros)
{
	return micros > 0 ? -expm1(-model->rate * micros) : 0;
}

static double
value_width(const Model *model, Node *value)
{
	const ViewQuery *query = model->query;
	int input = IsA(value, Var) ? ((Var *) value)->varattno - 1 : query->nstream_inputs;
	int width = input < query->nstream_inputs
					? get_attavgwidth(model->view->stream, query->inputs[input].attnum)
					: 0;

	if (width <= 0)
		width = get_typavgwidth(exprType(value), exprTypmod(value));
	return width + (get_typlen(exprType(value)) > 0);
}

static double
allocated(double size)
{
	return size > EXACT_ALLOCATION ? size * ALLOCATION_SLACK : size;
}

/* What an aggregate holds outside the panes. All the values of a DISTINCT are taken to differ. */
static double
blob_bytes(const Model *model, const Aggregate *aggregate, const Holding *holding)
{
	const Aggref *aggref = aggregate->aggref;
	double row_bytes = 0;
	ListCell *cell;

	if (!aggregate->kernel->keeps_rows)
	{
		if (aggregate->kernel->keeps_value)
			return holding->panes *
				   (sizeof(Blob) +
					value_width(model, (Node *) linitial_node(TargetEntry, aggref->args)->expr));
		if (aggregate->kernel->settle == NULL)
			return 0;
		return holding->panes * (sizeof(Blob) + (aggref->aggtranstype == INTERNALOID
													 ? OPAQUE_STATE_BYTES
													 : get_typavgwidth(aggref->aggtranstype, -1)));
	}
	foreach(cell, aggref->args)
		row_bytes += value_width(model, (Node *) lfirst_node(TargetEntry, cell)->expr);
	return holding->panes * sizeof(Blob) + holding->rows * Max(row_bytes, 1) * ALLOCATION_SLACK;
}

static double
state_bytes(const Model *model, const Holding *holding)
{
	const ViewQuery *query = model->query;
	const StateLayout *layout = model->layout;
	double key_width = 0;
	double record;
	double bytes;

	if (holding->present <= 0)
		return 0;
	for (int i = 0; i < query->nkeys; i++)
		key_width += value_width(model, (Node *) query->keys[i].expression);
	record = (double) key_stored_size(layout->keys.form, (uint32) key_width) +
			 layout->key_fields_size + holding->panes / holding->present * layout->pane_size;
	bytes = holding->present * (INDEX_BYTES_PER_KEY + allocated(record));
	if (holding->panes_per_window > MAX_UNCACHED_PANES)
		bytes +=
			holding->present * allocated((holding->panes_per_window / PANES_PER_CACHED_STATE + 2) *
										 layout->aggregates->state_size);
	for (int i = 0; i < layout->aggregates->naggregates; i++)
		bytes += blob_bytes(model, &layout->aggregates->aggregates[i], holding);
	return model->keys * bytes;
}

static double
mean_length(Length length)
{
	return length.months * (DAYS_PER_YEAR / MONTHS_PER_YEAR * USECS_PER_DAY) +
		   (double) length.micros;
}

static Estimate
estimate_aligned(const Model *model)
{
	const WindowSpec *spec = &model->query->window;
	double size = mean_length(spec->size);
	double period = mean_length(spec->starts.step);
	double step = spec->kind == WINDOW_CUMULATE ? mean_length(spec->steps.step) : period;
	double slice = spec->kind == WINDOW_HOP && fmod(size, step) != 0 ? step / 2 : step;
	Estimate estimate = {0};

	for (int phase = 0; phase < PHASES; phase++)
	{
		/* The newest time, and the time since the start of the oldest window that is not closed. */
		double now = period * (phase + 0.5) / PHASES;
		double held = now - period * (floor((now - model->hold - size) / period) + 1);
		Holding holding = {.present = chance_of_row(model, held),
						   .panes = floor(held / slice) * chance_of_row(model, slice) +
									chance_of_row(model, fmod(held, slice)),
						   .rows = model->rate * held,
						   .panes_per_window = spec->kind == WINDOW_HOP
												   ? size / slice * chance_of_row(model, slice)
												   : 0};
		double bytes = state_bytes(model, &holding);

		estimate.panes += holding.panes / PHASES;
		estimate.bytes += bytes / PHASES;
		estimate.peak_bytes = Max(estimate.peak_bytes, bytes);
		estimate.results +=
			chance_of_row(model, spec->kind == WINDOW_CUMULATE ? ceil(now / step) * step : size) /
			step / PHASES;
	}
	return estimate;
}

static Estimate
steady_estimate(const Model *model, const Holding *holding, double results)
{
	double bytes = state_bytes(model, holding);

	return (Estimate){holding->panes, bytes, bytes, results};
}

static Estimate
estimate_rolling(const Model *model)
{
	double size = mean_length(model->query->window.size);
	double rows = model->rate * (size + model->hold);

	if (isinf(model->rate))
		return (Estimate){NAN, NAN, NAN, NAN};
	return steady_estimate(
		model, &(Holding){chance_of_row(model, size + model->hold), rows, rows, model->rate * size},
		model->rate);
}

static Estimate
estimate_sessions(const Model *model)
{
	const ViewQuery *query = model->query;
	const Const *constant = (const Const *) query->gap;
	double split = mean_length(query->window.size);
	double gap;
	double starts;
	Holding holding = {0};

	if (!IsA(constant, Const))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot estimate sessions whose gap depends on the row"),
				errhint("Put a typical gap in its place."));
	if (isinf(model->rate))
		return steady_estimate(model, &(Holding){1, 1, NAN, 0}, NAN);

	/* A row starts a session if its key had none in the gap before it. */
	gap = (double) session_gap(DatumGetIntervalP(constant->constvalue));
	starts =
		model->rate * exp(-model->rate * gap) + (split > 0 ? chance_of_row(model, gap) / split : 0);
	starts = Min(starts, model->rate);
	holding.present = chance_of_row(model, gap + model->hold);
	holding.panes = chance_of_row(model, gap) + starts * model->hold;
	holding.rows = holding.panes * model->rate / starts;
	return steady_estimate(model, &holding, starts);
}

static Estimate
estimate_numbered(const Model *model)
{
	const WindowSpec *spec = &model->query->window;
	double size = (double) spec->count_size;
	double every = (double) spec->count_every;
	double pane_rows = DatumGetFloat8(
		DirectFunctionCall1(i8tod, DirectFunctionCall2(int8gcd, Int64GetDatum(spec->count_size),
													   Int64GetDatum(spec->count_every))));
	double rows = size - every / 2;
	double panes = ceil(rows / pane_rows);

	if (spec->kind == WINDOW_GLOBAL)
		return steady_estimate(model, &(Holding){1, 1, NAN, 0}, NAN);
	return steady_estimate(model, &(Holding){1, panes, rows, size > every ? panes : 0},
						   model->rate / every);
}

static double
results_per_hour(const Model *model, double results)
{
	const ViewQuery *query = model->query;
	const WindowSpec *spec = &query->window;
	double total = results * model->keys * USECS_PER_HOUR;

	if (query->limit == OPTION_OFF)
		return total;
	return Min(total, (double) query->limit * USECS_PER_HOUR /
						  mean_length(spec->kind == WINDOW_CUMULATE ? spec->steps.step
																	: spec->starts.step));
}

SizeEstimate
estimate_size(const View *view, const ViewQuery *query, const StateLayout *layout, double keys,
			  double rows_per_second)
{
	Model model = {.view = view,
				   .query = query,
				   .layout = layout,
				   .keys = keys,
				   .rate = rows_per_second / USECS_PER_SEC / keys,
				   .hold =
					   (double) (view->options.watermark_delay + view->options.allowed_lateness)};
	Estimate estimate = window_is_aligned(&query->window)	 ? estimate_aligned(&model)
						: window_is_rolling(&query->window)	 ? estimate_rolling(&model)
						: window_is_numbered(&query->window) ? estimate_numbered(&model)
															 : estimate_sessions(&model);

	return (SizeEstimate){estimate.panes * keys, estimate.bytes, estimate.peak_bytes,
						  results_per_hour(&model, estimate.results)};
}
