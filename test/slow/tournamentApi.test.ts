// The topics run as one file, as each file would start a chain and a database of its own.
import { setStage } from '../live/stage.js'
import '../api/tournaments.js'
import '../live/tournaments.js'

setStage()
