import { type Address, decodeAbiParameters, type Hex, parseAbiParameters, zeroAddress, zeroHash } from 'viem'
import { padAddress } from './padAddress.js'

/** The ERC-165 id of the liveness standard. */
export const livenessInterfaceId = '0xae5c86f9'

/** `bytes4(keccak256("PvpLiveness.<ACTION>"))` */
export const livenessTags = {
  SKIP: '0x021033a8',
  FORFEIT: '0xe04af859',
  RESIGN: '0x1fbe2408',
  ADVANCE: '0x46c0809d',
} as const
export type LivenessAction = keyof typeof livenessTags

/** A liveness action with its subject. A zero subject means whichever wait qualifies. */
export type LivenessCall = { action: LivenessAction; subject: Hex }

/** In the order of the Solidity enum. */
export const waitKinds = ['PLAYER_ACTION', 'PLAYER_REVEAL', 'TIMED_ADVANCE', 'CHALLENGE_WINDOW'] as const
export type WaitKind = (typeof waitKinds)[number] | 'UNKNOWN'

/** A step that a lobby waits for. A zero actor means nobody personally, and a zero deadline means never. */
export type Wait = { kind: WaitKind; actor: Address; subject: Hex; dueAt: bigint; forfeitAt: bigint }

export type LivenessStatus = { supported: number; waits: readonly Wait[] }

const actionsByTag = new Map<string, LivenessAction>(
  Object.entries(livenessTags).map(([action, tag]) => [tag, action as LivenessAction]),
)

/**
 * The 36 bytes to pass to `submitLobbyAction`. The subject may be a word or, for `FORFEIT`, the player's address.
 *
 * @example
 * encodeLivenessAction('FORFEIT', player)
 * encodeLivenessAction('RESIGN')
 */
export function encodeLivenessAction(action: LivenessAction, subject: Hex = zeroHash): Hex {
  if (!Object.hasOwn(livenessTags, action)) {
    throw new TypeError(`"${action}" is not a liveness action. Use SKIP, FORFEIT, RESIGN or ADVANCE.`)
  }
  if (!/^0x([0-9a-f]{40}|[0-9a-f]{64})$/i.test(subject)) {
    throw new TypeError(`The subject "${subject}" is neither an address nor 32 bytes of hex.`)
  }
  return `${livenessTags[action]}${padAddress(subject).slice(2)}`
}

/** The liveness action that `data` holds, if it is 36 bytes with a known tag. */
export function decodeLivenessAction(data: Hex): LivenessCall | undefined {
  if (data.length !== 2 + 36 * 2) return undefined
  const action = actionsByTag.get(data.slice(0, 10).toLowerCase())
  return action && { action, subject: `0x${data.slice(10).toLowerCase()}` }
}

/** Whether a deadline exists and `now` is strictly after it. */
export function isPast(deadline: bigint, now: bigint): boolean {
  return deadline !== 0n && now > deadline
}

/**
 * The waits that anyone may end at chain time `now`. It takes a status from this package or straight from the ABI.
 *
 * @example
 * const status = await client.readContract({ address: game, abi: pvpLivenessAbi, functionName: 'liveness', args })
 * getDueWaits(status, block.timestamp)
 */
export function getDueWaits<W extends Pick<Wait, 'dueAt' | 'forfeitAt'>>(
  status: { waits: readonly W[] },
  now: bigint,
): W[] {
  return status.waits.filter((wait) => isPast(wait.dueAt, now) || isPast(wait.forfeitAt, now))
}

/** The first wait that this `SKIP`, `FORFEIT` or `ADVANCE` may end at `now`, as `PvpLiveness` picks it. */
export function findDueWait(waits: readonly Wait[], { action, subject }: LivenessCall, now: bigint): Wait | undefined {
  return waits.find((wait) => {
    const personal = wait.actor !== zeroAddress
    if (action === 'FORFEIT') {
      return personal && (subject === zeroHash || subject === padAddress(wait.actor)) && isPast(wait.forfeitAt, now)
    }
    const fitting = personal ? 'SKIP' : 'ADVANCE'
    return action === fitting && (subject === zeroHash || subject === wait.subject) && isPast(wait.dueAt, now)
  })
}

// The standard leaves the widths open, so every number is read as a whole word.
const plainResult = parseAbiParameters(
  'uint256, (uint256 kind, address actor, bytes32 subject, uint256 dueAt, uint256 forfeitAt)[]',
)

/**
 * Reads what `liveness` returned, whether that is one struct or two plain values. Throws if it is neither.
 */
export function decodeLivenessStatus(result: Hex): LivenessStatus {
  // A struct opens with its offset, 32, where plain values open with a mask of four bits.
  const isStruct = result.startsWith(`0x${'20'.padStart(64, '0')}`)
  const [supported, waits] = decodeAbiParameters(plainResult, isStruct ? `0x${result.slice(66)}` : result)
  return {
    supported: Number(supported & 0xffn),
    waits: waits.map((wait) => ({
      ...wait,
      kind: waitKinds[Number(wait.kind)] ?? 'UNKNOWN',
      actor: wait.actor.toLowerCase() as Address,
    })),
  }
}
