// Secrets whose own form says what they are, wherever they stand.

import { type Span, spanOf } from './spans.ts'

const TOKEN_SHAPES: readonly RegExp[] = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/, // AWS key id
  /gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w.-]{20}/, // GitLab
  /npm_[A-Za-z0-9]{30}|pypi-AgE[\w-]{30}|dckr_pat_[\w-]{20}/, // package registries
  /(?:xox[abeoprs]|xapp)-\d[\w-]{10}/, // Slack
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{24}/, // Stripe
  /AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{20}/, // Google
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20}|sk-[A-Za-z0-9]{32}/, // Anthropic, OpenAI
  /(?:hf_|gsk_|xai-|r8_|pplx-)[A-Za-z0-9]{30}/, // other model services
  /SG\.[\w-]{16,64}\.[\w-]{16}/, // SendGrid
  /(?:shp(?:at|ca|pa|ss)_|do[por]_v1_|sbp_|dapi)[a-f0-9]{32}/, // Shopify, DigitalOcean, Supabase, Databricks
  /(?:lin_api_|ntn_|figd_|glsa_|hv[sbr]\.)[A-Za-z0-9][\w-]{31}/, // Linear, Notion, Figma, Grafana, Vault
  /AGE-SECRET-KEY-1[A-Z0-9]{50}/,
  /\d{8,10}:AA[\w-]{33}/, // Telegram
]
// A token may follow an escape, as in a line of JSON or a URL.
const TOKEN_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})`
const TOKEN = new RegExp(
  String.raw`${TOKEN_START}(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})[\w-]*`,
  'g',
)
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){1,3}/g
const WEBHOOK =
  /(?<=hooks\.slack\.com\/(?:services|workflows)\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g
const KEY_FOOTER = /-----END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y
// One line of a key as it is printed, quoted in JSON or shown in a diff.
const KEY_LINE =
  /(?:[\s>"',+]|\\{1,2}[nr]){0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=[\r\n\\"']|\s?-----|$))|(?=-----END ))/y

function endOfMatch(pattern: RegExp, text: string, position: number): number {
  pattern.lastIndex = position
  return pattern.test(text) ? pattern.lastIndex : position
}

/** Follows each key line by line, because a key that was cut off has no footer to look for. */
function privateKeys(text: string): Span[] {
  const spans: Span[] = []
  for (const header of text.matchAll(KEY_HEADER)) {
    if (header.index < (spans.at(-1)?.[1] ?? 0)) continue
    const body = header.index + header[0].length
    let end = body
    let next = endOfMatch(KEY_LINE, text, end)
    while (next > end) {
      end = next
      next = endOfMatch(KEY_LINE, text, end)
    }
    if (end > body) spans.push([header.index, endOfMatch(KEY_FOOTER, text, end)])
  }
  return spans
}

export function findKnownFormats(text: string): Span[] {
  const tokens = [JWT, TOKEN, WEBHOOK].flatMap((pattern) => [...text.matchAll(pattern)])
  return [...privateKeys(text), ...tokens.map(spanOf)]
}
