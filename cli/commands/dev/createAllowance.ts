import { VisitorRefusal } from '../../../devnet/visitors/visitorRefusal.js'

export type Rate = { burst: number; perSecond: number }

/** Spends `count` of an allowance that refills steadily, or else throws a refusal and spends nothing. */
export function createAllowance(
  what: string,
  { burst, perSecond }: Rate,
  now: () => number = () => performance.now(),
): (count?: number) => void {
  let [left, countedAt] = [burst, now()]
  return (count = 1) => {
    const time = now()
    left = Math.min(burst, left + ((time - countedAt) / 1000) * perSecond)
    countedAt = time
    if (count > left)
      throw new VisitorRefusal(429, `Too many ${what}: the limit is ${perSecond} a second, or ${burst} at once.`)
    left -= count
  }
}
