import type { Listener } from '../db/notifications.js'
import { createService, type ServiceOptions } from './createService.js'
import { createHandler, type Handler } from './http/createHandler.js'
import { createYogaFallback } from './http/createYogaFallback.js'
import { createLive, type Live } from './live/createLive.js'

type ApiOptions = ServiceOptions & { listener?: Listener }

export type Api = Handler & Pick<Live, 'upgrade' | 'close'>

/**
 * The handler for `/graphql`: the API, and GraphiQL for a browser. It expects the request's whole path.
 *
 * @example
 * createServer(createApi({ db, log, engines: builtInEngines, media: new Map(), calls: ownHub.calls })).listen(4350)
 */
export function createApi(options: ApiOptions): Api {
  const service = createService(options)
  const { plugin, upgrade, close } = createLive(service, options.listener)
  return Object.assign(createHandler(service, createYogaFallback(service, plugin)), { upgrade, close })
}
