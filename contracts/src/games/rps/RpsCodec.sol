// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

struct RpsConfig {
    uint256 requiredStake;
    uint16 windowSeconds;
    uint8 winsNeeded;
}

/// @param word The commitment of a `COMMIT`, or the salt of a `REVEAL`.
struct RpsMove {
    uint8 kind;
    uint8 pick;
    bytes32 word;
}

/// @param players By seat, in order of entry; zero for an empty seat.
/// @param since When the lobby opened, then when the stage began, and at last when the match ended.
/// @param round Counts from 1; 0 before the start.
/// @param quitter The seat that resigned or was forfeited, or `NO_SEAT`.
/// @param abandoned Whether both fell silent, and the match was ended as a no-contest.
/// @param commitments This round's; zero until committed.
/// @param picks This round's; 0 until revealed.
/// @param lastPicks The last finished round's, with seat 0's in the high four bits.
struct RpsState {
    address[2] players;
    uint64 since;
    uint8 round;
    uint8[2] wins;
    uint8 quitter;
    bool abandoned;
    bytes32[2] commitments;
    uint8[2] picks;
    uint8 lastPicks;
}

uint8 constant NO_SEAT = 0xff;

/// @notice The state is its members packed in order, 120 bytes: four storage slots, where `abi.encode` would take 13.
library RpsCodec {
    uint256 private constant STATE_BYTES = 120;

    error MalformedConfig(uint256 size);
    error MalformedAction(uint256 size);
    error MalformedState(uint256 size);

    function decodeConfig(bytes calldata config) internal pure returns (RpsConfig memory) {
        require(config.length == 96, MalformedConfig(config.length));
        return abi.decode(config, (RpsConfig));
    }

    function decodeMove(bytes calldata data) internal pure returns (RpsMove memory) {
        require(data.length == 96, MalformedAction(data.length));
        return abi.decode(data, (RpsMove));
    }

    function decodeState(bytes calldata data) internal pure returns (RpsState memory state) {
        require(data.length == STATE_BYTES, MalformedState(data.length));
        state.players = [address(bytes20(data[:20])), address(bytes20(data[20:40]))];
        state.since = uint64(bytes8(data[40:48]));
        state.round = uint8(data[48]);
        state.wins = [uint8(data[49]), uint8(data[50])];
        state.quitter = uint8(data[51]);
        state.abandoned = data[52] != 0;
        state.commitments = [bytes32(data[53:85]), bytes32(data[85:117])];
        state.picks = [uint8(data[117]), uint8(data[118])];
        state.lastPicks = uint8(data[119]);
    }

    /// @dev In three parts, as one call would not fit the stack.
    function encode(RpsState memory state) internal pure returns (bytes memory) {
        return bytes.concat(
            abi.encodePacked(state.players[0], state.players[1], state.since, state.round),
            abi.encodePacked(state.wins[0], state.wins[1], state.quitter, state.abandoned),
            abi.encodePacked(state.commitments, state.picks[0], state.picks[1], state.lastPicks)
        );
    }
}
