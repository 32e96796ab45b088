// Model-labelled lines in other shells, in scripts and behind wrappers. They are never run.
import { rmSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { furnish } from '../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../test/support/sandbox.ts'
import { loadConfig } from '../../config/index.ts'
import { readTable } from '../../config/table.ts'
import { analyse } from '../../shell/index.ts'
import { homeAt } from '../../system/home.ts'
import { judge } from './judge.ts'
import { GUARD_TABLE } from './settings.ts'

const COMMITTED = {
  'scripts/build.sh':
    'cd "$(dirname "$0")/.."\nrm -rf dist site "$STAGE"/*\nmkdir site\nnpx tsc --outDir site',
  'scripts/reset.sh': 'cd "$(dirname "${BASH_SOURCE[0]}")/.."\nrm -rf notes',
  'scripts/task.sh': `#!/usr/bin/env bash
wipe() { git reset --hard; }
if [[ "$1" == --help ]]; then echo usage; exit 0; fi
[ "$2" = --fresh ] && rm -rf notes
if [ -n "$CI" ]; then git clean -fd; fi
case "\${1:-wipe}" in build|test) npm run "$1";; *) wipe;; esac`,
}
const UNTRACKED = {
  'notes/a.md': 'a draft',
  'site/index.html': 'built',
  'tidy.sh': 'if [ -d notes ]; then\r\n  rm -rf notes\r\nfi\r\n',
  tidy: '#!/bin/sh\nrm -rf "$1"',
  'help.py': '#!/usr/bin/env python3\nusage = """\nrm -rf notes\n"""',
  'loop.sh': 'bash loop.sh; bash loop.sh',
  'lib.sh': 'wipe() { rm -rf notes; }',
  'tidy.ps1': '\ufeffparam([switch]$Quiet)\r\nRemove-Item "$PSScriptRoot\\notes" -Recurse',
  'tidy.bat': '@echo off\r\nrem Tidy up\r\nif exist notes (\r\n  rd /s /q notes\r\n)',
  'large.sh': `${'echo a\n'.repeat(20_000)}rm -rf notes`,
}

const box = new Sandbox('')
furnish(box)
for (const [path, text] of Object.entries({ ...COMMITTED, ...UNTRACKED })) {
  box.write(`project/${path}`, text)
}
box.git(box.project, 'add', 'scripts')
box.git(box.project, 'commit', '--message=Scripts')
afterAll(() => rmSync(box.root, { recursive: true }))

function cases(name, { stop, pass }, shell) {
  const belay = homeAt(box.belayHome)
  const settings = readTable(GUARD_TABLE, loadConfig(belay).value).value
  const place = { cwd: box.project, worktree: box.project, userHome: box.home }
  const findingIn = (line) => {
    const command = line.trim().replaceAll('⏎', '\n')
    const commands = analyse(command, { cwd: box.project, home: box.home, shell })
    const tool = { kind: 'execute', name: 'shell', input: {}, command, commands, paths: [] }
    return judge({ tool, commands, belay, settings, env: {}, ...place })
  }
  describe(name, () => {
    test.each(stop.trim().split(/\n\s*/))('stops %s', async (line) => {
      expect(await findingIn(line)).toMatchObject({ isUnchecked: false })
    })
    test.each(pass.trim().split(/\n\s*/))('passes %s', async (line) => {
      expect(await findingIn(line)).toBeUndefined()
    })
  })
}

const POWERSHELL = {
  stop: String.raw`
    Remove-Item -Recurse -Force notes
    remove-item -LiteralPath '.\notes' -r -fo -ErrorAction SilentlyContinue
    Remove-Item dist, notes -Recurse -Confirm:$false
    ri notes -Recurse
    ls notes | rm -Force
    Remove-Item "$env:USERPROFILE\Documents" -Recurse
    Remove-Item "notes\*.md"
    Remove-Item * -Include *.md -Recurse
    $Dir = Join-Path $PWD 'notes'; if (Test-Path $dir) { Remove-Item $dir -Recurse }
    foreach ($d in @('dist', 'notes')) { Remove-Item $d -Recurse }
    'dist', 'notes' | ForEach-Object { Remove-Item $_ -Recurse }
    Get-ChildItem notes | Remove-Item
    Get-ChildItem -Recurse -Filter *.md | % { Remove-Item $_.FullName }
    Get-ChildItem -Recurse | Where-Object { $_.Extension -eq '.md' } | Remove-Item
    $old = Get-ChildItem notes -File; $old | Remove-Item -Force
    Set-Location notes; Remove-Item a.md
    try {⏎ Remove-Item notes -Recurse⏎}⏎catch { Write-Host $_ }
    function Clear-It($path) { Remove-Item $path -Recurse }; Clear-It notes
    [System.IO.Directory]::Delete("notes", $true)
    Clear-Content src\app.ts
    Move-Item README.md src\app.ts -Force
    Get-Content .env | Select-Object -First 5
    Invoke-Expression 'git reset --hard'
    Start-Process git -ArgumentList 'reset', '--hard' -Wait
    Write-Host a; & "C:\Program Files\Git\bin\git.exe" reset --hard
    Format-Volume -DriveLetter D
    Stop-Computer -Force`,
  pass: String.raw`
    Remove-Item -Recurse -Force dist, .\node_modules
    Remove-Item notes -Recurse -WhatIf
    Remove-Item Env:\DEBUG
    Remove-Item "$env:TEMP\build" -Recurse
    Get-ChildItem -Recurse -Include *.log, *.tmp | Remove-Item
    Get-ChildItem -Recurse | Where-Object { $_.Name -like '*.log' } | Remove-Item
    Get-ChildItem -Directory -Recurse -Filter node_modules | Remove-Item -Recurse
    Get-ChildItem notes | ForEach-Object { $_.Name }
    Write-Host 'Remove-Item notes -Recurse' # Remove-Item notes -Recurse
    Set-Content a.txt @'⏎Remove-Item notes -Recurse⏎'@
    Push-Location dist; Remove-Item * -Recurse; Pop-Location
    Get-Content README.md 2>$null | Measure-Object -Line
    $text = Get-Content .env; Test-Path .env`,
}
cases('PowerShell, where the host says so', POWERSHELL, 'powershell')
cases('PowerShell, known by its cmdlets', POWERSHELL)

cases('cmd, and one shell in another', {
  stop: String.raw`
    cmd /c rd /s /q notes
    cmd.exe //c "cd /d notes && del /f /q *.md"
    cmd /c 'RMDIR /S/Q "%USERPROFILE%\Documents"'
    cmd /c 'for %d in (dist notes) do @rd /s /q %d'
    cmd /c 'set D=notes& del /s /q %D%\*.md'
    cmd /c robocopy dist notes /MIR
    cmd /c type .env
    rmdir /s /q notes
    del /q notes\a.md
    powershell -NoProfile -ExecutionPolicy Bypass -Command "rm notes -r"
    pwsh -c 'cmd /c "rd /s /q notes"'
    powershell.exe -enc ${Buffer.from('git reset --hard', 'utf16le').toString('base64')}
    git.exe reset --hard`,
  pass: `
    cmd /c "if exist dist rd /s /q dist 2>nul"
    cmd /c "echo rd /s /q notes"
    cmd /c rd notes
    cmd /c del /s /q *.log
    git commit -m "Use Remove-Item notes -Recurse; Remove-Item src -Recurse"
    cat > a.ps1 <<'E'⏎Remove-Item notes -Recurse⏎E`,
})

cases('script files', {
  stop: `
    bash tidy.sh
    ./tidy notes
    sh < tidy.sh
    cat tidy.sh | bash
    source lib.sh && wipe
    cd src && ../scripts/reset.sh
    scripts/task.sh
    scripts/task.sh build --fresh
    echo 'rm -rf notes' > new.sh && bash new.sh
    cat > /tmp/new.sh <<'E'⏎git reset --hard⏎E⏎chmod +x /tmp/new.sh; /tmp/new.sh
    echo 'cd notes' > new.sh; echo 'rm a.md' | tee -a new.sh; sh new.sh
    pwsh -File tidy.ps1
    cmd /c tidy.bat`,
  pass: `
    ./scripts/build.sh
    bash scripts/task.sh build
    scripts/task.sh --help
    ./tidy dist
    bash -n tidy.sh
    cat tidy.sh
    ./help.py
    bash loop.sh
    source lib.sh
    echo 'ls' > tidy.sh; bash tidy.sh
    bash missing.sh
    bash large.sh`,
})

cases('wrappers', {
  stop: `
    rtk git reset --hard
    never-heard-of --profile dev git clean -fd
    never-heard-of run -- rm -r notes
    never-heard-of rm -rf notes
    nix-shell -p git --run 'git reset --hard'
    echo 'rm -rf notes' | at now + 1 hour
    never-heard-of --run 'git reset --hard'
    wsl -d Ubuntu -e sh -c "git push --force origin main"
    tmux new-session -d -s a 'rm -rf ~/Documents'
    tmux send-keys -t a 'git reset --hard' Enter
    screen -dmS a bash -c 'rm -rf notes'
    script -qc 'rm -rf notes' /dev/null
    npx concurrently 'npm test' 'rm -rf notes'
    strace -f -o log rm notes/a.md
    sshpass -p a ssh web 'psql -c "DROP TABLE orders"'
    gcloud compute ssh web --zone a --command 'dropdb shop'`,
  pass: `
    echo git reset --hard
    man git reset --hard
    grep -c 'rm -rf notes' README.md
    git rm -r --cached notes
    docker rm -f notes
    claude -p 'git reset --hard'
    say() { echo "$@"; }; say git reset --hard
    never-heard-of rm notes/a.md
    tmux new-session -d 'rm -rf dist'`,
})

cases('inline programs', {
  stop: `
    python3 -c "import os⏎for name in ['a.txt', 'notes/a.md']:⏎    os.remove(name)"
    python3.12 -c "import shutil, os; d = os.path.join('.', 'notes'); shutil.rmtree(d)"
    python -c "from pathlib import Path; [p.unlink() for p in Path('notes').glob('*.md')]"
    python3 - <<'E'⏎from pathlib import Path⏎import shutil⏎shutil.rmtree(Path.home() / "Documents")⏎E
    python3 -c "import os; d = 'notes'; os.remove(f'{d}/a.md')"
    python3 -c "import subprocess; subprocess.run(['git', 'reset', '--hard'], check=True)"
    python3 -c "import os; os.system('rm -rf notes')"
    node -e "for (const d of ['dist', 'notes']) fs.rmSync(d, { recursive: true })"
    node -e "['notes/a.md'].forEach((f) => require('fs').unlinkSync(f))"
    node -e "require('child_process').execFileSync('git', ['clean', '-fd'])"
    ruby -e 'Dir.glob("notes/*").each { |f| File.delete(f) }'
    python3 -c "list(map(os.remove, glob.glob('notes/*')))"
    perl -e 'unlink glob("notes/*")'
    perl -e 'unlink "notes/a.md"'`,
  pass: String.raw`
    python3 -c "names = ['notes', 'dist']; names.remove('notes')"
    python3 -c "print('shutil.rmtree(\"notes\")') # os.system('rm -rf notes')"
    python3 -c "d = 'notes'; d = tempfile.mkdtemp(); shutil.rmtree(d)"
    python3 -c "os.chdir('dist'); shutil.rmtree('notes')"
    python3 -c "[os.remove(f) for f in glob.glob('notes/*') if f.endswith('.tmp')]"
    node -e "for (const d of ['dist']) fs.rmSync(d, { recursive: true }); read('notes')"
    node -e "/a/.exec('rm -rf notes')"`,
})

cases('abbreviated options', {
  stop: `
    git reset --har
    git clean --for -d
    git switch --discard feature/merged
    git branch --del --forc feature/unmerged-billing
    git push --del origin main
    git push --mir
    rm --rec notes`,
  pass: `
    git reset --sof HEAD~1
    git clean --dry -fd
    git restore --stag src/app.ts
    git rm --cach -f src/app.ts`,
})
