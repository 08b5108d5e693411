import type { HubAdapter } from '../engine/index.js'

/** How to encode each call that the hub has. */
export type HubCalls = HubAdapter['calls']
