// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Rps} from "../../src/games/rps/Rps.sol";
import {TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {both} from "../HubFixture.sol";
import {DuelGame} from "../mocks/DuelGame.sol";
import {vm} from "../Vm.sol";
import {player, SHOW_UP, STRANGER, TournamentFixture} from "./TournamentFixture.sol";

/// @notice The dearest case of each call, with 64 players, 64 prizes and, but for the first test, the longest config.
/// Each call is a transaction of its own. `-vv` prints the figures in docs/performance.md.
/// forge-config: default.isolate = true
contract TournamentGasTest is TournamentFixture {
    address private constant CONSOLE = 0x000000000000000000636F6e736F6c652e6c6f67;

    function setUp() public override {
        super.setUp();
        terms.minPlayers = 64;
        terms.prizeBps = [172];
        for (uint256 i = 1; i < 64; ++i) {
            terms.prizeBps.push(156);
        }
        while (terms.config.length < 1024) terms.config.push(0xff);
    }

    function testBoundsCreationAndAnOpeningOfRps() public {
        _useGame(type(Rps).name, "", abi.encode(0, 60, 2));
        terms.size = 64;
        _within("create, rps", 700_000, abi.encodeCall(cup.create, terms));
        _seeded(64);
        _within("openMatch, rps", 700_000, abi.encodeCall(cup.openMatch, (id, 1, 0)));
    }

    function testBoundsEntryAndTheDraw() public {
        terms.size = 64;
        _within("create", 1_500_000, abi.encodeCall(cup.create, terms));
        id = 1;
        for (uint256 i; i < 64; ++i) {
            if (i % 63 == 0) {
                _allow(player(i));
                _within(i == 0 ? "join, first" : "join, last", 400_000, abi.encodeCall(cup.join, id), player(i));
            } else {
                _join(player(i));
            }
        }
        _within("start", 700_000, abi.encodeCall(cup.start, id));
        provider.deliver(1, "dice");
        _within("seedPlayers", 4_500_000, abi.encodeCall(cup.seedPlayers, id));
        _within("openMatch", 1_500_000, abi.encodeCall(cup.openMatch, (id, 1, 0)));
        _pass(8 days);
        _within("callOff", 100_000, abi.encodeCall(cup.callOff, id));
    }

    function testBoundsARoundThatIsPlayed() public {
        _seeded(64);
        for (uint256 i; i < 32; ++i) {
            Pair memory pair = _begin(i);
            duel.setQuote(pair.first, 0, true);
            _end(pair, both(pair.first, pair.second));
            bytes memory call = abi.encodeCall(cup.recordResult, (id, 1, i));
            if (i == 0) _within("recordResult", 400_000, call);
            else if (i == 31) _within("recordResult, last of round 1", 1_200_000, call);
            else cup.recordResult(id, 1, i);
        }
        vm.assertEq(cup.getProgress(id).round, 2);
    }

    /// @dev One result then pairs five empty rounds, ranks 64 players, and pays for all that the game burns.
    function testBoundsTheDearestResultAndThePayments() public {
        _seeded(64);
        for (uint256 i; i < 32; ++i) {
            cup.openMatch(id, 1, i);
        }
        _pass(SHOW_UP + 1);
        for (uint256 i; i < 31; ++i) {
            cup.recordResult(id, 1, i);
        }
        duel.setTemper(DuelGame.Temper.BURNS_GAS);
        _within("recordResult, dearest", 4_500_000, abi.encodeCall(cup.recordResult, (id, 1, 31)));
        _assertStatus(TournamentStatus.FINISHED);
        _within("pay", 300_000, abi.encodeCall(cup.pay, (id, player(0))));
        _within("collectTo", 300_000, abi.encodeCall(cup.collectTo, (id, STRANGER)), player(1));
        _within("sendHome", 150_000, abi.encodeCall(cup.sendHome, (id, player(0))));
    }

    function _within(string memory name, uint256 bound, bytes memory call) private {
        _within(name, bound, call, address(this));
    }

    function _within(string memory name, uint256 bound, bytes memory call, address caller) private {
        address target = address(cup);
        vm.prank(caller);
        uint256 before = gasleft();
        // solhint-disable-next-line avoid-low-level-calls
        (bool succeeded,) = target.call{gas: bound}(call);
        uint256 used = before - gasleft();
        vm.assertTrue(succeeded && used <= bound, name);
        (succeeded,) = CONSOLE.staticcall(abi.encodeWithSignature("log(string,uint256)", name, used));
    }
}
