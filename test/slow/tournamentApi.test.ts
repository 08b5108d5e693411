// The topics run as one file, as each file would start a chain and a database of its own.
import { beforeAll } from 'vitest'
import { chain, setStage } from '../live/stage.js'
import '../api/tournaments.js'
import '../live/tournaments.js'

setStage()
// The stage has a mock provider, and a draw is delivered by the real one.
beforeAll(() => chain.writeHub(chain.owner, 'setRandomnessProvider', chain.provider))
