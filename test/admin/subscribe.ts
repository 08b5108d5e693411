import { keccak256, parseEther, parseEventLogs, parseGwei, stringToHex } from 'viem'
import { mockArtifact } from '../support/chain.js'

export const keyHash = keccak256(stringToHex('lane'))

/** Chainlink's mock coordinator, with a subscription of `subscriber`'s that holds LINK. */
export async function subscribe(chain, subscriber) {
  const { abi } = mockArtifact('VRFCoordinatorV2_5Mock')
  const prices = [parseEther('0.001'), parseGwei('1'), parseEther('0.004')]
  const coordinator = await chain.deployMock('VRFCoordinatorV2_5Mock', prices)
  const write = (functionName, ...args) => chain.write(subscriber, coordinator, abi, functionName, args)
  const { transactionHash: hash } = await write('createSubscription')
  const { logs } = await chain.client.getTransactionReceipt({ hash })
  const subscription = parseEventLogs({ abi, logs })[0].args.subId
  await write('fundSubscription', subscription, parseEther('1000'))

  const eventsNamed = (eventName) =>
    chain.client.getContractEvents({ address: coordinator, abi, eventName, fromBlock: 0n })
  return {
    coordinator,
    subscription,
    write,
    /** Answers each open request, as Chainlink would, and returns how many it has ever had. */
    async answerAll() {
      const [asked, answered] = [await eventsNamed('RandomWordsRequested'), await eventsNamed('RandomWordsFulfilled')]
      for (const { args } of asked.slice(answered.length))
        await write('fulfillRandomWords', args.requestId, args.sender)
      return asked.length
    },
  }
}
