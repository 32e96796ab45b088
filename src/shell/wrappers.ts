/** A program that runs the rest of its line. Lists of options are separated by spaces. */
export interface Wrapper {
  /** The options that take a value. */
  valued?: string
  /** How many operands of its own come before the command, such as a host or a duration. */
  operands?: number
  /** The options with which it runs no command. */
  inert?: string
  /** The options whose value is the command's folder. */
  chdir?: string
  /** The options whose value is `NAME=value` for the command. */
  env?: string
  /** The options whose value is a script. */
  code?: string
  /** It joins its words and hands them to a shell. */
  joins?: boolean
  /** An argument with a space in it is a script. */
  takesScripts?: boolean
  /** Given no command, it may start a shell that reads its input. */
  opensShell?: boolean
  /** The command may carry a version, as in `prisma@5`. */
  isPackage?: boolean
  isRemote?: boolean
  /** It only leads to subcommands, and is listed for the options that may come before them. */
  isPrefix?: boolean
}

export type Wrappers = ReadonlyMap<string, Wrapper>

const PACKAGE: Wrapper = {
  valued: '-p --package -w --workspace -F --filter --registry --cache --prefix',
  code: '--call',
  isPackage: true,
}
const NPX: Wrapper = { ...PACKAGE, code: '-c --call' }
const UV: Wrapper = {
  valued: `-p --python -w --with --with-requirements --with-editable --from --project --package
    --extra --group --only-group --no-group --env-file --index --index-url --spec`,
  chdir: '--directory',
  isPackage: true,
}
const CONTAINER: Wrapper = {
  valued: `-a --attach -c --cpu-shares -h --hostname -l --label -m --memory -p --publish -u --user
    -v --volume --add-host --cap-add --cap-drop --cidfile --cpus --detach-keys --device --dns
    --entrypoint --env-file --expose --gpus --group-add --health-cmd --index --ip --ipc --link
    --log-driver --log-opt --mount --name --net --network --network-alias --pid --platform --pod
    --pull --restart --runtime --security-opt --shm-size --stop-signal --sysctl --tmpfs --ulimit
    --userns --volumes-from`,
  chdir: '-w --workdir',
  env: '-e --env',
  operands: 1,
  isRemote: true,
}
const COMPOSE: Wrapper = {
  valued: '-f --file -p --project-name --project-directory --profile --env-file --progress --ansi',
  isPrefix: true,
}
const TMUX: Wrapper = { valued: '-s -n -t -x -y -l -F', chdir: '-c', env: '-e', takesScripts: true }
const CLUSTER = '-n --namespace --context --kubeconfig --cluster --user --as -s --server --token'

