export { excerpt } from './excerpt.ts'
export { recall } from './gate.ts'
export {
  addToIndex,
  eraseFromPageKeys,
  INDEX_SCHEMA,
  removeFromIndex,
  whileRemovingMany,
} from './postings.ts'
export { search } from './rank.ts'
