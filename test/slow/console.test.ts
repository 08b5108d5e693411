import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { bones } from '../../engine/index.js'
import { openPage } from '../console/openPage.js'
import { MARKUP, MARKUP_TOKEN, startStack } from '../console/startStack.js'
import { seatPlayers } from '../outside/seatPlayers.js'
import { startBrowser } from '../support/browser.js'
import { createCli, graphql } from '../support/cli.js'

const cli = createCli()
let stack
let browser
beforeAll(async () => {
  stack = await startStack(cli)
  browser = await startBrowser()
})
afterAll(async () => {
  await browser?.close()
  await cli.close()
})

const open = (path, options) => openPage(browser, stack.origin, path, options)
const ask = (query) => graphql(stack.graphqlUrl, query)
const soon = (find) => vi.waitUntil(find, { timeout: 150_000, interval: 300 })
const focused = (page) => page.evaluate(() => document.activeElement.textContent)

/** The first lobby of a game that the bots have brought so far. */
const lobbyOf = (game, fields, isFit) =>
  soon(async () => {
    const { lobbies } = await ask(`{ lobbies(where: { game: "${stack.games[game]}" }) { nodes { id ${fields} } } }`)
    return lobbies.nodes.find(isFit)
  })
const delveLobby = () => lobbyOf('delve', 'runEvents { totalCount }', ({ runEvents }) => runEvents.totalCount > 0)
const resolvedLobby = (game) => lobbyOf(game, 'phase', ({ phase }) => phase === 'RESOLVED')
const firstDivergence = () =>
  soon(
    async () =>
      (await ask('{ replayDivergences { nodes { lobbyId position kind step diff } } }')).replayDivergences.nodes[0],
  )

describe('the list of lobbies', () => {
  it('shows a symbol that is markup as text, and an amount to its last digit', async () => {
    const { page, card, visit, sockets } = await open('/')
    await page.getByLabel('Token', { exact: true }).selectOption({ label: MARKUP })
    const amount = `1,234,567.890123456789012345 ${MARKUP}`
    await expect.poll(() => card('Live lobbies').locator('tbody .amount').allTextContents()).toEqual([amount])

    await visit(`/lobbies/${stack.quiet.id}`)
    expect(await card('The money’s path').textContent()).toContain(`Held by the hub${amount}`)
    expect(await card('Board').textContent()).toContain('No engine matches this game')
    expect(await page.locator('img').count()).toBe(0)
    expect(sockets).toHaveLength(1)
  })

  it('lets no bidi character from the server reach the page', async () => {
    const reorder = async (route) => {
      const text = await (await route.fetch()).text()
      await route.fulfill({ contentType: 'application/json', body: text.replaceAll('"POT"', '"\\u202ePOT"') })
    }
    const { page } = await open('/leaderboards', { prepare: (page) => page.route('**/graphql', reorder) })
    await page.getByRole('heading', { name: 'Standings in \ufffdPOT' }).waitFor()
    expect(await page.content()).not.toMatch(/\p{Bidi_Control}/u)
    await page.unrouteAll({ behavior: 'ignoreErrors' })
  })

  it('counts down by the chain’s time, whatever the visitor’s clock says', async () => {
    const { id } = await seatPlayers(stack, { table: 1, turnSeconds: 3_000 })
    const { page } = await open('/lobbies?order=deadline_asc', { prepare: (page) => page.clock.setSystemTime(0) })
    const timer = page.locator(`tr[data-key="${id}"]`).getByRole('timer')
    const first = await timer.textContent()
    expect(first).toMatch(/^in (50m|4\dm( \d+s)?)$/)
    await expect.poll(() => timer.textContent()).not.toBe(first)
  })

  it('keeps the focus on a row that a live update takes away, until the focus leaves', async () => {
    const { page } = await open(`/lobbies?show=open&token=${MARKUP_TOKEN}`)
    const { id } = await stack.openLobby(
      stack.games.bones,
      bones.codecs.config.encode({ requiredStake: 1n, turnSeconds: 60 }),
    )
    const link = page.getByRole('link', { name: `Bones #${id}` })
    await link.focus()
    await stack.toHub('cancelLobby', id, '0x')
    await page.getByText('No longer in this list').waitFor()
    expect(await focused(page)).toBe(`Bones #${id}`)
    await page.keyboard.press('Tab')
    await link.waitFor({ state: 'detached' })
    expect(await focused(page)).toMatch(new RegExp(`#${stack.quiet.id}$`))
  })

  it('finds what is pasted into its search, and says what it cannot', async () => {
    const { page, card } = await open('/nowhere')
    await page.getByRole('heading', { name: 'No such page' }).waitFor()
    const search = page.getByRole('searchbox')
    await search.fill(` "${stack.quiet.transactionHash.toUpperCase()}" `)
    await search.press('Enter')
    await card('Lobbies that it opened')
      .getByRole('link', { name: `#${stack.quiet.id}` })
      .waitFor()
    await search.fill('#999999')
    await search.press('Enter')
    await page.getByText('There is no lobby #999999').waitFor()
    await search.fill('0x12')
    await search.press('Enter')
    expect(await search.evaluate((input) => input.validationMessage)).toContain('40 hex digits')
  })
})

