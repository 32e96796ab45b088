import { lintSource } from '@secretlint/core'
import { secretLintProfiler } from '@secretlint/profiler'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { Span } from './secret-spans.ts'

// The profiler keeps every mark for the life of the process, and has no switch.
secretLintProfiler.mark = () => {}

const LEFT_OUT = new Set([
  // It would let the scanned text turn the scan off.
  '@secretlint/secretlint-rule-filter-comments',
  // The patterns cover these three. The first reports a range that ends inside the key, and the
  // others take a URL's host along with its password.
  '@secretlint/secretlint-rule-aws',
  '@secretlint/secretlint-rule-basicauth',
  '@secretlint/secretlint-rule-database-connection-string',
])

const config = {
  rules: rules
    .filter(({ meta }) => !LEFT_OUT.has(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule })),
}

// secretlint compares every finding with every other, so long text is scanned in windows.
// They overlap by more than its longest token.
const WINDOW = 16_384
const OVERLAP = 2048

export async function findSecrets(text: string): Promise<Span[]> {
  const spans: Span[] = []
  for (let offset = 0; offset < text.length; offset += WINDOW) {
    // secretlint drops a leading byte order mark, which would shift its ranges.
    const content = text.slice(offset, offset + WINDOW + OVERLAP).replace(/^\uFEFF/, ' ')
    const { messages } = await lintSource({
      source: { content, filePath: 'text', contentType: 'text' },
      options: { config, noPhysicFilePath: true },
    })
    for (const { range } of messages) spans.push([offset + range[0], offset + range[1]])
  }
  return spans
}
