import { describe, expect, it } from 'vitest'
import { defuse } from './defuse.js'

describe('defuse', () => {
  it.each([
    ['<!channel> <@U123> &lt;', '＜!channel＞ ＜＠U123＞ ＆lt;'],
    ['@everyone #general', '＠everyone ＃general'],
    ['*a* _b_ __c__ ~d~ `e` ||f|| \\', '＊a＊ ＿b＿ ＿＿c＿＿ ～d～ ｀e｀ ｜｜f｜｜ ＼'],
    ['[pay](https://pay.example) :tada:', '［pay］(https：//pay．example) ：tada:'],
    ['one\n# two\u202e\0', 'one ＃ two'],
  ])('disarms %j', (text, shown) => expect(defuse(text)).toBe(shown))

  it.each(['NO_WAY_ON', 'boards.1.0', 'The claim for 0xab keeps failing: Blocked(1). It is 0.5.'])(
    'leaves %j as it is',
    (text) => expect(defuse(text)).toBe(text),
  )

  it('cuts a long text', () => expect(defuse('x'.repeat(10_000))).toHaveLength(300))
})
