# Written by Belay. A host's entry runs this with the host and its event, or with `mcp`.
param($agent, $native)
if ($env:BELAY_OFF -eq 'all' -and $agent -ne 'mcp') { exit 0 }
$env:BELAY_HOME = @HOME@
$env:NODE_OPTIONS = $null
$env:NODE_EXTRA_CA_CERTS = $null
# Windows PowerShell would pass text on in a legacy code page.
$OutputEncoding = [Text.UTF8Encoding]::new($false)
try { [Console]::OutputEncoding = $OutputEncoding } catch {}

# A version manager may have removed the Node that Belay was set up with.
$node = @NODE@
if (-not (Test-Path -LiteralPath $node)) { $node = 'node' }
$entry = @ENTRY@
if ($agent -eq 'mcp') {
  & $node $entry mcp
  exit $LASTEXITCODE
}

$isInstalled = Test-Path -LiteralPath $entry
if ($isInstalled) {
  $global:LASTEXITCODE = 1
  try {
    if ($MyInvocation.ExpectingInput) { $input | & $node $entry hook $agent $native }
    else { & $node $entry hook $agent $native }
  } catch {}
  # Anything else is a crash, which some hosts would take for a denial.
  if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }
}

$answers = [IO.Path]::Combine($env:BELAY_HOME, 'bin', 'cannot-answer.json')
if (-not (Test-Path -LiteralPath $answers)) { exit 0 }
$answer = ([IO.File]::ReadAllText($answers) | ConvertFrom-Json)."$agent $native"
$reply = $answer.refusal
if (-not ($isInstalled -and $reply)) {
  $warned = [IO.Path]::Combine($env:BELAY_HOME, 'bin', 'warned')
  if (-not $answer.warning) { exit 0 }
  if (-not $answer.startsSession -and (Test-Path -LiteralPath $warned)) { exit 0 }
  try { [IO.File]::WriteAllText($warned, '') } catch {}
  $reply = $answer.warning
}
[Console]::Out.Write($reply.stdout)
[Console]::Error.Write($reply.stderr)
exit $reply.exitCode
