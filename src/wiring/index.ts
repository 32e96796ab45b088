export { applyChanges } from './apply.ts'
export { whyIgnored } from './ignored.ts'
export { type FileChange, planUnwiring, planWiring, wiringState } from './plan.ts'
