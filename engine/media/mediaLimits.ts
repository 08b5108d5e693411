const KB = 1024

/** What a media bundle may hold. docs/media.md promises these: raise them, but never lower them. */
export const mediaLimits = {
  bytes: { cover: 400 * KB, icon: 64 * KB, manual: 64 * KB, picture: 200 * KB },
  bundleBytes: 4096 * KB,
  files: 256,
  pictures: 20,
  /** Of an image's width, and of its height. A small file can unpack to gigabytes. */
  pixels: 4096,
} as const
