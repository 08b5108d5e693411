// SPDX-License-Identifier: GPL-3.0-only

/** The order of BN254's scalar field, in which every signal lies. */
export const scalarModulus = 21888242871839275222246405745257275088548364400416034343698204186575808495617n

/** The order of BN254's base field, in which every coordinate of a key or a proof lies. */
export const baseModulus = 21888242871839275222246405745257275088696311157297823662689037894645226208583n

export const isBelow = (modulus: bigint, value: unknown): value is bigint =>
  typeof value === 'bigint' && value >= 0n && value < modulus
