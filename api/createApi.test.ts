// The topics are in test/api/. They run as one file, as each file would start a database of its own.
import { serveApi } from '../test/api/serveApi.js'
import '../test/api/queries.js'
import '../test/api/lobby.js'
import '../test/api/reports.js'
import '../test/api/keeper.js'
import '../test/api/catalogue.js'
import '../test/api/decoded.js'
import '../test/api/faultyEngines.js'
import '../test/api/ledger.js'
import '../test/api/runs.js'
import '../test/api/paging.js'
import '../test/api/limits.js'
import '../test/api/http.js'
import '../test/api/guard.js'
import '../test/api/snapshots.js'
import '../test/api/compiled.js'

serveApi()
