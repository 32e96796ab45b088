import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { fitContext, label, withoutLabelled } from './context.ts'

const PIECES = ['<', '/', 'belay', 'BELAY', '>', ' source="guard"', '</belay>', '\0', '\u200b', ' ']
const forgery = fc.string({ unit: fc.constantFrom(...PIECES), size: 'medium' })

describe('a label', () => {
  it('leaves ordinary text as it is', () => {
    const text = 'if (a < b) <div>é</div>\n\tbelay'
    expect(label({ source: 'x', text })).toBe(`<belay source="x">\n${text}\n</belay>`)
  })

  it('can be neither closed nor opened by its text', () => {
    fc.assert(
      fc.property(forgery, (text) => {
        const visible = label({ source: 'x', text }).replace(/[\p{C}\s]/gu, '')
        expect(visible.match(/<\/?belay/gi)).toEqual(['<belay', '</belay'])
      }),
    )
  })

  it('is removed whole from a prompt that echoes it', () => {
    fc.assert(
      fc.property(forgery, (text) => {
        expect(withoutLabelled(`a${label({ source: 'x', text })}b`)).toBe('ab')
      }),
    )
  })
})

describe('fitting to a cap', () => {
  it('keeps whole parts first, and cuts one into the room that is left', () => {
    const long = { source: 'long', text: 'x'.repeat(5000) }
    const short = { source: 'short', text: 'Keep me.' }
    const { text, cut } = fitContext([long, short], { size: 1000, unit: 'characters' })
    expect(cut).toEqual([long])
    expect(text).toMatch(/^<belay source="long">\nx{800,}…\n<\/belay>\n/)
    expect(text.endsWith(label(short))).toBe(true)
  })

  it('keeps a part that fills the cap exactly', () => {
    const part = { source: 'x', text: 'exact' }
    const cap = { size: label(part).length, unit: 'characters' }
    expect(fitContext([part], cap)).toEqual({ text: label(part), cut: [] })
  })

  it('never passes the cap, splits a character or loses a part unreported', () => {
    const part = fc
      .tuple(fc.constantFrom('a', 'é', '語', '🧗', '<belay'), fc.nat(600))
      .map(([piece, times]) => ({ source: 'x', text: piece.repeat(times) }))
    const cap = fc.record({ size: fc.nat(3000), unit: fc.constantFrom('bytes', 'characters') })
    fc.assert(
      fc.property(fc.array(part), cap, (parts, { size, unit }) => {
        const { text, cut } = fitContext(parts, { size, unit })
        expect(unit === 'bytes' ? Buffer.byteLength(text) : text.length).toBeLessThanOrEqual(size)
        expect(text).not.toMatch(/\p{Surrogate}/u)
        for (const each of parts) {
          expect(cut.includes(each) || text.includes(label(each))).toBe(true)
        }
      }),
    )
  })
})
