import type { ComponentChildren, JSX } from 'preact'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { wordsOf } from '../boards/gameWords.js'
import { describeFields, sentenceCase } from '../format/words.js'
import { type LedgerQuery, ledgerQuery, type MatchFragment, type PageFragment } from '../generated/operations.js'
import { choiceOf, href, setParams, usePlace } from '../router.js'
import { Account, Hex } from '../ui/Account.js'
import { Amount } from '../ui/Amount.js'
import { Finality } from '../ui/Badge.js'
import { Card } from '../ui/Card.js'
import { Loaded } from '../ui/Loaded.js'
import { Pager, useCursor } from '../ui/Pager.js'
import { type Column, Table } from '../ui/Table.js'
import { Time } from '../ui/Time.js'
import { focusScrubber } from './Scrubber.js'

const books = { steps: 'Steps', entries: 'Entries', randomness: 'Randomness', claims: 'Claims', refunds: 'Refunds' }

type Entry = {
  key: string | number
  cells: ComponentChildren[]
  at: string
  transactionHash: string
  final: boolean
  step?: number
}
type Book = { names: string[]; totalCount: number; pageInfo: PageFragment; entries: Entry[] }

function bookOf(ledger: LedgerQuery['lobby'], lobby: MatchFragment): Book | undefined {
  const { id, token, view } = lobby
  const words = wordsOf(lobby)
  const { steps, contributions, randomnessRequests, claims, refunds } = ledger ?? {}
  const paid = (address: string, amount: string): ComponentChildren[] => [
    <Account key="who" address={address} />,
    <Amount key="amount" value={amount} token={token} />,
  ]
  const link = (step: number): JSX.Element => (
    <a class="step" href={href(`/lobbies/${id}`, { step })} onClick={focusScrubber}>
      Step {step}
    </a>
  )
  if (steps) {
    const entries = steps.nodes.map((row) => {
      const move = words?.move(row.move) ?? describeFields(row.move)
      const cells = [
        link(row.step),
        <bdi key="what">{move || sentenceCase(row.livenessAction ?? row.kind)}</bdi>,
        row.actor && <Account key="who" address={row.actor} />,
      ]
      return { ...row, key: row.step, at: row.timestamp, cells }
    })
    return { ...steps, names: ['Step', 'What', 'By'], entries }
  }
  if (contributions) {
    const entries = contributions.nodes.map((row) => ({
      ...row,
      key: row.contributionId,
      at: row.contributedAt,
      cells: [...paid(row.participant, row.amount), words?.entry(row, view)],
    }))
    return { ...contributions, names: ['From', 'Stake', ...(words ? ['For'] : [])], entries }
  }
  if (randomnessRequests) {
    const entries = randomnessRequests.nodes.map((row) => {
      const cells = [link(row.step), row.randomness ? <Hex key="answer" value={row.randomness} /> : 'None']
      return { ...row, key: row.step, at: row.requestedAt, cells }
    })
    return { ...randomnessRequests, names: ['Asked at', 'Answer'], entries }
  }
  if (claims) {
    const entries = claims.nodes.map((row) => ({
      ...row,
      key: row.claimId ?? 'payout',
      at: row.claimedAt,
      cells: paid(row.recipient, row.amount),
    }))
    return { ...claims, names: ['To', words ? 'Paid' : 'Winnings'], entries }
  }
  if (!refunds) return undefined
  const entries = refunds.nodes.map((row) => ({
    ...row,
    key: row.participant,
    at: row.refundedAt,
    cells: paid(row.participant, row.amount),
  }))
  return { ...refunds, names: ['To', 'Refund'], entries }
}

const columnsOf = (names: string[]): Column<Entry>[] => [
  ...names.map(
    (name, index): Column<Entry> => ({
      name,
      kind: name === 'What' || name === 'For' ? 'prose' : undefined,
      cell: ({ cells }) => cells[index],
    }),
  ),
  { name: 'Time (UTC)', cell: ({ at }) => <Time at={at} /> },
  { name: 'Transaction', cell: ({ transactionHash }) => <Hex value={transactionHash} /> },
  { name: 'Finality', cell: ({ final }) => <Finality isFinal={final} /> },
]

export function LedgerCard({
  lobby,
  step,
  version,
}: {
  lobby: MatchFragment
  step: number | null
  version: string
}): JSX.Element {
  const open = choiceOf(usePlace().params.get('ledger'), books) ?? (lobby.step > 0 ? 'steps' : 'entries')
  const wanted = { steps: false, entries: false, randomness: false, claims: false, refunds: false, [open]: true }
  // Rows become final one by one, and the lobby only with its last.
  const answer = useQuery(
    ledgerQuery,
    { id: lobby.id, after: useCursor(), ...wanted },
    lobby.final ? undefined : POLL_MS,
    version,
  )
  const book = answer.data && bookOf(answer.data.lobby, lobby)
  const tabs = Object.entries(books).map(([key, name]) => (
    <button key={key} type="button" aria-pressed={key === open} onClick={() => setParams({ ledger: key, after: null })}>
      {name}
    </button>
  ))
  return (
    <Card title="Ledger" aside={tabs}>
      <Loaded answer={answer}>
        {() =>
          book && (
            <>
              <Table
                name="Ledger"
                columns={columnsOf(book.names)}
                rows={book.entries}
                keyOf={({ key }) => key}
                isCurrent={(entry) => entry.step === step}
                empty="There are none."
                isLong
              />
              <Pager page={book} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
