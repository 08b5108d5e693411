import type { Route } from './startServer.js'

export function consoleRoutes(): Record<string, Route> {
  return { '/': (_, response) => response.writeHead(302, { location: '/graphql' }).end() }
}
