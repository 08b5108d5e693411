import { type Hex, parseAbi, toFunctionSelector } from 'viem'

export const transcriptPreviewAbi = parseAbi([
  'function preview(bytes config, bytes32 root, bytes32[] words) view returns (bytes32 fold, uint256[] trail)',
])

/** What a transcript game answers ERC-165 for. */
export const transcriptInterfaceId: Hex = toFunctionSelector(transcriptPreviewAbi[0])
