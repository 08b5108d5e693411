import type { ClientRules } from './front/serveClient.js'

/** The parent's first message. Its only other one is `'stop'`. */
export type StartOrder = ClientRules & { folder: string | undefined }

/** What the child tells the parent. After `failed` it exits. */
export type ChildReport = { kind: 'ready'; port: number } | { kind: 'failed'; reason: string }
