# shellcheck shell=bash
# Finds PostgreSQL and the tools, and installs the missing ones from Debian's packages.

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

extension_version() {
	sed -n "s/^default_version = '\(.*\)'/\1/p" "$(dirname "${BASH_SOURCE[0]}")/../../windowstream.control"
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_update() {
	[[ -z ${apt_updated-} ]] || return 0
	command -v apt-get >/dev/null || die "install these first: $*"
	echo "Installing $*" >&2
	as_root apt-get -qq update >&2
	apt_updated=1
}

apt_install() {
	apt_update "$@"
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install --no-install-recommends --no-upgrade "$@" >/dev/null
}

# need COMMAND:PACKAGE...
need() {
	local pair missing=()
	for pair; do
		command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
	done
	((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

need_tap() {
	{ command -v prove && perl -MIPC::Run -e 1; } &>/dev/null || apt_install perl libipc-run-perl
	need openssl:openssl
}

has_server() {
	[[ -x $("$1" --bindir 2>/dev/null)/postgres ]]
}

has_headers() {
	[[ -f $("$1" --includedir-server 2>/dev/null)/postgres.h ]]
}

is_supported() {
	[[ $("$1" --version 2>/dev/null) =~ ^PostgreSQL\ 1[5-8] ]]
}

# Debian's server package would create and start a cluster unless told not to.
install_server() {
	local conf=/etc/postgresql-common/createcluster.d/windowstream.conf status=0
	apt_install postgresql-common
	as_root mkdir -p "${conf%/*}"
	echo 'create_main_cluster = false' | as_root tee "$conf" >/dev/null
	apt_install "postgresql-$1" || status=$?
	as_root rm "$conf"
	return "$status"
}

# Sets PG_CONFIG to an installation with a server and its headers.
need_postgres() {
	local candidate major
	need make:make gcc:gcc
	[[ -f /usr/include/stdio.h ]] || apt_install libc6-dev

	if [[ -n ${PG_CONFIG-} ]]; then
		is_supported "$PG_CONFIG" || die "$PG_CONFIG is not the pg_config of PostgreSQL 15 to 18"
		has_server "$PG_CONFIG" || die "$PG_CONFIG belongs to an installation with no server"
		has_headers "$PG_CONFIG" || die "$PG_CONFIG belongs to an installation with no headers"
		return
	fi

	for candidate in pg_config /usr/lib/postgresql/*/bin/pg_config; do
		if is_supported "$candidate" && has_server "$candidate"; then
			PG_CONFIG=$candidate
			if has_headers "$candidate"; then return; fi
		fi
	done

	if [[ -n ${PG_CONFIG-} ]]; then
		major=$("$PG_CONFIG" --version | grep -oE '[0-9]+' | head -1)
	else
		apt_update "PostgreSQL and its server headers"
		major=$(apt-cache depends postgresql | grep -oE 'postgresql-[0-9]+' | head -1)
		major=${major#*-}
		install_server "$major"
	fi
	apt_install "postgresql-server-dev-$major"
	PG_CONFIG=/usr/lib/postgresql/$major/bin/pg_config
}
