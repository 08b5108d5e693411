/** Both ways in which it can be typed, so that `2` is not taken for 2%. */
export const showRate = (bps: number | bigint): string => `${Number(bps) / 100}% (${bps} bps)`
