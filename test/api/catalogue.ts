import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { bones, checkMedia, engineBuild, rps } from '../../engine/index.js'
import { everyBlock, images, manualOf } from '../support/media.js'
import { addGame, address, game, otherGame } from './rows.js'
import { db, read, url, useEngines } from './serveApi.js'

const name = { en: 'Dice', pt_br: 'Dados' }
const dice = { ...bones, descriptor: { ...bones.descriptor, rulesId: 'dice: 2/6', name } }

function useDice() {
  const files = {
    'cover/en.webp': images.webp,
    'cover/DE.JPG': images.jpeg,
    'manual/de.json': manualOf(everyBlock('Würfel #1.png')),
    'manual/img/Würfel #1.png': images.png,
  }
  useEngines([dice, rps], new Map([[engineBuild(dice), checkMedia(new Map(Object.entries(files))).value]]))
}

describe('the catalogue', () => {
  it('lists the built-in games, with their offerings and media', async () => {
    const { catalogue } = await read(`{ catalogue {
      rulesId rulesVersion build name
      offerings { id name seatCounts clocks timeoutPolicy undo seatColours { key name hex } }
      media { locales cover { url } icon { url } manual { locale } }
    } }`)
    expect(catalogue.map(({ rulesId }) => rulesId)).toEqual(expect.arrayContaining(['bones', 'jackpot', 'rps']))
    expect(catalogue[0]).toMatchObject({
      rulesId: 'bones',
      rulesVersion: 1,
      build: bones.descriptor.build,
      name: 'Bones',
    })
    expect(catalogue[0].offerings[0]).toEqual({
      ...{ id: 'live', name: 'Live', seatCounts: [2], clocks: [5, 20, 30, 60], timeoutPolicy: 'SKIP', undo: false },
      seatColours: [
        { key: 'ivory', name: 'Ivory', hex: '#f3ead3' },
        { key: 'ebony', name: 'Ebony', hex: '#33302e' },
      ],
    })
    for (const { rulesId, media } of catalogue) {
      const [cover, icon] = ['cover', 'icon'].map((kind) => ({ url: `/media/${rulesId}/1/${kind}/en.png` }))
      expect(media).toEqual({ locales: ['en'], cover, icon, manual: { locale: 'en' } })
    }
  })

  it('gives each part in the nearest locale that has it', async () => {
    useDice()
    const { catalogue } = await read(`{ catalogue {
      name(locale: "PT") other: name(locale: "ja")
      media { locales cover(locale: "de_AT") { type width height } other: cover { type } icon { url } manual { locale } }
    } }`)
    const media = { locales: ['de', 'en'], cover: { type: 'image/jpeg', width: 3, height: 2 }, icon: null }
    expect(catalogue).toEqual([
      { name: 'Dados', other: 'Dice', media: { ...media, other: { type: 'image/webp' }, manual: { locale: 'de' } } },
      { name: 'Rock-paper-scissors', other: 'Rock-paper-scissors', media: null },
    ])
  })

  it('gives every kind of block, and a URL that works for an awkward name', async () => {
    useDice()
    const { catalogue } =
      await read(`{ catalogue { media { manual { formatVersion chapters { title sections { title blocks {
      ... on TextBlock { text } ... on ListBlock { items ordered } ... on TableBlock { header rows }
      ... on ImageBlock { image { url } alt caption } ... on CalloutBlock { text title colour }
    } } } } } } }`)
    const image = { url: '/media/dice%3A%202%2F6/1/manual/img/w%C3%BCrfel%20%231.png' }
    const blocks = [
      { text: 'Roll <b>one</b> die.' },
      { items: ['Roll', 'Place'], ordered: false },
      { header: ['Dice', ''], rows: [['4, 4', '16']] },
      { image, alt: 'A board', caption: null },
      { text: 'Mind the clock.', title: null, colour: '#ffaa00' },
    ]
    const chapters = [{ title: 'Rules', sections: [{ title: 'A turn', blocks }] }]
    expect(catalogue[0].media.manual).toEqual({ formatVersion: 1, chapters })
    expect(Buffer.from(await (await fetch(new URL(image.url, url))).arrayBuffer())).toEqual(images.png)
  })

  it('pairs contracts and engines by address, and else by rules', async () => {
    const [paired, delisted, unknown] = [address('c1'), address('c2'), address('c3')]
    useEngines([{ ...dice, contracts: [paired] }, bones])
    for (const [i, one] of [otherGame, paired, delisted, game].entries())
      await addGame(one, bones, { position: BigInt(i + 1) })
    await addGame(unknown, undefined, { position: 5n })
    await db.insertInto('listings').values({ position: 6n, kind: 'GAME', address: delisted, allowed: false }).execute()

    const { games, catalogue } = await read(`{
      games { nodes { engine { name } } }
      catalogue { contracts(first: 1) { totalCount nodes { address } pageInfo { hasNextPage endCursor } } }
    }`)
    expect(games.nodes.map(({ engine }) => engine?.name)).toEqual(['Bones', 'Dice', 'Bones', 'Bones', undefined])
    expect(catalogue).toMatchObject([
      { contracts: { totalCount: 2, nodes: [{ address: otherGame }], pageInfo: { hasNextPage: true } } },
      { contracts: { totalCount: 1, nodes: [{ address: paired }], pageInfo: { hasNextPage: false } } },
    ])
    const rest = `contracts(after: "${catalogue[0].contracts.pageInfo.endCursor}") { nodes { address } }`
    const next = await read(`{ games(first: 1) { nodes { engine { ${rest} } } } }`)
    expect(next.games.nodes[0].engine.contracts.nodes).toEqual([{ address: game }])
  })
})

describe('/media/', () => {
  const get = (path, init?) => fetch(new URL(`/media/${path}`, url), init)
  const cover = 'bones/1/cover/en.png'

  it('serves an image to any origin, with a type that a browser must not doubt', async () => {
    const response = await get(`${cover}?v=2`, { headers: { origin: 'https://game.example' } })
    expect(Buffer.from(await response.arrayBuffer())).toEqual(readFileSync('media/bones/cover/en.png'))
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'image/png',
      'x-content-type-options': 'nosniff',
      'access-control-allow-origin': '*',
    })
    expect(response.headers.has('access-control-allow-credentials')).toBe(false)
    expect((await get(cover, { method: 'OPTIONS' })).status).toBe(204)
  })

  it('sends an image again only if the ETag is of another', async () => {
    const etag = (await get(cover, { method: 'HEAD' })).headers.get('etag')
    const headers = { 'if-none-match': `"older", W/${etag}` }
    expect((await get(cover, { headers })).status).toBe(304)
    expect((await get('bones/1/icon/en.png', { headers })).status).toBe(200)
  })

  it.each(['', 'bones/1/', 'bones/2/cover/en.png', 'bones/1/manual/en.json', '..%2Fpackage.json', '%E0%A4%A'])(
    'has nothing at %j',
    async (path) => {
      const response = await get(path)
      expect([response.status, (await response.json()).error]).toEqual([404, expect.stringContaining('catalogue')])
    },
  )

  it('cannot be written to', async () => {
    expect((await get(cover, { method: 'PUT', body: 'x' })).status).toBe(405)
  })
})
