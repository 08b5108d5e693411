import { decodeErrorResult, type Hex } from 'viem'
import { lowerCase } from '../../../chain/addresses.js'
import { decodeOrNot } from '../../../chain/decodeOrNot.js'
import {
  bonesAbi,
  delveAbi,
  pushflipAbi,
  rpsAbi,
  termsCheckAbi,
  tournamentDrawAbi,
  tournamentsAbi,
} from '../../../engine/index.js'
import { printable } from '../../../engine/printable.js'

const abi = [...termsCheckAbi, ...tournamentsAbi]
const gamesAbi = [...bonesAbi, ...rpsAbi, ...delveAbi, ...pushflipAbi, ...tournamentDrawAbi]

function gamesReason(data: Hex): string {
  const error = decodeOrNot(data, (data) => decodeErrorResult({ abi: gamesAbi, data }))
  if (data === '0x') return 'giving no reason'
  return `with ${printable(error ? `${error.errorName}(${error.args?.join(', ') ?? ''})` : data, 200)}`
}

/** Why a tournament's terms were refused, by the flags that set them, and with the error's name. */
export function explainTerms(data: Hex | undefined): string | undefined {
  const error = decodeOrNot(data, (data) => decodeErrorResult({ abi, data }))
  const because = (reason: string): string => `${reason} (${error?.errorName})`
  switch (error?.errorName) {
    case 'SizeOutOfRange':
      return because(`--size must be from ${error.args[1]} to ${error.args[2]}`)
    case 'MinPlayersOutOfRange':
      return because(`--min-players must be from ${error.args[1]} to the size, ${error.args[2]}`)
    case 'PrizeCountOutOfRange':
      return because(`--prizes has ${error.args[0]} places, and it may start with ${error.args[2]} players`)
    case 'PrizeOutOfOrder':
      return because(`in --prizes, place ${error.args[0]} has nothing, or more than the place before it`)
    case 'PrizesNotWhole':
      return because(`--prizes add up to ${Number(error.args[0]) / 100}%, and not 100%`)
    case 'AmountTooHigh':
      return because('--fee and --stake may be at most 2^240 of the smallest unit')
    case 'ConfigTooLarge':
      return because(`the config is ${error.args[0]} bytes, and the most is ${error.args[1]}`)
    case 'CloseOutOfRange':
      return because('--closes-in must end after the next block, and within 30 days')
    case 'ClockOutOfRange': {
      const [given, least, most] = error.args
      // One error serves both, and only a match may last over a day.
      return because(
        `${most > 86_400n ? '--match-time' : '--show-up'} is ${given} s, and must be from ${least} to ${most} s`,
      )
    }
    case 'GameNotAllowed':
      return because(`game ${lowerCase(error.args[0])} is not listed`)
    case 'TokenNotAllowed':
      return because(`token ${lowerCase(error.args[0])} is not listed`)
    case 'DrawNotListed':
      return because('the draw is delisted, and `potkeeper admin add-tournaments` lists it again')
    case 'ConfigRefused':
      return because(`the game refuses the matches' config, ${gamesReason(error.args[1])}`)
    case 'StakeRefused':
      return because(`the game refuses a player who stakes ${error.args[1]} units, ${gamesReason(error.args[2])}`)
    case 'LobbiesAreKeyed':
      return because('the game allows one lobby for each config, and a round needs several')
    case 'NotATwoSeatGame':
      return because('that game and config do not make a match of two players and nobody else')
    default:
      return undefined
  }
}
