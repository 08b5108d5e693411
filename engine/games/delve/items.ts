export const itemCount = 101

export const delveSlots = ['weapon', 'body', 'head', 'charm'] as const
export const [WEAPON, BODY, HEAD, CHARM] = [0, 1, 2, 3]

export const isItem = (item: number): boolean => Number.isInteger(item) && item >= 1 && item <= itemCount

export const slotOf = (item: number): number => (item - 1) & 3
export const elementOf = (item: number): number => ((item - 1) >> 2) % 3
/** An empty slot has power 0. */
export const powerOf = (item: number | undefined): number => (item ? 1 + (((item - 1) / 12) | 0) : 0)

export const beastElement = (kind: number): number => kind % 3
export const beastRank = (kind: number): number => 1 + (((kind - 1) / 3) | 0)

/** Damage, after the elements of its attacker and its defender have met. */
export function scale(damage: number, attacker: number, defender: number): number {
  if (attacker === defender) return damage
  return (attacker + 1) % 3 === defender ? (damage * 3) >> 1 : damage >> 1
}
