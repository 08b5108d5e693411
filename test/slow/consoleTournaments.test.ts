import { encodeFunctionData, numberToHex, parseEther } from 'viem'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { rps, tournamentsAbi } from '../../engine/index.js'
import { openPage } from '../console/openPage.js'
import { connectTo } from '../outside/startPlainAnvil.js'
import { startBrowser } from '../support/browser.js'
import { createCli, graphql } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'

// One `dev` with its bots lives through all of these, in order.

const cli = createCli()
let [dev, database, browser] = []
const startDev = () => cli.startDev([], database && { DATABASE_URL: database.url })
beforeAll(async () => {
  if (process.env.TEST_DATABASE_URL) database = await createTestDatabase({ migrated: false })
  ;[dev, browser] = await Promise.all([startDev(), startBrowser()])
})
afterAll(async () => {
  await browser?.close()
  await cli.close()
  await database?.stop()
})

const open = (path, options) => openPage(browser, new URL(dev.stack.graphqlUrl).origin, path, options)
const ask = (query) => graphql(dev.stack.graphqlUrl, query)
const read = async (id, fields) => (await ask(`{ tournament(id: ${id}) { ${fields} } }`)).tournament
const soon = (find) => vi.waitUntil(find, { timeout: 150_000, interval: 500 })

async function expectAccessible({ page, violations }) {
  expect(await page.getByRole('alert').allTextContents(), page.url()).toEqual([])
  await page.emulateMedia({ colorScheme: 'light' })
  await page.setViewportSize({ width: 1280, height: 800 })
  expect(await violations(), page.url()).toEqual([])
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 360, height: 740 })
  expect(await violations(['color-contrast', 'scrollable-region-focusable']), page.url()).toEqual([])
  const scrolling = () =>
    [...document.querySelectorAll('html, .table')].filter((one) => one.scrollWidth > one.clientWidth)
  expect(await page.evaluate(`(${scrolling})().map((one) => one.textContent.slice(0, 40))`), page.url()).toEqual([])
}

/** A free tournament of 64 accounts that never play. */
async function fillLargest() {
  const { rpcUrl, tournaments: to, games, token } = dev.stack
  const chain = connectTo(rpcUrl)
  const request = (method, ...params) => chain.request({ method, params })
  const players = Array.from({ length: 64 }, (_, index) => devKey(`crowd.${index}`).slice(0, 42))
  async function send(from, functionName, ...args) {
    await request('anvil_impersonateAccount', from)
    await request('anvil_setBalance', from, numberToHex(parseEther('1')))
    const data = encodeFunctionData({ abi: tournamentsAbi, functionName, args })
    return request('eth_sendTransaction', { from, to, data, gas: numberToHex(functionName === 'join' ? 400_000 : 5e6) })
  }
  const hash = await send(players[0], 'create', {
    game: games.rps,
    token,
    entryFee: 0n,
    matchStake: 0n,
    size: 64,
    minPlayers: 64,
    closesAt: (await chain.getBlock()).timestamp + 3600n,
    showUpSeconds: 3600,
    matchSeconds: 3600,
    prizeBps: [10_000],
    config: rps.codecs.config.encode({ requiredStake: 0n, windowSeconds: 60, winsNeeded: 1 }),
  })
  const id = BigInt((await chain.waitForTransactionReceipt({ hash, pollingInterval: 50 })).logs[0].topics[1])
  await Promise.all(players.map((player) => send(player, 'join', id)))
  return id
}

it('shows the bots’ first tournament live, from its byes and a walkover to a winner whom the keeper pays', async () => {
  const tab = await open('/tournaments/1')
  const { page, card, sockets } = tab
  const round = (name) => card('Bracket').getByRole('list', { name, exact: true })
  await round('Quarter-finals').getByRole('timer').first().waitFor()
  expect(await round('Quarter-finals').getByText('Bye', { exact: true }).count()).toBe(2)
  expect(await round('Final').getByText('To be decided').count()).toBe(2)
  const kept = round('Quarter-finals').getByRole('link').first()
  await kept.focus()
  await round('Quarter-finals').getByText('Walkover').first().waitFor()
  expect(await kept.evaluate((link) => link === document.activeElement)).toBe(true)
  await expectAccessible(tab)

  const { winner, winnerNickname } = await soon(async () => {
    const tournament = await read(1, 'winner winnerNickname')
    return tournament.winner && tournament
  })
  // The next was open before this one ended.
  const [{ endedAt }, next] = await Promise.all([read(1, 'endedAt'), read(2, 'createdAt status')])
  expect(Number(next.createdAt)).toBeLessThan(Number(endedAt))
  expect(next.status).toMatch(/OPEN|DRAWING|PLAYING/)

  await expect.poll(() => card('Bracket').getByRole('status').innerText()).toContain(`Won by ${winnerNickname}`)
  await expect.poll(() => card('Standings').getByText('Paid', { exact: true }).count()).toBe(3)
  await expect.poll(() => card('Standings').getByText('Home', { exact: true }).count()).toBe(6)
  await page.getByText('Verified', { exact: true }).waitFor()
  expect(await card('Standings').locator('tbody .amount').allTextContents()).toEqual(['36 POT', '15 POT', '9 POT'])
  expect(sockets).toHaveLength(1)
  await dev.waitFor(new RegExp(`Tournament 1 is won by ${winner}`))

  const { duties } = await ask('{ duties(where: { tournamentId: 1, status: DONE }) { nodes { kind } } }')
  expect(new Set(duties.nodes.map(({ kind }) => kind)).size).toBe(6)
})

