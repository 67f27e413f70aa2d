/*
 * kept.c
 *		The tables that drop_view(keep_results => true) leaves, and what is known of their view.
 *
 * Result rows do not show which of them were closed. So the drop adds a "mark" to the comment of
 * the quarantine table, where it lasts through a dump and goes with the table. The mark is only a
 * refinement: release 1.0 left none, and then every fired window counts as closed.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "ddl/kept.h"
#include "ddl/reach.h"
#include "ddl/relations.h"
#include "ddl/reshape.h"
#include "engine/engine.h"
#include "query/statement.h"
#include "sink/leaves.h"
#include "sink/quarantine.h"
#include "util/sql.h"
#include "util/string_list.h"
#include "worker/warnings.h"

#define MARK_PREFIX "\nIts view was dropped. To resume, create_view() reads: "

/* So many of the newest windows are compared with those of the new query. */
#define CHECKED_WINDOWS 1000

/* A hash that is not known is zero. */
typedef struct Mark
{
	EventTime closed_until;
	EventTime lost_until;
	EventTime oldest_time;
	EventTime open_from;
	int64 has_missed_rows;
	int64 window;		   /* a hash of its arguments */
	int64 time_columns[2]; /* of the columns that the time reads: by name, and by number */
	int64 key_columns[2];
	char *time_zone;
} Mark;

typedef struct WindowCheck
{
	WindowSpec *spec;
	bool all_fit;
} WindowCheck;

static int64
window_hash(const ViewQuery *query)
{
	const WindowSpec *spec = &query->window;
	const char *zone = spec->starts.zone.tz ? pg_get_timezone_name(spec->starts.zone.tz) : "";
	int64 numbers[] = {spec->kind,
					   query->time_kind,
					   spec->size.months,
					   spec->size.micros,
					   spec->starts.step.months,
					   spec->starts.step.micros,
					   spec->starts.origin.months,
					   spec->starts.origin.micros,
					   spec->steps.step.months,
					   spec->steps.step.micros,
					   spec->count_size,
					   spec->count_every,
					   spec->starts.truncates,
					   spec->clock_micros,
					   query_constant_gap(query)};
	uint32 hash = hash_combine(hash_bytes((const unsigned char *) numbers, sizeof(numbers)),
							   hash_bytes((const unsigned char *) zone, (int) strlen(zone)));

	return (int64) hash + 1;
}

/* Either hash identifies the columns: one outlasts a dump, and the other a rename. */
static void
hash_columns(const ViewQuery *query, Expr *expression, int64 *hashes)
{
	ListCell *cell;

	foreach(cell, pull_var_clause((Node *) expression, 0))
	{
		const InputColumn *input = &query->inputs[lfirst_node(Var, cell)->varattno - 1];

		hashes[0] += hash_bytes((const unsigned char *) input->name, (int) strlen(input->name));
		hashes[1] += murmurhash32(input->attnum);
	}
}

static void
describe_query(const ViewQuery *query, Mark *mark)
{
	mark->window = window_hash(query);
	hash_columns(query, query->time, mark->time_columns);
	for (int i = 0; i < query->nkeys; i++)
		hash_columns(query, query->keys[i].expression, mark->key_columns);
}

#define NUMBERS_OF(mark) \
	{ \
		&(mark)->closed_until, &(mark)->lost_until, &(mark)->oldest_time, &(mark)->open_from, \
			&(mark)->has_missed_rows, &(mark)->window, &(mark)->time_columns[0], \
			&(mark)->time_columns[1], &(mark)->key_columns[0], &(mark)->key_columns[1] \
	}

/* Returns the comment without its mark. A mark that is absent or damaged reads as zeros. */
static char *
read_comment(Oid quarantine, Mark *mark)
{
	char *comment = GetComment(quarantine, RelationRelationId, 0);
	char *next = comment ? strstr(comment, MARK_PREFIX) : NULL;
	int64 *fields[] = NUMBERS_OF(mark);

	*mark = (Mark){0};
	if (next == NULL)
		return comment ? comment : "";
	*next = '\0';
	next += strlen(MARK_PREFIX);
	for (int i = 0; i < (int) lengthof(fields); i++)
		*fields[i] = strtoi64(next, &next, 10);
	next += strspn(next, " ");
	next[strcspn(next, " \n")] = '\0';
	mark->time_zone = *next != '\0' && pg_tzset(next) != NULL ? next : NULL;
	return comment;
}

typedef struct Marking
{
	const View *view;
	Mark mark;
} Marking;

static void
describe_stored_query(void *arg)
{
	Marking *marking = arg;
	ViewQuery *query = query_load(marking->view);

	describe_query(query, &marking->mark);
	marking->mark.open_from = engine_open_windows_from(marking->view, query);
}

/* The mark ends with this, since a result that was renamed has a quarantine of another name. */
static char *
mark_ending(Oid result)
{
	return psprintf(" for %s", qualified_name(result));
}

