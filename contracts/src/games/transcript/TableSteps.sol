// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LobbyPhase} from "../../interfaces/PvpTypes.sol";
import {Seat, SeatStatus, Table} from "./TableCodec.sol";
import {TranscriptHashes} from "./TranscriptHashes.sol";

/// @notice How a match of any transcript game goes from step to step.
library TableSteps {
    function count(Table memory table, SeatStatus status) internal pure returns (uint256 seats) {
        for (uint256 i; i < table.seats.length; ++i) {
            if (table.seats[i].status == status) ++seats;
        }
    }

    /// @notice The phase of a match that has had its opening randomness.
    function phase(Table memory table) internal pure returns (LobbyPhase) {
        if (count(table, SeatStatus.RUNNING) > 0) return LobbyPhase.WAITING_PLAYER_ACTION;
        if (count(table, SeatStatus.COMMITTED) > 0) return LobbyPhase.WAITING_RANDOMNESS;
        return count(table, SeatStatus.FINISHED) > 0 ? LobbyPhase.IN_PROGRESS : LobbyPhase.RESOLVED;
    }

    function foldRandomness(Table memory table, uint8 rounds, bytes32 randomness) internal pure {
        bool isLast = table.round == rounds;
        for (uint256 i; i < table.seats.length; ++i) {
            Seat memory seat = table.seats[i];
            if (table.round != 0 && seat.status != SeatStatus.COMMITTED) continue;
            seat.fold = TranscriptHashes.fold(seat.fold, randomness);
            seat.status = isLast ? SeatStatus.FINISHED : SeatStatus.RUNNING;
        }
        if (!isLast) ++table.round;
    }

    function skip(Table memory table, address player) internal pure {
        for (uint256 i; i < table.seats.length; ++i) {
            if (table.seats[i].player == player) table.seats[i].status = SeatStatus.FINISHED;
        }
    }

    function voidUnsettled(Table memory table) internal pure {
        for (uint256 i; i < table.seats.length; ++i) {
            if (table.seats[i].status == SeatStatus.FINISHED) table.seats[i].status = SeatStatus.VOID;
        }
    }
}
