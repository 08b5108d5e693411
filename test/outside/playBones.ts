import { vi } from 'vitest'

const [TURN_BYTE, DIE_BYTE] = [48, 49]
const byteAt = (state, offset) => Number.parseInt(state.slice(2 + 2 * offset, 4 + 2 * offset), 16)

/** The packed state once the keeper has delivered the randomness of `step`. */
async function stateAt(match, step) {
  const isThere = async () => {
    const lobby = await match.read('step gameState')
    return lobby?.step === step && lobby.gameState
  }
  return vi.waitUntil(isThere, { interval: 50, timeout: 60_000 })
}

/**
 * Plays by the written rules on boards of its own, taking only the toss and the dice from the chain. It makes one
 * knock-out as soon as it can, and then avoids them. Returns each placement that should have removed a die.
 */
export async function playBones(match, { stopAtKnockOut = false } = {}) {
  const boards = [0, 1].map(() => [[], [], []])
  const knockOuts = []
  // The start is step 1 and the toss step 2. A turn is three more: the roll, its die, and the placement.
  let step = 2
  for (let seat = byteAt(await stateAt(match, step), TURN_BYTE); ; seat = 1 - seat) {
    await match.roll(seat)
    const die = byteAt(await stateAt(match, step + 2), DIE_BYTE)
    const [own, facing] = [boards[seat], boards[1 - seat]]
    const open = [0, 1, 2].filter((column) => own[column].length < 3)
    const column = open.find((one) => facing[one].includes(die) === (knockOuts.length === 0)) ?? open[0]
    const { transactionHash } = await match.place(seat, column)
    step += 3
    own[column].push(die)
    if (facing[column].includes(die)) knockOuts.push({ step, transactionHash })
    facing[column] = facing[column].filter((other) => other !== die)
    if (own.flat().length === 9 || (stopAtKnockOut && knockOuts.length > 0)) return knockOuts
  }
}