void
kept_tables_mark(const View *view)
{
	Progress *progress = progress_read(view->id, SnapshotSelf);
	Marking marking = {view};
	const int64 *fields[] = NUMBERS_OF(&marking.mark);
	StringInfo comment = makeStringInfo();

	if (progress == NULL || get_rel_name(view->quarantine) == NULL ||
		get_rel_name(view->result) == NULL)
		return;
	marking.mark = (Mark){progress->counters.closed_until, progress_lost_until(&progress->counters),
						  progress->counters.oldest_time, TIME_MAX, view_has_missed_rows(view)};

	/* A view must be dropped even if its definition is lost or cannot be read. */
	if (get_rel_name(view->definition) != NULL)
	{
		SavedIdentity saved = view_become_owner(view);

		PushActiveSnapshot(GetTransactionSnapshot());
		(void) run_catching(describe_stored_query, &marking, error_is_no_interruption);
		PopActiveSnapshot();
		restore_identity(saved);
	}
	LockRelationOid(view->quarantine, ShareUpdateExclusiveLock);
	appendStringInfo(comment, "%s" MARK_PREFIX, read_comment(view->quarantine, &(Mark){0}));
	for (int i = 0; i < (int) lengthof(fields); i++)
		appendStringInfo(comment, "%lld ", (long long) *fields[i]);
	appendStringInfo(comment, "%s%s", view->time_zone, mark_ending(view->result));
	CreateComments(view->quarantine, RelationRelationId, 0, comment->data);
	CommandCounterIncrement();
}

void
kept_tables_unmark(const View *view)
{
	CreateComments(view->quarantine, RelationRelationId, 0,
				   read_comment(view->quarantine, &(Mark){0}));
	CommandCounterIncrement();
}

/* False if there is none. The fields that a mark lacks are zero. */
static bool
read_mark(const View *kept, Mark *mark)
{
	*mark = (Mark){0};
	if (OidIsValid(kept->quarantine))
		(void) read_comment(kept->quarantine, mark);
	return mark->lost_until != 0 || mark->oldest_time != 0;
}

static bool
is_table_with(Oid relation, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		if (get_attnum(relation, lfirst(cell)) == InvalidAttrNumber)
			return false;
	}
	return (get_rel_relkind(relation) == RELKIND_RELATION || result_is_partitioned(relation)) &&
		   get_rel_persistence(relation) == RELPERSISTENCE_PERMANENT;
}

bool
is_kept_result(Oid relation)
{
	return is_table_with(relation, list_make5("window_start", "window_end", "window_time",
											  "is_partial", "emitted_at"));
}

static void
check_table_owner(Oid table)
{
	if (!has_privs_of_role(GetUserId(), relation_owner(table)))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(table));
}

static Oid
find_quarantine(const View *kept)
{
	Oid table = get_relname_relid(psprintf("%s" QUARANTINE_SUFFIX, kept->name),
								  get_rel_namespace(kept->result));
	const char *ending = quote_literal_cstr(mark_ending(kept->result));

	if (OidIsValid(table))
		return table;
	PushActiveSnapshot(GetTransactionSnapshot());
	table = (Oid) statement_value(psprintf(
		"SELECT c.oid::bigint FROM pg_description JOIN pg_class c ON c.oid = objoid "
		"WHERE classoid = 'pg_class'::regclass AND relowner = %1$u AND strpos(description, %2$s) > 0 "
		"AND right(description, length(%3$s)) = %3$s ORDER BY 1",
		kept->owner, quote_literal_cstr(MARK_PREFIX), ending));
	PopActiveSnapshot();
	return table;
}

static Oid
lock_quarantine(const View *kept)
{
	Oid table = find_quarantine(kept);
	const char *name = get_rel_name(table);

	if (!OidIsValid(table))
		return InvalidOid;
	check_table_owner(table);
	LockRelationOid(table, AccessExclusiveLock);
	if (relation_owner(table) != kept->owner || view_of_relation(table) != NULL ||
		result_is_partitioned(table) ||
		!is_table_with(
			table, list_make5("quarantine_id", "reason", "event_time", "watermark", "source_row")))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("relation \"%s\" is not the quarantine table of \"%s\"", name, kept->name),
				errdetail("It has other columns or another owner, or belongs to another view."),
				errhint("Rename or drop it."));
	return table;
}

/* Such a view takes each insert for a new row, also that of a window which is written again. */
void
kept_tables_check_no_readers(const View *kept)
{
	List *readers = views_of_streams(view_list_current(), list_make1_oid(kept->result));

	if (readers != NIL)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("view \"%s\" reads \"%s\" as an ordinary table",
					   ((View *) linitial(readers))->name, kept->name),
				errhint("Drop that view with keep_results => true first, and create it again "
						"with or_replace => true afterwards."));
}

