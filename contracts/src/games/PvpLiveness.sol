// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpLiveness, LivenessStatus, Wait} from "../interfaces/IPvpLiveness.sol";
import {LobbyPhase} from "../interfaces/PvpTypes.sol";

enum LivenessAction {
    NONE,
    SKIP,
    FORFEIT,
    RESIGN,
    ADVANCE
}

/// @notice The liveness standard, for a game to inherit. The game lists its waits; in `onPlayerAction` it calls
/// `_parseLivenessAction`, then `_requireDue` with those same waits, so that the view and the rules cannot disagree.
abstract contract PvpLiveness is IPvpLiveness {
    uint8 internal constant SUPPORTS_SKIP = 1;
    uint8 internal constant SUPPORTS_FORFEIT = 2;
    uint8 internal constant SUPPORTS_RESIGN = 4;
    uint8 internal constant SUPPORTS_ADVANCE = 8;

    bytes4 internal constant SKIP_TAG = bytes4(keccak256("PvpLiveness.SKIP"));
    bytes4 internal constant FORFEIT_TAG = bytes4(keccak256("PvpLiveness.FORFEIT"));
    bytes4 internal constant RESIGN_TAG = bytes4(keccak256("PvpLiveness.RESIGN"));
    bytes4 internal constant ADVANCE_TAG = bytes4(keccak256("PvpLiveness.ADVANCE"));

    bytes4 private constant ERC165_ID = 0x01ffc9a7;

    error UnknownLivenessTag(bytes4 tag);
    error UnsupportedLivenessAction(LivenessAction action);
    error NothingDue(LivenessAction action, bytes32 subject);

    function supportsInterface(bytes4 interfaceId) public view virtual returns (bool) {
        return interfaceId == type(IPvpLiveness).interfaceId || interfaceId == ERC165_ID;
    }

    function liveness(uint8 phase, bytes calldata config, bytes calldata gameState)
        external
        view
        returns (LivenessStatus memory)
    {
        return LivenessStatus(_supportedActions(), _waits(LobbyPhase(phase), config, gameState));
    }

    /// @dev A union of the `SUPPORTS_` bits.
    function _supportedActions() internal pure virtual returns (uint8);

    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata gameState)
        internal
        view
        virtual
        returns (Wait[] memory);

    /// @return action `NONE` for one of the game's own actions, which are never 36 bytes long.
    function _parseLivenessAction(bytes calldata data) internal pure returns (LivenessAction action, bytes32 subject) {
        if (data.length != 36) return (LivenessAction.NONE, 0);
        bytes4 tag = bytes4(data[:4]);
        if (tag == SKIP_TAG) action = LivenessAction.SKIP;
        else if (tag == FORFEIT_TAG) action = LivenessAction.FORFEIT;
        else if (tag == RESIGN_TAG) action = LivenessAction.RESIGN;
        else if (tag == ADVANCE_TAG) action = LivenessAction.ADVANCE;
        else revert UnknownLivenessTag(tag);
        require(_supportedActions() & (1 << (uint8(action) - 1)) != 0, UnsupportedLivenessAction(action));
        subject = bytes32(data[4:]);
    }

    /// @return The first wait that a `SKIP`, `FORFEIT` or `ADVANCE` of `subject` may end now. Zero matches any.
    function _requireDue(Wait[] memory waits, LivenessAction action, bytes32 subject)
        internal
        view
        returns (Wait memory)
    {
        for (uint256 i; i < waits.length; ++i) {
            if (_isDue(waits[i], action, subject)) return waits[i];
        }
        revert NothingDue(action, subject);
    }

    function _subjectOf(address player) internal pure returns (bytes32) {
        return bytes32(uint256(uint160(player)));
    }

    function _isDue(Wait memory wait, LivenessAction action, bytes32 subject) private view returns (bool) {
        bool personal = wait.actor != address(0);
        if (action == LivenessAction.FORFEIT) {
            return personal && (subject == 0 || subject == _subjectOf(wait.actor)) && _isPast(wait.forfeitAt);
        }
        LivenessAction fitting = personal ? LivenessAction.SKIP : LivenessAction.ADVANCE;
        return action == fitting && (subject == 0 || subject == wait.subject) && _isPast(wait.dueAt);
    }

    function _isPast(uint64 deadline) private view returns (bool) {
        return deadline != 0 && block.timestamp > deadline;
    }
}
