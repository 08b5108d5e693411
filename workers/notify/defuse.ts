import { printable } from '../../engine/printable.js'

const MAX_LENGTH = 300
/** From an ASCII sign to its full-width twin. */
const FULL_WIDTH = 0xfee0

/** The signs of mentions, links and markup. The last three pass where they can start no emphasis, emoji or link. */
const markup = /[<>&@#*~`|[\]\\]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\S)|\.(?=\p{L}{2})/giu

/**
 * Outside text as one short line that a chat can only show. Slack and Discord escape in different ways, and Slack has
 * no escape for emphasis, so each sign is swapped for a twin that means nothing to either.
 *
 * @example
 * defuse('<!channel> *now*') // '＜!channel＞ ＊now＊'
 */
export const defuse = (text: string): string =>
  printable(text, MAX_LENGTH).replace(markup, (sign) => String.fromCharCode(sign.charCodeAt(0) + FULL_WIDTH))
