import { bindHooks, bones, createLedger } from '../../engine/index.js'

const hooks = bindHooks(bones)

/** The engine's answer to a call: a value, or `null` for a refusal. */
export function askEngine({ hook, lobby, actor, stake, claimId, data, time }) {
  const scope = { lobby, ledger: createLedger(), timestamp: time }
  if (hook === 'canCancel') return hooks.canCancel(scope, actor, data) || null
  if (hook === 'liveness') {
    const [config, state] = [bones.codecs.config.decode(lobby.config), bones.codecs.state.decode(lobby.gameState)]
    return bones.waits({ phase: lobby.phase, config, state })
  }
  const args = { onEntry: [actor, stake, data], onRandomness: [data], getClaim: [claimId, data] }[hook] ?? [actor, data]
  const verdict = hooks[hook](scope, ...args)
  return verdict.ok ? verdict.value : null
}
