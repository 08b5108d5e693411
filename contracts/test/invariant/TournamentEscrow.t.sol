// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {ITournamentEvents} from "../../src/tournaments/ITournamentEvents.sol";
import {Profiles} from "../../src/tournaments/Profiles.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {CallOffReason, MatchResult} from "../../src/tournaments/TournamentTypes.sol";
import {only} from "../HubFixture.sol";
import {deploy, vm, Vm} from "../Vm.sol";
import {TournamentAudit} from "./TournamentAudit.sol";
import {TournamentHandler} from "./TournamentHandler.sol";

contract TournamentEscrowTest {
    struct FuzzSelector {
        address target;
        bytes4[] selectors;
    }

    TournamentHandler private handler;
    address private cup;
    address private profiles;
    address private token;

    function setUp() public {
        handler = TournamentHandler(deploy(type(TournamentHandler).name, ""));
        (cup, profiles, token) = handler.parts();
    }

    function targetContracts() external view returns (address[] memory) {
        return only(address(handler));
    }

    /// @dev Forge picks evenly from this list.
    function targetSelectors() external view returns (FuzzSelector[] memory targets) {
        bytes4[] memory selectors = new bytes4[](3);
        for (uint256 i; i < 3; ++i) {
            selectors[i] = i == 0 ? TournamentHandler.disturb.selector : TournamentHandler.play.selector;
        }
        targets = new FuzzSelector[](1);
        targets[0] = FuzzSelector(address(handler), selectors);
    }

    /// forge-config: default.invariant.runs = 12
    /// forge-config: default.invariant.depth = 100
    function invariantLocksNothingAndChangesNoProfileOutsideATournament() public view {
        handler.checkHoldings();
    }

    function afterInvariant() public {
        handler.windUp();
    }

    /// @notice The invariant is worth only as much as the states that runs of its depth reach.
    function testRunsReachEveryResultAndEveryEnd() public {
        uint256[9] memory results;
        uint256[3] memory reasons;
        uint256 finished;
        for (uint256 run; run < 8; ++run) {
            uint256 snapshot = vm.snapshotState();
            vm.recordLogs();
            _run(run);
            Vm.Log[] memory logs = vm.getRecordedLogs();
            for (uint256 i; i < logs.length; ++i) {
                bytes32 name = logs[i].topics[0];
                if (name == ITournamentEvents.TournamentFinished.selector) ++finished;
                if (name == ITournamentEvents.MatchRecorded.selector) {
                    ++results[abi.decode(logs[i].data, (uint256[8]))[7]];
                }
                if (name == ITournamentEvents.TournamentCalledOff.selector) {
                    ++reasons[abi.decode(logs[i].data, (uint256[5]))[4]];
                }
            }
            handler.windUp();
            vm.revertToState(snapshot);
        }
        vm.assertTrue(finished >= 16, string.concat("finished ", vm.toString(finished)));
        for (uint256 i = 1; i <= uint256(type(MatchResult).max); ++i) {
            vm.assertTrue(results[i] > 0, string.concat("result ", vm.toString(i)));
        }
        for (uint256 i; i <= uint256(type(CallOffReason).max); ++i) {
            vm.assertTrue(reasons[i] > 0, string.concat("reason ", vm.toString(i)));
        }
    }

    function testFindsAProfileThatIsNotSentHome() public {
        _run(0);
        vm.mockCall(profiles, abi.encodePacked(Profiles.release.selector), abi.encode(1));
        vm.expectPartialRevert(TournamentAudit.ProfileAstray.selector);
        handler.windUp();
    }

    function testFindsAFeeThatIsNotPaidOut() public {
        _run(0);
        vm.mockCall(token, abi.encodePacked(IERC20.transfer.selector), abi.encode(true));
        vm.expectPartialRevert(TournamentAudit.Unbalanced.selector);
        handler.windUp();
    }

    function testFindsATournamentThatCannotBeEnded() public {
        _run(0);
        vm.mockCall(cup, abi.encodePacked(Tournaments.callOff.selector), "");
        vm.expectPartialRevert(Tournaments.StillPlaying.selector);
        handler.windUp();
    }

    function _run(uint256 run) private {
        for (uint256 i = 100 * run; i < 100 * run + 100; ++i) {
            if (i % 3 == 0) handler.disturb(i);
            else handler.play(i);
        }
    }
}