describe('a divergence', () => {
  it('is announced on another page, opens from the list, and has its differing fields marked', async () => {
    const { lobbyId, step, diff } = await firstDivergence()
    const { page, card } = await open('/leaderboards')
    await card('Warnings')
      .getByRole('link', { name: /\d divergences?$/ })
      .press('Enter')
    const row = page
      .getByRole('row')
      .filter({ has: page.getByRole('link', { name: `Bones #${lobbyId}`, exact: true }) })
    await row.getByRole('link', { name: `State at step ${step}`, exact: true }).press('Enter')

    const marked = page.getByRole('row').filter({ has: page.locator('mark') })
    await marked.first().waitFor()
    const cells = await marked.evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)))
    const shown = (value) => (value === null ? 'absent' : JSON.stringify(value))
    expect(cells).toEqual(diff.map(({ path, engine, chain }) => [`${path} differs`, shown(engine), shown(chain)]))
    expect(await page.locator('tbody tr').count()).toBeGreaterThan(diff.length)

    await page.getByRole('link', { name: `Step ${step}` }).press('Enter')
    await page.getByText('The chain and the replay disagree about this match').waitFor()
  })
})

describe('a match', () => {
  it('is scrubbed by keyboard, to the boards that the API gives for each step', async () => {
    const { id } = await lobbyOf('bones', 'step', ({ step }) => step > 9)
    const { page, card } = await open(`/lobbies/${id}`)
    const slider = page.getByRole('slider', { name: 'Step' })
    const dice = () =>
      card('Board')
        .getByRole('img', { name: /^Column/ })
        .evaluateAll((all) => all.map(({ ariaLabel }) => /: (.*?)\./.exec(ariaLabel)[1]))
    async function expectStep(step) {
      await card('Board').getByText(`As of step ${step}`, { exact: true }).waitFor()
      const { view } = (await ask(`{ lobby(id: ${id}, atStep: ${step}) { view } }`)).lobby
      expect(await dice()).toEqual(
        view.seats.flatMap(({ board }) => board.map((column) => column.join(', ') || 'empty')),
      )
      expect(page.url()).toMatch(new RegExp(`/${id}\\?step=${step}$`))
    }

    await slider.press('Home')
    await expectStep(0)
    for (let presses = 0; presses < 9; presses++) await page.keyboard.press('ArrowRight')
    await expectStep(9)
    expect(await dice()).not.toEqual(Array(6).fill('empty'))
    await page.reload()
    await expectStep(9)
    await slider.press('End')
    await card('Board').getByText('As of step').waitFor({ state: 'detached' })
    expect(await slider.getAttribute('aria-valuetext')).toBe('Now')
  })

  it('accounts for its whole pot', async () => {
    const { id } = await resolvedLobby('jackpot')
    const { card } = await open(`/lobbies/${id}`)
    await card('The money’s path').getByText('Fee', { exact: true }).waitFor()
    const amountsOf = (stage) => [...stage.querySelectorAll('.amount')].map(({ title }) => title.split(' ')[0])
    const stages = await Promise.all(
      (await card('The money’s path').getByRole('listitem').all()).map((stage) => stage.evaluate(amountsOf)),
    )
    const sum = (amounts) => String(amounts.reduce((total, amount) => total + BigInt(amount), 0n))
    const { pot, settlement } = (await ask(`{ lobby(id: ${id}) { pot settlement { fee } } }`)).lobby
    const totals = stages.map(([total]) => total)
    expect([totals[0], totals[1], sum(totals.slice(1))]).toEqual([pot, settlement.fee, pot])
    expect(stages.map(([, ...lines]) => sum(lines))).toEqual(totals)
  })

  it('has a board of its game’s own, or else its view laid out', async () => {
    const { card, visit } = await open('/operations')
    await visit(`/lobbies/${(await delveLobby()).id}`)
    expect(await card('Board').innerText()).toMatch(/Health\s+\d+ \/ \d+/)
    expect(await card('Run events').locator('tbody tr').count()).toBeGreaterThan(0)
    await visit(`/lobbies/${(await lobbyOf('rps', 'step', ({ step }) => step > 2)).id}?step=1`)
    await expect.poll(() => card('Board').getByText('Choosing').count()).toBe(2)
    await visit(`/lobbies/${(await lobbyOf('hands', 'step', ({ step }) => step > 0)).id}`)
    expect(await card('Board').innerText()).toMatch(/Wins needed\s+\d/)
  })
})

