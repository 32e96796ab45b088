import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { HOSTS } from '../../src/hosts/index.ts'
import { supportRows } from '../../src/hosts/support.ts'

function supportNotes({ title, protocol }) {
  const notes = Object.entries(protocol.capabilities).flatMap(([name, { note }]) =>
    note ? [`  - \`${name}\`: ${note}`] : [],
  )
  return notes.length > 0 ? [`- ${title}`, ...notes] : []
}

test("the support table in the docs is the hosts' own", async () => {
  const [heading, ...rows] = supportRows(HOSTS)
  const table = [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`)
  const notes = HOSTS.flatMap(supportNotes)
  const generated = ['<!-- generated -->', ...table, '', ...notes, '<!-- end generated -->']
  const page = readFileSync('docs/hosts.md', 'utf8')
  const current = page.replace(/<!-- generated.*end generated -->/s, () => generated.join('\n'))
  await expect(current).toMatchFileSnapshot('../../docs/hosts.md')
})
