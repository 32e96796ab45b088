import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

const FUZZ = 'src/**/*.fuzz.test.ts'

export default defineConfig({
  resolve: {
    alias: {
      'belay-hooks/testing': resolve('src/testing.ts'),
      'belay-hooks': resolve('src/index.ts'),
    },
  },
  test: {
    // Scenarios mostly wait for processes, so more files than cores can run at once.
    maxWorkers: 3,
    testTimeout: 30_000,
    setupFiles: ['test/support/seed.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{src,examples}/**/*.test.ts'], exclude: [FUZZ] },
      },
      {
        extends: true,
        test: {
          name: 'fuzz',
          include: [FUZZ],
          execArgv: ['--max-old-space-size=256'],
        },
      },
      {
        extends: true,
        test: {
          name: 'scenarios',
          include: ['test/scenarios/**/*.test.ts'],
          globalSetup: 'test/support/build.ts',
          testTimeout: 90_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'clients',
          include: ['test/clients/*.test.ts', 'test/clients/scenarios/*.test.ts'],
          globalSetup: 'test/support/pack.ts',
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
})
