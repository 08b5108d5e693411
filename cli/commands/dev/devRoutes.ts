import { type Address, zeroAddress } from 'viem'
import * as z from 'zod'
import type { BotChain } from '../../../devnet/bots/createBot.js'
import { devHouse } from '../../../devnet/bots/devWorkers.js'
import { TOKEN_UNIT } from '../../../devnet/bots/tableMatch.js'
import { createFaucet } from '../../../devnet/visitors/createFaucet.js'
import type { VisitorTables } from '../../../devnet/visitors/createVisitorTables.js'
import { type PlayableGame, VISITOR_STAKE } from '../../../devnet/visitors/listPlayableGames.js'
import { VisitorRefusal } from '../../../devnet/visitors/visitorRefusal.js'
import { listProblems } from '../../../engine/media/listProblems.js'
import type { Route } from '../../startServer.js'
import { createAllowance } from './createAllowance.js'
import { createWalletRpc } from './createWalletRpc.js'
import { guardRoute } from './guardRoute.js'

/** For the faucet and the tables together. Each of their requests may send transactions. */
const RATE = { burst: 30, perSecond: 1 }

const address = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^0x[0-9a-f]{40}$/, 'must be 0x and 40 hex digits')
  .refine((text) => text !== zeroAddress, 'must not be the zero address')
  .transform((text) => text as Address)

const faucetBody = z.strictObject({ address })
const tableBody = faucetBody.extend({
  game: z.string(),
  offering: z.string().optional(),
  seatCount: z.number().optional(),
  clockSeconds: z.number().optional(),
})

function parse<Data>(schema: z.ZodType<Data>, body: unknown): Data {
  const { data, problems } = listProblems(schema, body, 'the body')
  if (!data) throw new VisitorRefusal(400, `${problems.join('; ')}.`)
  return data
}

const describeGame = ({ id, address, engine, offerings, houseMultiple }: PlayableGame): object => ({
  id,
  address,
  name: engine.descriptor.name,
  houseMultiple: houseMultiple === undefined ? null : Number(houseMultiple),
  offerings: offerings.map(({ offering: { id, name }, seatCounts, clocks }) => ({ id, name, seatCounts, clocks })),
})

/** What lets a visitor play on the local chain. Only `dev` mounts it. `host` is the `HOST` setting. */
export function devRoutes({
  chain,
  tables,
  host,
}: {
  chain: BotChain
  tables: VisitorTables
  host: string
}): Record<string, Route> {
  const { chainId, hub, token } = chain
  const fund = createFaucet(chain)
  const spend = createAllowance('requests', RATE)
  const stake = String(VISITOR_STAKE * TOKEN_UNIT)

  return {
    '/dev/rpc': guardRoute(host, { POST: createWalletRpc(chain.rpc) }),
    '/dev/faucet': guardRoute(host, {
      async POST(body) {
        const { address } = parse(faucetBody, body)
        spend()
        const { gas, tokens } = await fund(address)
        return { address, gas: String(gas), tokens: String(tokens) }
      },
    }),
    '/dev/tables': guardRoute(host, {
      GET: () => ({ chainId, hub, token, house: devHouse, stake, games: tables.games.map(describeGame) }),
      async POST(body) {
        const { address, ...wish } = parse(tableBody, body)
        spend()
        const table = await tables.open(address, wish)
        return { ...table, lobbyId: String(table.lobbyId) }
      },
    }),
  }
}
