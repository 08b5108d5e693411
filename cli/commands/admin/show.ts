import { type Address, formatEther } from 'viem'
import { viewAt } from '../../../chain/callView.js'
import { readHub } from '../../../chain/hubViews.js'
import type { GameRow, TokenRow } from '../../../db/tables.js'
import { askGame, askToken } from '../../../indexer/observe/askContracts.js'
import { printJson, printLines } from '../../printReport.js'
import type { AdminFlags } from './adminFlags.js'
import type { Hub } from './findHub.js'
import type { Governance } from './readGovernance.js'
import { type Listings, readListings } from './readListings.js'
import { type Provider, readProvider } from './readProvider.js'
import { showAmount } from './showAmount.js'
import { showRate } from './showRate.js'
import { readSubscription, type Subscription } from './subscription.js'
import { type FoundTournaments, findTournaments } from './tournamentPlans.js'

type Token = Listings['tokens'][number] &
  Pick<TokenRow, 'symbol' | 'decimals'> & { fees: { party: Address; amount: bigint }[] }

type Report = Pick<Hub, 'chainId' | 'hub'> &
  Omit<Governance, 'provider'> & {
    provider: (Provider & { subscription?: Subscription | null }) | null
    games: (Listings['games'][number] & Omit<GameRow, 'address' | 'position'>)[]
    tokens: Token[]
    operators: Listings['operators']
    tournaments: FoundTournaments | null
  }

async function readReport(found: Hub): Promise<Report> {
  const { rpc, chainId, hub, governance } = found
  const { games, tokens, operators, parties } = await readListings(found)
  const view = viewAt(rpc, 'latest')

  async function describeToken(token: Listings['tokens'][number]): Promise<Token> {
    const fees = []
    for (const party of parties) {
      const amount = await readHub(rpc, { hub, at: 'latest' }, 'accruedFees', token.address, party)
      if (amount > 0n) fees.push({ party, amount })
    }
    return { ...token, ...(await askToken(view, token.address)), fees }
  }

  const provider = governance.provider && (await readProvider(rpc, governance.provider))
  return {
    chainId,
    hub,
    ...governance,
    provider:
      provider?.kind === 'VRF'
        ? { ...provider, subscription: (await readSubscription(rpc, provider)) ?? null }
        : provider,
    games: await Promise.all(games.map(async (game) => ({ ...game, ...(await askGame(view, game.address)) }))),
    tokens: await Promise.all(tokens.map(describeToken)),
    operators,
    tournaments: (await findTournaments(found, games)) ?? null,
  }
}

function describeProvider(provider: Report['provider']): string {
  if (!provider) return 'none, so no lobby can open'
  if (provider.kind !== 'VRF') return `${provider.address} ${provider.kind === 'BLS' ? 'BLS' : 'of an unknown kind'}`
  const { address, subscription, paysNative } = provider
  if (!subscription?.consumers.includes(address)) return `${address} Chainlink VRF, which no subscription pays for`
  return `${address} Chainlink VRF, with ${formatEther(subscription.balance)} ${paysNative ? 'native' : 'LINK'} left`
}

function describeTournaments(tournaments: Report['tournaments']): string {
  if (!tournaments) return 'none'
  return `${tournaments.address}, where ${tournaments.isCreationOpen ? 'anyone' : 'only the owner'} may create one`
}

function print(report: Report): void {
  const { shares, recipients, pendingOwner } = report
  type Line = readonly [string, string]
  const listing = (label: string, { address, allowed }: Listings['tokens'][number], ...notes: unknown[]): Line => [
    label,
    [address, ...notes, !allowed && '(delisted)'].filter(Boolean).join(' '),
  ]
  printLines([
    ['Hub', `${report.hub} on chain ${report.chainId}`],
    ['Owner', `${report.owner}${pendingOwner ? `, who offers it to ${pendingOwner}` : ''}`],
    ['Provider', describeProvider(report.provider)],
    ['Fee', `${showRate(report.feeBps)} of the pot`],
    ['Share', `${showRate(shares.developer)} to the game's developer, or else the team`],
    ['Share', `${showRate(shares.reserve)} to the reserve, ${recipients.reserve}`],
    ['Share', `${showRate(shares.operator)} to the lobby's operator, by default ${recipients.operator}`],
    ['Share', `${showRate(shares.team)} to the team, ${recipients.team}`],
    ...report.games.map((game) =>
      listing(
        'Game',
        game,
        game.rulesId && `${game.rulesId}@${game.rulesVersion}`,
        game.developer && `by ${game.developer}`,
      ),
    ),
    ['Tournaments', describeTournaments(report.tournaments)],
    ...report.tokens.map((token) => listing('Token', token, token.symbol)),
    ...report.operators.map((operator) => listing('Operator', operator)),
    ...report.tokens.flatMap((token) =>
      token.fees.map(
        ({ party, amount }): Line => ['Earned', `${party}: ${showAmount(amount, token)} (${token.address})`],
      ),
    ),
  ])
}

export async function show(hub: Hub, { json }: AdminFlags): Promise<void> {
  const report = await readReport(hub)
  if (json) printJson(report)
  else print(report)
}
