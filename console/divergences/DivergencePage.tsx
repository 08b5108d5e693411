import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { describeDelveInstruction } from '../../engine/games/delve/instructions.js'
import { POLL_MS, useQuery } from '../api/useAnswer.js'
import { BonesStates } from '../boards/BonesBoard.js'
import { builtInRules } from '../boards/gameWords.js'
import { counted, sentenceCase } from '../format/words.js'
import { type DivergenceFragment, type DivergenceKind, divergenceQuery } from '../generated/operations.js'
import { href } from '../router.js'
import { TournamentLink } from '../tournaments/tournamentParts.js'
import { Hex } from '../ui/Account.js'
import { Finality } from '../ui/Badge.js'
import { Card, Empty, Facts, Heading } from '../ui/Card.js'
import { Guarded } from '../ui/Guarded.js'
import { Loaded } from '../ui/Loaded.js'
import { LobbyLink } from '../ui/lobbyParts.js'
import { type AlignedField, alignFields } from './alignFields.js'
import { Standing } from './DivergencesPage.js'
import { divergenceKinds } from './divergenceKinds.js'

const MAX_FIELDS = 1_000
/** With more fields than this, the equal ones would bury the others. */
const FEW_FIELDS = 40

function Value({ text, differs }: { text: AlignedField['engine']; differs: boolean }): JSX.Element {
  const value = text === undefined ? <em>absent</em> : <bdi>{text}</bdi>
  return <td>{differs ? <mark>{value}</mark> : value}</td>
}

function SideBySide({
  divergence: { engineValue, chainValue, kind, lobby },
}: {
  divergence: DivergenceFragment
}): JSX.Element {
  const fields = alignFields(engineValue, chainValue)
  const differing = fields.filter(({ differs }) => differs)
  const [showsAll, setShowsAll] = useState(fields.length <= FEW_FIELDS)
  const shown = showsAll ? fields : differing
  const toggle = (
    <label class="row">
      <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} /> Show equal fields
    </label>
  )
  return (
    <Card
      title={`${differing.length} of ${counted(fields.length, 'field')} ${differing.length === 1 ? 'differs' : 'differ'}`}
      aside={toggle}
    >
      {kind === 'STATE' && lobby && builtInRules(lobby.game) === 'bones' && (
        <Guarded instead={null}>
          <BonesStates engine={engineValue} chain={chainValue} />
        </Guarded>
      )}
      <table class="sides" aria-label="The engine’s and the chain’s values">
        <thead>
          <tr>
            <th scope="col">Field</th>
            <th scope="col">Engine</th>
            <th scope="col">Chain</th>
          </tr>
        </thead>
        <tbody>
          {shown.slice(0, MAX_FIELDS).map(({ path, engine, chain, differs }) => (
            <tr key={path} class={differs ? 'differs' : ''}>
              <th scope="row">
                <bdi>{path || 'value'}</bdi>
                {differs && <span class="unseen"> differs</span>}
              </th>
              <Value text={engine} differs={differs} />
              <Value text={chain} differs={differs} />
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length > MAX_FIELDS && (
        <p class="muted">The API has the other {counted(shown.length - MAX_FIELDS, 'field')}.</p>
      )}
    </Card>
  )
}

function instructionOf({ instruction, opcode, operand, lobby }: DivergenceFragment): string | null {
  if (instruction === null) return null
  if (opcode === null || operand === null) return String(instruction)
  const isDelve = lobby && builtInRules(lobby.game) === 'delve'
  return `${instruction}: ${isDelve ? describeDelveInstruction({ opcode, operand }) : `opcode ${opcode}, operand ${operand}`}`
}

function Place({ divergence }: { divergence: DivergenceFragment }): JSX.Element {
  const { lobbyId, lobby, step, tournamentId } = divergence
  const facts = {
    Tournament: tournamentId && <TournamentLink id={tournamentId} />,
    Lobby: (lobby || !tournamentId) && <LobbyLink id={lobbyId} game={lobby?.game} />,
    Step: !tournamentId && <a href={href(`/lobbies/${lobbyId}`, { step })}>Step {step}</a>,
    Seat: divergence.seat,
    Packet: divergence.packet,
    Instruction: instructionOf(divergence),
    Event: divergence.event,
    Block: divergence.blockNumber,
    Transaction: <Hex value={divergence.transactionHash} />,
    Engine: divergence.engineBuild ?? 'None',
    'Resolved by': divergence.resolvedBy,
  }
  const badges = (
    <>
      <Standing {...divergence} />
      <Finality isFinal={divergence.final} />
    </>
  )
  return (
    <Card title={divergenceKinds[divergence.kind]} aside={badges}>
      <Facts facts={facts} />
    </Card>
  )
}

export function DivergencePage({
  lobbyId,
  position,
  kind,
}: {
  lobbyId: string
  position: string
  kind: DivergenceKind
}): JSX.Element {
  const answer = useQuery(divergenceQuery, { lobbyId, kind }, POLL_MS)
  const found = answer.data?.replayDivergences.nodes.filter((one) => one.position === position) ?? []
  const where = found[0]?.tournamentId ? `tournament ${found[0].tournamentId}` : `#${lobbyId}`
  return (
    <>
      <Heading title={`${sentenceCase(kind)} divergence in ${where}`} />
      <Loaded answer={answer}>
        {() =>
          found.length === 0 ? (
            <Empty>
              There is no such divergence. A reorg may have taken it back.{' '}
              <a href={href('/divergences', { lobby: lobbyId })}>See this lobby’s.</a>
            </Empty>
          ) : (
            found.map((divergence) => (
              <div key={divergence.seat} class="stack">
                <Place divergence={divergence} />
                <SideBySide divergence={divergence} />
              </div>
            ))
          )
        }
      </Loaded>
    </>
  )
}
