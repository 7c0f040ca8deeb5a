# shellcheck shell=sh
# The running machine. Under any root but / nothing here reaches it: programs and /proc come from the
# directory that HOSTKEEL_MACHINE names, or else actions are recorded as `hostkeel apply --root` records them.

say() { printf '%s\n' "$*"; }

die() {
  say "$*" >&2
  exit 1
}

exists() { [ -e "$1" ] || [ -L "$1" ]; }

is_directory() { [ -d "$1" ] && [ ! -L "$1" ]; }

is_file() { [ -f "$1" ] && [ ! -L "$1" ]; }

# Sets $line to the first line of a file.
first_line() {
  line=
  { IFS= read -r line <"$1"; } 2>/dev/null
}

is_recorded() { [ -n "$root" ] && [ -z "$machine" ]; }

# The guard acts on the host in whose state directory it lies, so no mistyped option can aim it at another.
find_host() {
  case $0 in */*) cd -P -- "${0%/*}" ;; *) cd -P . ;; esac || exit 1
  state=${PWD%/transaction} root='' machine=''
  if cd -P /var/lib/hostkeel 2>/dev/null && [ "$PWD" = "$state" ]; then
    # A change may have altered the environment that systemd hands out.
    PATH=/usr/sbin:/usr/bin:/sbin:/bin:$PATH
  else
    root=${state%/var/lib/hostkeel} machine=${HOSTKEEL_MACHINE:-}
    if [ -z "$root" ] || [ "$root" = "$state" ]; then die "the guard runs only from a host's /var/lib/hostkeel"; fi
  fi
  cd -P -- "$state" || exit 1
  journal=$state/transaction
}

# Sets $boot and $uptime, in milliseconds.
read_moment() {
  if is_recorded; then
    first_line "$state/recorded/boots"
    boot=recorded-${line:-0}
  else
    first_line "$machine/proc/sys/kernel/random/boot_id" || die 'the kernel does not give its boot id; mount /proc'
    boot=$line
  fi
  first_line "$machine/proc/uptime" || die 'the kernel does not give its uptime; mount /proc'
  line=${line%% *}
  # The 1 in front keeps a fraction such as 08 from being read as octal.
  uptime=$((${line%.*} * 1000 + (1${line#*.} - 100) * 10))
}

has_program() {
  if [ -z "$root" ]; then command -v "$1" >/dev/null; else [ -n "$machine" ] && [ -x "$machine/bin/$1" ]; fi
}

# on_host SECONDS PROGRAM ARGUMENT...
on_host() {
  limit=$1 program=$2
  shift 2
  has_program "$program" || return 127
  # What the host's programs write must not be as private as the guard's own files.
  (umask 022 && timeout "$limit" "${machine:+$machine/bin/}$program" "$@") </dev/null
}

has_booted() {
  case $(on_host 20 systemctl is-system-running 2>/dev/null) in running | degraded) ;; *) return 1 ;; esac
}

record_action() {
  mkdir -p "$state/recorded" && say "$*" >>"$state/recorded/actions.log" || return
  say "Recorded, and not run: $*"
  [ "$1" = reboot ] || return 0
  say $((${boot#recorded-} + 1)) >"$state/recorded/boots"
}

# Runs an argument list of the journal.
run_action() {
  if is_recorded && [ "$1" != systemctl ]; then
    record_action "$@"
  elif is_recorded; then
    record_action "${2:-$1}" ${4:+"$4"}
  elif [ "$1" != systemctl ]; then
    on_host 300 "$@"
  else
    shift
    # While the host boots, a job may be waiting for the guard itself.
    if [ "$1" != daemon-reload ] && ! has_booted; then set -- --no-block "$@"; fi
    on_host 120 systemctl "$@"
  fi
}

has_selinux() { [ -e "$root/sys/fs/selinux/enforce" ] && has_program restorecon; }
