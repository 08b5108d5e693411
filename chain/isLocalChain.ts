/** anvil's and Hardhat's id, and that of Ganache and `geth --dev`. */
export function isLocalChain(chainId: number): boolean {
  return chainId === 31337 || chainId === 1337
}
