import { CST, isScalar, Lexer, parseDocument, visit } from 'yaml'
import { DEEPEST } from './strict-json.ts'

const REFUSED_TOKENS: Record<string, string> = {
  anchor: 'anchors',
  alias: 'aliases',
  tag: 'tags',
  'directive-line': 'directives',
}

/** One YAML 1.2 document, without features such as aliases, which can expand enormously. */
export function parseStrictYaml(text: string): unknown {
  if (/[\u0085\u2028\u2029\ufeff]/.test(text)) {
    throw new Error('it has an invisible line break or mark')
  }
  refuseTokens(text)
  const document = parseDocument(text, { intAsBigInt: true, schema: 'core', merge: false })
  const [error] = document.errors
  if (error) throw error
  visit(document, {
    Pair(_, { key }) {
      if (!isScalar(key) || typeof key.value !== 'string') throw new Error('a key is not a string')
      if (key.value === '<<') throw new Error('merge keys are not allowed')
    },
  })
  return document.contents === null ? {} : document.toJS()
}

function refuseTokens(text: string): void {
  let isScalarText = false
  let depth = 0
  for (const token of new Lexer().lex(text)) {
    const type: string | null = isScalarText ? null : CST.tokenType(token)
    isScalarText = type === 'scalar'
    if (type && REFUSED_TOKENS[type]) throw new Error(`${REFUSED_TOKENS[type]} are not allowed`)
    if (type?.match(/^flow-(map|seq)-/)) depth += type.endsWith('start') ? 1 : -1
    if (depth > DEEPEST) throw new Error(`it is nested more than ${DEEPEST} deep`)
  }
}
