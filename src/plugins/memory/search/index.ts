export { excerpt } from './excerpt.ts'
export { recall } from './gate.ts'
export { addToIndex, eraseFromPageKeys, INDEX_SCHEMA, removeFromIndex } from './postings.ts'
export { search } from './rank.ts'