describe('the operations page', () => {
  it('is a link away from any page while a pot is stuck, and pages the keeper’s duties by keyboard', async () => {
    const { page, card } = await open('/divergences')
    await card('Warnings').getByRole('link', { name: '1 stuck pot' }).press('Enter')
    await card('Stuck pots')
      .getByRole('row', { name: `#${stack.stuck.id}` })
      .getByText('Unclaimable')
      .waitFor()

    const keys = () =>
      card('Recent duties')
        .locator('tbody tr')
        .evaluateAll((rows) => rows.map((row) => row.dataset.key))
    const next = card('Recent duties').getByRole('button', { name: 'Next' })
    await next.focus()
    const [newest] = await keys()
    await page.keyboard.press('Enter')
    await expect.poll(keys).not.toContain(newest)
    expect([await focused(page), page.url()]).toEqual(['Next', expect.stringContaining('?duties=')])
  })
})

describe('every page', () => {
  it('fits a phone, and axe finds nothing in it in light or dark', async () => {
    const { lobbyId, position, kind } = await firstDivergence()
    const matches = [
      stack.quiet,
      { id: lobbyId },
      await delveLobby(),
      await resolvedLobby('jackpot'),
      await resolvedLobby('rps'),
    ]
    const paths = [
      '/lobbies',
      ...matches.map(({ id }) => `/lobbies/${id}`),
      '/divergences',
      `/divergences/${lobbyId}/${position}/${kind}`,
      '/operations',
      '/leaderboards',
      `/players/${stack.player}`,
    ]
    const { page, visit, violations } = await open('/nowhere')
    for (const path of paths) {
      await visit(path)
      expect(await page.getByRole('alert').allTextContents(), path).toEqual([])
      await page.emulateMedia({ colorScheme: 'light' })
      await page.setViewportSize({ width: 1280, height: 800 })
      expect(await violations(), path).toEqual([])
      await page.emulateMedia({ colorScheme: 'dark' })
      await page.setViewportSize({ width: 360, height: 740 })
      expect(await violations(['color-contrast', 'scrollable-region-focusable']), path).toEqual([])
      const scrolling = () =>
        [...document.querySelectorAll('html, .table')].filter((one) => one.scrollWidth > one.clientWidth)
      expect(await page.evaluate(`(${scrolling})().map((one) => one.textContent.slice(0, 40))`), path).toEqual([])
    }
  })

  it('says when a query fails, and tries it again', async () => {
    const busy = { json: { errors: [{ message: 'The server is busy.' }] } }
    const { page, card } = await open('/leaderboards', {
      prepare: (page) => page.route('**/graphql', (route) => route.fulfill(busy)),
    })
    await page.getByRole('alert').getByText('The server is busy.').waitFor()
    await page.unrouteAll()
    await page.getByRole('button', { name: 'Try again' }).click()
    await card('Standings').waitFor()
  })

  it('says when the indexer is behind', async () => {
    const behind = (text) =>
      text.replace('"ready":true', '"ready":false').replace(/"indexedBlock":"\d+"/, '"indexedBlock":"1"')
    async function prepare(page) {
      await page.route('**/graphql', async (route) =>
        route.fulfill({ body: behind(await (await route.fetch()).text()) }),
      )
      await page.routeWebSocket(/graphql/, (socket) =>
        socket.connectToServer().onMessage((text) => socket.send(behind(text))),
      )
    }
    const { page, card } = await open('/divergences', { prepare })
    await card('Warnings')
      .getByText(/The indexer is [\d,]+ blocks behind the chain/)
      .waitFor()
    await page.unrouteAll({ behavior: 'ignoreErrors' })
  })

  // Last, as the bots' matches do not all survive a reorg.
  it('says when it is disconnected, and then that a reorg took back what it showed', async () => {
    const before = await stack.chain.getBlockNumber()
    const { id } = await stack.openLobby(stack.games.quiet)
    let line
    let isCut = false
    const relay = (socket) => {
      line = socket
      return isCut ? socket.close({ code: 4000 }) : void socket.connectToServer()
    }
    const { page, card } = await open(`/lobbies/${id}`, { prepare: (page) => page.routeWebSocket(/graphql/, relay) })
    await card('Board').waitFor()
    isCut = true
    await line.close({ code: 4000 })
    await card('Warnings').getByText('Disconnected.').waitFor()

    const depth = Number((await stack.chain.getBlockNumber()) - before) + 3
    await stack.chain.request({ method: 'anvil_reorg', params: [depth, []] })
    await soon(
      async () => (await ask(`{ lobby(id: ${id}) { game { address } } }`)).lobby?.game.address !== stack.games.quiet,
    )
    isCut = false
    await card('Warnings').getByText('Reorganised.').waitFor()
    await page.getByText('No engine matches this game').waitFor({ state: 'detached' })
    expect(await card('Warnings').getByText('Disconnected.').count()).toBe(0)
  })
})