View *
kept_tables_lock(Oid result)
{
	View *kept = palloc0(sizeof(View));
	Mark mark;

	/* First so that a stranger gets no lock, and again since the owner may have changed. */
	check_table_owner(result);
	LockRelationOid(result, AccessExclusiveLock);
	if (!is_kept_result(result) || view_of_relation(result) != NULL)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("the view's table was changed concurrently"), errhint("Try again."));
	check_table_owner(result);
	*kept = (View){.result = result, .name = get_rel_name(result), .owner = relation_owner(result)};
	kept->quarantine = lock_quarantine(kept);
	(void) read_mark(kept, &mark);
	kept->time_zone = mark.time_zone;
	kept_tables_check_no_readers(kept);
	return kept;
}

static void
check_window(void *arg, Datum *values, bool *nulls)
{
	WindowCheck *check = arg;
	EventTime start = DatumGetTimestamp(values[0]);
	EventTime end = DatumGetTimestamp(values[1]);
	Window window = {.start = TIME_MAX};

	if (end > check->spec->min_time && end <= check->spec->max_time)
		window = window_first_ending_after(check->spec, end - 1);
	while (window.start < start && window.lowest_end <= end)
		window = window_following(check->spec, &window);
	check->all_fit &= window.start == start && window.end == end;
}

static bool
same_columns(const int64 *old, const int64 *new)
{
	return old[0] == new[0] || old[1] == new[1];
}

static bool
has_window(const View *kept, ViewQuery *query, const Mark *old, const Mark *new)
{
	WindowCheck check = {&query->window, true};

	if (get_atttype(kept->result, get_attnum(kept->result, "window_end")) != query->time_type)
		return false;
	if (old->window != 0)
		return old->window == new->window &&same_columns(old->time_columns, new->time_columns);

	/* Tables without a mark are from release 1.0, which had no rolling windows. */
	if (window_is_rolling(&query->window))
		return false;
	if (window_is_aligned(&query->window))
		statement_fetch(psprintf("SELECT DISTINCT window_start::%1$s, window_end::%1$s FROM %2$s "
								 "ORDER BY 1 DESC, 2 DESC LIMIT %3$d",
								 format_type_be(query->time_type), qualified_name(kept->result),
								 CHECKED_WINDOWS),
						NULL, check_window, &check);
	return check.all_fit;
}

const char *
kept_tables_mismatch(const View *kept, ViewQuery *query)
{
	List *stored = stored_identity(kept->result).columns;
	List *wanted = identity_names(query);
	Mark new = {0};
	Mark old;
	ListCell *cell;

	(void) read_mark(kept, &old);
	describe_query(query, &new);
	if (!has_window(kept, query, &old, &new))
		return "window";
	if (old.window != 0 && !same_columns(old.key_columns, new.key_columns))
		return "keys";
	foreach(cell, wanted)
	{
		if (!string_list_has(stored, lfirst(cell)))
			return "keys";
	}
	return list_length(stored) == list_length(wanted) ? NULL : "keys";
}

static void
count_entries(void *counters, Datum *values, bool *nulls)
{
	for (int i = 0; i < NUM_REASONS; i++)
		((ProgressCounters *) counters)->quarantined[i] = DatumGetInt64(values[i]);
}

/* The counters also number the entries, so those that were removed must count: as late ones. */
static void
count_quarantine(const View *kept, ProgressCounters *counters)
{
	StringInfo counts = makeStringInfo();
	int64 last_id =
		statement_value(psprintf("SELECT coalesce(max(quarantine_id), 0)::bigint FROM %s",
								 qualified_name(kept->quarantine)));

	for (int i = 0; i < NUM_REASONS; i++)
		appendStringInfo(counts, "%scount(*) FILTER (WHERE reason = '%s')", i > 0 ? ", " : "",
						 quarantine_reason_name(i));
	statement_fetch(psprintf("SELECT %s FROM %s", counts->data, qualified_name(kept->quarantine)),
					NULL, count_entries, counters);
	counters->quarantined[REASON_LATE] += Max(last_id - quarantine_last_id(counters), 0);
}

/*
 * A mark on a table without results may have come with a dump of the schema alone. And a stream
 * that was ended for good begins again, or the new view would take every row for late.
 */
ProgressCounters
kept_tables_progress(const View *kept)
{
	ProgressCounters counters = {.closed_until = result_fired_until(kept->result, TIME_MAX),
								 .first_start = TIME_MIN,
								 .removed_until = TIME_MIN,
								 .lost_until = TIME_MIN,
								 .oldest_time = TIME_MIN};
	Mark mark;

	if (counters.closed_until != TIME_MIN && read_mark(kept, &mark))
	{
		if (mark.closed_until != TIME_MAX)
			counters.closed_until = mark.closed_until;
		counters.lost_until = Min(mark.lost_until, counters.closed_until);
		counters.oldest_time = mark.oldest_time;
	}
	if (OidIsValid(kept->quarantine))
		count_quarantine(kept, &counters);
	return counters;
}

bool
kept_tables_lack_rows(const View *kept)
{
	Mark mark;

	return read_mark(kept, &mark) && mark.has_missed_rows;
}

EventTime
kept_tables_open_from(const View *kept)
{
	Mark mark;

	return read_mark(kept, &mark) ? mark.open_from : TIME_MAX;
}
