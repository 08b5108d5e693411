export const roleNames = ['indexer', 'replay', 'workers', 'api'] as const
export type Role = (typeof roleNames)[number]
