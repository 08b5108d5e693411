import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, it } from 'vitest'
import { SetupError } from '../engine/setupError.js'
import { readMedia } from './readMedia.js'

let parent
const at = (path = '') => join(parent, 'media', path)

beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), 'potkeeper-'))
  cpSync('media/bones', at(), { recursive: true })
  cpSync('media/rps', join(parent, 'media-of-another'), { recursive: true })
})
afterEach(() => rmSync(parent, { recursive: true }))

it('reads a folder, through a link to it and past its litter', () => {
  writeFileSync(at('cover/Thumbs.db'), 'x')
  symlinkSync('nowhere', at('.#lock'))
  symlinkSync(at(), join(parent, 'link'))
  const bundle = readMedia(join(parent, 'link'))
  expect(bundle.covers.en.bytes).toEqual(readFileSync('media/bones/cover/en.png'))
  expect(bundle).toEqual(readMedia('media/bones'))
})

it('follows a link that stays in the folder', () => {
  symlinkSync('en.png', at('cover/de.png'))
  expect(Object.keys(readMedia(at()).covers)).toEqual(['de', 'en'])
})

it("reads the manual in the docs' example", () => {
  writeFileSync(at('manual/en.json'), /```json\r?\n(.*?)```/s.exec(readFileSync('docs/media.md', 'utf8'))[1])
  expect(readMedia(at()).manuals.en.chapters[0].sections[0].blocks).toHaveLength(5)
})

const link = (target, path) => () => symlinkSync(target, at(path))

it.each([
  ['cover/de.png: is a link that leads out of the folder', link('../../media-of-another/cover/en.png', 'cover/de.png')],
  ['more: is a link that leads out of the folder', link('..', 'more')],
  ['cover/de.png: does not exist, or is a link to nothing', link('gone.png', 'cover/de.png')],
  ['cover/de.png: is a link that leads back to itself', link('de.png', 'cover/de.png')],
  ['must be a plain file', link('.', 'loop')],
  ['icon/de.png: must be a plain file', () => execFileSync('mkfifo', [at('icon/de.png')])],
  // Node cannot read a file of this size, so any other error would show that it had tried.
  ['cover/en.png: has 3000000000 bytes', () => truncateSync(at('cover/en.png'), 3e9)],
  ['blocks.1.file: "board.png" is not a file in manual/img/', () => rmSync(at('manual/img/board.png'))],
  ['media: does not exist', () => rmSync(at(), { recursive: true })],
])('refuses with "%s"', (cause, spoil) => {
  spoil()
  expect(() => readMedia(at())).toThrow(SetupError)
  expect(() => readMedia(at())).toThrow(`The media in ${at()} is wrong:\n`)
  expect(() => readMedia(at())).toThrow(cause)
})
