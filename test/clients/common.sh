# shellcheck shell=bash
# What the checks with other programs share. Everything listens on loopback or a private socket.

# shellcheck source=../lib/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/harness.sh"

# unpack PACKAGE...: extracts Debian's packages under $tools. Installing would start their services.
unpack() {
	local package
	tools=$work/tools
	mkdir -p "$tools"
	for package; do
		[[ ! -d $tools/usr/share/doc/$package ]] || continue
		apt_update "$package"
		(cd "$tools" && apt-get -qq -o APT::Sandbox::User=root download "$package")
		dpkg-deb --extract "$tools/${package}"_*.deb "$tools"
	done
}

free_port() {
	perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport'
}

# wait_until COMMAND...
wait_until() {
	local deadline=$((SECONDS + 60))
	until "$@" &>/dev/null; do
		((SECONDS < deadline)) || die "timed out waiting for: $*"
		sleep 0.1
	done
}

stop_daemon() {
	local status=$?
	set +e
	kill "$daemon"
	(exit "$status")
	leave_scratch
}

# start_daemon COMMAND...: it runs until the script ends.
start_daemon() {
	"$@" &>"$scratch/daemon.log" &
	daemon=$!
	trap stop_daemon EXIT
}

sql() {
	psql -XqAt -v ON_ERROR_STOP=1 "$@"
}
