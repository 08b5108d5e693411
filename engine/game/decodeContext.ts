import type { GameContext, GameEngine, HookScope } from './gameEngine.js'

/**
 * A lobby as its engine's members take it. It throws if the engine cannot read the config or the state.
 *
 * @example
 * const ctx = decodeContext(bones, { lobby, ledger: createLedger(contributions), chainId, hub, blockNumber, timestamp })
 * const moves = bones.legalMoves(ctx, { seat: bones.seats(ctx).indexOf(player) })
 */
export function decodeContext<Config, State>(
  { codecs }: Pick<GameEngine<Config, State>, 'codecs'>,
  { lobby, ledger, chainId, hub, blockNumber, timestamp }: HookScope,
): GameContext<Config, State> {
  const [config, state] = [codecs.config.decode(lobby.config), codecs.state.decode(lobby.gameState)]
  return { lobby, ledger, chainId, hub, blockNumber, timestamp, config, state }
}
