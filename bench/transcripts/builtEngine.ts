import { pathToFileURL } from 'node:url'

/** The engine as it ships, and not its sources through the loader of this script, which slows them. */
export const engine: typeof import('../../engine/index.js') = await import(pathToFileURL('dist/engine/index.js').href)
