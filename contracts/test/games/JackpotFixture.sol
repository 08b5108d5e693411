// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Jackpot} from "../../src/games/jackpot/Jackpot.sol";
import {DEVELOPER, HubFixture, nobody} from "../HubFixture.sol";
import {deploy, vm} from "../Vm.sol";

address constant ADMIN = address(0xad);

/// @notice Lobby 1 is a Jackpot, opened by the test at 1,000,000, with a minimum stake of 10.
abstract contract JackpotFixture is HubFixture {
    uint64 internal constant OPENS_AT = 1_000_100;
    uint64 internal constant CLOSES_AT = 1_000_200;
    bytes internal constant CONFIG = abi.encode(OPENS_AT, CLOSES_AT, 10, ADMIN);

    Jackpot internal jackpot;

    function setUp() public virtual override {
        super.setUp();
        jackpot = Jackpot(deploy(type(Jackpot).name, ""));
        hub.setGame(address(jackpot), true, DEVELOPER);
        _openJackpot(CONFIG);
    }

    function _openJackpot(bytes memory config) internal returns (uint256) {
        return hub.openLobby(address(jackpot), address(token), config, "", nobody());
    }

    function _closeAndStart() internal {
        vm.warp(CLOSES_AT);
        hub.startLobby(1, "");
    }

    function _assertState(uint64 since, uint256 ticket, address winner) internal view {
        vm.assertEq(hub.getLobby(1).gameState, abi.encodePacked(since, ticket, winner));
    }
}
