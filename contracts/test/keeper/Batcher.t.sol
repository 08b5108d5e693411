// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Batcher} from "../../src/keeper/Batcher.sol";
import {Errands} from "../mocks/Errands.sol";
import {Vm, deploy, vm} from "../Vm.sol";

contract BatcherTest {
    uint32 private constant LIMIT = 100_000;

    Batcher private batcher;
    Errands private errands;
    Batcher.Call[] private calls;

    function setUp() public {
        batcher = Batcher(deploy(type(Batcher).name, ""));
        errands = Errands(deploy(type(Errands).name, ""));
    }

    function testACallThatRevertsOrBurnsItsGasUndoesNoOther() public {
        _add(abi.encodeCall(Errands.succeed, ()));
        _add(abi.encodeCall(Errands.refuse, (4)));
        _add(abi.encodeCall(Errands.burn, ()));
        _add(abi.encodeCall(Errands.succeed, ()));
        vm.assertEq(batcher.run{gas: 400_000}(calls), 0x6);
        vm.assertEq(errands.done(), 2);
    }

    function testReportsAFailureWithTheStartOfItsReason() public {
        _add(abi.encodeCall(Errands.succeed, ()));
        _add(abi.encodeCall(Errands.refuse, (100_000)));
        vm.recordLogs();
        batcher.run(calls);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        vm.assertEq(logs.length, 1);
        (uint256 index, bool isStarved, bytes memory reason) = abi.decode(logs[0].data, (uint256, bool, bytes));
        vm.assertEq(index, 1);
        vm.assertFalse(isStarved);
        vm.assertEq(reason.length, 132);
    }

    function testACallCannotReportTheFailureOfAnother() public {
        Batcher.Call[] memory forged = new Batcher.Call[](1);
        forged[0] = Batcher.Call(address(errands), 30_000, abi.encodeCall(Errands.refuse, (4)));
        _add(abi.encodeCall(Errands.succeed, ()));
        calls.push(Batcher.Call(address(batcher), LIMIT, abi.encodeCall(Batcher.run, (forged))));
        vm.recordLogs();
        vm.assertEq(batcher.run(calls), 0x2);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        vm.assertEq(logs.length, 1);
        vm.assertEq(abi.decode(logs[0].data, (uint256)), 1);
    }

    /// @dev Whatever the transaction's gas, it does not revert, and a call has all of its own or is not made.
    function testFuzzNeverMakesACallWithLessThanItsGas(uint256 gas) public {
        _add(abi.encodeCall(Errands.burn, ()));
        _add(abi.encodeCall(Errands.refuse, (1000)));
        _add(abi.encodeCall(Errands.succeed, ()));
        bytes memory data = abi.encodeCall(Batcher.run, (calls));
        // solhint-disable-next-line avoid-low-level-calls
        (bool ok, bytes memory result) = address(batcher).call{gas: 20_000 + (gas % 300_000)}(data);
        vm.assertTrue(ok);
        bool wasMade = abi.decode(result, (uint256)) & 0x4 == 0;
        vm.assertEq(errands.done(), wasMade ? 1 : 0);
        if (wasMade) vm.assertTrue(errands.lastGas() > LIMIT - 300);
    }

    function testARehearsalGivesEachEndGasAndOutput() public {
        _add(abi.encodeCall(Errands.succeed, ()));
        _add(abi.encodeCall(Errands.burn, ()));
        _add(abi.encodeCall(Errands.succeed, ()));
        Batcher.Result[] memory results = batcher.rehearse{gas: 230_000}(calls);
        vm.assertEq(results[0].output, abi.encode(1));
        vm.assertTrue(results[0].status == Batcher.Status.SUCCEEDED && results[0].gasUsed > 44_000);
        vm.assertTrue(results[1].status == Batcher.Status.FAILED && results[1].gasUsed > LIMIT);
        vm.assertTrue(results[2].status == Batcher.Status.STARVED && results[2].output.length == 0);
    }

    function _add(bytes memory data) private {
        calls.push(Batcher.Call(address(errands), LIMIT, data));
    }
}
