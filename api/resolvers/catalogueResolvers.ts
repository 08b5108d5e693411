import { findEngine, type Localised, pickLocale } from '../../engine/index.js'
import type { Resolvers } from '../generated/resolvers.js'
import type { Listed } from '../lists/listListed.js'
import { createConnection } from '../paging/createConnection.js'

type InLocale = { locale?: string | null }

function pick<Value>(byLocale: Readonly<Record<string, Value>>, { locale }: InLocale): Value | null {
  return pickLocale(byLocale, locale ?? undefined)?.value ?? null
}

const nameOf = ({ name }: { name: Localised }, args: InLocale): string => pick(name, args) ?? ''

export const catalogueResolvers: Resolvers = {
  Engine: {
    rulesId: ({ descriptor }) => descriptor.rulesId,
    rulesVersion: ({ descriptor }) => descriptor.rulesVersion,
    build: ({ descriptor }) => descriptor.build,
    name: ({ descriptor }, args) => nameOf(descriptor, args),
    offerings: ({ descriptor }) => [...descriptor.offerings],
    media: (engine, _args, { catalogue }) => catalogue.mediaOf(engine) ?? null,
    contracts(engine, args, { catalogue, allowedGames }) {
      const { rulesId, rulesVersion } = engine.descriptor
      const all = async () => (await allowedGames()).filter((game) => findEngine(catalogue.engines, game) === engine)
      return createConnection<Listed & { position?: bigint }>(
        {
          scope: `engine(${encodeURIComponent(rulesId)}@${rulesVersion}).contracts`,
          key: [{ column: 'position', type: 'int8' }],
          read: async ({ limit, after }) =>
            (await all()).filter(({ position }) => position > BigInt(after?.[0] ?? -1)).slice(0, limit),
          count: async () => (await all()).length,
        },
        args,
      )
    },
  },
  Offering: { name: nameOf },
  SeatColour: { name: nameOf, hex: ({ hex }) => hex.toLowerCase() },
  Media: {
    cover: ({ covers }, args) => pick(covers, args),
    icon: ({ icons }, args) => pick(icons, args),
    manual: ({ manuals }, args) => pick(manuals, args),
  },
}
