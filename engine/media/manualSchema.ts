import * as z from 'zod'
import type { Manual, ManualBlock } from './mediaBundle.js'
import { pictureKey } from './placeMediaFiles.js'
import { colour, filledText, showableText } from './textSchemas.js'

const title = (): z.ZodString => filledText(200)
const paragraph = (): z.ZodString => filledText(10_000)

function tidyType(block: unknown): unknown {
  const { type } = Object(block)
  return typeof type === 'string' ? { ...Object(block), type: type.trim().toLowerCase() } : block
}

function block(pictures: ReadonlySet<string>): z.ZodType<ManualBlock> {
  const cells = z.array(showableText(1000)).min(1).max(20)
  const table = z
    .strictObject({ type: z.literal('table'), header: cells, rows: z.array(cells).min(1) })
    .superRefine(({ header, rows }, ctx) => {
      for (const [index, { length }] of rows.entries()) {
        const message = `needs ${header.length} cells, as the header has, and has ${length}`
        if (length !== header.length) ctx.addIssue({ code: 'custom', path: ['rows', index], message })
      }
    })
  const file = title()
    .overwrite(pictureKey)
    .refine((key) => pictures.has(key), { error: ({ input }) => `"${input}" is not a file in manual/img/` })
  return z.discriminatedUnion(
    'type',
    [
      z.strictObject({ type: z.literal('text'), text: paragraph() }),
      z.strictObject({
        type: z.literal('list'),
        items: z.array(paragraph()).min(1),
        ordered: z.boolean().default(false),
      }),
      table,
      z.strictObject({ type: z.literal('image'), file, alt: paragraph(), caption: paragraph().optional() }),
      z.strictObject({
        type: z.literal('callout'),
        text: paragraph(),
        title: title().optional(),
        colour: colour().optional(),
      }),
    ],
    'must be a block of type text, list, table, image or callout',
  )
}

/** `pictures` are the keys of those that the bundle ships. */
export function manualSchema(pictures: ReadonlySet<string>): z.ZodType<Manual> {
  const withRule = (rule: string): { error: z.core.$ZodErrorMap } => ({
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? `has no place for "${issue.keys.join('", "')}". ${rule}` : undefined,
  })
  const section = z.strictObject(
    { title: title(), blocks: z.array(z.preprocess(tidyType, block(pictures))).min(1) },
    withRule('A section is the last of two levels, and has a title and blocks'),
  )
  const chapter = z.strictObject(
    { title: title(), sections: z.array(section).min(1) },
    withRule('A chapter has a title and sections, which hold the blocks'),
  )
  const formatVersion = z.literal(1, 'must be 1, the only format that this release reads')
  // The rest of a manual in another format would only give misleading errors.
  return z.looseObject({ formatVersion }).pipe(z.strictObject({ formatVersion, chapters: z.array(chapter).min(1) }))
}
