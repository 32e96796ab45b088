# Belay as a plugin. An agent runs this with its id in $1, and in $2 its event or `mcp`.
# It hands over to the launcher in Belay's home, and writes nothing in the plugin's folder.
belay_home=${BELAY_HOME:-$HOME/.belay}
code=${0%/*}/../belay
unset NODE_OPTIONS

# The note says whether the plugin is `active`, or on `standby` because `belay init` has wired this
# agent too. Working that out takes Node, so it is done once a session, and after `belay init`.
note=$belay_home/bin/plugins/@VERSION@/$1
role= script=
[ -r "$note" ] && read -r role script <"$note"
case $2 in @SESSION_STARTS@ | mcp) script= ;; esac
if [ "$script" != "$0" ] || [ "$belay_home/installation.json" -nt "$note" ]; then
  # If no Node runs here, the launcher may still know of one.
  role=$(node "$code/plugin-set-up.cjs" "$1" "$2" "$0" </dev/null || echo "$role")
fi

case "$role $1 $2" in
  @SECOND_SERVERS@) exec node "$code/no-tools.cjs" ;;
  'active '*' mcp' | 'standby '*' mcp')
    # Some agents start the server in the plugin's folder, which is no project.
    [ . -ef "$code/.." ] && cd / && export BELAY_NO_PROJECT=1
    set -- mcp
    . "$belay_home/bin/belay-launch.sh" ;;
  'active '*) . "$belay_home/bin/belay-launch.sh" ;;
  # With no role, the set-up has failed.
@WARNINGS@
esac
exit 0
