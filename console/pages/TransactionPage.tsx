import type { JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { shortHex } from '../format/words.js'
import { transactionQuery } from '../generated/operations.js'
import { Finality } from '../ui/Badge.js'
import { Card, Empty, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyTable } from '../ui/LobbyTable.js'

export function TransactionPage({ hash }: { hash: string }): JSX.Element {
  const answer = useQuery(transactionQuery, { hash }, POLL_MS)
  const found = answer.data?.transaction
  return (
    <>
      <Heading title={`Transaction ${shortHex(hash)}`} aside={found && `Block ${found.blockNumber}`}>
        {found && <Finality isFinal={found.final} />}
      </Heading>
      <Card title="Lobbies that it opened or changed">
        <Loaded answer={answer}>
          {({ transaction }) =>
            transaction ? (
              <LobbyTable name="Lobbies" rows={transaction.lobbies.nodes} empty="It changed no lobby." />
            ) : (
              <Empty>
                The hub has logged nothing in this transaction. If it is new, it will appear here by itself.
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </>
  )
}
