export type ImageType = 'image/png' | 'image/jpeg' | 'image/webp'

/** `path` is its place in the bundle in one spelling, such as `cover/en-US.jpg` for `Cover/en_us.JPG`. */
export type MediaImage = { path: string; type: ImageType; width: number; height: number; bytes: Uint8Array }

/** All of a manual's text is plain: a client shows it as it is, and never as markup. */
export type ManualBlock =
  | { type: 'text'; text: string }
  | { type: 'list'; items: string[]; ordered: boolean }
  | { type: 'table'; header: string[]; rows: string[][] }
  /** `file` is a key of the bundle's `pictures`. */
  | { type: 'image'; file: string; alt: string; caption?: string }
  /** `colour` is `#rrggbb`. */
  | { type: 'callout'; text: string; title?: string; colour?: string }

export type ManualSection = { title: string; blocks: ManualBlock[] }
export type ManualChapter = { title: string; sections: ManualSection[] }
export type Manual = { formatVersion: 1; chapters: ManualChapter[] }

/** A game's `media/`, checked. `pictures` is by lower-case file name, and the rest by locale, such as `pt-BR`. */
export type MediaBundle = {
  covers: Record<string, MediaImage>
  icons: Record<string, MediaImage>
  manuals: Record<string, Manual>
  pictures: Record<string, MediaImage>
}
