// The topics are in test/live/. They run as one file, as each file would start a chain and a database of its own.
import { setStage } from '../../test/live/stage.js'
import '../../test/live/updates.js'
import '../../test/live/refusals.js'

setStage()
