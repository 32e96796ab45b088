import fc from 'fast-check'

// A fixed seed, so that a property that fails in CI fails the same way at a desk.
fc.configureGlobal({ seed: 20270102 })
