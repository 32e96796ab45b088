import type { Variables } from '../../core/answers.ts'
import type { Manifest } from './manifest.ts'

export type Environment = Record<string, string>

/** An overlay in use, and where it is. */
export interface OverlayFolders {
  identity: string
  manifest: Manifest
  root: string
  state?: string
}

const SENSITIVE_NAMES = `PATH PATHEXT HOME USERPROFILE SHELL COMSPEC SYSTEMROOT BASH_ENV ENV ZDOTDIR
  PROMPT_COMMAND IFS EDITOR VISUAL PAGER LESSOPEN LESSCLOSE XDG_CONFIG_HOME XDG_DATA_HOME APPDATA
  LOCALAPPDATA TMPDIR TEMP TMP PSMODULEPATH CLASSPATH JAVA_TOOL_OPTIONS _JAVA_OPTIONS
  JDK_JAVA_OPTIONS PERL5OPT PERL5LIB RUBYOPT RUBYLIB RUSTFLAGS GOPROXY GONOSUMDB GONOSUMCHECK
  GOPRIVATE GOFLAGS SSH_ASKPASS SSLKEYLOGFILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE`.split(/\s+/)
const SENSITIVE_PARTS =
  /^(LD_|DYLD_|GIT_|PYTHON|NODE_|NPM_CONFIG_|PIP_|UV_|CARGO_|RUSTC_|DOTNET_|COR_|CORECLR_|SSL_)|_(PROXY|BASE_URL|HOME|CONFIG_DIR)$/

/** The variables that change which code runs, where traffic goes, or which settings are read. */
export function sensitiveIn(variables: Variables): string[] {
  return Object.keys(variables).filter((name) => {
    const upper = name.toUpperCase()
    return SENSITIVE_NAMES.includes(upper) || SENSITIVE_PARTS.test(upper)
  })
}

export function rootVariables(overlays: readonly OverlayFolders[]): Environment {
  const variables: Environment = {}
  for (const { identity, root, state } of overlays) {
    const stem = identity.toUpperCase().replaceAll('-', '_')
    variables[`${stem}_OVERLAY_ROOT`] = root
    if (state) variables[`${stem}_OVERLAY_STATE`] = state
  }
  return variables
}

/** With a manifest's `env` applied, in which `${NAME}` and `${NAME:-default}` are filled in. */
export function withDeclarations(environment: Environment, { env }: Manifest): Environment {
  const fill = (value: string): string =>
    value.replace(/\$\$|\$\{(\w+)(?::-([^}]*))?\}/g, (_, name?: string, fallback = '') =>
      name === undefined ? '$' : environment[name] || fallback,
    )
  const declared = Object.entries(env).map(([name, value]) => [name, fill(value)])
  return { ...environment, ...Object.fromEntries(declared) }
}

/** For a launched program: the base, the roots, what `pre-env` hooks set, then the declarations. */
export function sessionEnvironment(
  base: Environment,
  overlays: readonly OverlayFolders[],
  fromHooks: Variables,
): Environment {
  const merged = Object.entries({ ...base, ...rootVariables(overlays), ...fromHooks })
  const environment = Object.fromEntries(
    merged.filter(([, value]) => value !== null),
  ) as Environment
  return overlays.reduce((sofar, { manifest }) => withDeclarations(sofar, manifest), environment)
}
