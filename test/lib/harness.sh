# shellcheck shell=bash
# Builds the extension into a private copy of PostgreSQL, and runs throwaway servers from it.
# Nothing is written to the checkout or to the installation that PG_CONFIG names.
#
#   PG_CONFIG     the installation to copy (default: the one on PATH, else Debian's)
#   WS_SETTINGS   more lines for postgresql.conf, separated by newlines or semicolons
#   WS_CFLAGS     more compiler flags
#   WS_PRELOAD    libraries that servers load first
#   WS_INSTANCE   a name; each has its own build and server within one checkout
#   WS_NEED_RELEASES  if set, a release that the git history lacks is an error, not a skipped test
#
# Source this file, call harness_init and build, then either throwaway_server or the
# server_* functions.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=packages.sh
. "$checkout/test/lib/packages.sh"

# Sets $work, the private directory, and $bindir, the programs of the copy inside it.
harness_init() {
	local base=${TMPDIR:-/tmp}/windowstream-$EUID id
	need_postgres

	# The private copy comes first in PATH later on, and it has a pg_config but no headers.
	PG_CONFIG=$(command -v "$PG_CONFIG")

	# The caller's connection settings must never lead a test to a real server.
	unset "${!PGHOST@}" "${!PGSERVICE@}" PGPORT PGUSER PGDATABASE PGDATA PGOPTIONS PGTZ
	unset MAKEFLAGS MAKELEVEL DESTDIR
	export LC_ALL=C
	umask 022

	mkdir -p "$base"
	[[ -O $base && ! -L $base ]] || die "$base belongs to another user"
	id=$({ echo "$checkout ${WS_INSTANCE-}" && "$PG_CONFIG"; } | cksum)
	major=$("$PG_CONFIG" --version | grep -oE '[0-9]+' | head -1)
	work=$base/$major-${id%% *}
	bindir=$work/root$("$PG_CONFIG" --bindir)
	pgxs_dir=$(dirname "$("$PG_CONFIG" --pgxs)")/..
	pgxs_dir=$work/root$pgxs_dir
	mkdir -p "$work"
}

# PostgreSQL refuses to run as root.
unprivileged() {
	if ((EUID == 0)); then
		setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env HOME=/nonexistent "$@"
	else
		"$@"
	fi
}

# Gives a directory to the user that runs servers, and closes it to everyone else.
hand_over() {
	chmod 700 "$1"
	((EUID != 0)) || chown -R nobody: "$1"
}

# conda writes its prefix over a long placeholder in each program, which defeats PostgreSQL's
# own relocation. The padding that is left has room for the paths of the copy.
relocate_padded() {
	perl -0777 -i -pe '
		BEGIN { ($root, $lib, $share) = splice @ARGV, 0, 3; $room = length $root }
		s/(\Q$lib\E|\Q$share\E)\0{$room}(?=\0)/$root$1/g or die "cannot relocate $ARGV\n"
	' "$work/root" "$1" "$2" "$bindir/postgres"
}

# PostgreSQL finds its files relative to its programs, so a copy that keeps the layout works.
copy_installation() {
	local dir dirs stamp
	mapfile -t dirs < <("$PG_CONFIG" --bindir --pkglibdir --sharedir)
	stamp=$(stat -c %Y "${dirs[@]}")
	[[ $stamp != "$(cat "$work/root/stamp" 2>/dev/null)" ]] || return 0
	rm -rf "$work/root"
	for dir in "${dirs[@]}"; do
		mkdir -p "$work/root$dir"
		cp -RP "$dir/." "$work/root$dir"
	done
	chmod -R u+w,a+rX "$work/root"
	[[ $("$bindir/pg_config" --sharedir) != "${dirs[2]}" ]] || relocate_padded "${dirs[@]:1}"
	echo "$stamp" >"$work/root/stamp"
}

# Copies by content, so that make rebuilds exactly what differs from the last build.
copy_sources() {
	local file files
	files=$(cd "$checkout" && find Makefile windowstream.control src -type f \
		! -name '*.[od]' ! -name '*.bc' ! -name "windowstream--*--$(extension_version).sql" | sort)
	while read -r file; do
		rm -f "$work/tree/$file" "$work/tree/windowstream.so"
	done < <(comm -23 "$work/sources" - <<<"$files" 2>/dev/null)
	while read -r file; do
		cmp -s "$checkout/$file" "$work/tree/$file" ||
			install -D -m 644 "$checkout/$file" "$work/tree/$file"
	done <<<"$files"
	echo "$files" >"$work/sources"
}

# portable_make_args TREE CFLAGS: sets $make_args. Binary distributions record the compiler, flags
# and C library that they were built with.
portable_make_args() {
	local cc cflags flag=-Wmissing-variable-declarations
	cc=$("$PG_CONFIG" --cc)
	command -v "${cc%% *}" >/dev/null || cc=gcc
	cflags=$("$PG_CONFIG" --cflags)
	$cc -Werror $flag -fsyntax-only -xc /dev/null 2>/dev/null || cflags=${cflags/$flag/}
	if ! $cc -include xlocale.h -fsyntax-only -xc /dev/null 2>/dev/null; then
		[[ -f $1/xlocale.h ]] || echo '#include <locale.h>' >"$1/xlocale.h"
	fi
	make_args=("CC=$cc" "CFLAGS=$cflags -g -Werror $2" with_llvm=no "PG_CONFIG=$PG_CONFIG")
}

