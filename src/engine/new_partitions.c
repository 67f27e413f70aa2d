/*
 * new_partitions.c
 *		Sees to it that readers of a result know a new partition.
 *
 * Attaching a partition does not wait for readers, and a reader that does not know it misses its
 * rows. The live view makes up for that (api/unplanned.c), but a query of the table itself cannot.
 */
#include "postgres.h"

#include "utils/inval.h"

#include "engine/internal.h"
#include "shmem/registry.h"
#include "sink/leaves.h"
#include "sink/partitions.h"

#define NOTICE_DELAY USECS_PER_SEC

/* A window gets its partition while it is open, and so usually well before it has rows. */
static void
prepare_partition(Engine *engine)
{
	const ProgressCounters *counters = engine->counters;
	EventTime start = window_first_time_after(&engine->query->window,
											  Max(counters->newest_time, counters->closed_until));

	if (engine->backfill == NULL && start != TIME_MIN && start <= counters->newest_time)
		partitions_prepare(engine->view->result, engine->query, start);
}

/*
 * A process that is listing the partitions just as one is attached can cache the old list, and
 * would keep it until the next change. So all processes are told again a moment later.
 */
static void
repeat_notice(Engine *engine, TimestampTz now)
{
	uint32 current = leaves_hash(engine->view->result);

	if (engine->owes_partition_notice && now >= engine->partition_notice_at)
	{
		CacheInvalidateRelcacheByRelid(engine->view->result);

		/* Or no subtransaction could start. With no write, a new command would not do this. */
		CommandEndInvalidationMessages();
		engine->owes_partition_notice = false;
	}
	if (current != engine->leaves_hash)
	{
		engine->leaves_hash = current;
		engine->owes_partition_notice = true;
		engine->partition_notice_at = time_add(now, NOTICE_DELAY);
	}
}

void
tend_partitions(Engine *engine)
{
	prepare_partition(engine);
	repeat_notice(engine, clock_now());
}
