// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {vm} from "./Vm.sol";

contract CodeSizeTest {
    function testFitsEveryDeployedContractInTheProtocolsLimits() public view {
        string[16] memory names = [
            "PvpHub",
            "BlsRandomness",
            "VrfRandomness",
            "Bones",
            "BonesDrifted",
            "DevToken",
            "Rps",
            "Jackpot",
            "Delve",
            "PushFlip",
            "PoseidonT3",
            "Tournaments",
            "Profiles",
            "TournamentDraw",
            "TermsCheck",
            "Referee"
        ];
        for (uint256 i; i < names.length; ++i) {
            string memory artifact = string.concat(names[i], ".sol:", names[i]);
            uint256 size = vm.getDeployedCode(artifact).length;
            vm.assertTrue(size > 0 && size <= 24_576, names[i]);
            vm.assertTrue(vm.getCode(artifact).length <= 49_152, names[i]);
        }
    }
}