build() {
	local stamp=$work/root/installed
	(
		flock 9
		if [[ ${WS_CFLAGS-} != "$(cat "$work/cflags" 2>/dev/null)" ]]; then
			rm -rf "$work/tree"
			echo "${WS_CFLAGS-}" >"$work/cflags"
		fi
		mkdir -p "$work/tree"
		touch "$work/sources"
		copy_installation
		copy_sources
		portable_make_args "$work/tree" "${WS_CFLAGS-}"
		make -s -k -C "$work/tree" -j"$(nproc)" "${make_args[@]}" all >&2

		# Servers of another run may be using the files, so leave them if nothing has changed.
		[[ ! -e $stamp || -n $(find "$work/tree" -newer "$stamp") ]] || exit 0
		make -s -C "$work/tree" "${make_args[@]}" DESTDIR="$work/root" install >&2
		touch "$stamp"
	) 9>"$work/lock"
}

# build_release COMMIT: prints a directory with the files that "make install" gave at that commit.
# Checkouts share it, and it is built once. Tests only need what it stores, so it is not optimized:
# TARGET_ARCH comes after every other flag.
build_release() {
	local id dir
	id=$({ echo "$1" && "$PG_CONFIG"; } | cksum)
	dir=${work%/*}/release-$major-${id%% *}
	mkdir -p "$dir"
	(
		flock 9
		[[ ! -d $dir/files ]] || exit 0
		rm -rf "$dir"/{tree,staged}
		mkdir "$dir/tree"
		git -C "$checkout" archive "$1" Makefile windowstream.control src | tar -xC "$dir/tree" &&
			portable_make_args "$dir/tree" -Wno-error &&
			make -s -C "$dir/tree" -j"$(nproc)" "${make_args[@]}" TARGET_ARCH=-O0 \
				DESTDIR="$dir/staged" install >&2 &&
			mv "$dir/staged" "$dir/files" &&
			rm -r "$dir/tree"
	) 9>"$dir/lock" && echo "$dir/files"
}

# stage_releases DIR: the files of each release in DIR/VERSION, and this checkout's in DIR/current.
# A release whose commit is missing, as in a source archive, is left out.
stage_releases() {
	local version commit files
	mkdir -p "$1"
	portable_make_args "$work/tree" "${WS_CFLAGS-}"
	make -s -C "$work/tree" "${make_args[@]}" DESTDIR="$1/current" install >&2
	while read -r version commit; do
		if git -C "$checkout" cat-file -e "$commit^{commit}" 2>/dev/null; then
			files=$(build_release "$commit") || die "release $version does not build"
			ln -s "$files" "$1/$version"
		elif [[ -n ${WS_NEED_RELEASES-} ]]; then
			die "commit $commit of release $version is missing: fetch the whole history"
		fi
	done < <(grep -v '^#' "$checkout/test/releases")
}

# server_env DIR: points PostgreSQL's clients at the server in DIR.
server_env() {
	export PATH=$bindir:$PATH PGHOST=$1 PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
}

# server_ctl DIR ARGUMENT...: pg_ctl for the server in DIR.
server_ctl() {
	(cd "$1" && unprivileged env LD_PRELOAD="${WS_PRELOAD-}" "$bindir/pg_ctl" -s -D "$1/data" -l "$1/server.log" "${@:2}")
}

server_running() {
	[[ -d $1/data ]] && server_ctl "$1" status >/dev/null
}

server_configure() {
	local settings=${WS_SETTINGS-}
	cat >"$1/data/harness.conf" <<-END
		listen_addresses = ''
		unix_socket_directories = '$1'
		port = 5432
		shared_preload_libraries = 'windowstream'
		wal_level = logical
		max_prepared_transactions = 10
		max_worker_processes = 16
		fsync = off
		timezone = 'UTC'
		log_line_prefix = '%m [%p] %b '
		${settings//;/$'\n'}
	END
}

server_start() {
	server_configure "$1"
	server_ctl "$1" start || {
		tail -n 20 "$1/server.log" >&2
		die "the server did not start"
	}
}

# server_create DIR: a new, running cluster, with the extension in the database "postgres".
server_create() {
	mkdir -p "$1"
	hand_over "$1"
	(cd "$1" && unprivileged "$bindir/initdb" -D data -U postgres -A trust -E UTF8 --locale=C \
		--no-sync >/dev/null)
	echo "include 'harness.conf'" >>"$1/data/postgresql.conf"
	server_start "$1"
	server_env "$1"
	psql -Xq -c 'CREATE EXTENSION windowstream'
}

server_stop() {
	if server_running "$1"; then
		server_ctl "$1" stop -m fast -t 20 || server_ctl "$1" stop -m immediate
	fi
}

# largest_private_kb DIR PATTERN: the most private memory among the server's matching processes.
largest_private_kb() {
	local pid
	for pid in $(pgrep -P "$(head -1 "$1/data/postmaster.pid")" -f "$2"); do
		cat "/proc/$pid/status" 2>/dev/null || true
	done | awk '/^RssAnon/ && $2 > most { most = $2 } END { print most + 0 }'
}

# Sets $scratch to a new directory. On exit its server is stopped, and it is removed unless
# the script failed.
make_scratch() {
	scratch=$(mktemp -d "$work/run.XXXX")
	hand_over "$scratch"
	trap leave_scratch EXIT
}

leave_scratch() {
	local status=$?
	server_stop "$scratch"
	if ((status == 0)); then
		rm -rf "$scratch"
	else
		echo "Logs and results are kept in $scratch" >&2
	fi
}

throwaway_server() {
	make_scratch
	server_create "$scratch"
}
