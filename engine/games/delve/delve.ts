import { createTranscriptEngine, type TranscriptEngine } from '../../transcript/createTranscriptEngine.js'
import type { Adventurer } from './adventurer.js'
import { type DelveConfig, delveConfigCodec } from './delveConfig.js'
import { delveDescriptor, offeringRounds } from './delveDescriptor.js'
import { delveRules } from './delveRules.js'
import { type DelveView, viewAdventurer } from './delveView.js'
import { defaultMarket } from './market.js'
import { suggestDelvePackets } from './suggestPackets.js'

/** A dungeon run for two to four seats, on committed transcripts. */
export const delve: TranscriptEngine<DelveConfig, Adventurer, DelveView> = /* @__PURE__ */ createTranscriptEngine({
  descriptor: delveDescriptor,
  config: delveConfigCodec,
  rules: delveRules,
  viewRun: viewAdventurer,
  suggestPackets: suggestDelvePackets,

  configure({ offering, stake, clockSeconds, seatCount }) {
    const rounds = offeringRounds[offering.id]
    if (!rounds) throw new RangeError(`Delve has no offering ${offering.id}.`)
    return { requiredStake: stake, clockSeconds, seats: seatCount, rounds, market: defaultMarket }
  },

  offeringOf({ clockSeconds, rounds, market }) {
    if (market.some((density, place) => density !== defaultMarket[place])) return undefined
    return delveDescriptor.offerings.find(
      ({ id, clocks }) => offeringRounds[id] === rounds && clocks.includes(clockSeconds),
    )?.id
  },
})