it('leads by keyboard from the bracket to a match and back, and on to the winner’s profile and page', async () => {
  const tab = await open('/tournaments/1')
  const { page, card } = tab
  const { standings } = await read(1, 'standings { nickname profile { wins draws losses tournamentsPlayed } }')
  const [{ nickname, profile }] = standings

  await page
    .getByRole('list', { name: 'Final', exact: true })
    .getByRole('link', { name: /^Match #/ })
    .press('Enter')
  await card('The money’s path').getByText('Nothing is staked').waitFor()
  await page.getByText('A match in round 3 of').getByRole('link', { name: 'Tournament 1' }).press('Enter')
  await card('Terms and details').getByRole('link', { name: /^#\d+/ }).press('Enter')
  await page.getByText('This lobby has no players').getByRole('link', { name: 'Tournament 1' }).press('Enter')

  await card('Bracket').getByRole('status').getByRole('link').press('Enter')
  await page.getByRole('heading', { name: `${nickname} in Rock-paper-scissors` }).waitFor()
  expect(await card('Record').locator('dd').allInnerTexts()).toEqual(Object.values(profile).map(String))
  expect(await card('History').getByText('Won', { exact: true }).count()).toBe(profile.wins)
  await expectAccessible(tab)

  await card('Details').getByRole('link', { name: nickname }).press('Enter')
  await card('Profiles').getByRole('link', { name: 'Rock-paper-scissors profile' }).waitFor()
  await expectAccessible(tab)

  await tab.visit(`/profiles?game=${dev.stack.games.rps}`)
  await expect.poll(() => card('Records in tournaments').locator('tbody tr').count()).toBe(6)
  await expectAccessible(tab)
  await tab.visit('/tournaments?show=finished')
  await page.getByRole('row', { name: 'tournament 1' }).getByRole('link', { name: nickname }).waitFor()
  await expectAccessible(tab)
})

it('has its bots pick up their tournaments after a restart', async () => {
  const entries = async () => {
    const { tournaments } = await ask(`{ tournaments(where: { statuses: [OPEN, DRAWING, PLAYING] }) { nodes {
      id status rounds { matches { lobbies { lobbyId lobby { participantCount } } } }
    } } }`)
    const lobbies = tournaments.nodes.flatMap(({ id, rounds }) =>
      rounds.flatMap(({ matches }) => matches.flatMap(({ lobbies }) => lobbies.map((one) => ({ id, ...one })))),
    )
    return { tournaments: tournaments.nodes, entered: lobbies.filter(({ lobby }) => lobby.participantCount > 0) }
  }
  const before = await soon(async () => {
    const found = await entries()
    return found.tournaments.some(({ status }) => status === 'OPEN') && found
  })
  expect((await dev.stop()).code).toBe(0)
  const warnings = dev.output.stderr.match(/.*bots of the tournaments.*/g)
  expect(warnings).toBeNull()
  dev = await startDev()

  const since = (await connectTo(dev.stack.rpcUrl).getBlock()).timestamp
  await soon(async () => {
    const lobbies = (await entries()).entered.filter(({ id }) => before.tournaments.some((one) => one.id === id))
    for (const { lobbyId } of lobbies) {
      const { lobby } = await ask(`{ lobby(id: ${lobbyId}) {
        contributions { nodes { at: contributedAt } } steps(first: 1000) { nodes { at: timestamp move } }
      } }`)
      const byBots = [...lobby.contributions.nodes, ...lobby.steps.nodes.filter(({ move }) => move)]
      if (byBots.some(({ at }) => BigInt(at) >= since)) return true
    }
    return false
  })
  expect((await ask('{ tournaments(where: { status: OPEN }) { totalCount } }')).tournaments.totalCount).toBeLessThan(2)
})

it('keeps a bracket of 64 within a phone’s page, and scrolls it by keyboard', async () => {
  const tab = await open(`/tournaments/${await fillLargest()}`, { viewport: { width: 360, height: 740 } })
  const rounds = tab.page.getByRole('group', { name: 'Rounds' })
  await expect.poll(() => rounds.getByRole('listitem').count()).toBe(63)
  await rounds.press('ArrowRight')
  await expect.poll(() => rounds.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(0)
  expect((await rounds.boundingBox()).height).toBeLessThan(740)
  await expectAccessible(tab)
})
