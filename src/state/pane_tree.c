/*
 * pane_tree.c
 *		The older panes of a key that has many. pane_tree.h has the terms.
 *
 * Recursion goes only as deep as the tree is high. Indexes count from a branch's own first pane.
 */
#include "postgres.h"

#include "state/pane_tree.h"

static inline Size
item_size(const Forest *forest, const Branch *branch)
{
	return branch->height == 0 ? (Size) forest->pane_size : sizeof(Branch);
}

static inline void *
items_of(const Arena *arena, const Branch *branch)
{
	return arena_at(arena, branch->node);
}

static inline int
panes_before_child(const Branch *children, int number)
{
	return number > 0 ? children[number - 1].end : 0;
}

static int
panes_under(const Arena *arena, const Branch *branch)
{
	if (branch->height == 0 || branch->nitems == 0)
		return branch->nitems;
	return panes_before_child(items_of(arena, branch), branch->nitems);
}

/* The child that has the pane. For an index past the last pane, the last child. */
static inline int
child_with(const Branch *children, int count, int index)
{
	int low = 0;

	for (; count > 1; count -= count / 2)
		low += children[low + count / 2 - 1].end <= index ? count / 2 : 0;
	return low;
}

void
tree_find_node(Forest *forest, const Arena *arena, const Branch *tree, int index)
{
	const Branch *branch = tree;
	int first = 0;

	while (branch->height > 0)
	{
		const Branch *children = items_of(arena, branch);
		int number = child_with(children, branch->nitems, index - first);

		first += panes_before_child(children, number);
		branch = &children[number];
	}
	forest->found_root = tree->node;
	forest->found_first = first;
	forest->found_count = branch->nitems;
	forest->found_panes = items_of(arena, branch);
}

static int64
first_start(const Arena *arena, const Branch *branch)
{
	while (branch->height > 0)
		branch = items_of(arena, branch);
	return ((Pane *) items_of(arena, branch))->start;
}

/*
 * The last child with a pane before the start, or else the first. The hints spare most reads of
 * other nodes, but are checked: panes are removed, and a session's start can change.
 */
static inline int
child_before(const Arena *arena, const Branch *children, int nchildren, int64 start)
{
	int low = 0;

	for (int count = nchildren; count > 1; count -= count / 2)
		low += children[low + count / 2].hint < start ? count / 2 : 0;
	while (low > 0 && first_start(arena, &children[low]) >= start)
		low--;
	while (low + 1 < nchildren && first_start(arena, &children[low + 1]) < start)
		low++;
	return low;
}

int
tree_panes_before(const Forest *forest, const Arena *arena, const Branch *tree, int64 start)
{
	const Branch *branch = tree;
	int before = 0;

	while (branch->height > 0)
	{
		const Branch *children = items_of(arena, branch);
		int number = child_before(arena, children, branch->nitems, start);

		before += panes_before_child(children, number);
		branch = &children[number];
	}
	return before +
		   array_panes_before(items_of(arena, branch), forest->pane_size, branch->nitems, start);
}

/* The items must not lie in the node itself. */
static void
insert_items(const Forest *forest, Arena *arena, Branch *branch, int at, const void *items,
			 int count)
{
	Size size = item_size(forest, branch);
	char *gap;

	branch->node = branch->nitems == 0 ? arena_alloc0(arena, count * size)
									   : arena_resize(arena, branch->node, branch->nitems * size,
													  (branch->nitems + count) * size);
	gap = (char *) items_of(arena, branch) + at * size;
	memmove(gap + count * size, gap, (branch->nitems - at) * size);
	memcpy(gap, items, count * size);
	branch->nitems += count;
}

static void
remove_items(const Forest *forest, Arena *arena, Branch *branch, int at, int count)
{
	Size size = item_size(forest, branch);
	char *gap = (char *) items_of(arena, branch) + at * size;
	int nleft = branch->nitems - count;

	memmove(gap, gap + count * size, (nleft - at) * size);
	if (nleft == 0)
		arena_free(arena, branch->node, count * size);
	else
		branch->node = arena_resize(arena, branch->node, branch->nitems * size, nleft * size);
	branch->nitems = nleft;
}

static void
shift_ends(const Arena *arena, const Branch *parent, int from, int by)
{
	Branch *children = items_of(arena, parent);

	for (int i = from; i < parent->nitems; i++)
		children[i].end += by;
}

