// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, DEVELOPER, HubFixture, only, padded, resolution} from "../HubFixture.sol";
import {ReentrantToken} from "../mocks/ReentrantToken.sol";
import {vm} from "../Vm.sol";

contract ReentrancyTest is HubFixture {
    ReentrantToken private reentrant;

    function setUp() public override {
        super.setUp();
        reentrant = ReentrantToken(_useToken(type(ReentrantToken).name));
    }

    function testLocksEveryLobbyAndFeeFunctionDuringATransfer() public {
        uint256 id = _open();
        string[12] memory signatures = [
            "openLobby(address,address,bytes,bytes,address[])",
            "openLobby(address,address,bytes,bytes,address[],address)",
            "enterLobby(uint256,uint256,bytes)",
            "startLobby(uint256,bytes)",
            "submitLobbyAction(uint256,bytes)",
            "fulfillRandomness(uint256,bytes32)",
            "cancelLobby(uint256,bytes)",
            "claimRefund(uint256,address)",
            "claimWinnings(uint256,bytes32,bytes)",
            "claimPayout(uint256)",
            "withdrawFees(address,address)",
            "withdrawFeesTo(address,address)"
        ];
        for (uint256 i; i < signatures.length; ++i) {
            // Zeros decode as any of these argument lists.
            reentrant.setReentry(address(hub), bytes.concat(bytes4(keccak256(bytes(signatures[i]))), new bytes(192)));
            _stake(id, ALICE, 1);
            vm.assertEq(
                reentrant.lastResult(), bytes.concat(ReentrancyGuardTransient.ReentrancyGuardReentrantCall.selector)
            );
        }
    }

    function testWritesStateBeforeEachTransfer() public {
        uint256 id = _open();
        _watch(abi.encodeCall(hub.getPositionStake, (id, 0)));
        _stake(id, ALICE, 7);
        _assertSaw(7);

        hub.cancelLobby(id, "");
        _watch(abi.encodeCall(hub.isRefunded, (id, ALICE)));
        hub.claimRefund(id, ALICE);
        _assertSaw(1);

        id = _openIn(LobbyPhase.RESOLVED);
        _watch(abi.encodeCall(hub.isClaimed, (id, padded(BOB))));
        hub.claimWinnings(id, padded(BOB), "");
        _assertSaw(1);

        _watch(abi.encodeCall(hub.accruedFees, (address(token), DEVELOPER)));
        hub.withdrawFees(address(token), DEVELOPER);
        _assertSaw(0);

        hub.startLobby(_openStaked(), resolution(only(BOB)));
        _assertSaw(50);
    }

    function _watch(bytes memory viewCall) private {
        reentrant.setReentry(address(hub), viewCall);
    }

    function _assertSaw(uint256 word) private view {
        vm.assertEq(reentrant.lastResult(), abi.encode(word));
    }
}
