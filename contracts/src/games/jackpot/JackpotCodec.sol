// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @param closesAt The first second at which the window is closed.
/// @param admin May call the draw off until then.
struct JackpotConfig {
    uint64 opensAt;
    uint64 closesAt;
    uint256 minimumStake;
    address admin;
}

/// @param since When the lobby opened or, once it has started, the time of its last step.
/// @param ticket 0 before the draw.
/// @param winner Zero before the draw.
struct JackpotState {
    uint64 since;
    uint256 ticket;
    address winner;
}

/// @notice The state is its members packed in order, 60 bytes. The entries are in the hub's ledger alone.
library JackpotCodec {
    uint256 private constant STATE_BYTES = 60;

    error MalformedConfig(uint256 size);
    error MalformedState(uint256 size);

    function decodeConfig(bytes calldata config) internal pure returns (JackpotConfig memory) {
        require(config.length == 128, MalformedConfig(config.length));
        return abi.decode(config, (JackpotConfig));
    }

    function decodeState(bytes calldata data) internal pure returns (JackpotState memory) {
        require(data.length == STATE_BYTES, MalformedState(data.length));
        return JackpotState(uint64(bytes8(data[:8])), uint256(bytes32(data[8:40])), address(bytes20(data[40:])));
    }

    function encode(JackpotState memory state) internal pure returns (bytes memory) {
        return abi.encodePacked(state.since, state.ticket, state.winner);
    }
}
