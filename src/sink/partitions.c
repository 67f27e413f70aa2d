/*
 * partitions.c
 *		Adds partitions to a result table.
 *
 * CREATE TABLE ... PARTITION OF would lock out the result's readers. So a partition is made as a
 * table of its own and then attached, which takes only SHARE UPDATE EXCLUSIVE on the result.
 * Attaching gives it the result's indexes, row triggers and foreign keys.
 *
 * A partition is storage that the view makes for itself, like a TOAST table. So its owner needs no
 * right to create tables, default privileges do not apply to it, and no event trigger fires.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/twophase.h"
#include "access/xact.h"
#include "catalog/heap.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/toasting.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_utilcmd.h"
#include "parser/parser.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "query/statement.h"
#include "sink/partitions.h"
#include "sink/result_leaf.h"
#include "util/heartbeat.h"
#include "util/sql.h"

/* Besides its indexes, a new partition locks itself, its TOAST table and that table's index. */
#define LOCKS_PER_PARTITION 3

/* New partitions may fill this share of the server's lock table. */
#define LOCK_TABLE_SHARE 2

/* As a part of another statement, for which no event trigger fires. */
static void
run_subcommand(Node *statement, const char *sql)
{
	PlannedStmt *planned = makeNode(PlannedStmt);

	planned->commandType = CMD_UTILITY;
	planned->utilityStmt = statement;
	planned->stmt_location = -1;
	ProcessUtility(planned, sql, false, PROCESS_UTILITY_SUBCOMMAND, NULL, NULL, None_Receiver,
				   NULL);
	CommandCounterIncrement();
}

static void
alter_table(Oid table, const char *action)
{
	const char *sql = psprintf("ALTER TABLE %s %s", qualified_name(table), action);

	run_subcommand(linitial_node(RawStmt, raw_parser(sql, RAW_PARSE_DEFAULT))->stmt, sql);
}

/* The period of the grid that holds the time. Those near the ends of time have no outer bound. */
static TimeSpan
period_of(Grid *grid, EventTime time)
{
	int64 margin = 2 * length_upper_bound(grid->step) + 2 * MAX_JUMP;
	EventTime inner = Min(Max(time, MIN_TIMESTAMP + margin), END_TIMESTAMP - margin);
	TimeSpan period = {grid_floor(grid, inner), grid_next(grid, inner)};

	if (time < period.from)
		return (TimeSpan){TIME_MIN, period.from};
	return time < period.until ? period : (TimeSpan){period.until, TIME_MAX};
}

/* Such as sales_p20240131, by the clock of the partitions. */
static char *
choose_name(Relation result, Grid *grid, EventTime from)
{
	const char *label = "p_earliest";
	struct pg_tm date;
	fsec_t fraction;

	if (from != TIME_MIN &&
		timestamp2tm(zone_reading(&grid->zone, from), NULL, &date, &fraction, NULL, NULL) == 0)
	{
		label = psprintf("p%04d%02d%02d%s", date.tm_year > 0 ? date.tm_year : 1 - date.tm_year,
						 date.tm_mon, date.tm_mday, date.tm_year > 0 ? "" : "bc");
		if (grid->step.micros % USECS_PER_DAY != 0)
			label = psprintf("%s_%02d%02d%02d", label, date.tm_hour, date.tm_min, date.tm_sec);
	}
	for (int i = 1;; i++)
	{
		char *name = makeObjectName(RelationGetRelationName(result), NULL,
									i == 1 ? label : psprintf("%s_%d", label, i));
		Oid schema = RelationGetNamespace(result);

		if (!OidIsValid(get_relname_relid(name, schema)) &&
			!SearchSysCacheExists2(TYPENAMENSP, CStringGetDatum(name), ObjectIdGetDatum(schema)))
			return name;
	}
}

/* A partitioned table can have no storage parameters, so a partition takes the previous one's. */
static Datum
storage_parameters(Oid result, EventTime from)
{
	Leaf previous = {InvalidOid, {from, from}};
	HeapTuple tuple;
	bool isnull = true;
	Datum parameters;

	while (!OidIsValid(previous.table) && previous.starts.from != TIME_MIN)
		previous = leaf_at(result, previous.starts.from - 1);
	tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(previous.table));
	parameters = tuple ? SysCacheGetAttr(RELOID, tuple, Anum_pg_class_reloptions, &isnull) : 0;
	return isnull ? (Datum) 0 : parameters;
}

