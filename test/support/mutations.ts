import fc from 'fast-check'

const DEPTH = 20_000

/** JSON texts that a field was not meant to hold. */
const strays = fc.oneof(
  fc.json({ maxDepth: 2 }),
  fc.constantFrom(
    ...[null, true, 0, -1, 1e300, '', [], {}, [null], [[]]].map((each) => JSON.stringify(each)),
    ...['\0', '/a\0b', '\ud800', '__proto__', 'constructor'].map((each) => JSON.stringify(each)),
    ...['x', '/folder-of-folders', '\n', '"'].map((unit) => JSON.stringify(unit.repeat(DEPTH))),
    '{"toString":1,"valueOf":1}',
    '{"__proto__":{"command":1}}',
    '['.repeat(DEPTH) + ']'.repeat(DEPTH),
    `${'{"a":'.repeat(DEPTH)}1${'}'.repeat(DEPTH)}`,
  ),
)

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ])
}

/** The JSON of this object, with one value at any depth replaced or left out. */
export function mutated(original) {
  const HOLE = '<hole>'
  const places = fc.constantFrom(...pathsIn(original))
  return fc.tuple(places, fc.option(strays, { nil: undefined })).map(([path, stray]) => {
    const copy = structuredClone(original)
    const parent = path.slice(0, -1).reduce((value, key) => value[key], copy)
    parent[path.at(-1)] = stray && HOLE
    // Spliced in as text, since the deepest are beyond `JSON.stringify`.
    return JSON.stringify(copy).replace(`"${HOLE}"`, () => stray)
  })
}

/** Whether each of these fields is text, or absent. */
export function areText(...values) {
  return values.every((value) => value === undefined || typeof value === 'string')
}
