import { accept, reject, type Verdict } from '../game/gameEngine.js'
import type { ImageType } from './mediaBundle.js'

type Size = { width: number; height: number }

/** `measure` gives nothing, or throws a RangeError, unless the file is whole. It decodes no pixels. */
type Format = { type: ImageType; signature: RegExp; measure(view: DataView, hex: (at: number) => string): Size | null }

const png: Format = {
  type: 'image/png',
  signature: /^89504e470d0a1a0a0000000d49484452/,
  measure(view, hex) {
    const IEND = '49454e44'
    let chunk = 8
    while (!hex(chunk + 4).startsWith(IEND)) chunk += 12 + view.getUint32(chunk)
    return chunk + 12 <= view.byteLength ? { width: view.getUint32(16), height: view.getUint32(20) } : null
  },
}

const jpeg: Format = {
  type: 'image/jpeg',
  signature: /^ffd8ff/,
  measure(view, hex) {
    const startOfFrame = /^ffc[^48c]/
    let segment = 2
    while (!startOfFrame.test(hex(segment))) {
      if (view.getUint8(segment) !== 0xff) return null
      const isPadding = view.getUint8(segment + 1) === 0xff
      segment += isPadding ? 1 : 2 + view.getUint16(segment + 2)
    }
    // Cameras append data of their own after the end marker.
    let end = view.byteLength - 2
    while (end > segment && view.getUint16(end) !== 0xffd9) end--
    return end > segment ? { width: view.getUint16(segment + 7), height: view.getUint16(segment + 5) } : null
  },
}

const webp: Format = {
  type: 'image/webp',
  signature: /^52494646.{8}57454250565038/,
  measure(view) {
    if (8 + view.getUint32(4, true) > view.byteLength) return null
    const bits = (at: number, from: number, count: number): number => (view.getUint32(at, true) >>> from) % 2 ** count
    const variant = String.fromCharCode(view.getUint8(15))
    if (variant === ' ') return { width: bits(26, 0, 14), height: bits(26, 16, 14) }
    if (variant === 'L') return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 }
    return variant === 'X' ? { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 } : null
  },
}

/** An image's type and size, by its bytes alone. A rejection ends a sentence that starts with the file's name. */
export function identifyImage(bytes: Uint8Array): Verdict<Size & { type: ImageType }> {
  const hex = (at: number): string =>
    Array.from(bytes.subarray(at, at + 16), (byte) => byte.toString(16).padStart(2, '0')).join('')
  const format = [png, jpeg, webp].find(({ signature }) => signature.test(hex(0)))
  if (!format) {
    const isSvg = /<svg/i.test(new TextDecoder().decode(bytes.subarray(0, 1024)))
    return reject(isSvg ? 'holds SVG, which can carry scripts. Export it as PNG' : 'is not a WebP, PNG or JPEG image')
  }
  try {
    const size = format.measure(new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength), hex)
    if (size && size.width > 0 && size.height > 0) return accept({ type: format.type, ...size })
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
  }
  return reject(`starts as ${format.type}, but is cut short or damaged`)
}
