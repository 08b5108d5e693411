// The topics are in test/live/. They run as one file, as each file would start a chain and a database of its own.
import { setStage } from '../live/stage.js'
import '../live/causes.js'
import '../live/reorgs.js'
import '../live/divergences.js'
import '../live/crowds.js'

setStage()
