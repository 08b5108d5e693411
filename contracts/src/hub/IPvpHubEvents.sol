// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LobbyPhase, SettlementMode} from "../interfaces/PvpTypes.sol";

/// @notice The hub's log. Each event holds its hook's input and output and the totals that it changed, so history
/// needs nothing else. `seq`, `digest` and `timestamp` are described in `EventLog`.
interface IPvpHubEvents {
    event LobbyOpened(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        address game,
        address token,
        address opener,
        address operator,
        address provider,
        uint16 feeBps,
        bytes32 lobbyKey,
        bytes config,
        bytes openData,
        bytes gameState,
        address[] invitees
    );

    /// @dev `cumulativePot` and the participant's and position's totals include this contribution.
    event Contributed(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        uint256 contributionId,
        address participant,
        uint256 amount,
        bytes32 positionId,
        uint256 cumulativePot,
        uint256 participantIndex,
        uint256 participantStake,
        uint256 participantContributions,
        uint256 positionStake,
        bytes entryData,
        bytes gameState
    );

    /// @dev A start if the lobby was `WAITING_FOR_PLAYERS`, else an action. `step` and `phase` are those after it.
    event ActionCommitted(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        uint32 step,
        LobbyPhase phase,
        address actor,
        bytes actionData,
        bytes gameState,
        address[] recipients
    );

    /// @dev `step` is the step that asked.
    event RandomnessRequested(
        uint256 indexed lobbyId, uint64 seq, bytes24 digest, uint64 timestamp, uint32 step, uint256 requestId
    );

    event RandomnessFulfilled(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        uint32 step,
        LobbyPhase phase,
        uint256 requestId,
        bytes32 randomness,
        bytes gameState,
        address[] recipients
    );

    /// @dev An `IMMEDIATE` winner was paid unless `PayoutDeferred` follows. The four parties and their shares of the
    /// fee are in the order developer, reserve, operator, team.
    event LobbyResolved(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        SettlementMode mode,
        address winner,
        uint256 fee,
        uint256 distributable,
        address[4] feeParties,
        uint256[4] feeShares
    );

    event PayoutDeferred(
        uint256 indexed lobbyId, uint64 seq, bytes24 digest, uint64 timestamp, address winner, uint256 amount
    );

    event PayoutClaimed(
        uint256 indexed lobbyId, uint64 seq, bytes24 digest, uint64 timestamp, address winner, uint256 amount
    );

    /// @dev `remaining` is what the hub still holds for the lobby.
    event WinningsClaimed(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        bytes32 claimId,
        address recipient,
        uint256 amount,
        uint256 remaining,
        bytes claimData
    );

    event LobbyCancelled(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        address actor,
        uint256 refundable,
        bytes cancelData
    );

    event RefundClaimed(
        uint256 indexed lobbyId,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        address participant,
        uint256 amount,
        uint256 remaining
    );

    event GameSet(address indexed game, uint64 seq, bytes24 digest, uint64 timestamp, bool allowed, address developer);

    event TokenSet(address indexed token, uint64 seq, bytes24 digest, uint64 timestamp, bool allowed);

    event OperatorSet(address indexed operator, uint64 seq, bytes24 digest, uint64 timestamp, bool allowed);

    event RandomnessProviderSet(address indexed provider, uint64 seq, bytes24 digest, uint64 timestamp);

    event FeeRateSet(address indexed by, uint64 seq, bytes24 digest, uint64 timestamp, uint16 feeBps);

    /// @dev In basis points of the fee. The team has the rest.
    event FeeSplitSet(
        address indexed by,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        uint16 developerBps,
        uint16 reserveBps,
        uint16 operatorBps
    );

    event FeeRecipientsSet(
        address indexed by,
        uint64 seq,
        bytes24 digest,
        uint64 timestamp,
        address reserve,
        address defaultOperator,
        address team
    );

    event FeesWithdrawn(
        address indexed token, uint64 seq, bytes24 digest, uint64 timestamp, address party, address to, uint256 amount
    );

    event OwnershipOffered(address indexed pendingOwner, uint64 seq, bytes24 digest, uint64 timestamp);

    event OwnerSet(address indexed owner, uint64 seq, bytes24 digest, uint64 timestamp);
}
