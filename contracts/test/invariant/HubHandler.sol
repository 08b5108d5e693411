// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";
import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyContext, LobbyPhase, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, both, CAROL, DEVELOPER, nobody, only, resolution, stepTo, TREASURY} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {FalseToken} from "../mocks/FalseToken.sol";
import {FeeToken} from "../mocks/FeeToken.sol";
import {InstantRandomness} from "../mocks/InstantRandomness.sol";
import {ReentrantToken} from "../mocks/ReentrantToken.sol";
import {ScriptedGame} from "../mocks/ScriptedGame.sol";
import {SilentToken} from "../mocks/SilentToken.sol";
import {deploy, vm} from "../Vm.sol";

/// @notice Makes random calls on a hub that it owns, many of which the hub should refuse, and keeps its own account of
/// what each lobby is owed from the calls that went through.
contract HubHandler {
    enum Outcome {
        ENTERED,
        PAID,
        PARKED,
        UNPARKED,
        CLAIMED,
        REFUNDED,
        WITHDRAWN,
        DONATED
    }

    uint256 public constant BLACKLIST = 0;
    uint256 public constant SILENT = 1;
    uint256 public constant FALSE = 2;
    uint256 public constant FEE = 3;
    uint256 public constant REENTRANT = 4;
    uint256 private constant TOKENS = 5;

    PvpHub public immutable HUB;
    ScriptedGame private immutable GAME;
    InstantRandomness private immutable PROVIDER;

    address[TOKENS] public tokens;
    mapping(uint256 kind => mapping(Outcome => uint256)) public seen;

    // Players and fee parties overlap, as they may.
    address[5] private accounts = [ALICE, BOB, CAROL, DEVELOPER, TREASURY];
    uint256[TOKENS] private donated;
    mapping(uint256 lobbyId => uint256) private kindOf;
    mapping(uint256 lobbyId => uint256) private owed;
    mapping(uint256 lobbyId => mapping(address player => uint256)) private staked;
    mapping(uint256 requestId => uint256 lobbyId) private askedBy;
    uint256 private entropy;

    modifier seeded(uint256 seed) {
        entropy = uint256(keccak256(abi.encode(entropy, seed)));
        _;
    }

    constructor() {
        HUB = PvpHub(deploy(type(PvpHub).name, abi.encode(address(this), TREASURY)));
        GAME = ScriptedGame(deploy(type(ScriptedGame).name, ""));
        PROVIDER = InstantRandomness(deploy(type(InstantRandomness).name, ""));
        HUB.setGame(address(GAME), true, DEVELOPER);
        HUB.setRandomnessProvider(address(PROVIDER));
        string[TOKENS] memory names = [
            type(BlacklistToken).name,
            type(SilentToken).name,
            type(FalseToken).name,
            type(FeeToken).name,
            type(ReentrantToken).name
        ];
        for (uint256 kind; kind < TOKENS; ++kind) {
            tokens[kind] = deploy(names[kind], "");
            HUB.setToken(tokens[kind], true);
        }
        _open();
    }

    /// @notice Calls on one lobby: mostly what its phase allows, and at times anything.
    function play(uint256 seed) external seeded(seed) {
        uint256 count = HUB.lobbyCount();
        uint256 id = count - _draw(_draw(4) == 0 || count < 3 ? count : 3);
        LobbyPhase phase = _draw(8) == 0 ? LobbyPhase(1 + _draw(6)) : HUB.getLobby(id).phase;
        uint256 choice = _draw(12);
        if (phase >= LobbyPhase.RESOLVED && choice < 4) _open();
        else if (phase == LobbyPhase.CANCELLED) _refund(id);
        else if (phase == LobbyPhase.RESOLVED) _collect(id);
        else if (choice < 7 || (choice < 11 && owed[id] == 0)) _enter(id);
        else if (_draw(3) == 0) _try(abi.encodeCall(HUB.cancelLobby, (id, "")));
        else _step(id, phase);
    }

    /// @notice Everything else: a token turns, the owner changes the terms, fees leave or a gift arrives.
    function disturb(uint256 seed) external seeded(seed) {
        BlacklistToken(tokens[BLACKLIST]).setBlacklisted(_account(), _draw(3) == 0);
        FalseToken(tokens[FALSE]).setFailing(_draw(3) == 0, _draw(2) == 0);
        FeeToken(tokens[FEE]).setFeeBps(_draw(3) == 0 ? 100 : 0);
        ReentrantToken(tokens[REENTRANT]).setReentry(address(HUB), _reentry());

        uint256 kind = _draw(TOKENS);
        uint256 choice = _draw(8);
        if (choice == 0) {
            HUB.setFeeRate(uint16(_draw(1001)));
            HUB.setFeeSplit(uint16(_draw(3334)), uint16(_draw(3334)), uint16(_draw(3334)));
            HUB.setFeeRecipients(_account(), _account(), _account());
            HUB.setGame(address(GAME), true, _draw(4) == 0 ? address(0) : _account());
        } else if (choice == 1) {
            uint256 amount = 1 + _draw(1000);
            DevToken(tokens[kind]).mint(address(HUB), amount);
            donated[kind] += amount;
            ++seen[kind][Outcome.DONATED];
        } else if (_try(abi.encodeCall(HUB.withdrawFees, (tokens[kind], _account())))) {
            ++seen[kind][Outcome.WITHDRAWN];
        }
    }

    /// @notice For each token: balance = live pots + unclaimed winnings, parked payouts and refunds + fees + donations.
    function assertBalanced() external view {
        uint256[TOKENS] memory expected = donated;
        for (uint256 id = HUB.lobbyCount(); id > 0; --id) {
            LobbyContext memory ctx = HUB.getLobby(id);
            uint256 held = ctx.phase < LobbyPhase.RESOLVED ? ctx.pot : HUB.getSettlement(id).remaining;
            vm.assertEq(held, owed[id], "what a lobby is owed");
            expected[kindOf[id]] += held;
        }
        for (uint256 kind; kind < TOKENS; ++kind) {
            for (uint256 i; i < accounts.length; ++i) {
                expected[kind] += HUB.accruedFees(tokens[kind], accounts[i]);
            }
            vm.assertEq(DevToken(tokens[kind]).balanceOf(address(HUB)), expected[kind], "the hub's balance");
        }
        vm.assertFalse(ReentrantToken(tokens[REENTRANT]).lastSucceeded());
    }

    function _open() private {
        uint256 kind = _draw(TOKENS);
        kindOf[HUB.openLobby(address(GAME), tokens[kind], "", "", nobody())] = kind;
    }

    function _enter(uint256 id) private {
        address player = _account();
        uint256 stake = _draw(8) == 0 ? 0 : _draw(2 ** (8 + _draw(200)));
        DevToken token = DevToken(tokens[kindOf[id]]);
        // A blacklisted player cannot be given money.
        (bool funded,) = address(token).call(abi.encodeCall(token.mint, (player, stake)));
        if (!funded) return;
        vm.prank(player);
        token.approve(address(HUB), stake);
        vm.prank(player);
        if (!_try(abi.encodeCall(HUB.enterLobby, (id, stake, "")))) return;
        staked[id][player] += stake;
        owed[id] += stake;
        ++seen[kindOf[id]][Outcome.ENTERED];
    }

    function _step(uint256 id, LobbyPhase phase) private {
        uint256 choice = _draw(6);
        bytes memory step = stepTo(choice == 0 ? LobbyPhase.WAITING_RANDOMNESS : LobbyPhase(_draw(7)));
        if (choice > 1) step = resolution(choice > 3 ? only(_account()) : both(ALICE, BOB));
        if (phase == LobbyPhase.WAITING_RANDOMNESS) return _deliver(step);
        bytes4 selector =
            phase == LobbyPhase.WAITING_FOR_PLAYERS ? HUB.startLobby.selector : HUB.submitLobbyAction.selector;
        if (_try(abi.encodeWithSelector(selector, id, step))) _noteStep(id);
    }

    /// @dev Answers a recent request, which may be closed, or belong to a cancelled lobby.
    function _deliver(bytes memory step) private {
        uint256 count = PROVIDER.requestCount();
        uint256 requestId = count - _draw(count < 3 ? count + 1 : 3);
        GAME.setRandomnessStep(step);
        (bool ok,) = address(PROVIDER).call(abi.encodeCall(PROVIDER.deliver, (requestId, 0)));
        if (ok) _noteStep(askedBy[requestId]);
    }

    function _noteStep(uint256 id) private {
        LobbyContext memory ctx = HUB.getLobby(id);
        if (ctx.phase == LobbyPhase.WAITING_RANDOMNESS) askedBy[PROVIDER.requestCount()] = id;
        if (ctx.phase != LobbyPhase.RESOLVED) return;
        owed[id] -= (owed[id] * ctx.protocolFeeBps) / 10_000;
        HubSettlement.Settlement memory settlement = HUB.getSettlement(id);
        if (settlement.deferred) ++seen[kindOf[id]][Outcome.PARKED];
        else if (settlement.mode == SettlementMode.IMMEDIATE) _noteOut(id, owed[id], Outcome.PAID);
    }

    function _collect(uint256 id) private {
        if (_try(abi.encodeCall(HUB.claimPayout, (id)))) return _noteOut(id, owed[id], Outcome.UNPARKED);
        // A third of these quotes ask for more than is left.
        uint256 amount = _draw(2 + (owed[id] * 3) / 2);
        bytes memory quote = abi.encode(_account(), amount, true);
        if (_try(abi.encodeCall(HUB.claimWinnings, (id, bytes32(_draw(4)), quote)))) {
            _noteOut(id, amount, Outcome.CLAIMED);
        }
    }

    function _refund(uint256 id) private {
        address[] memory players = HUB.getParticipants(id, 0, accounts.length);
        uint256 index = _draw(players.length + 1);
        address player = index < players.length ? players[index] : _account();
        if (!_try(abi.encodeCall(HUB.claimRefund, (id, player)))) return;
        _noteOut(id, staked[id][player], Outcome.REFUNDED);
        delete staked[id][player];
    }

    function _noteOut(uint256 id, uint256 amount, Outcome outcome) private {
        vm.assertTrue(amount <= owed[id], "a lobby paid more than it held");
        owed[id] -= amount;
        if (amount > 0) ++seen[kindOf[id]][outcome];
    }

    function _reentry() private returns (bytes memory) {
        uint256 id = HUB.lobbyCount();
        uint256 choice = _draw(4);
        if (choice == 0) return abi.encodeCall(HUB.claimRefund, (id, _account()));
        if (choice == 1) return abi.encodeCall(HUB.enterLobby, (id, 0, ""));
        if (choice == 2) return abi.encodeCall(HUB.startLobby, (id, resolution(only(ALICE))));
        return abi.encodeCall(HUB.withdrawFees, (tokens[REENTRANT], _account()));
    }

    /// @dev A refusal is fine. A panic means that the hub's books no longer add up.
    function _try(bytes memory call) private returns (bool ok) {
        bytes memory reason;
        (ok, reason) = address(HUB).call(call);
        vm.assertTrue(ok || bytes4(reason) != bytes4(keccak256("Panic(uint256)")), "the hub panicked");
    }

    function _account() private returns (address) {
        return accounts[_draw(accounts.length)];
    }

    function _draw(uint256 bound) private returns (uint256) {
        entropy = uint256(keccak256(abi.encode(entropy)));
        return entropy % bound;
    }
}
