import type { EngineDescriptor, ManualBlock, MediaBundle, MediaImage } from '../../engine/index.js'

export type PublishedImage = MediaImage & { url: string }

type PublishedBlock = ManualBlock & { __typename: string; image?: PublishedImage }

export type PublishedManual = {
  locale: string
  formatVersion: number
  chapters: { title: string; sections: { title: string; blocks: PublishedBlock[] }[] }[]
}

/** A bundle as clients see it: every image has its URL, and every block its GraphQL type. */
export type PublishedMedia = {
  locales: string[]
  covers: Record<string, PublishedImage>
  icons: Record<string, PublishedImage>
  manuals: Record<string, PublishedManual>
  images: PublishedImage[]
}

const blockTypes: Record<ManualBlock['type'], string> = {
  text: 'TextBlock',
  list: 'ListBlock',
  table: 'TableBlock',
  image: 'ImageBlock',
  callout: 'CalloutBlock',
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]))
}

export function publishMedia({ rulesId, rulesVersion }: EngineDescriptor, bundle: MediaBundle): PublishedMedia {
  function withUrl(image: MediaImage): PublishedImage {
    const segments = [rulesId, rulesVersion, ...image.path.split('/')]
    return { ...image, url: `/media/${segments.map(encodeURIComponent).join('/')}` }
  }
  const covers = mapValues(bundle.covers, withUrl)
  const icons = mapValues(bundle.icons, withUrl)
  const pictures = mapValues(bundle.pictures, withUrl)

  const publishBlock = (block: ManualBlock): PublishedBlock => ({
    ...block,
    __typename: blockTypes[block.type],
    ...(block.type === 'image' && { image: pictures[block.file] }),
  })
  const manuals = mapValues(bundle.manuals, ({ formatVersion, chapters }, locale) => ({
    locale,
    formatVersion,
    chapters: chapters.map(({ title, sections }) => ({
      title,
      sections: sections.map(({ title, blocks }) => ({ title, blocks: blocks.map(publishBlock) })),
    })),
  }))

  const locales = Object.keys({ ...covers, ...icons, ...manuals }).sort()
  return { locales, covers, icons, manuals, images: [covers, icons, pictures].flatMap(Object.values) }
}
