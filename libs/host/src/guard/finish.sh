# shellcheck shell=sh
# Carries out the outcome, whoever decided it, as transaction/finish.ts does. It needs the lock.

TIMER=hostkeel-guard.timer
BOOT_SERVICE=hostkeel-guard-boot.service

keep() {
  [ -d before ] || return 0
  while read -r from to; do
    decode "$from" && from=$state/$word && decode "$to" || return
    if exists "$from"; then move "$from" "$state/$word" || return; fi
  done <commit-moves
}

# Once the files are back a failure is only reported, as there is nothing else to return to.
run_list() {
  list_status=0
  while read -r words <&3; do
    set --
    for each in $words; do decode "$each" && set -- "$@" "$word"; done
    run_action "$@"
    # Status 5 says that there is no such unit to stop.
    case $?:${2:-} in
    0:* | 5:stop) ;;
    *) list_status=1 && add_reason "while undoing, $* failed" ;;
    esac
  done 3<"$1"
  return "$list_status"
}

# Each line is what it does, in words, and then an argument list.
run_inverses() {
  [ -e inverses ] || return 0
  inverses_status=0
  while read -r label words <&3; do
    set --
    for each in $words; do decode "$each" && set -- "$@" "$word"; done
    decode "$label" && label=$word
    if is_recorded; then record_action "$label"; else on_host 300 "$@"; fi && continue
    inverses_status=1
    add_reason "while undoing, cannot $label"
  done 3<inverses
  return "$inverses_status"
}

# leave_boot BOOT MARKERS fails while the reboot into the old config is still to come.
leave_boot() {
  left=$1 markers=$2
  [ "$boot" = "$left" ] || return 0
  if is_held && [ "$command" != undo ]; then return 1; fi
  if [ ! -e "$markers-asked" ]; then
    # A reboot that is refused gets the same time as one that hangs.
    run_list undo-reboot
    mark "$markers-asked"
    read_moment
    [ "$boot" = "$left" ] || return 0
  fi
  first_line "$markers-due" || { line=$((uptime + deadline)) && save "$markers-due" "$line"; }
  if [ "$uptime" -ge "$line" ] && [ -e "$markers-forced" ]; then
    add_reason 'the reboot into the old config did not happen, so reboot the host'
    return 0
  elif [ "$uptime" -ge "$line" ]; then
    save "$markers-due" $((uptime + FORCED_REBOOT_MS))
    mark "$markers-forced"
    on_host 60 systemctl --force reboot
  fi
  return 1
}

# Fails while a reboot is still to come.
take_back() {
  if [ ! -e undone ]; then
    leave_image || return
    undo_files || unfinished "put back${failed:- the files}"
    save undone "$boot" || unfinished "write in $journal"
  fi
  first_line undone
  undone_in=$line
  if { [ "$undone_in" != "$opened_in" ] || [ -e written ]; } && [ ! -e undo-acted ]; then
    if ! run_inverses && fall_back; then
      take_back
      return
    fi
    run_list undo-actions
    mark undo-acted
  fi
  # An image that came with no files is wholly gone once the old one has booted.
  if [ -e image ] && [ ! -s undo-steps ]; then return 0; fi
  if [ -s undo-reboot ] && [ "$undone_in" != "$opened_in" ]; then leave_boot "$undone_in" undo-reboot; fi
}

remove_units() {
  [ -n "$unit_directory" ] || return 0
  for place in "$unit_directory/sysinit.target.wants" "$unit_directory"; do
    enter "$place" || continue
    rm -f "$TIMER" "$BOOT_SERVICE" hostkeel-guard.service .hostkeel-new && sync . || return
  done
  for each in $made_directories; do
    decode "$each"
    if enter "$root${word%/*}" && rmdir -- "./${word##*/}" 2>/dev/null; then sync .; fi
  done
}

# A timer whose unit vanishes in a reload fails, so it is stopped first. The boot service may be this process.
stop_timer() {
  on_host 60 systemctl stop "$TIMER" 2>/dev/null
  on_host 60 systemctl daemon-reload
  trap '' TERM
  on_host 60 systemctl --no-block stop "$BOOT_SERVICE" 2>/dev/null
  return 0
}

close_journal() {
  rm -rf before config record.json "$state/downloads" "$state/last" && remove_units && cd -P -- "$state" &&
    move "$journal" "$state/last" && cd last || return
}

finish() {
  is_still_open || return 0
  rm -f reserve && sync .
  read_moment
  if is_commit; then
    keep || unfinished "commit the change to $config"
  elif ! take_back; then
    say "The files of $config are undone, and the host is to reboot into the old config."
    return 0
  fi
  close_journal || unfinished "close $journal"
  describe_outcome
  [ -z "$unit_directory" ] || stop_timer
}
