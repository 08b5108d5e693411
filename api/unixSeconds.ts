export function unixSeconds(time: Date): bigint {
  return BigInt(Math.floor(time.getTime() / 1000))
}
