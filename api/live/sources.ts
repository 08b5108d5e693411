// What the resolvers of each type are given.

export type LobbyUpdate = { resume: string }
export type LobbiesUpdate = { resume: string }
export type PlayerUpdate = { resume: string }
export type DivergencesUpdate = { resume: string }
