import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Vite would give our sources graphql's ES build, and Node gives Yoga the CommonJS one. Their classes do not mix.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['**/*.test.ts'],
    // An example is a package of its own: test/slow/ runs its tests in a copy of it.
    exclude: ['**/node_modules/**', 'dist/**', '.cache/**', 'examples/**'],
    // Tests start chains and databases, and wait for conditions: these limits only catch a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 90_000, interval: 100 } },
  },
})
