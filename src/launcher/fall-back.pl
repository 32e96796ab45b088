# Written by Belay. The server has not answered the relay, so the one-shot entry gets what
# was read so far, then the rest, under the same id.
alarm 0;
close SERVER;
unless (open REPLAY, '-|') {
  close STDERR;
  $| = 1;
  do { print $payload or exit } while sysread STDIN, $payload, 65536;
  exit;
}
open STDIN, '<&', \*REPLAY;
exec '/bin/sh', "$ENV{BELAY_HOME}/bin/belay-launch.sh", @ARGV, $id;
