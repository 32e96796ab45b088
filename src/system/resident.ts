const isNode20 = process.versions.node.startsWith('20.')

/**
 * Flags for a Node that stays resident. Its young generation would otherwise grow to 48 MB, and
 * V8 would wait for thousands of events before it optimised the code that answers them.
 */
export const RESIDENT_FLAGS: readonly string[] = [
  '--max-semi-space-size=2',
  isNode20 ? '--interrupt-budget=600' : '--invocation-count-for-turbofan=30',
]