/* Dropped columns are copied too, so that the result's rows need no conversion. */
static Oid
create_bare_table(Relation result, const char *name, Datum parameters)
{
	Form_pg_class form = RelationGetForm(result);
	TupleDesc columns = CreateTupleDescCopy(RelationGetDescr(result));
	Oid method = OidIsValid(form->relam) ? form->relam
										 : get_table_am_oid(default_table_access_method, false);
	Oid table;

	for (int i = 0; i < columns->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(columns, i);

		column->attgenerated = TupleDescAttr(RelationGetDescr(result), i)->attgenerated;
		column->attislocal = true;
		column->attinhcount = 0;
	}
	table = heap_create_with_catalog(
		name, form->relnamespace, form->reltablespace, InvalidOid, InvalidOid, InvalidOid,
		form->relowner, method, columns, NIL, RELKIND_RELATION, form->relpersistence, false, false,
		ONCOMMIT_NOOP, parameters, false, false, true, InvalidOid, NULL);
	CommandCounterIncrement();
	NewRelationCreateToastTable(table, (Datum) 0);
	return table;
}

/* Row security without a policy keeps out the roles that may read all tables. */
static void
copy_constraints(Relation result, Oid table)
{
	RangeVar *name =
		makeRangeVar(get_namespace_name(get_rel_namespace(table)), get_rel_name(table), -1);
	TableLikeClause *like = makeNode(TableLikeClause);
	StringInfo actions = makeStringInfo();
	ListCell *cell;

	like->relationOid = RelationGetRelid(result);
	like->options =
		CREATE_TABLE_LIKE_CONSTRAINTS | CREATE_TABLE_LIKE_DEFAULTS | CREATE_TABLE_LIKE_GENERATED;
	foreach(cell, expandTableLikeClause(name, like))
		run_subcommand(lfirst(cell), "");
	for (int i = 0; i < RelationGetNumberOfAttributes(result); i++)
	{
		Form_pg_attribute column = TupleDescAttr(RelationGetDescr(result), i);

		if (column->attnotnull)
			appendStringInfo(actions, ", ALTER %s SET NOT NULL",
							 quote_identifier(NameStr(column->attname)));
	}
	if (RelationGetForm(result)->relrowsecurity)
		appendStringInfoString(actions, ", ENABLE ROW LEVEL SECURITY");
	if (actions->len > 0)
		alter_table(table, actions->data + 1);
}

/* The result's replica identity, as ALTER TABLE takes it for the partition. */
static const char *
replica_identity(Relation result, Relation partition)
{
	ListCell *cell;

	if (RelationGetForm(result)->relreplident == REPLICA_IDENTITY_FULL)
		return "FULL";
	if (RelationGetForm(result)->relreplident == REPLICA_IDENTITY_DEFAULT)
		return "DEFAULT";
	foreach(cell, RelationGetIndexList(result))
	{
		Oid index = get_index_isreplident(lfirst_oid(cell))
						? index_get_partition(partition, lfirst_oid(cell))
						: InvalidOid;

		if (OidIsValid(index))
			return psprintf("USING INDEX %s", quote_identifier(get_rel_name(index)));
	}
	return "NOTHING";
}

static void
copy_replica_identity(Oid result, Oid partition)
{
	Relation parent = table_open(result, NoLock);
	Relation child = table_open(partition, AccessExclusiveLock);
	const char *identity = replica_identity(parent, child);

	table_close(child, NoLock);
	table_close(parent, NoLock);
	alter_table(partition, psprintf("REPLICA IDENTITY %s", identity));
}

void
partitions_follow_replica_identity(Oid result)
{
	ListCell *cell;

	foreach(cell, result_is_partitioned(result) ? find_inheritance_children(result, NoLock) : NIL)
		copy_replica_identity(result, lfirst_oid(cell));
}

static void
add_partition(Oid result, const ViewQuery *query, TimeSpan starts)
{
	MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "windowstream partition",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Relation parent = table_open(result, NoLock);
	Grid grid = query->partitions;
	Oid table = create_bare_table(parent, choose_name(parent, &grid, starts.from),
								  storage_parameters(result, starts.from));

	copy_constraints(parent, table);
	table_close(parent, NoLock);
	alter_table(
		result,
		psprintf("ATTACH PARTITION %s FOR VALUES FROM (%s) TO (%s)", qualified_name(table),
				 starts.from == TIME_MIN ? "MINVALUE" : time_literal(query->time_type, starts.from),
				 starts.until == TIME_MAX ? "MAXVALUE"
										  : time_literal(query->time_type, starts.until)));
	copy_replica_identity(result, table);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
	heartbeat();
}

