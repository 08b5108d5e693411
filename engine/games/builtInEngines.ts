import type { GameEngine } from '../game/gameEngine.js'
import { bones } from './bones/bones.js'
import { delve } from './delve/delve.js'
import { jackpot } from './jackpot/jackpot.js'
import { pushflip } from './pushflip/pushflip.js'
import { rps } from './rps/rps.js'
import { tournamentDraw } from './tournamentDraw/tournamentDraw.js'

/** The engines of the games that ship with Potkeeper. */
export const builtInEngines: readonly GameEngine[] = [bones, rps, jackpot, delve, pushflip]

/** Every engine that a server needs: the games', and that of the tournaments' draw. */
export const serverEngines: readonly GameEngine[] = [...builtInEngines, tournamentDraw]
