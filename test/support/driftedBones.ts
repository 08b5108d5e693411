/** Bones with the bug of `bonesDrifted`: a placement knocks nothing out. It imports nothing, so `--engine` can load it. */
export function driftedBones(bones, descriptor = {}) {
  return {
    ...bones,
    descriptor: { ...bones.descriptor, build: 'drifted', ...descriptor },
    applyMove(ctx, call) {
      const verdict = bones.applyMove(ctx, call)
      if (!verdict.ok) return verdict
      const { state } = verdict.value
      const boards = state.boards.map((board, seat) => (seat === ctx.state.turn ? board : ctx.state.boards[seat]))
      return { ok: true, value: { ...verdict.value, state: { ...state, boards } } }
    },
  }
}
