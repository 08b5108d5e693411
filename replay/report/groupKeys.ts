export const groupKeys = ['game', 'kind', 'field'] as const
export type GroupKey = (typeof groupKeys)[number]
