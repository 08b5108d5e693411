// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

struct BonesConfig {
    uint256 requiredStake;
    uint16 turnSeconds;
}

/// @param players By seat, in order of entry; zero for an empty seat.
/// @param since When the lobby opened or, once it has started, the time of its last step.
/// @param turn The seat to act, or `NO_SEAT` before the toss.
/// @param die The face to place, or 0 while a roll is owed.
/// @param quitter The seat that resigned or was forfeited, or `NO_SEAT`.
struct BonesState {
    address[2] players;
    uint64 since;
    uint8 turn;
    uint8 die;
    uint8 quitter;
    uint8[9][2] boards;
}

uint8 constant NO_SEAT = 0xff;

/// @notice The state is its members packed in order, 69 bytes: three storage slots, where `abi.encode` would take 24.
library BonesCodec {
    uint256 private constant BOARDS_AT = 51;
    uint256 private constant STATE_BYTES = 69;

    error MalformedConfig(uint256 size);
    error MalformedState(uint256 size);

    function decodeConfig(bytes calldata config) internal pure returns (BonesConfig memory) {
        require(config.length == 64, MalformedConfig(config.length));
        return abi.decode(config, (BonesConfig));
    }

    function decodeState(bytes calldata data) internal pure returns (BonesState memory state) {
        require(data.length == STATE_BYTES, MalformedState(data.length));
        state.players = [address(bytes20(data[:20])), address(bytes20(data[20:40]))];
        state.since = uint64(bytes8(data[40:48]));
        (state.turn, state.die, state.quitter) = (uint8(data[48]), uint8(data[49]), uint8(data[50]));
        bytes18 cells = bytes18(data[BOARDS_AT:]);
        for (uint256 i; i < 18; ++i) {
            state.boards[i / 9][i % 9] = uint8(cells[i]);
        }
    }

    function encode(BonesState memory state) internal pure returns (bytes memory) {
        uint144 cells;
        for (uint256 i; i < 18; ++i) {
            cells = (cells << 8) | state.boards[i / 9][i % 9];
        }
        return
            abi.encodePacked(
                state.players[0], state.players[1], state.since, state.turn, state.die, state.quitter, cells
            );
    }
}
