# Written by Belay. Hands one event to Belay's server and prints its answer.
# Compiling it is a good part of an event's time, so it has no module, pattern or declaration.
$id = "$$-$^T-" . rand;
$SIG{PIPE} = 'IGNORE';
# A working server sends a space twice a second.
$SIG{ALRM} = \&fall_back;
alarm 2;

chdir "$ENV{BELAY_HOME}/run" and socket SERVER, 1, 1, 0 or fall_back();
connect SERVER, "@ADDRESS_FAMILY@server.sock\0" or fall_back();
# The server hangs up unless it sees the same files: the same root, in the same mount namespace.
$file_system = join ' ', (stat '/')[0, 1], readlink '/proc/self/ns/mnt';
syswrite SERVER, join "\0", $id, @ARGV, $file_system, map("$_=$ENV{$_}", keys %ENV), '', '';

vec($watched, $_, 1) = 1 for 0, fileno SERVER;
until (($reply =~ tr/\0//) == 3) {
  select $ready = $watched, undef, undef, undef;
  alarm 2;
  if (vec $ready, fileno SERVER, 1) {
    sysread SERVER, $reply, 65536, length $reply or fall_back();
  } elsif ($size = sysread STDIN, $payload, 65536, length $payload) {
    syswrite SERVER, $payload, $size, -$size;
  } else {
    vec($watched, 0, 1) = 0;
    shutdown SERVER, 1;
  }
}

alarm 0;
($status, $output, $errors) = split "\0", $reply;
print STDOUT $output;
print STDERR $errors;
exit $status;

sub fall_back { do "$ENV{BELAY_HOME}/bin/fall-back.pl"; exit }
