export { applyChanges, assertApplicable } from './apply.ts'
export { checkTrust, findRejectedFiles } from './host-checks.ts'
export { type FileChange, planUnwiring, planWiring, wiringState } from './plan.ts'