/* A List of the TimeSpans that must get a partition. Users' partitions may cut a period short. */
static List *
missing_periods(Oid result, const ViewQuery *query, const SortedTimes *starts)
{
	Grid grid = query->partitions;
	List *missing = NIL;

	for (int64 i = 0; i < starts->count;)
	{
		Leaf leaf = leaf_at(result, starts->times[i]);

		if (!OidIsValid(leaf.table))
		{
			TimeSpan period = period_of(&grid, starts->times[i]);

			leaf.starts.from = Max(leaf.starts.from, period.from);
			leaf.starts.until = Min(leaf.starts.until, period.until);
			missing =
				lappend(missing, memcpy(palloc(sizeof(TimeSpan)), &leaf.starts, sizeof(TimeSpan)));
		}
		i = Max(i + 1, sorted_times_before(starts, leaf.starts.until));
		CHECK_FOR_INTERRUPTS();
	}
	return missing;
}

/* How many partitions a transaction can add without using up the server's locks. */
static int
partitions_per_transaction(Oid result)
{
	Relation table = table_open(result, NoLock);
	int locks = LOCKS_PER_PARTITION + list_length(RelationGetIndexList(table));

	table_close(table, NoLock);
	return (int) Min((int64) max_locks_per_xact * (MaxBackends + max_prepared_xacts) /
						 LOCK_TABLE_SHARE / locks,
					 PG_INT32_MAX);
}

/*
 * A batch cannot be cut short once its windows have fired. So if it needs too many partitions,
 * each takes several periods. That leaves half of the allowance for the batch's next flush.
 */
static int
periods_per_partition(Oid result, int needed, int added)
{
	int allowed = partitions_per_transaction(result) - added;
	int periods = needed <= allowed ? 1 : (needed - 1) / Max(allowed / 2, 1) + 1;

	if (periods > 1)
		ereport(WARNING,
				errmsg("new partitions of \"%s\" each hold up to %d periods of partition_every",
					   get_rel_name(result), periods),
				errdetail("One transaction has too few locks for %d partitions.", added + needed),
				errhint("Use a longer partition_every, or raise max_locks_per_transaction."));
	return periods;
}

void
partitions_provide(Oid result, const ViewQuery *query, const SortedTimes *starts, int *added)
{
	List *missing;
	int periods;

	if (missing_periods(result, query, starts) == NIL)
		return;

	/* Readers pass a request for this lock. Until it is held, a user could attach a partition. */
	LockRelationOid(result, ShareUpdateExclusiveLock);
	leaves_catch_up(result, SnapshotSelf);
	missing = missing_periods(result, query, starts);
	periods = periods_per_partition(result, list_length(missing), *added);
	for (int first = 0, next; first < list_length(missing); first = next)
	{
		TimeSpan span = *(TimeSpan *) list_nth(missing, first);
		EventTime gap_ends = leaf_at(result, span.from).starts.until;

		for (next = first + 1; next < Min(first + periods, list_length(missing)) &&
							   ((TimeSpan *) list_nth(missing, next))->from < gap_ends;
			 next++)
			span.until = ((TimeSpan *) list_nth(missing, next))->until;
		add_partition(result, query, span);
		++*added;
	}
}

void
partitions_prepare(Oid result, const ViewQuery *query, EventTime start)
{
	if (!OidIsValid(leaf_at(result, start).table) && partitions_are_indexed(result, query) &&
		ConditionalLockRelationOid(result, ShareUpdateExclusiveLock))
		partitions_provide(result, query, &(SortedTimes){.times = &start, .count = 1}, &(int){0});
}

bool
partitions_are_indexed(Oid result, const ViewQuery *query)
{
	Relation table = table_open(result, NoLock);
	ResultShape shape;
	ResultIdentity identity;
	Relation index;

	result_shape_init(&shape, table, query);
	identity = result_identity(&shape);
	if ((index = result_try_index(table, &identity)) != NULL)
		index_close(index, NoLock);
	table_close(table, NoLock);
	return index != NULL;
}
