import type { Command } from '../../../core/command.ts'
import { clip } from '../../../core/text.ts'
import { parseOptions } from '../../../shell/options.ts'
import type { Loss } from '../loss.ts'
import type { Rule } from '../rule.ts'
import { isDryRunOrHelp } from './phrases.ts'
import { isSharedName } from './remote.ts'

const HTTPIE = ['http', 'https', 'xh', 'xhs', 'curlie']
/** Clients that know their host, with the subcommand that makes a request. */
const API_CLIENTS = new Map([
  ['gh', 'api'],
  ['glab', 'api'],
  ['az', 'rest'],
])
const METHOD = ['-X', '--request', '--method']
const URL_OPTIONS = ['--url', '--uri']
const VALUED =
  `-H --header --headers -d --data --data-raw --data-binary --json -u --user -o --output -w
  --write-out -b --cookie -c -A -m --max-time --connect-timeout --retry --cacert --cert --key -x -f
  -F --field --raw-field -q --jq --hostname -a --auth --body`.split(/\s+/)

const THIS_MACHINE =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w-]*|.*\.(?:localhost|test))(?::[^.]*)?$/
/** Elasticsearch, CouchDB, Qdrant and Meilisearch, where one short path is a whole database. */
const DATABASE_ROOT = /:(?:9200|5984|6333|7700)\/(?:(?:collections|indexes)\/)?[^/]+\/?$/
/** What is deleted in the ordinary course of work, and is easily made again. */
const MINOR =
  /\/(?:comments|\d+\/notes|reactions|labels|assignees|requested_reviewers|reviews|caches?|artifacts|deployments|sessions?|subscription|starred|locks?|logout)(?:\/|$)/
const DELETING_MUTATION = /\bmutation\b[^{]{0,500}\{\s*(\w{0,40}(?:delete|destroy)\w{0,40})/i

export const HTTP: Rule = {
  id: 'infra.http',
  description: 'Deleting through the HTTP API of another machine, or of a database',
  instead: 'Show the user what the request names, with a GET, and let them send it.',
  examples: {
    stop: `
      gh api -X DELETE repos/acme/shop
      curl -sX DELETE https://api.example.com/v2/volumes/3
      http DELETE api.example.com/projects/4
      curl -X DELETE localhost:9200/orders
      curl https://example.com/graphql -d '{"query": "mutation { volumeDelete(id: 1) }"}'`,
    pass: `
      curl -X DELETE http://localhost:3000/api/todos/1
      gh api -X DELETE repos/acme/shop/issues/comments/12
      gh api -X DELETE repos/acme/shop/git/refs/heads/fix/typo
      curl https://example.com/docs/DELETE`,
  },
  programs: ['curl', 'wget', ...HTTPIE, ...API_CLIENTS.keys()],
  command(command, context): Loss {
    const { program, args, input = '' } = command
    const verb = API_CLIENTS.get(program)
    if ((verb && args[0] !== verb) || isDryRunOrHelp(args)) return undefined
    const { method, urls } = requestOf(command)
    const mutation = DELETING_MUTATION.exec([...args, input].join(' '))?.[1]
    const isMutating = mutation !== undefined && !/comment|label|reaction/i.test(mutation)

    const lost = urls.find((url) => {
      if (method !== 'DELETE' && !isMutating && !url.endsWith('/_delete_by_query')) return false
      const branch = url.match(/\/git\/refs\/heads\/(.+)/)?.[1]
      if (branch) return isSharedName(branch, context)
      const isLocal = !verb && THIS_MACHINE.test(url.split('/')[0] ?? '')
      return isLocal ? DATABASE_ROOT.test(url) : !MINOR.test(url)
    })
    return lost && `\`${program}\` would delete ${mutation ? 'data at ' : ''}${clip(lost, 120)}`
  },
}

/** The addresses have no scheme, password or query. */
function requestOf({ program, args }: Command): { method?: string; urls: string[] } {
  const naming = program === 'az' ? [...METHOD, '-m'] : METHOD
  const addressing = program === 'az' ? [...URL_OPTIONS, '-u'] : URL_OPTIONS
  // For curl and HTTPie, `-f` and `-q` take no value.
  const valued = VALUED.filter((name) => API_CLIENTS.has(program) || !['-f', '-q'].includes(name))
  const options = parseOptions(args, [...naming, ...addressing, ...valued])
  const words = [...options.operands, ...options.values(...addressing)].map(({ value }) => value)
  const isHttpie = HTTPIE.includes(program)
  const method = isHttpie && /^[a-z]+$/i.test(words[0] ?? '') ? words.shift() : undefined
  const addresses = isHttpie ? words.slice(0, 1) : words.slice(API_CLIENTS.has(program) ? 1 : 0)
  return {
    method: (method ?? options.value(...naming))?.toUpperCase(),
    urls: addresses.map((url) => url.replace(/^(?:\w+:\/\/)?(?:[^/]*@)?|[?#].*/gs, '')),
  }
}