/** Names are separated by commas. A subcommand's parent is listed too if it has options. */
const TABLE: Record<string, Wrapper> = {
  sudo: {
    valued: '-u --user -g --group -h --host -p --prompt -C -R -r --role -t --type -T -U',
    chdir: '-D --chdir',
    inert: '-l --list -e --edit -v --validate',
    opensShell: true,
  },
  doas: { valued: '-u -a', inert: '-C', opensShell: true },
  env: { valued: '-u --unset -P', chdir: '-C --chdir', code: '-S --split-string' },
  timeout: { valued: '-s --signal -k --kill-after', operands: 1 },
  time: { valued: '-f --format -o --output' },
  nice: { valued: '-n --adjustment' },
  ionice: { valued: '-c --class -n --classdata', inert: '-p' },
  xcrun: { valued: '--sdk -sdk --toolchain -toolchain', inert: '-f --find -find' },
  arch: { valued: '-arch -d', env: '-e' },
  'sandbox-exec': { valued: '-f -n -p -D' },
  caffeinate: { valued: '-t -w' },
  'nohup, builtin, setsid, unbuffer, busybox, noglob, chronic, cross-env, corepack': {},
  'rtk, rtk proxy, rtk test, rtk err, rtk summary': {},
  'winpty, gsudo, fakeroot, torsocks, proxychains, proxychains4': {},
  'strace, ltrace': { valued: '-o -e -s -p -u -E' },
  'taskset, chrt': { operands: 1, inert: '-p' },
  'xvfb-run': { valued: '-n -s -f -e --server-args' },
  sshpass: { valued: '-p -f -d -P' },
  wsl: {
    valued: '-d --distribution -u --user',
    chdir: '--cd',
    inert: '-l --list -t --terminate --unregister --install --export --import -s --set-default',
    takesScripts: true,
  },
  tmux: { valued: '-L -S -f', isPrefix: true },
  'tmux new-session, tmux new, tmux new-window, tmux neww, tmux split-window, tmux splitw': TMUX,
  'tmux respawn-pane, tmux run-shell, tmux send-keys, tmux send': TMUX,
  screen: { valued: '-S -c -p -t', inert: '-r -x -X -ls', takesScripts: true },
  'at, batch': { valued: '-q -t', operands: 4, opensShell: true },
  script: { code: '-c --command', operands: 1 },
  parallel: { valued: '-j --jobs -n -N -a -I', joins: true },
  'concurrently, hyperfine, entr, watchexec': {
    valued: '-n --names -w --warmup --watch -e --exts --runs',
    takesScripts: true,
  },
  command: { inert: '-v -V' },
  exec: { valued: '-a' },
  stdbuf: { valued: '-i --input -o --output -e --error' },
  watch: { valued: '-n --interval', joins: true },
  flock: { valued: '-w --wait --timeout -E', operands: 1, code: '-c --command' },
  xargs: {
    valued: `-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -s
      --max-chars`,
  },

  'npx, npm exec, npm x': NPX,
  npm: { valued: '-w --workspace --prefix', isPrefix: true },
  pnpm: { valued: '-F --filter', chdir: '-C --dir', isPrefix: true },
  'yarn, bun': { chdir: '--cwd', isPrefix: true },
  'pnpx, bunx, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x': PACKAGE,
  'bun exec': { joins: true },
  'bundle exec, pipenv run, pdm run, hatch run, poetry run, composer exec': {},
  poetry: { valued: '-P --project', chdir: '-C --directory', isPrefix: true },
  uv: { ...UV, isPrefix: true },
  'uv run, uv tool run, uvx, pipx run': UV,
  'conda run, mamba run, micromamba run': { valued: '-n --name -p --prefix', chdir: '--cwd' },

  dotenv: { valued: '-e -f --file -c', env: '-v', inert: '-p' },
  'dotenv run, dotenvx run': { valued: '-f --env-file', env: '-e --env' },
  'direnv exec': { operands: 1 },
  'mise exec, mise x': { valued: '-j --jobs -E --env', chdir: '-C --cd', code: '-c --command' },
  'op run': { valued: '--env-file --account' },
  'doppler run': { valued: '-p --project -c --config', code: '--command' },
  'aws-vault exec': { valued: '-d --duration -t --mfa-token --region --prompt', operands: 1 },
  'railway run': { valued: '-s --service -e --environment' },

  'docker, podman': { valued: '-H --host -c --context --config -l --log-level', isPrefix: true },
  'docker compose, podman compose, docker-compose, podman-compose': COMPOSE,
  'docker exec, docker run, docker container exec, docker container run': CONTAINER,
  'podman exec, podman run, podman container exec, podman container run': CONTAINER,
  'docker compose exec, docker compose run, docker-compose exec, docker-compose run': CONTAINER,
  'podman compose exec, podman compose run, podman-compose exec, podman-compose run': CONTAINER,
  'kubectl, oc': { valued: CLUSTER, isPrefix: true },
  'kubectl exec, oc exec': { valued: `${CLUSTER} -c --container`, operands: 1, isRemote: true },
  'ssh, autossh, plink, tsh ssh': {
    valued: '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w',
    operands: 1,
    joins: true,
    opensShell: true,
    isRemote: true,
  },
  'gcloud compute ssh, vagrant ssh': {
    valued: '--zone --project',
    code: '-c --command',
    operands: 1,
    joins: true,
    isRemote: true,
  },
  'mosh, lxc exec, incus exec, multipass exec, limactl shell': { operands: 1, isRemote: true },
  'heroku run': { valued: '-a --app -r --remote -s --size -e --env', joins: true, isRemote: true },
  'fly run, flyctl run': { valued: '-a --app', isRemote: true },
  'fly ssh console, flyctl ssh console, fly console, flyctl console': {
    valued: '-a --app -u --user -r --region -g --process-group --machine',
    code: '-C --command',
    isRemote: true,
  },
}

let known: Wrappers | undefined

/** The wrappers by name, with those that the user declares. */
export function wrappersWith(declared: readonly string[]): Wrappers {
  known ??= extend(new Map(), Object.entries(TABLE))
  if (declared.length === 0) return known
  const added = declared.filter((name) => known?.get(name)?.isPrefix !== false)
  return extend(
    new Map(known),
    added.map((name) => [name, {}]),
  )
}

function extend(wrappers: Map<string, Wrapper>, rows: [string, Wrapper][]): Wrappers {
  for (const [names, wrapper] of rows) {
    for (const name of names.split(',')) {
      const [path = '', ...subcommands] = name.trim().split(/\s+/)
      let key = path.slice(path.lastIndexOf('/') + 1)
      for (const subcommand of subcommands) {
        if (!wrappers.has(key)) wrappers.set(key, { isPrefix: true })
        key += ` ${subcommand}`
      }
      if (key) wrappers.set(key, { isPrefix: false, ...wrapper })
    }
  }
  return wrappers
}
