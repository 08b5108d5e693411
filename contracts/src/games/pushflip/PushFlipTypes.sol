// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

uint256 constant NO_SEAT = 0xff;
uint256 constant NO_CARD = 0xff;
uint256 constant MAX_GIFTS = 4;
uint256 constant MAX_BOUNTIES = 10;
uint256 constant AIRDROP_UNITS = 25;

uint256 constant TOOK_SECOND_CHANCE = 1;
uint256 constant BOUGHT_SCRY = 2;
uint256 constant MADE_PUSHFLIP = 4;

address constant BURN_ADDRESS = 0x000000000000000000000000000000000000dEaD;

enum Stage {
    SEATING,
    SEED,
    ENTROPY,
    DECK,
    TURN,
    DRAW,
    SCRY,
    BUST,
    WON,
    RETURNED,
    DEALER_FORFEITED
}

enum SeatStatus {
    PLAYING,
    STAYED,
    BUST,
    QUIT
}

enum EntryKind {
    SEAT,
    BOND,
    TREASURY,
    BOUNTY,
    SECOND_CHANCE,
    SCRY
}

enum BountyKind {
    SEVEN_CARDS,
    SCORE_ABOVE,
    ONLY_SURVIVOR,
    COMEBACK
}

enum ActionKind {
    HIT,
    STAY,
    DECLINE,
    SEED,
    DECK,
    REVEAL
}

/// @param dealerPay For the whole match, in the token's smallest units.
/// @param unit What the rules' amounts are counted in.
struct PushFlipConfig {
    address dealer;
    uint256 dealerPay;
    uint256 unit;
    uint8 seatCount;
    uint16 turnSeconds;
    uint16 dealerSeconds;
}

/// @param cards One byte each, from the left, and then zeros.
struct Pile {
    uint256 count;
    bytes32 cards;
}

/// @param flags What it has done in this deal: a union of `TOOK_SECOND_CHANCE`, `BOUGHT_SCRY` and `MADE_PUSHFLIP`.
/// @param burned In units, over the whole match, as is `airdropped`.
struct Seat {
    address player;
    uint256 stake;
    SeatStatus status;
    uint256 flags;
    uint256 burned;
    uint256 airdropped;
    Pile hand;
}

struct Gift {
    address sponsor;
    uint256 amount;
}

struct Bounty {
    address sponsor;
    uint256 amount;
    BountyKind kind;
    uint256 threshold;
}

/// @param since When the present wait began.
/// @param turn The seat that plays, or `NO_SEAT`.
/// @param next The card that a scry revealed and nobody has drawn, or `NO_CARD`.
/// @param link What the next reveal must hash to.
struct PushFlipState {
    uint64 since;
    Stage stage;
    uint256 deal;
    uint256 turn;
    uint256 next;
    uint256 seatsTaken;
    uint256 giftCount;
    uint256 bountyCount;
    Pile discards;
    uint256 link;
    uint256 seedHash;
    bytes32 salt;
    uint256 entropy;
    uint256 bond;
    Seat[4] seats;
    Gift[MAX_GIFTS] gifts;
    Bounty[MAX_BOUNTIES] bounties;
}
