import { execFileSync } from 'node:child_process'
import { readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { readText, writeAtomically } from './files.ts'
import { placeOf } from './project.ts'
import { quote } from './quote.ts'
import { linesFromEnd } from './tail.ts'
import { watched } from './watched.ts'

describe('files', () => {
  it('are read without a BOM, and as nothing when absent', () => {
    const folder = scratch({ file: '\ufefftext' })
    const texts = ['file', 'absent', 'file/below'].map((name) => readText(join(folder, name)))
    expect(texts).toEqual(['text', undefined, undefined])
  })

  it('are written for the user alone, and a failure leaves no draft', () => {
    const folder = scratch({ 'taken/file': '' })
    expect(statSync(join(folder, 'taken/file')).mode & 0o777).toBe(0o600)
    expect(() => writeAtomically(join(folder, 'taken'), '')).toThrow('EISDIR')
    expect(readdirSync(folder)).toEqual(['taken'])
  })

  it('are read again only after a change', () => {
    const path = join(scratch({ file: 'one' }), 'file')
    const read = vi.fn(readText)
    const current = watched(read)
    expect([current(path), current(path)]).toEqual(['one', 'one'])
    expect(read).toHaveBeenCalledOnce()
    writeAtomically(path, 'two')
    expect(current(path)).toBe('two')
    rmSync(path)
    expect(current(path)).toBeUndefined()
  })
})

describe('a place', () => {
  it('is shared by worktrees, links and deleted folders, and not by a submodule', () => {
    const root = scratch({ 'main/module/.git': 'gitdir: ../.git/modules/module\n' })
    const [main, side, module] = ['main', 'side', 'main/module'].map((name) => join(root, name))
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    const options = { cwd: main, env: { PATH: process.env.PATH, HOME: root }, stdio: 'pipe' }
    const git = (...args) => execFileSync('git', [...identity, ...args], options)
    git('init')
    git('commit', '--allow-empty', '--message=Start')
    git('worktree', 'add', side)
    symlinkSync(main, join(root, 'link'))

    expect(placeOf(side)).toEqual({ project: main, worktree: side })
    expect(placeOf(join(root, 'link/gone/deeper'))).toEqual({ project: main, worktree: main })
    expect(placeOf(module).project).toBe(module)
  })

  it('is the folder itself outside git', () => {
    const folder = scratch()
    expect(placeOf(folder)).toEqual({ project: folder, worktree: folder })
  })
})

it('quotes any text as one word for a shell', () => {
  const unit = fc.constantFrom(...' \n\'"\\$`*~;#!(){}é', 'HOME')
  fc.assert(
    fc.property(fc.array(fc.string({ unit }), { minLength: 1 }), (words) => {
      const script = `printf '%s\\0' ${words.map(quote).join(' ')}`
      const printed = execFileSync('/bin/sh', ['-c', script], { encoding: 'utf8' })
      expect(printed.split('\0')).toEqual([...words, ''])
    }),
    { numRuns: 30 },
  )
})

it('reads the whole lines of a tail, last first, however long they are', () => {
  const path = join(scratch(), 'lines')
  const lengths = fc.array(fc.oneof(fc.nat(3), fc.nat(150_000)), { maxLength: 6 })
  fc.assert(
    fc.property(lengths, fc.nat(500_000), (lengths, limit) => {
      const content = lengths.map((length, index) => String(index).repeat(length)).join('\n')
      writeFileSync(path, content)
      const start = Math.max(0, content.length - limit)
      const lines = content.slice(start).split('\n')
      const whole = start === 0 ? lines : lines.slice(1)
      expect([...linesFromEnd(path, limit)].map(String)).toEqual(whole.reverse())
    }),
  )
})
