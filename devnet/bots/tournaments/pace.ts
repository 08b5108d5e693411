// anvil rewrites its whole history at every save, so the longer `dev` has run, the longer the bots take to turn up.

/** Time enough for a bot on a busy machine. */
const SHORTEST_SHOW_UP_SECONDS = 20
/** The contract's limit. */
const LONGEST_SHOW_UP_SECONDS = 12 * 3600

/** The time to enter a match, for a tournament that is created when the bots have run for so long. */
export function showUpSecondsAfter(uptimeSeconds: number): number {
  return Math.min(Math.max(Math.floor(uptimeSeconds / 4), SHORTEST_SHOW_UP_SECONDS), LONGEST_SHOW_UP_SECONDS)
}

/** How long after its opening a match has both its bots. After a restart they are prompt again. */
export function dawdleSeconds(showUpSeconds: number, uptimeSeconds: number): number {
  return Math.floor(Math.min(showUpSeconds / 2, uptimeSeconds / 8))
}
