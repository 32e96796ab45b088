export { applyChanges } from './apply.ts'
export { type FileChange, planUnwiring, planWiring, wiringState } from './plan.ts'
