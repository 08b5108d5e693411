// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LobbyContext} from "../../src/interfaces/PvpTypes.sol";
import {ClockGame} from "./ClockGame.sol";

/// @notice A clock game that cares who ends it: it pays that caller, or else refuses one that is a contract.
contract CallerGame is ClockGame {
    bool private immutable PAYS_CALLER;

    error CalledByContract(address actor);

    constructor(bool paysCaller) {
        PAYS_CALLER = paysCaller;
    }

    function _winner(LobbyContext calldata ctx, address actor) internal view override returns (address) {
        if (PAYS_CALLER) return actor;
        require(actor.code.length == 0, CalledByContract(actor));
        return ctx.opener;
    }
}
