import { rmSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import axe from 'axe-core'
import { parseEther } from 'viem'
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { runBots } from '../../devnet/bots/runBots.js'
import { tableScripts } from '../../devnet/bots/tableScripts.js'
import { bones, devTokenAbi, pvpHubAbi } from '../../engine/index.js'
import { openStackedTable } from '../console/openStackedTable.js'
import { connectTo } from '../outside/startPlainAnvil.js'
import { startBrowser } from '../support/browser.js'
import { createCli, graphql } from '../support/cli.js'
import { pushflipConfig } from '../support/pushflip.js'

const cli = createCli()
const pathTo = (file) => JSON.stringify(resolve(file))

/** `hands` is a game with secrets that the console has no engine for. The keeper leaves Bones' refunds to the players. */
const config = `
  import { rps } from 'potkeeper/engine'
  import { connectFour } from ${pathTo('examples/connect-four/engine/connectFour.ts')}
  const hands = { ...rps, descriptor: { ...rps.descriptor, rulesId: 'hands', name: { en: 'Hands' } } }
  export default { games: {
    connectFour: { engine: connectFour, contract: ${pathTo('examples/connect-four/contracts/ConnectFour.sol')} },
    hands: { engine: hands, contract: ${pathTo('.cache/forge/out/Rps.sol/Rps.json')} },
    bones: { keeper: { minClaim: 10n ** 30n } },
  } }`

let dev
let chain
let browser
beforeAll(async () => {
  writeFileSync(cli.path('potkeeper.config.ts'), config)
  ;[dev, browser] = await Promise.all([cli.startDev(['--no-bots']), startBrowser()])
  chain = connectTo(dev.stack.rpcUrl)
})
afterAll(() => Promise.all([browser?.close(), cli.close()]))

const tokensOf = (address) =>
  chain.readContract({ address: dev.stack.token, abi: devTokenAbi, functionName: 'balanceOf', args: [address] })

async function callHub(functionName, ...args) {
  const [account] = await chain.getAddresses()
  const call = { account, address: dev.stack.hub, abi: pvpHubAbi, functionName, args }
  const { request, result } = await chain.simulateContract(call)
  const hash = await chain.writeContract({ ...request, chain: null })
  await chain.waitForTransactionReceipt({ hash, pollingInterval: 100 })
  return result
}

const pageOf = (lobbyId) => new URL(`/#/lobbies/${lobbyId}`, dev.stack.graphqlUrl).href

/** A new visitor at the console's first page. A script error, or a breach of the page's policy, fails the test. */
async function arrive(options = {}, url = new URL('/', dev.stack.graphqlUrl).href) {
  const page = await browser.newPage(options)
  onTestFinished(() => page.close())
  page.setDefaultTimeout(60_000)
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()))
  onTestFinished(() => expect(errors).toEqual([]))
  await page.goto(url)
  const [seating, seat] = ['Play a bot', 'Your seat'].map((name) => page.getByRole('region', { name }))
  const button = (name) => seat.getByRole('button', { name, disabled: false }).first()
  const address = () => page.locator('.play-wallet .account').getAttribute('title')
  const read = async (fields) =>
    (await graphql(dev.stack.graphqlUrl, `{ lobby(id: ${/lobbies\/(\d+)/.exec(page.url())[1]}) { ${fields} } }`)).lobby

  return {
    page,
    seating,
    seat,
    button,
    address,
    read,
    cardsIn: (name) =>
      page.getByRole('region', { name: 'Board' }).getByRole('list', { name }).locator('.unseen').allTextContents(),
    log: () => seat.getByRole('log').locator('p').allInnerTexts(),
    async sitDown(choices) {
      for (const [name, label] of Object.entries(choices))
        await seating.getByLabel(name, { exact: true }).selectOption({ label })
      await seating.getByRole('button', { name: 'Take a seat' }).press('Enter')
      await seat.waitFor()
    },
    /** Waits until the visitor owes a move, and moves the chain's clock to just after one of its deadlines. */
    async miss(deadline) {
      const visitor = await address()
      const owed = async () => (await read('waits { actor dueAt forfeitAt }')).waits?.find((w) => w.actor === visitor)
      await expect.poll(owed).toBeDefined()
      await chain.increaseTime({
        seconds: Number((await owed())[deadline]) + 1 - Number((await chain.getBlock()).timestamp),
      })
    },
    async expectAccessible(region) {
      await page.evaluate(axe.source)
      const { violations } = await region.evaluate((element) => globalThis.axe.run(element))
      expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([])
      expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true)
    },
  }
}