static void
split_child(const Forest *forest, Arena *arena, Branch *parent, int number)
{
	Branch *children = items_of(arena, parent);
	Branch *left = &children[number];
	Branch right = {.end = left->end, .height = left->height, .marks = left->marks};
	int nkept = left->nitems / 2;
	int nmoved = left->nitems - nkept;

	insert_items(forest, arena, &right, 0,
				 (char *) items_of(arena, left) + nkept * item_size(forest, left), nmoved);
	right.hint = first_start(arena, &right);
	remove_items(forest, arena, left, nkept, nmoved);
	left->end = panes_before_child(children, number) + panes_under(arena, left);
	if (right.height > 0)
		shift_ends(arena, &right, 0, -panes_under(arena, left));
	insert_items(forest, arena, parent, number + 1, &right, 1);
}

/* The branch's own end, and the splitting of its node, are left to the caller. */
static void
insert_under(const Forest *forest, Arena *arena, Branch *branch, int index, const Pane *panes,
			 int count)
{
	Branch *children;
	int number;

	if (index == 0)
		branch->hint = panes->start;
	if (branch->height == 0)
	{
		insert_items(forest, arena, branch, index, panes, count);
		for (int i = 0; i < count; i++)
			branch->marks |= pane_at(panes, forest->pane_size, i)->state[0];
		return;
	}
	children = items_of(arena, branch);
	number = child_with(children, branch->nitems, index);
	insert_under(forest, arena, &children[number], index - panes_before_child(children, number),
				 panes, count);
	branch->marks |= children[number].marks;
	shift_ends(arena, branch, number, count);
	if (children[number].nitems > forest->node_size)
		split_child(forest, arena, branch, number);
}

/* Copies at most a node's worth of panes into the tree, before the pane with this index. */
void
tree_insert(Forest *forest, Arena *arena, Branch *tree, int index, const Pane *panes, int count)
{
	Assert(count <= forest->node_size);
	forest->found_root = 0;
	insert_under(forest, arena, tree, index, panes, count);
	tree->end += count;
	if (tree->nitems > forest->node_size)
	{
		Branch child = *tree;

		tree->height++;
		tree->nitems = 0;
		insert_items(forest, arena, tree, 0, &child, 1);
		split_child(forest, arena, tree, 0);
	}
}

static void
remove_under(const Forest *forest, Arena *arena, Branch *branch, int first, int count)
{
	if (branch->height == 0)
	{
		remove_items(forest, arena, branch, first, count);
		return;
	}
	while (count > 0)
	{
		Branch *children = items_of(arena, branch);
		int number = child_with(children, branch->nitems, first);
		int share = Min(count, children[number].end - first);

		remove_under(forest, arena, &children[number], first - panes_before_child(children, number),
					 share);
		shift_ends(arena, branch, number, -share);
		if (children[number].nitems == 0)
			remove_items(forest, arena, branch, number, 1);
		count -= share;
	}
}

/* The panes' blobs are the caller's to free. */
void
tree_remove(Forest *forest, Arena *arena, Branch *tree, int first, int count)
{
	forest->found_root = 0;
	remove_under(forest, arena, tree, first, count);
	tree->end -= count;
	while (tree->height > 0 && tree->nitems == 1)
	{
		Branch child = *(Branch *) items_of(arena, tree);

		remove_items(forest, arena, tree, 0, 1);
		*tree = child;
	}
	if (tree->nitems == 0)
		*tree = (Branch){0};
}

/* Marks the branches that lead to a pane. */
void
tree_mark(const Arena *arena, Branch *tree, int index, uint8 marks)
{
	Branch *branch = tree;

	while (branch->height > 0)
	{
		Branch *children = items_of(arena, branch);
		int number = child_with(children, branch->nitems, index);

		branch->marks |= marks;
		index -= panes_before_child(children, number);
		branch = &children[number];
	}
	branch->marks |= marks;
}

/*
 * The first pane, from a given one on, that has the mark. Otherwise the number of panes. A branch
 * loses the mark once a search from its first pane has found none.
 */
int
tree_next_marked(const Forest *forest, const Arena *arena, Branch *tree, uint8 mark, int from)
{
	int npanes = panes_under(arena, tree);
	int found = npanes;

	if (!(tree->marks & mark))
		return npanes;
	if (tree->height == 0)
		found = array_next_marked(items_of(arena, tree), forest->pane_size, npanes, mark, from);
	else
	{
		Branch *children = items_of(arena, tree);

		for (int i = child_with(children, tree->nitems, from); i < tree->nitems; i++)
		{
			int before = panes_before_child(children, i);

			found =
				before + tree_next_marked(forest, arena, &children[i], mark, Max(from - before, 0));
			if (found < children[i].end)
				break;
		}
	}
	if (from == 0 && found == npanes)
		tree->marks &= ~mark;
	return found;
}
