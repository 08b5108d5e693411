// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice What every transcript game's config opens with.
struct TableConfig {
    uint256 requiredStake;
    uint16 clockSeconds;
    uint8 seats;
    uint8 rounds;
}

enum SeatStatus {
    RUNNING,
    COMMITTED,
    FINISHED,
    SETTLED,
    VOID
}

/// @param packets How many it has committed.
/// @param result The packed run, once the seat is `SETTLED`.
struct Seat {
    address player;
    SeatStatus status;
    uint8 packets;
    bytes32 fold;
    uint256 result;
}

/// @param since When the lobby opened, or its phase last changed.
/// @param seats Those that are taken.
struct Table {
    uint64 since;
    uint8 round;
    Seat[] seats;
}

enum MoveKind {
    COMMIT,
    SETTLE,
    RETIRE
}

/// @notice The bytes of a transcript game. The state is whole words, so that a step rewrites few of the hub's slots.
library TableCodec {
    uint256 private constant CONFIG_BYTES = 128;
    uint256 private constant SEAT_BYTES = 96;
    uint256 private constant MOVE_HEAD_BYTES = 128;

    error ConfigTooShort(uint256 size);
    error MalformedState(uint256 size);
    error MalformedAction(uint256 size);

    function decodeConfig(bytes calldata config) internal pure returns (TableConfig memory) {
        require(config.length >= CONFIG_BYTES, ConfigTooShort(config.length));
        return abi.decode(config, (TableConfig));
    }

    function encode(Table memory table) internal pure returns (bytes memory data) {
        data = abi.encodePacked(uint248(table.since), table.round);
        for (uint256 i; i < table.seats.length; ++i) {
            data = bytes.concat(data, encodeSeat(table.seats[i]));
        }
    }

    function encodeSeat(Seat memory seat) internal pure returns (bytes memory) {
        return abi.encodePacked(bytes10(0), seat.player, seat.status, seat.packets, seat.fold, seat.result);
    }

    function decodeState(bytes calldata data) internal pure returns (Table memory table) {
        require(data.length % SEAT_BYTES == 32, MalformedState(data.length));
        uint256 header = _word(data, 0);
        table = Table(uint64(header >> 8), uint8(header), new Seat[](data.length / SEAT_BYTES));
        for (uint256 i; i < table.seats.length; ++i) {
            Seat memory seat = table.seats[i];
            uint256 head = _word(data, 3 * i + 1);
            seat.player = address(uint160(head >> 16));
            (seat.status, seat.packets) = (SeatStatus(uint8(head >> 8)), uint8(head));
            (seat.fold, seat.result) = (bytes32(_word(data, 3 * i + 2)), _word(data, 3 * i + 3));
        }
    }

    /// @notice `abi.encode(uint8 kind, uint8 seat, bytes32[] words)`, and no other spelling of it: transcripts are
    /// rebuilt from the hub's logs, by readers who must all find the same words.
    function decodeMove(bytes calldata data) internal pure returns (MoveKind kind, uint8 seat, bytes32[] memory words) {
        require(data.length >= MOVE_HEAD_BYTES && data.length % 32 == 0, MalformedAction(data.length));
        uint256 count = (data.length - MOVE_HEAD_BYTES) / 32;
        require(
            _word(data, 0) <= uint256(type(MoveKind).max) && _word(data, 1) <= type(uint8).max && _word(data, 2) == 96
                && _word(data, 3) == count,
            MalformedAction(data.length)
        );
        (kind, seat, words) = abi.decode(data, (MoveKind, uint8, bytes32[]));
        require(kind == MoveKind.SETTLE || count == (kind == MoveKind.COMMIT ? 1 : 0), MalformedAction(data.length));
    }

    function _word(bytes calldata data, uint256 index) private pure returns (uint256) {
        return uint256(bytes32(data[32 * index:]));
    }
}
