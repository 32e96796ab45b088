export { applyChanges } from './apply.ts'
export { trustOf, whyIgnored } from './ignored.ts'
export { type FileChange, planUnwiring, planWiring, wiringState } from './plan.ts'
