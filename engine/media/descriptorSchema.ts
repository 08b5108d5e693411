import * as z from 'zod'
import type { EngineDescriptor, Localised, Offering } from '../game/descriptor.js'
import { canonicalLocale } from './canonicalLocale.js'
import { colour, filledText } from './textSchemas.js'

const MAX_CHOICES = 64

/** A list in which no two items have the same `member` or, without one, are the same. */
function distinct<Item>(item: z.ZodType<Item>, member?: keyof Item & string): z.ZodArray<z.ZodType<Item>> {
  return z
    .array(item)
    .max(MAX_CHOICES)
    .superRefine((items, ctx) => {
      const keys = items.map((one) => (member ? one[member] : one))
      for (const [index, key] of keys.entries()) {
        const path = member ? [index, member] : [index]
        if (keys.indexOf(key) < index) ctx.addIssue({ code: 'custom', path, message: `repeats ${JSON.stringify(key)}` })
      }
    })
}

function localised(): z.ZodType<Localised> {
  return z.record(z.string(), filledText(100)).superRefine((names, ctx) => {
    const keys = Object.keys(names)
    const locales = keys.map(canonicalLocale)
    if (keys.length === 0) ctx.addIssue({ code: 'custom', message: "is empty. Give a name, as in { en: 'Bones' }" })
    for (const [index, locale] of locales.entries()) {
      const message = locale ? `repeats the locale ${locale}` : 'is not a locale, such as en or pt-BR'
      if (!locale || locales.indexOf(locale) < index)
        ctx.addIssue({ code: 'custom', path: [keys[index] ?? ''], message })
    }
  })
}

function offering(): z.ZodType<Offering> {
  const seatColour = z.strictObject({ key: filledText(64), name: localised(), hex: colour() })
  return z
    .strictObject({
      id: filledText(64),
      name: localised(),
      seatCounts: distinct(z.int().min(1).max(1000)),
      clocks: distinct(z.int32().min(1)),
      timeoutPolicy: z.enum(['SKIP', 'FORFEIT', 'NONE']),
      undo: z.boolean(),
      seatColours: distinct(seatColour, 'key').optional(),
    })
    .superRefine(({ seatCounts, seatColours }, ctx) => {
      const seats = Math.max(0, ...seatCounts)
      if (!seatColours || seatColours.length === seats) return
      const message = `needs one colour for each of ${seats} seats, and has ${seatColours.length}`
      ctx.addIssue({ code: 'custom', path: ['seatColours'], message })
    })
}

export function descriptorSchema(): z.ZodType<EngineDescriptor> {
  return z.strictObject({
    rulesId: filledText(64),
    rulesVersion: z.int().min(0).max(0xffff),
    build: filledText(64),
    name: localised(),
    offerings: distinct(offering(), 'id').min(1),
  })
}
