# Written by `belay init`. Hands one event to Belay's server and prints its answer.
# It uses no module, since loading even one takes longer than all the rest.
my ($host, $event) = @ARGV;
my $id = "$$-$^T-" . rand;
my ($payload, $reply) = ('', '');
$SIG{PIPE} = 'IGNORE';

eval {
  # A working server sends a byte twice a second.
  $SIG{ALRM} = sub { die };
  alarm 2;
  chdir "$ENV{BELAY_HOME}/run" or die;
  socket SERVER, 1, 1, 0 or die;
  connect SERVER, ($^O eq 'linux' ? pack('S', 1) : "\0\1") . "server.sock\0" or die;
  my @variables = map { defined $ENV{$_} ? "$_=$ENV{$_}" : () } qw(@VARIABLES@);
  my $unsent = join "\0", $id, $host, $event, @variables, '', '';
  my $watched = '';
  vec($watched, $_, 1) = 1 for 0, fileno SERVER;

  while (select(my $ready = $watched, undef, undef, undef) > 0) {
    alarm 2;
    if (vec $ready, fileno SERVER, 1) {
      sysread SERVER, $reply, 65536, length $reply or die;
      next unless $reply =~ /^ *(\d)\0(.*)\0(.*)\0/s;
      print STDOUT $2;
      print STDERR $3;
      exit $1;
    }
    my $size = sysread STDIN, my $chunk, 1 << 20;
    $payload .= $chunk;
    $unsent .= $chunk;
    substr $unsent, 0, syswrite(SERVER, $unsent) || length $unsent, '' while length $unsent;
    unless ($size) { vec($watched, 0, 1) = 0; shutdown SERVER, 1 }
  }
};

# No answer: the one-shot entry gets what was read so far, then the rest, under the same id.
alarm 0;
close SERVER;
unless (open REPLAY, '-|') {
  close STDERR;
  $| = 1;
  print $payload or exit;
  print $payload or exit while sysread STDIN, $payload, 1 << 20;
  exit;
}
open STDIN, '<&', \*REPLAY;
exec '/bin/sh', "$ENV{BELAY_HOME}/bin/belay-launch.sh", $host, $event, $id;