describe('a visitor', () => {
  it('plays Bones by keyboard, walks away, and watches the keeper end the match and pay the pot', async () => {
    const { page, seating, seat, button, address, read, log, miss, sitDown, expectAccessible } = await arrive()
    await seating.getByText('Throwaway wallet').waitFor()
    await expectAccessible(seating)
    await sitDown({ Play: 'Bones', Clock: '1m' })
    const visitor = await address()

    await button('Roll the die').waitFor()
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    await button(/^Place the \d on the left/).waitFor()
    await expect
      .poll(() => seat.innerText())
      .toMatch(/Your turn\.[\s\S]+You can be skipped: in (1m|\d+s).*\s+You can be forfeited: in/)
    await expectAccessible(seat)
    await page.keyboard.press('Tab')
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    await button('Roll the die').waitFor()
    const { steps } = await read('steps { nodes { actor data } }')
    expect(
      steps.nodes.filter(({ actor }) => actor === visitor).map(({ data }) => bones.codecs.move.decode(data)),
    ).toEqual([{ kind: 'ROLL' }, { kind: 'PLACE', column: 1 }])

    await button('Walk away').press('Enter')
    await page.reload()
    await seat.getByText('You have walked away').waitFor()
    expect([await address(), await seat.getByRole('button').allInnerTexts()]).toEqual([visitor, ['Come back']])
    const skipped = 'The keeper skipped you.'
    for (const lines of [[skipped], [skipped, skipped]]) {
      await miss('dueAt')
      await expect.poll(log).toEqual(lines)
    }
    await miss('forfeitAt')
    await seat.getByText('You lost.').waitFor()

    const { settlement, participants } = await read(
      'settlement { winner distributable } participants { nodes { address nickname } }',
    )
    const bot = participants.nodes.find(({ address }) => address === settlement.winner)
    const paid = `${Number(settlement.distributable) / 1e18} POT was paid to ${bot.nickname}.`
    expect(await log()).toEqual([skipped, skipped, 'The keeper forfeited you.', paid])
    expect([await tokensOf(visitor), await tokensOf(dev.stack.hub)]).toEqual([
      parseEther('990'),
      parseEther('20') - BigInt(settlement.distributable),
    ])
    await expectAccessible(seat)
  })

  it('commits a plan in Delve on a dark phone, and has the keeper settle the run that it left', async () => {
    const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark', hasTouch: true }
    const { seating, seat, button, address, read, log, miss, sitDown, expectAccessible } = await arrive(phone)
    await seating.getByLabel('Play', { exact: true }).selectOption({ label: 'Delve' })
    await expectAccessible(seating)
    await sitDown({ Against: '2 bots', Clock: '1m' })
    expect(await button('Commit plan 1').innerText()).toMatch(/explore \d steps?, attack/i)
    await expect.poll(async () => (await button('Commit plan 1').boundingBox()).y).toBeLessThan(phone.viewport.height)
    await expectAccessible(seat)
    await button('Commit plan 1').tap()
    const player = await address()
    const runs = async () => (await read('runs { player packets status }')).runs
    await expect.poll(runs).toContainEqual({ player, packets: 1, status: 'RUNNING' })

    await button('Walk away').tap()
    await expect.poll(async () => (await read('waits { actor }')).waits).toEqual([{ actor: player }])
    await miss('dueAt')
    const paid = expect.stringMatching(/^[\d.]+ POT was paid to /)
    await expect
      .poll(log)
      .toEqual(expect.arrayContaining(['The keeper skipped you.', 'The keeper settled a run.', paid]))
    await expectAccessible(seat)
  })

  // No shuffle may decide how long this takes. A first seat that stays ends a match in its first deal, after at most the
  // House's ten cards. What needs a certain card is played with a stacked deck.
  describe('at PushFlip', { timeout: 420_000 }, () => {
    const devKeyWarning = 'This game uses the development key.'
    const [warn, stop] = [vi.fn(), new AbortController()]
    let botsLobby
    let bots
    // Each card takes some blocks, so the bots' match runs beside the visitor's.
    beforeAll(async () => {
      const lobbyCount = () =>
        chain.readContract({ address: dev.stack.hub, abi: pvpHubAbi, functionName: 'lobbyCount' })
      const script = {
        ...tableScripts.find(({ name }) => name === 'pushflip.house'),
        seatCount: 2,
        clockSeconds: 300,
        strategy: () => ({ kind: 'STAY' }),
        buys: undefined,
        rota: { firstRestMs: 3_600_000 },
      }
      const log = { debug() {}, warn, child: () => log }
      botsLobby = 1n + (await lobbyCount())
      bots = runBots({ ...dev.stack, scripts: [script], signal: stop.signal, log })
      await vi.waitUntil(async () => (await lobbyCount()) === botsLobby, { timeout: 60_000 })
    })
    afterAll(() => {
      stop.abort()
      return bots
    })

    it('plays the House to the end, buys a scry, and sees the deal verified', async () => {
      const { page, seating, seat, button, address, read, log, cardsIn, sitDown, expectAccessible } = await arrive()
      await seating.getByLabel('Play', { exact: true }).selectOption({ label: 'PushFlip' })
      await seating.getByText(devKeyWarning).waitFor()
      // On a busy machine, two proofs in a row could outlast the minute that a live table gives its dealer.
      await sitDown({ Offering: 'Leisurely', Against: 'The House', Clock: '5m' })
      const [board, deals, ledger] = ['Board', 'Deals', 'Ledger'].map((name) => page.getByRole('region', { name }))

      await button(/^Hit/).waitFor({ timeout: 120_000 })
      await expect
        .poll(() => board.innerText())
        .toMatch(/Deal 1\. Seat 0 is to hit or stay\.[\s\S]+Dealer 0x[\s\S]+The House 0x/)
      expect(await board.innerText()).toContain('Hit. The chance that a hit busts is 0%.')
      await button('Scry for 0.5 POT').press('Enter')
      await expect.poll(() => cardsIn('Scried card')).toEqual([expect.not.stringMatching(/^No card$|owes$/)])
      const scried = await cardsIn('Scried card')
      await expectAccessible(page.locator('main'))
      await button(/^Hit/).press('Enter')
      await expect
        .poll(() => Promise.all(['Seat 0’s cards', 'Scried card'].map(cardsIn)))
        .toEqual([scried, ['No card']])
      await button(/^Stay/).press('Enter')

      await expect
        .poll(() => read('phase held replay { status }'))
        .toEqual({
          phase: 'RESOLVED',
          held: '0',
          replay: { status: 'VERIFIED' },
        })
      const { view, claims } = await read('view claims { nodes { recipient amount } }')
      const visitor = await address()
      await seat.getByText(view.winner === 0 ? 'You won.' : 'You lost.').waitFor()
      const won = BigInt(claims.nodes.find(({ recipient }) => recipient === visitor)?.amount ?? 0)
      expect(await tokensOf(visitor)).toBe(parseEther('989.5') + won)
      const paidTo = async () => (await log()).flatMap((line) => /paid to (.+)\./.exec(line)?.[1] ?? []).sort()
      await expect.poll(paidTo).toEqual(['the burn address', 'the dealer', view.winner ? 'the House' : 'you'].sort())
      await expect.poll(() => deals.innerText()).toMatch(/of its shuffle\s+Verified\s+\d+ cards revealed\s+Verified/)
      expect(await page.getByText(devKeyWarning).count()).toBe(1)
      await expect.poll(() => ledger.innerText()).toMatch(/Commit to the deck, with its proof\s+Dealer/)
      expect(await ledger.innerText()).toContain(`Reveal the ${scried}`)
      await ledger.getByRole('button', { name: 'Entries' }).click()
      await expect.poll(() => ledger.innerText()).toMatch(/Seat 0[\s\S]+Seat 1[\s\S]+The dealer’s bond[\s\S]+A scry/)
      await expectAccessible(page.locator('main'))

      await page.setViewportSize({ width: 360, height: 740 })
      await page.emulateMedia({ colorScheme: 'dark' })
      await expectAccessible(page.locator('main'))
      await board.getByRole('slider').press('Home')
      for (const _ of ['start', 'seed', 'randomness']) await board.getByRole('slider').press('ArrowRight')
      await board.getByText('The dealer owes the deck and its proof.').waitFor()
      await expect.poll(() => deals.innerText()).toMatch(/of its shuffle\s+None yet/)
      expect(await cardsIn('Seat 0’s cards')).toEqual(['No card'])
    })

    it('watches a bot sit with the House at a table that has a sponsor', async () => {
      const { page, read, expectAccessible } = await arrive({}, `${pageOf(botsLobby)}?ledger=entries`)
      await expect.poll(() => read('phase held')).toEqual({ phase: 'RESOLVED', held: '0' })
      const { view } = await read('view')
      expect(view.seats.map(({ stake }) => BigInt(stake) / BigInt(view.unit))).toEqual([500n, 500n])
      expect([view.stage, view.seats[1].player]).toEqual(['WON', dev.stack.house])
      const textOf = (name) => page.getByRole('region', { name }).innerText()
      await expect.poll(() => textOf('Board')).toContain('bounty for winning with more than 30')
      await expect.poll(() => textOf('The money’s path')).toMatch(/Sponsor 0x[\s\S]+The House 0x[\s\S]+Dealer 0x/)
      await expect
        .poll(() => textOf('Ledger'))
        .toMatch(/A gift to the treasury[\s\S]+A bounty for winning after a second chance/)
      await expectAccessible(page.locator('main'))
      expect(warn).not.toHaveBeenCalled()
    })

    it('is warned of the development key at a table where nobody has staked', async () => {
      const [dealer] = await chain.getAddresses()
      const terms = pushflipConfig({ dealer, unit: parseEther('0.02') })
      const id = await callHub('openLobby', dev.stack.games.pushflip, dev.stack.token, terms, '0x', [])
      const { page, button, read } = await arrive({}, pageOf(id))
      await button('Take a seat for 2 POT').waitFor()
      await page.getByText(devKeyWarning).waitFor()
      expect(await read('pot deals { number }')).toEqual({ pot: '0', deals: [] })
    })

    it('busts, buys a second chance, walks away, and has the keeper stay for it', async () => {
      const table = await openStackedTable(chain, dev.stack, { unit: parseEther('0.02'), cards: [12, 25] })
      const { page, seat, button, address, log, cardsIn, miss } = await arrive({}, pageOf(table.lobbyId))
      await button('Take a seat for 2 POT').click()
      await seat.getByText('holds 998 POT').waitFor()
      await table.start()
      for (const stage of ['SEED', 'DECK']) await table.deal(stage)
      for (const count of [1, 2]) {
        await button(/^Hit/).press('Enter')
        await table.deal('DRAW')
        await expect.poll(() => cardsIn('Seat 0’s cards')).toEqual(Array(count).fill(expect.stringMatching(/^13 of /)))
      }

      await button('Decline').waitFor()
      expect(await page.getByText(devKeyWarning).count()).toBe(0)
      const [kept, last] = await cardsIn('Seat 0’s cards')
      const [, fatal] = /^(.+), a second of its value/.exec(last)
      await button('Second chance for 1 POT').press('Enter')
      await expect.poll(() => Promise.all(['Seat 0’s cards', 'Discards'].map(cardsIn))).toEqual([[kept], [fatal]])
      expect(await tokensOf(await address())).toBe(parseEther('997'))

      await button(/^Stay/).waitFor()
      await button('Walk away').click()
      await miss('dueAt')
      await expect.poll(log).toContain('The keeper skipped you.')
      await page.getByRole('region', { name: 'Board' }).getByText('Stayed', { exact: true }).first().waitFor()
    })
  })

  it('plays a plugged-in game from its legal moves alone', async () => {
    const { seat, button, address, read, sitDown, expectAccessible } = await arrive()
    await sitDown({ Play: 'Connect Four', Offering: 'Friendly', Clock: '5m' })
    await button('Drop: column 6').waitFor()
    await expectAccessible(seat)
    for (const name of ['Drop: column 6', 'Undo Takes a move back', 'Drop: column 3', 'Confirm'])
      await button(name).click()
    await button('Drop: column 0').waitFor()
    const [visitor, { steps }] = [await address(), await read('steps { nodes { actor data } }')]
    const played = steps.nodes.filter(({ actor }) => actor === visitor).map(({ data }) => data[65] + data[129])
    expect(played).toEqual(['06', '20', '03', '10'])
  })

  it('keeps its pick at rock-paper-scissors through a reload, and is told why it cannot play Hands', async () => {
    const { page, seat, button, address, read, sitDown } = await arrive()
    await sitDown({ Play: 'Rock-paper-scissors', Clock: '5m' })
    await button('Paper').click()
    await button('Reveal your paper').waitFor()
    await page.reload()
    await button('Reveal your paper').click()
    const seats = async () => (await read('view')).view.seats
    await expect.poll(seats).toContainEqual(expect.objectContaining({ player: await address(), lastPick: 'PAPER' }))

    await page.goto(new URL('/#/', page.url()).href)
    await page
      .getByRole('link', { name: /^Rock-paper-scissors #\d+$/ })
      .first()
      .waitFor()
    await sitDown({ Play: 'Hands' })
    await seat.getByText('this move takes a secret').waitFor()
  })

  it('enters a Jackpot, which has no moves, and sees it drawn', async () => {
    const { seat, log, sitDown } = await arrive()
    await sitDown({ Play: 'Jackpot' })
    expect(await seat.getByRole('button').count()).toBe(0)
    await chain.increaseTime({ seconds: 60 })
    await expect.poll(log).toContainEqual(expect.stringMatching(/^[\d.]+ POT was paid to /))
  })

  it("joins someone else's lobby, and collects its stake when that is called off", async () => {
    const { page, seat, button, address, log, expectAccessible } = await arrive()
    const { token, games } = dev.stack
    const terms = bones.codecs.config.encode({ requiredStake: parseEther('7'), turnSeconds: 60 })
    const id = await callHub('openLobby', games.bones, token, terms, '0x', [])
    await page.goto(new URL(`/#/lobbies/${id}`, page.url()).href)
    await button('Take a seat for 7 POT').click()
    await seat.getByText('holds 993 POT').waitFor()

    await callHub('cancelLobby', id, '0x')
    await button('Collect 7 POT').waitFor()
    await expectAccessible(seat)
    await button('Collect 7 POT').click()
    await seat.getByText('holds 1,000 POT').waitFor()
    expect([await log(), await tokensOf(await address())]).toEqual([['7 POT was returned to you.'], parseEther('1000')])
  })

  it('finds nothing to play under `run`, even on the same chain', async () => {
    const elsewhere = createCli()
    onTestFinished(elsewhere.close)
    const url = await elsewhere.start(['run', '--roles', 'api'], { DATABASE_URL: dev.stack.databaseUrl }).url()
    const posts = ['rpc', 'faucet', 'tables'].map((name) => fetch(`${url}/dev/${name}`, { method: 'POST', body: '{}' }))
    expect((await Promise.all(posts)).map(({ status }) => status)).toEqual([404, 404, 404])

    const { page, seating } = await arrive({}, 'about:blank')
    const asked = page.waitForResponse('**/dev/tables')
    await page.goto(url)
    expect((await asked).status()).toBe(404)
    await page.waitForLoadState('networkidle')
    expect(await seating.count()).toBe(0)
  })

  it('is told that a move came too late, and plays on with the same wallet after the chain was reset', async () => {
    const { page, seat, button, address, log, miss, sitDown, expectAccessible } = await arrive({ colorScheme: 'dark' })
    await sitDown({ Play: 'Bones', Clock: '1m' })
    await button('Roll the die').waitFor()
    const held = []
    await page.route('**/dev/rpc', (route) => (held.length < 4 ? held.push(route) : route.continue()))
    await button('Roll the die').click()
    await miss('dueAt')
    await expect.poll(log).toEqual(['The keeper skipped you.'])
    for (const route of held) await route.continue()
    expect(await seat.getByRole('alert').innerText()).toMatch(/your time may have run out/)
    await expectAccessible(seat)

    const visitor = await address()
    await dev.stop()
    for (const name of ['.potkeeper', 'potkeeper.config.ts']) rmSync(cli.path(name), { recursive: true })
    dev = await cli.startDev(['--no-bots', '--port', new URL(page.url()).port])

    await page.goto(new URL('/', page.url()).href)
    await sitDown({ Play: 'Bones' })
    await button('Roll the die').waitFor()
    expect([await address(), page.url()]).toEqual([visitor, expect.stringMatching(/#\/lobbies\/1$/)])
  })
})
