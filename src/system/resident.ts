const isNode20 = process.versions.node.startsWith('20.')

/** Flags for a Node that stays resident. */
export const RESIDENT_FLAGS: readonly string[] = [
  // The young generation would grow to 48 MB, and each helper thread keeps a heap of its own.
  '--max-semi-space-size=1',
  '--v8-pool-size=1',
  '--optimize-for-size',
  // V8 would wait for thousands of events before it optimised the code that answers them.
  isNode20 ? '--interrupt-budget=600' : '--invocation-count-for-turbofan=30',
]
