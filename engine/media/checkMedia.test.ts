import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { everyBlock, images, manualOf } from '../../test/support/media.js'
import { checkMedia } from './checkMedia.js'

const { png, jpeg, webp } = images
const check = (files) => checkMedia(new Map(Object.entries(files).map(([path, data]) => [path, Buffer.from(data)])))
const manual = manualOf(everyBlock('dé.png'))
const bundle = { 'cover/en-US.jpg': jpeg, 'icon/en.webp': webp, 'manual/en.json': manual, 'manual/img/dé.png': png }
const padded = (bytes, kb, extra = 0) => Buffer.concat([bytes, Buffer.alloc(kb * 1024 + extra - bytes.length, ' ')])
const many = (count, pathOf, data) => Object.fromEntries(Array.from({ length: count }, (_, i) => [pathOf(i), data]))
const svg = '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>'

describe('a bundle', () => {
  it('has its images and manuals by locale', () => {
    expect(check(bundle).value).toMatchObject({
      covers: { 'en-US': { path: 'cover/en-US.jpg', type: 'image/jpeg', bytes: jpeg } },
      icons: { en: { type: 'image/webp' } },
      manuals: { en: { formatVersion: 1, chapters: [{ title: 'Rules', sections: [{ title: 'A turn' }] }] } },
      pictures: { 'dé.png': { type: 'image/png' } },
    })
  })

  it('is the same when it was only saved differently', () => {
    const saved = {
      'Cover\\EN_us.JPG': jpeg,
      './icon/EN.WebP': webp,
      'manual/en.JSON': `\ufeff${String(manual).replaceAll('\n', '\r\n').replace('dé.png', ' Dé.PNG').replace('list', 'List ')}\r\n`,
      'manual/IMG/DE\u0301.png': png,
      ...many(
        6,
        (i) => ['.DS_Store', 'cover/Thumbs.db', 'Desktop.ini', '__MACOSX/a', 'icon/._en.png', 'x.json~'][i],
        '',
      ),
    }
    expect(check(saved)).toEqual(check(bundle))
  })

  it('may be at every limit', () => {
    const full = {
      'cover/en.png': padded(png, 400),
      'icon/en.png': padded(png, 64),
      'manual/en.json': padded(manual, 64),
    }
    const pictures = { ...many(17, (i) => `manual/img/${i}.png`, padded(png, 200)), 'manual/img/dé.png': png }
    const last = { 'manual/img/a.png': png, 'manual/img/b.png': padded(png, 168, -2 * png.length) }
    expect(check({ ...full, ...pictures, ...last }).reason).toBeUndefined()
  })

  it.each(
    [
      [{ '.DS_Store': '' }, 'The bundle has no cover, icon or manual.'],
      [{ 'cover/en.svg': svg }, 'cover/en.svg: is SVG, which can carry scripts. Export it as PNG.'],
      [{ 'cover/en.png': svg }, 'cover/en.png: holds SVG'],
      [{ 'cover/en.gif': 'GIF89a' }, 'cover/en.gif: must end in .webp, .png, .jpg or .jpeg'],
      [{ 'cover/en.png': '' }, 'cover/en.png: is not a WebP, PNG or JPEG image'],
      [{ 'cover/en.png': jpeg }, 'cover/en.png: holds image/jpeg. Rename it to .jpeg'],
      [{ 'icon/en.png': images.widePng }, 'icon/en.png: is 4097 × 1 pixels, and the limit is 4096'],
      [{ 'cover/cover.png': png }, 'cover/cover.png: must be named for a locale'],
      [{ 'cover.png': png }, 'cover.png: is not in cover/, icon/, manual/ or manual/img/'],
      [{ '../cover/en.png': png }, '../cover/en.png: is not in cover/'],
      [{ 'manual/en.md': '# Rules' }, 'manual/en.md: must end in .json'],
      [{ 'manual/img/a\u202egnp.png': png }, 'manual/img/agnp.png: its name has a bidi override, U+202E'],
      [
        { 'icon/en-US.png': png, 'icon/en_us.jpg': jpeg },
        'icon/en_us.jpg: is the icon "en-US", and so is icon/en-US.png',
      ],
      [
        { 'cover/en.png': padded(png, 400, 1) },
        'cover/en.png: has 409601 bytes, and the limit for this cover is 409600',
      ],
      [{ 'icon/en.png': padded(png, 64, 1) }, 'icon/en.png: has 65537 bytes'],
      [{ 'manual/en.json': padded(manual, 64, 1) }, 'manual/en.json: has 65537 bytes'],
      [{ 'manual/img/a.png': padded(png, 200, 1) }, 'manual/img/a.png: has 204801 bytes'],
      [many(21, (i) => `manual/img/${i}.png`, png), 'manual/img: has 21 pictures, and the limit is 20'],
      [many(11, (i) => `cover/en-${100 + i}.png`, padded(png, 400)), 'The bundle has 4505600 bytes in all'],
      [many(257, (i) => `icon/en-${100 + i}.png`, png), 'The bundle has more than 256 files'],
    ].map(([files, reason]) => [reason, files]),
  )('is refused: %s', (reason, files) => {
    expect(check(files).reason).toContain(reason)
  })

  it('is refused with a line for each fault, up to 20', () => {
    const lines = check(many(23, (i) => `icon/en-${100 + i}.png`, '')).reason.split('\n')
    expect([lines.length, lines.at(-1)]).toEqual([21, 'And 3 more.'])
  })
})

