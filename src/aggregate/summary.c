/*
 * summary.c
 *		Folds the sum or mean, the minimum and the maximum of one integer column in a single pass.
 *
 * These are asked for together more often than not, and each alone spends most of its time finding
 * the state and the value. They keep their own kernels and states: only adding rows is shared.
 */
#include "postgres.h"

#include "utils/fmgroids.h"

#include "aggregate/kernels.h"

/* Offsets in a state. Zero stands for what the set lacks, since a state begins with its marks. */
struct IntegerSummary
{
	const Column *column;
	int min;
	int max;
	int sum;
	int sum_count; /* of the values in the sum */
	int rows;	   /* count(*) */
	int seen[3];   /* the minimum's, the maximum's and the sum's, which are set together */
};

/* Without a column, any will do. */
static Aggregate *
find_member(AggregateSet *set, Oid function, const Column *column)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		Aggregate *aggregate = &set->aggregates[i];

		if (is_scalar_kernel(aggregate->kernel) && aggregate->aggref->aggfnoid == function &&
			aggregate->filter == NULL && (column == NULL || aggregate->args[0] == column))
			return aggregate;
	}
	return NULL;
}

static int
enlist(Aggregate *member)
{
	member->is_summarized = true;
	return member->offset;
}

/* Call it whenever the set has been laid out. Returns NULL if it has no such aggregates. */
IntegerSummary *
summary_create(AggregateSet *set)
{
	Aggregate *min = find_member(set, F_MIN_INT4, NULL);
	Aggregate *max = min ? find_member(set, F_MAX_INT4, min->args[0]) : NULL;
	Aggregate *sum;
	Aggregate *rows = find_member(set, F_COUNT_, NULL);
	IntegerSummary *summary;

	if (max == NULL)
		return NULL;
	summary = palloc(sizeof(IntegerSummary));
	*summary = (IntegerSummary){.column = min->args[0],
								.min = enlist(min),
								.max = enlist(max),
								.rows = rows ? enlist(rows) : 0,
								.seen = {min->seen_offset, max->seen_offset, max->seen_offset}};
	sum = find_member(set, F_SUM_INT4, summary->column);
	if (sum == NULL)
		sum = find_member(set, F_AVG_INT4, summary->column);
	if (sum != NULL && sum->kernel->needs_seen)
	{
		summary->sum = enlist(sum);
		summary->seen[2] = sum->seen_offset;
	}
	else if (sum != NULL)
	{
		summary->sum = enlist(sum) + (int) offsetof(IntegerAverage, sum);
		summary->sum_count = sum->offset + (int) offsetof(IntegerAverage, count);
	}
	return summary;
}

/* Returns false, and leaves the rows to each kernel, if the column may have nulls. */
bool
summary_add(const IntegerSummary *summary, char *const *states, const uint32 *rows, int count)
{
	const IntegerSummary at = *summary; /* stores to states cannot alias this */
	const Datum *values = at.column->values;

	if (at.column->has_nulls)
		return false;
	for (int i = 0; i < count; i++)
	{
		char *state = states[i];
		int32 value = DatumGetInt32(values[rows[i]]);
		int32 *min = (int32 *) (state + at.min);
		int32 *max = (int32 *) (state + at.max);

		if (unlikely(!state[at.seen[0]]))
		{
			for (int j = 0; j < (int) lengthof(at.seen); j++)
				state[summary->seen[j]] = true;
			*min = *max = value;
		}
		*min = Min(*min, value);
		*max = Max(*max, value);
		if (at.sum != 0)
			*(int64 *) (state + at.sum) += value;
		if (at.sum_count != 0)
			++*(int64 *) (state + at.sum_count);
		if (at.rows != 0)
			++*(int64 *) (state + at.rows);
	}
	return true;
}
