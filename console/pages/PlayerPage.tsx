import type { JSX } from 'preact'
import { POLL_MS, useLive, useQuery } from '../api/useAnswer.js'
import { sentenceCase, shortHex } from '../format/words.js'
import { historyQuery, type PlayerSubscription, playerSubscription } from '../generated/operations.js'
import { PlayerTournaments } from '../tournaments/PlayerTournaments.js'
import { Amount, symbolOf } from '../ui/Amount.js'
import { Finality } from '../ui/Badge.js'
import { Card, Empty, Facts, Heading } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyTable } from '../ui/LobbyTable.js'
import { LobbyLink } from '../ui/lobbyParts.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'

type Player = PlayerSubscription['player']['player']

const collectableColumns: Column<Player['collectables']['nodes'][number]>[] = [
  { name: 'Lobby', cell: ({ lobby }) => <LobbyLink {...lobby} /> },
  { name: 'Kind', cell: ({ kind }) => sentenceCase(kind) },
  { name: 'Finality', cell: ({ final }) => <Finality isFinal={final} /> },
  { name: 'Amount', kind: 'number', cell: ({ amount, token }) => <Amount value={amount} token={token} /> },
]

function Record({ total }: { total: Player['totals']['nodes'][number] }): JSX.Element {
  const { token } = total
  const amount = (value: string): JSX.Element => <Amount value={value} token={token} isBare />
  const facts = {
    Net: <Amount value={total.net} token={token} isBare isSigned />,
    Wins: `${total.wins} of ${total.played}`,
    Staked: amount(total.staked),
    Won: amount(total.won),
    'At stake': amount(total.atStake),
    'To collect': amount(total.collectable),
  }
  return (
    <Card title={`Record in ${symbolOf(token)}`} aside={<Finality isFinal={total.final} />}>
      <Facts facts={facts} isLarge />
    </Card>
  )
}

const shownOf = ({ nodes, totalCount }: { nodes: unknown[]; totalCount: number }): string | false =>
  totalCount > nodes.length && `The first ${nodes.length} of ${totalCount}`

function Present({ player: { totals, waitingLobbies, collectables } }: { player: Player }): JSX.Element {
  return (
    <>
      {totals.nodes.length === 0 && <Empty>This account has not played.</Empty>}
      {totals.nodes.map((total) => (
        <Record key={total.token.address} total={total} />
      ))}
      <Card title="Their move" aside={shownOf(waitingLobbies)}>
        <LobbyTable name="Their move" rows={waitingLobbies.nodes} empty="No lobby waits for this player." />
      </Card>
      <Card title="To collect" aside={shownOf(collectables)}>
        <Table
          name="To collect"
          columns={collectableColumns}
          rows={collectables.nodes}
          keyOf={({ lobby, kind, claimId }) => `${lobby.id} ${kind} ${claimId}`}
          empty="The hub owes this player nothing."
        />
      </Card>
    </>
  )
}

export function PlayerPage({ address }: { address: string }): JSX.Element {
  const live = useLive(playerSubscription, { address })
  const history = useQuery(historyQuery, { address, after: useCursor() }, POLL_MS)
  return (
    <>
      <Heading title={live.data?.player.player.nickname ?? shortHex(address)}>
        <code class="muted whole">{address}</code>
      </Heading>
      <Loaded answer={live}>{({ player }) => <Present player={player.player} />}</Loaded>
      <PlayerTournaments address={address} />
      <Card title="History">
        <Loaded answer={history}>
          {({ player: { lobbies } }) => (
            <>
              <LobbyTable name="History" rows={lobbies.nodes} empty="This account has entered no lobby." />
              <Pager page={lobbies} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  )
}
