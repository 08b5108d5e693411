// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ALICE, BOB, CAROL} from "../HubFixture.sol";
import {vm} from "../Vm.sol";
import {JackpotFixture} from "./JackpotFixture.sol";

contract JackpotDrawTest is JackpotFixture {
    uint256 private constant TOP = type(uint256).max;

    function setUp() public override {
        super.setUp();
        vm.warp(OPENS_AT);
    }

    function testPaysTheTicketsHolderAtOnce() public {
        _stakeTwo(6000, 4000);
        vm.warp(CLOSES_AT + 7);
        provider.deliver(1, bytes32(uint256(36_000)));
        _assertState(CLOSES_AT + 7, 6000, BOB);
        _assertBalance(BOB, 9800);
    }

    function testGivesEachContributionItsFirstAndLastTicketInLedgersOfEverySize() public {
        address[3] memory entrants = [ALICE, BOB, CAROL];
        for (uint256 count = 1; count <= 9; ++count) {
            _stake(1, entrants[(count - 1) % 3], 9 + count);
            if (count == 1) continue;
            uint256 open = vm.snapshotState();
            _closeAndStart();
            uint256 first;
            for (uint256 i; i < count; ++i) {
                _assertDraws(first, first, entrants[i % 3]);
                first += 10 + i;
                _assertDraws(first - 1, first - 1, entrants[i % 3]);
            }
            vm.revertToState(open);
        }
    }

    /// @dev 2^256 ends in 36, so the 36 highest words are unfair to a pot of 100.
    function testHashesAgainExactlyTheWordsThatWouldBiasTheTicket() public {
        _stakeTwo(50, 50);
        _assertDraws(TOP - 36, 99, BOB);
        for (uint256 below; below < 36; ++below) {
            uint256 ticket = _hash(TOP - below) % 100;
            _assertDraws(TOP - below, ticket, ticket < 50 ? ALICE : BOB);
        }
    }

    function testKeepsEveryWordForAPotThatIsAPowerOfTwo() public {
        _stakeTwo(32, 32);
        _assertDraws(TOP, 63, BOB);
    }

    /// @dev This pot is 2^255 + 10, which makes every word from the pot up unfair.
    function testHashesAgainAsOftenAsItTakes() public {
        uint256 pot = 2 ** 255 + 10;
        _stakeTwo(pot - 10, 10);
        uint256 word = pot;
        while (_hash(word) < pot || _hash(_hash(word)) >= pot) ++word;
        _assertDraws(word, _hash(_hash(word)), ALICE);
        _assertDraws(pot - 1, pot - 1, BOB);
    }

    function _stakeTwo(uint256 alice, uint256 bob) private {
        _stake(1, ALICE, alice);
        _stake(1, BOB, bob);
        _closeAndStart();
    }

    function _assertDraws(uint256 randomness, uint256 ticket, address winner) private {
        uint256 undrawn = vm.snapshotState();
        provider.deliver(1, bytes32(randomness));
        _assertState(CLOSES_AT, ticket, winner);
        vm.revertToState(undrawn);
    }

    function _hash(uint256 word) private pure returns (uint256) {
        return uint256(keccak256(abi.encode(word)));
    }
}
