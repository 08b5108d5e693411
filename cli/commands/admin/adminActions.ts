import { addGame } from './addGame.js'
import { createTournament } from './createTournament.js'
import { setFee, setRecipients, setShares, withdrawFees } from './feePlans.js'
import { setGame, setOperator, setToken } from './listingPlans.js'
import { acceptOwnership, offerOwnership } from './ownershipPlans.js'
import { deployBls, deployVrf, setProvider } from './providerPlans.js'
import { addTournaments, setCreationOpen } from './tournamentPlans.js'

export { carryOut } from './carryOut.js'
export { findHub } from './findHub.js'
export { show } from './show.js'

/** Each reads the hub, checks its input, and returns the calls that are still needed. */
export const planners = {
  addGame,
  addTournaments,
  setCreationOpen,
  createTournament,
  setGame,
  setToken,
  setOperator,
  setFee,
  setShares,
  setRecipients,
  withdrawFees,
  setProvider,
  deployBls,
  deployVrf,
  offerOwnership,
  acceptOwnership,
}
