/** The duties that call the tournaments' contract. The others' names are all in lower case. */
export const tournamentDutyKinds = [
  'startTournament',
  'seedPlayers',
  'openMatch',
  'recordResult',
  'callOff',
  'payPlayer',
  'sendHome',
] as const

/** A duty's kind as it is stored, from one that was typed in any letter case. */
export function spellDutyKind(typed: string): string {
  const name = typed.trim().toLowerCase()
  return tournamentDutyKinds.find((kind) => kind.toLowerCase() === name) ?? name
}
