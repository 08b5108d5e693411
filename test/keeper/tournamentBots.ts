import { keccak256 } from 'viem'
import { expect, vi } from 'vitest'
import { readScope } from '../../devnet/bots/readLobbies.js'
import { bones, bonesLegalMoves, rps, rpsCommitment } from '../../engine/index.js'

// Bots that only enter and move, and a tally of what they did that asks the tournament for nothing but its pairings.

const PATIENCE = { interval: 50, timeout: 30_000 }
export const until = (read) => expect.poll(read, PATIENCE)
/** Past the time to show up and every deadline of a move, and well within a match's time. */
const JUMP_SECONDS = 7200

async function nextTurn(chain, engine, lobbyId) {
  const { lobby } = await vi.waitUntil(async () => {
    const scope = await readScope(chain, lobbyId)
    return ['WAITING_PLAYER_ACTION', 'RESOLVED'].includes(scope.lobby.phase) && scope
  }, PATIENCE)
  return { lobby, state: engine.codecs.state.decode(lobby.gameState) }
}

const mover = (chain, engine, lobbyId) => (player, move) =>
  chain.writeHub(player, 'submitLobbyAction', lobbyId, engine.codecs.move.encode(move))

/** The stronger bot plays paper, and the other rock. One that leaves commits, and never reveals. */
export async function playRps(chain, lobbyId, [stronger, weaker], leaver) {
  await nextTurn(chain, rps, lobbyId)
  const [move, salt] = [mover(chain, rps, lobbyId), keccak256('0x01')]
  const picks = Object.entries({ [stronger]: 'PAPER', [weaker]: 'ROCK' })
  for (const [player, pick] of picks) {
    const commitment = rpsCommitment({ hub: chain.hub, lobbyId, round: 1, player }, pick, salt)
    await move(player, { kind: 'COMMIT', commitment })
  }
  for (const [player, pick] of picks) if (player !== leaver) await move(player, { kind: 'REVEAL', pick, salt })
  return stronger
}

/** Returns the winner, or nothing for a draw. One that leaves places a single die. */
export async function playBones(chain, lobbyId, _pair, leaver) {
  const move = mover(chain, bones, lobbyId)
  for (let hasLeft = false; ; ) {
    const { lobby, state } = await nextTurn(chain, bones, lobbyId)
    if (lobby.phase === 'RESOLVED') {
      const [first] = bones.outcome({ lobby, state }).ranking
      return first.length === 1 ? first[0] : undefined
    }
    const player = state.players[state.turn]
    if (player === leaver && hasLeft) return undefined
    // From opposite sides they knock out few dice, which keeps the match short.
    const chosen = bonesLegalMoves({ phase: lobby.phase, state }).at(-state.turn)
    await move(player, chosen)
    hasLeft ||= player === leaver && chosen.kind === 'PLACE'
  }
}

/**
 * Plays a tournament to its end, and jumps the clock whenever only a deadline can move it on. `bots` are by strength.
 * With `fallsSilent`, the first two that would have played both stay silent in their first lobby.
 */
export async function playTournament(chain, cup, id, { bots, absent, leavers, play, fallsSilent = false }) {
  const tally = new Map(bots.map((bot) => [bot, { wins: 0, draws: 0, losses: 0, lastRound: 0, isOut: false }]))
  /** The lobbies that both entered, each with its `winner` if it had one. */
  const contests = []
  const endings = []
  const [waiting, over] = [new Set(), new Set()]

  async function outcomeOf(match, pair) {
    const { lobbyId } = match
    const present = pair.filter((bot) => !absent.includes(bot))
    await cup.enter(match, ...present)
    if (present.length < 2) return { ending: 'absence', winner: present[0] }
    const leaver = pair.findLast((bot) => leavers.includes(bot))
    if (!leaver && fallsSilent) {
      fallsSilent = false
      await until(async () => (await readScope(chain, lobbyId)).lobby.phase).toBe('WAITING_PLAYER_ACTION')
      return { ending: 'silence' }
    }
    const winner = await play(chain, lobbyId, pair, leaver)
    return leaver ? { ending: 'leaving', winner: pair.find((bot) => bot !== leaver) } : { ending: 'play', winner }
  }

  async function attend(match) {
    const pair = bots.filter((bot) => bot === match.first || bot === match.second)
    const { ending, winner } = await outcomeOf(match, pair)
    endings.push(ending)
    if (ending !== 'absence') contests.push({ pair, winner })
    ;(ending === 'play' ? over : waiting).add(match.lobbyId)
    for (const bot of pair) {
      const result = bot === winner ? 'wins' : winner || ending === 'absence' ? 'losses' : 'draws'
      tally.get(bot)[result]++
      Object.assign(tally.get(bot), { lastRound: match.round, isOut: result === 'losses' })
    }
  }

  for (;;) {
    let matches
    await until(async () => {
      matches = await cup.matches(id)
      if (matches.length === 0) return (await cup.status(id)) === 'FINISHED'
      return matches.every(({ lobbyId }) => lobbyId > 0n && !over.has(lobbyId))
    }).toBe(true)
    if (matches.length === 0) return { tally, endings, contests }
    const fresh = matches.filter(({ lobbyId }) => !waiting.has(lobbyId))
    await Promise.all(fresh.map(attend))
    if (fresh.length > 0) continue
    for (const lobbyId of waiting) over.add(lobbyId)
    await chain.passTime(JUMP_SECONDS)
  }
}
