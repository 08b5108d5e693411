// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPoseidon} from "../../src/games/pushflip/IPoseidon.sol";
import {PushFlip} from "../../src/games/pushflip/PushFlip.sol";
import {BountyKind, EntryKind, SeatStatus, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {ClaimQuote} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, DEVELOPER, HubFixture, nobody, padded} from "../HubFixture.sol";
import {AnyProofVerifier} from "../mocks/AnyProofVerifier.sol";
import {deploy, vm} from "../Vm.sol";

address constant DAVE = address(0xda7e);
address constant DEALER = address(0xdea1);
address constant SPONSOR = address(0x5905);
address constant PATRON = address(0x9a7);
address constant DEAD = address(0xdead);
uint256 constant P = 21888242871839275222246405745257275088548364400416034343698204186575808495617;

/// @notice A table whose decks are stacked, with a unit of 10, a pay of 70, and clocks of 60 and 100 seconds. The state
/// is read by its offsets, without the game's codec.
/// @dev In hex, `00` to `0c` are the Alphas 1 to 13, and `0d`, `1a` and `27` begin the other suits. The RugPulls begin
/// at `34`, the Airdrops at `3e`, the Vampires at `48`, and the multipliers at `52`, `56` and `5a`.
abstract contract PushFlipFixture is HubFixture {
    PushFlip internal pushflip;
    IPoseidon internal hasher;
    uint256 internal lobby;
    uint256 internal unit = 10;
    uint256 internal pay = 70;
    uint256 internal turnSeconds = 60;
    address[4] internal players = [ALICE, BOB, CAROL, DAVE];

    bytes internal deck;
    uint256 internal revealed;
    uint256[55] internal links;

    function setUp() public virtual override {
        super.setUp();
        hasher = IPoseidon(deploy("PoseidonT3", ""));
        pushflip = PushFlip(deploy(type(PushFlip).name, abi.encode(deploy(type(AnyProofVerifier).name, ""), hasher)));
        hub.setGame(address(pushflip), true, DEVELOPER);
    }

    function _openWith(bytes memory config) internal {
        lobby = hub.openLobby(address(pushflip), address(token), config, "", nobody());
    }

    function _openTable(uint256 seatCount) internal {
        _openWith(abi.encode(DEALER, pay, unit, seatCount, turnSeconds, 100));
    }

    /// @notice Opens a table, and fills it at the least stake.
    function _seat(uint256 seatCount) internal {
        _openTable(seatCount);
        for (uint256 i; i < seatCount; ++i) {
            _stake(lobby, players[i], 100 * unit);
        }
    }

    function _buy(address entrant, uint256 stake, EntryKind kind) internal {
        _fund(entrant, stake);
        _enter(lobby, entrant, stake, abi.encode(kind, 0, 0));
    }

    function _offer(address sponsor, uint256 stake, BountyKind kind, uint256 threshold) internal {
        _fund(sponsor, stake);
        _enter(lobby, sponsor, stake, abi.encode(EntryKind.BOUNTY, kind, threshold));
    }

    /// @notice Posts the least bond, and starts.
    function _start() internal {
        uint256 stakes;
        for (uint256 i; i < 4; ++i) {
            stakes += hub.getPositionStake(lobby, bytes32(i));
        }
        _buy(DEALER, stakes, EntryKind.BOND);
        hub.startLobby(lobby, "");
    }

    function _begin(uint256 seatCount, bytes memory cards) internal {
        _seat(seatCount);
        _start();
        _deal(cards);
    }

    function _act(address actor, bytes memory action) internal {
        vm.prank(actor);
        hub.submitLobbyAction(lobby, action);
    }

    function _commitSeed() internal {
        _act(DEALER, abi.encode(3, 0x5eed, 0x5a17));
        provider.deliver(provider.requestCount(), bytes32(P + 7));
    }

    function _stack(bytes memory cards, uint256 tail) internal {
        (deck, revealed, links[cards.length]) = (cards, 0, tail);
        for (uint256 i = cards.length; i > 0; --i) {
            links[i - 1] = hasher.hash([uint8(cards[i - 1]), links[i]]);
        }
    }

    function _deckAction(uint256 link) internal pure returns (bytes memory) {
        return abi.encode(4, link, [1, 2, 3, 4, 5, 6, 7, 8]);
    }

    function _deal(bytes memory cards) internal {
        _deal(cards, 0);
    }

    /// @param tail The link that comes with the last card.
    function _deal(bytes memory cards, uint256 tail) internal {
        _commitSeed();
        _stack(cards, tail);
        _act(DEALER, _deckAction(links[0]));
    }

    function _reveal() internal {
        uint256 index = revealed++;
        _act(DEALER, abi.encode(5, uint8(deck[index]), links[index + 1]));
    }

    /// @notice Whoever has the turn hits (H), stays (S), declines (D), takes a second chance (C) or scries (Y). The
    /// dealer reveals at once, but not after an `h` or a `y`.
    function _play(bytes memory script) internal {
        for (uint256 i; i < script.length; ++i) {
            bytes1 move = script[i];
            if (move == " ") continue;
            address player = players[_field(10, 1)];
            if (move == "C") _buy(player, 50 * unit, EntryKind.SECOND_CHANCE);
            else if (move == "Y" || move == "y") _buy(player, 25 * unit, EntryKind.SCRY);
            else _act(player, abi.encode(move == "S" ? 1 : move == "D" ? 2 : 0));
            if (move == "Y" || (move == "H" && _stage() == Stage.DRAW)) _reveal();
        }
    }

    function _signal(address actor, bytes4 tag) internal {
        _act(actor, abi.encodePacked(tag, bytes32(0)));
    }

    function _pass(uint256 time) internal {
        vm.warp(block.timestamp + time);
    }

    function _field(uint256 offset, uint256 size) internal view returns (uint256 value) {
        bytes memory state = hub.getLobby(lobby).gameState;
        for (uint256 i; i < size; ++i) {
            value = (value << 8) | uint8(state[offset + i]);
        }
    }

    function _seatField(uint256 seat, uint256 offset, uint256 size) internal view returns (uint256) {
        return _field(192 + 69 * seat + offset, size);
    }

    function _stage() internal view returns (Stage) {
        return Stage(_field(8, 1));
    }

    function _assertStage(Stage stage, uint256 turn) internal view {
        vm.assertEq(uint256(_stage()), uint256(stage), "stage");
        vm.assertEq(_field(10, 1), turn, "turn");
    }

    function _assertSeat(uint256 seat, SeatStatus status, uint256 flags) internal view {
        vm.assertEq(_seatField(seat, 52, 1), uint256(status), "status");
        vm.assertEq(_seatField(seat, 53, 1), flags, "flags");
    }

    function _assertHand(uint256 seat, bytes memory cards) internal view {
        vm.assertEq(_seatField(seat, 58, 1), cards.length, "cards in hand");
        vm.assertEq(bytes32(_seatField(seat, 59, 10) << 176), bytes32(cards));
    }

    function _assertDiscards(bytes memory cards) internal view {
        vm.assertEq(_field(15, 1), cards.length, "discards");
        vm.assertEq(bytes32(_field(16, 16) << 128), bytes32(cards));
    }

    function _assertClaim(address payee, uint256 amount) internal view {
        ClaimQuote memory quote = hub.getClaim(lobby, padded(payee), "");
        vm.assertEq(quote.amount, amount, "claim");
        vm.assertTrue(quote.valid == (amount > 0) && quote.recipient == (amount > 0 ? payee : address(0)));
    }

    /// @notice Of the seats, this one alone has a claim.
    function _assertWinner(address winner) internal view {
        _assertStage(Stage.WON, 0xff);
        for (uint256 i; i < 4; ++i) {
            vm.assertTrue(hub.getClaim(lobby, padded(players[i]), "").valid == (players[i] == winner), "winner");
        }
    }

    /// @notice Has everyone claim, and checks that this leaves nothing of the pot but the fee.
    function _claimAll() internal {
        address[8] memory payees = [ALICE, BOB, CAROL, DAVE, DEALER, SPONSOR, PATRON, DEAD];
        uint256 total = hub.getSettlement(lobby).fee;
        for (uint256 i; i < payees.length; ++i) {
            if (!hub.getClaim(lobby, padded(payees[i]), "").valid) continue;
            uint256 before = token.balanceOf(payees[i]);
            hub.claimWinnings(lobby, padded(payees[i]), "");
            total += token.balanceOf(payees[i]) - before;
        }
        vm.assertEq(total, hub.getLobby(lobby).pot, "paid in all");
    }
}
