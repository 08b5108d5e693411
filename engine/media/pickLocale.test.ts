import { expect, it } from 'vitest'
import { pickLocale } from './pickLocale.js'

const names = Object.fromEntries('zh-Hant zh-Hans pt_br pt fil en-GB de'.split(' ').map((locale) => [locale, locale]))

it.each([
  ['pt-BR', 'pt-BR'],
  [' PT_br.UTF-8', 'pt-BR'],
  ['pt-PT', 'pt'],
  ['zh-Hant-TW', 'zh-Hant'],
  ['de-DE-u-co-phonebk', 'de'],
  ['de,en;q=0.9', 'de'],
  ['fi', 'en-GB'],
  ['__proto__', 'en-GB'],
  ['', 'en-GB'],
  [undefined, 'en-GB'],
])('gives a reader of %j the entry in %s', (wanted, locale) => {
  expect(pickLocale(names, wanted).locale).toBe(locale)
})

it('falls back to the first locale without English, and to nothing without any', () => {
  expect(pickLocale({ sv: 'Tärning', de: 'Würfel' }, 'ja')).toEqual({ locale: 'de', value: 'Würfel' })
  expect(pickLocale({}, 'ja')).toBeUndefined()
})
