import { expect, test } from 'vitest'
import { sampleEvent } from '../../core/sample.ts'
import { copyEvent } from '../../runtime/runner/event-copy.ts'
import { actionsOf, isTriggered } from './actions.ts'

const DEFAULTS = { commands: [], paths: [], skip: [] }
function toolOf(call) {
  const fields = typeof call === 'string' ? { command: call } : call
  return copyEvent(sampleEvent('pre-tool', fields), []).tool
}
const namesOf = (call, settings) =>
  actionsOf(toolOf(call), { ...DEFAULTS, ...settings }).map(({ name }) => name)

test.each([
  ['cd api && git push -u origin main', ['push']],
  ['git tag -a v1.2 -m "Release"', ['tag']],
  ['sudo cargo publish', ['publish']],
  ['pnpm run deploy:staging', ['deploy']],
  ['bash scripts/deploy.sh', ['deploy']],
  ['python manage.py migrate', ['migration']],
  ['echo A=1 >> .env.local', ['.env edit']],
  ['gh issue close 12', ['move to done']],
  [{ paths: ['/project/db/migrate/001_users.rb'] }, ['migration']],
  [{ mcp: { server: 'linear', tool: 'update_issue' }, input: { state: 'Done' } }, ['move to done']],
  [{ mcp: { server: 'linear', tool: 'list_issues' }, input: { state: 'Done' } }, []],
  [{ paths: ['/project/.env.example'] }, []],
  [{ paths: ['/project/schema.sql'], kind: 'read' }, []],
  ['git stash push; git tag -l; git commit -m push', []],
  ['npm publish --dry-run; grep -r deploy .', []],
])('%j is %j', (call, names) => {
  expect(namesOf(call)).toEqual(names)
})

test('what is consequential can be configured', () => {
  expect(namesOf('make ship && git push', { commands: ['make ship'], skip: ['push'] })).toEqual([
    'make ship',
  ])
  expect(namesOf({ paths: ['/project/infra/main.tf'] }, { paths: ['infra/'] })).toEqual([
    'infra/ edit',
  ])
})

test.each([
  ['make clean', 'make -j4 clean', true],
  ['make clean', 'make', false],
  ['git push --force', 'git push origin', false],
  ['deploy', 'fly deploy', true],
  ['*.tf', { paths: ['/project/infra/main.tf'] }, true],
  ['linear/update_issue', { mcp: { server: 'linear', tool: 'update_issue' } }, true],
])('the trigger %j on %j is %j', (when, call, expected) => {
  const tool = toolOf(call)
  expect(isTriggered(when, tool, actionsOf(tool, DEFAULTS))).toBe(expected)
})
