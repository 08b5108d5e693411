/** The outputs of hooks that a hub may leave out of its log, by their names in our events. */
export const hookOutputs = ['gameState', 'lobbyKey', 'positionId', 'recipients'] as const

/** All that a hub which we did not write may lack. Ours has none of these gaps. */
export const hubGaps = ['digest', ...hookOutputs, 'feeShares'] as const
export type HubGap = (typeof hubGaps)[number]

/** What each gap switches off, as `status` says it. */
export const switchedOffBy: Record<HubGap, string> = {
  digest: 'The log is not proved whole: the provider is trusted for it, and SQD_GATEWAY is not used.',
  gameState:
    'Replay compares no states, and stops at a match’s first divergence. A state is known only while its lobby is live.',
  lobbyKey: 'Lobby keys read as zero, and replay does not compare them.',
  positionId: 'Position ids read as zero, and replay does not compare them.',
  recipients: 'Steps name no recipients, so replay checks only the winner, and only participants’ claims are tried.',
  feeShares: 'Fees have no parties or withdrawals, and the balance check covers only what players are owed.',
}

/** An adapted hub's gaps, in the order of `hubGaps`. */
export const gapsOf = ({ lacks = [] }: { lacks?: readonly HubGap[] }): HubGap[] =>
  hubGaps.filter((gap) => gap === 'digest' || lacks.includes(gap))
