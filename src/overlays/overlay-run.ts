// All that only an event with an overlay needs, in a bundle of its own.
export { activationNotices } from './activation.ts'
export { stepsFor } from './overlay-step.ts'
export { sensitiveIn } from './spec/environment.ts'
