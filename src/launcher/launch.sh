# Written by Belay. A host's entry sources this with $1 the host and $2 its event.
# The relay runs it again, with its request id in $3, when the server has not answered.
# With `mcp` in $1 it becomes the MCP server.
# Scripts: @DIGEST@
BELAY_HOME=@HOME@
export BELAY_HOME
[ "${BELAY_OFF-}" = all ] && [ "$1" != mcp ] && exit 0
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS PERL5OPT PERLIO PERL_UNICODE

if [ $# -eq 2 ] && [ -S "$BELAY_HOME/run/server.sock" ] && [ -x @PERL@ ]; then
  # Perl would be slow to load a locale, and would warn of one that is not installed.
  PERL_SKIP_LOCALE_INIT=1 PERL_BADLANG=0 exec @PERL@ "$BELAY_HOME/bin/relay.pl" "$1" "$2"
fi

# A version manager may have removed the Node that Belay was set up with.
find_belay_node() {
  belay_node=@NODE@
  [ -x "$belay_node" ] && return
  [ -n "${ZSH_VERSION-}" ] && setopt no_nomatch
  for belay_node in "$(command -v node)" "$HOME"/.nvm/versions/node/v[2-9]?.*/bin/node \
    "$HOME/.volta/bin/node" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node; do
    [ -x "$belay_node" ] && return
  done
}

if [ "$1" = mcp ]; then
  find_belay_node
  exec "$belay_node" @ENTRY@ mcp
fi

cd /
belay_trouble=removed
if [ -r @ENTRY@ ]; then
  belay_trouble=broken
  find_belay_node
  # As `exec` does for the relay. Belay tells by the level whether bash has read .bashrc.
  [ -n "${BASH_VERSION-}" ] && SHLVL=$((SHLVL - 1))
  "$belay_node" @ENTRY@ hook "$@"
  belay_status=$?
  # Anything else is a crash, which some hosts would take for a denial.
  case $belay_status in 0 | 2) exit $belay_status ;; esac
fi
[ -r "$BELAY_HOME/bin/cannot-answer.sh" ] && . "$BELAY_HOME/bin/cannot-answer.sh"
exit 0
