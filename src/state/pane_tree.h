/*
 * pane_tree.h
 *		The older panes of a key that has many.
 *
 * A key's record holds its panes in an array, where adding or removing one moves those after it.
 * So when the array is full, its older half goes to a B-tree. A "node" is an array of panes, or of
 * branches to other nodes. Panes keep their numbers, since branches count them:
 *
 *	record		key | fields | pane 150 | pane 151 | ... | tree
 *															|
 *								 end 64 | end 100 | end 150
 *									|		 |		   |
 *					   panes	  0..63	   64..99	100..149
 *
 * A node takes only the memory that its items need, so nodes are split but never merged. The tree
 * exists only in memory: the checkpoint lists a key's panes one after another.
 */
#ifndef WINDOWSTREAM_STATE_PANE_TREE_H
#define WINDOWSTREAM_STATE_PANE_TREE_H

#include "shmem/arena.h"

/* The window model's fields follow the aggregates' states. */
typedef struct Pane
{
	int64 start;
	char state[FLEXIBLE_ARRAY_MEMBER]; /* the first byte holds the marks */
} Pane;

typedef struct Branch
{
	int64 hint; /* what its first pane's start once was */
	ArenaRef node;
	int32 end; /* the number of panes under this branch and those before it in its node */
	uint16 nitems;
	uint8 height; /* zero if the node's items are panes */
	uint8 marks;  /* at least those of the panes under it */
} Branch;

/* What the trees of one bucket share. It is private to a process. */
typedef struct Forest
{
	int pane_size;
	int node_size; /* a node with more items is split */

	/* The node of panes that was found last, since the next pane wanted is usually near. */
	ArenaRef found_root; /* zero after a change to any tree */
	int found_first;
	int found_count;
	char *found_panes;
} Forest;

/* A tree is the branch to its root. All zero, it is empty. */
extern void tree_find_node(Forest *forest, const Arena *arena, const Branch *tree, int index);
extern int tree_panes_before(const Forest *forest, const Arena *arena, const Branch *tree,
							 int64 start);
extern void tree_insert(Forest *forest, Arena *arena, Branch *tree, int index, const Pane *panes,
						int count);
extern void tree_remove(Forest *forest, Arena *arena, Branch *tree, int first, int count);
extern void tree_mark(const Arena *arena, Branch *tree, int index, uint8 marks);
extern int tree_next_marked(const Forest *forest, const Arena *arena, Branch *tree, uint8 mark,
							int from);

static inline Pane *
tree_pane(Forest *forest, const Arena *arena, const Branch *tree, int index)
{
	if (forest->found_root != tree->node ||
		(uint32) (index - forest->found_first) >= (uint32) forest->found_count)
		tree_find_node(forest, arena, tree, index);
	return (Pane *) (forest->found_panes +
					 (Size) (index - forest->found_first) * forest->pane_size);
}

static inline Pane *
pane_at(const void *panes, Size pane_size, int index)
{
	return (Pane *) ((const char *) panes + index * pane_size);
}

/* How many panes of an array start before the given start. */
static inline int
array_panes_before(const void *panes, Size pane_size, int count, int64 start)
{
	int low = 0;
	int high = count;

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (pane_at(panes, pane_size, middle)->start < start)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The first pane of an array, from a given one on, that has the mark. Otherwise the count. */
static inline int
array_next_marked(const void *panes, Size pane_size, int count, uint8 mark, int from)
{
	while (from < count && !(pane_at(panes, pane_size, from)->state[0] & mark))
		from++;
	return from;
}

#endif
