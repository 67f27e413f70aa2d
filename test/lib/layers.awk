# Checks the includes of the C files against the first file, src/layers.

function complain(problem) {
	print FILENAME ":" FNR ": " problem
	failed = 1
}

# Compares the two paths at the first folder in which they differ.
function check_include(from, to,    a, b, depth, b_depth, i, parent, upper, lower) {
	depth = split(from, a, "/")
	b_depth = split(to, b, "/")
	if (b_depth < depth)
		depth = b_depth
	for (i = 1; i < depth && a[i] == b[i]; i++)
		parent = parent a[i] "/"
	if (i == depth)
		return
	upper = parent a[i]
	lower = parent b[i]
	if (!(upper in rank) || !(lower in rank))
		complain((upper in rank ? lower : upper) "/ is not in src/layers")
	else if (rank[upper] >= rank[lower])
		complain(upper "/ must not include " to)
}

BEGIN {
	for (i = 2; i < ARGC; i++)
		is_ours[ARGV[i]] = 1
}

FNR == NR {
	for (i = 1; i <= NF && $1 !~ /^#/; i++)
		rank[$i] = FNR
	next
}

/^#include "/ {
	header = $2
	gsub(/"/, "", header)
	if (("src/" header) in is_ours)
		check_include(substr(FILENAME, length("src/") + 1), header)
}

# The other headers of the engine show its fields.
/^#include "engine\// && FILENAME !~ /^src\/engine\// && !/"engine\/(engine\.h|time\/)/ {
	complain("use the engine through engine/engine.h")
}

/^PG_FUNCTION_INFO_V1/ && FILENAME !~ /^src\/api\// {
	complain("SQL entry points belong in api/")
}

/^extern / && FILENAME ~ /\.c$/ && !/_PG_init/ {
	complain("declare it in a header, where the layers can be checked")
}

END { exit failed }