describe.each([
  ['png', 'png'],
  ['jpeg', 'jpeg'],
  ['progressiveJpeg', 'jpeg'],
  ['webp', 'webp'],
  ['losslessWebp', 'webp'],
  ['alphaWebp', 'webp'],
])('a %s', (name, extension) => {
  const bytes = images[name]
  const checkIcon = (data) => check({ [`icon/en.${extension}`]: data })

  it('is measured', () => {
    expect(checkIcon(bytes).value.icons.en).toMatchObject({ type: `image/${extension}`, width: 3, height: 2 })
  })

  it('is refused wherever it is cut', () => {
    expect([...bytes.keys()].filter((length) => checkIcon(bytes.subarray(0, length)).ok)).toEqual([])
  })

  it('gets a verdict whichever bytes are damaged', () => {
    const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1 })
    const getsVerdict = (changes) => 'ok' in checkIcon(Object.assign(Buffer.from(bytes), Object.fromEntries(changes)))
    fc.assert(fc.property(damage, getsVerdict), { seed: 1, numRuns: 50 })
  })
})

describe('a manual', () => {
  const block = 'manual/en.json, at chapters.0.sections.0.blocks.0'
  const text = (text) => manualOf([{ type: 'text', text }])
  const blocks = [{ type: 'text', text: 'Roll.' }]
  const chapter = (fields) => manualOf([], { chapters: [{ title: 'Rules', ...fields }] })

  it('may hold right-to-left text with its marks, and joined emoji', () => {
    expect(check({ 'manual/he.json': text('שלום\u200f 👩\u200d🚀') }).reason).toBeUndefined()
  })

  it.each([
    [`${block}.type: must be a block of type text, list, table, image or callout.`, manualOf([{ type: 'video' }])],
    [`${block}.text: has a control character, U+001B, at character 2.`, text('a\u001b[2J')],
    [`${block}.text: has a control character, U+000A`, text('a\nb')],
    [`${block}.text: has a bidi override, U+202E`, text('\u202eabc')],
    [`${block}.text: has a bidi override, U+2066`, text('\u2066abc')],
    [`${block}.text: has half a character, U+D83D`, text('\ud83d')],
    [`${block}.text: is empty`, text(' ')],
    [`${block}.text: is missing`, text(undefined)],
    [`${block}: has no place for "html"`, manualOf([{ ...blocks[0], html: '<b>' }])],
    [`${block}.file: "b.png" is not a file in manual/img/`, manualOf([{ type: 'image', file: 'b.png', alt: 'B' }])],
    [`${block}.file: "constructor" is not a file`, manualOf([{ type: 'image', file: 'constructor', alt: 'B' }])],
    [
      `${block}.colour: must be a colour of the form #rrggbb`,
      manualOf([{ type: 'callout', text: 'A', colour: '#fa0' }]),
    ],
    [`${block}.rows.1: needs 1 cells`, manualOf([{ type: 'table', header: ['A'], rows: [['1'], ['1', '2']] }])],
    [`${block}.items: is empty`, manualOf([{ type: 'list', items: [] }])],
    ['at chapters.0: has no place for "blocks". A chapter has a title and sections', chapter({ blocks })],
    [
      'at chapters.0.sections.0: has no place for "sections"',
      chapter({ sections: [{ title: 'A', blocks, sections: [] }] }),
    ],
    ['at formatVersion: must be 1', manualOf(blocks, { formatVersion: 2 })],
    ['at formatVersion: must be 1', manualOf(blocks, { formatVersion: undefined })],
    ['at the top level: must be an object', `${'['.repeat(30_000)}${']'.repeat(30_000)}`],
    ['manual/en.json, line 3, column 1: is not JSON: expected a value, and found ]', '{\r\n"chapters": [1,\r\n]}'],
    ['manual/en.json, line 1, column 1: is not JSON', ''],
    ['manual/en.json, line 2: is not UTF-8', Buffer.from('{\n"é": 1}', 'latin1')],
    ['manual/en.json, line 1: is not UTF-8', Buffer.from(String(manual), 'utf16le')],
  ])('is refused: %s', (reason, file) => {
    expect(check({ 'manual/en.json': file, 'icon/en.png': png }).reason).toContain(reason)
  })
})
