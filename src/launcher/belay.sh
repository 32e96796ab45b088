#!/bin/sh
# Written by Belay. The command, for those who have no `belay` on their PATH.
BELAY_HOME=@HOME@
export BELAY_HOME
node=@NODE@
[ -x "$node" ] || node=node
exec "$node" @ENTRY@ "$@"
