// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {only} from "../HubFixture.sol";
import {deploy, vm} from "../Vm.sol";
import {HubHandler} from "./HubHandler.sol";

contract HubBalanceTest {
    struct FuzzSelector {
        address target;
        bytes4[] selectors;
    }

    HubHandler private handler;

    function setUp() public {
        handler = HubHandler(deploy(type(HubHandler).name, ""));
    }

    function targetContracts() external view returns (address[] memory) {
        return only(address(handler));
    }

    /// @dev Forge picks evenly from this list.
    function targetSelectors() external view returns (FuzzSelector[] memory targets) {
        bytes4[] memory selectors = new bytes4[](4);
        for (uint256 i; i < 4; ++i) {
            selectors[i] = i == 0 ? HubHandler.disturb.selector : HubHandler.play.selector;
        }
        targets = new FuzzSelector[](1);
        targets[0] = FuzzSelector(address(handler), selectors);
    }

    function invariantHoldsExactlyWhatItOwes() public view {
        handler.assertBalanced();
    }

    /// @notice The invariant is worth only as much as the states that the handler reaches.
    function testHandlerReachesEveryOutcomeInEveryToken() public {
        for (uint256 i; i < 4000; ++i) {
            if (i % 4 == 0) handler.disturb(i);
            else handler.play(i);
        }
        handler.assertBalanced();
        for (uint256 kind; kind < 5; ++kind) {
            bool canRefuse = kind == handler.BLACKLIST() || kind == handler.FALSE();
            for (uint8 i; i <= uint8(type(HubHandler.Outcome).max); ++i) {
                HubHandler.Outcome outcome = HubHandler.Outcome(i);
                bool needsRefusal = outcome == HubHandler.Outcome.PARKED || outcome == HubHandler.Outcome.UNPARKED;
                bool reached = handler.seen(kind, outcome) > 0;
                string memory where = string.concat("token ", vm.toString(kind), ", outcome ", vm.toString(i));
                vm.assertTrue(reached == (canRefuse || !needsRefusal), where);
            }
        }
    }
}
