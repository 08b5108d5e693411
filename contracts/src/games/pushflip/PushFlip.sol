// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpGameV2} from "../../interfaces/IPvpGameV2.sol";
import {Wait, WaitKind} from "../../interfaces/IPvpLiveness.sol";
import {IPvpRules} from "../../interfaces/IPvpRules.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../interfaces/PvpTypes.sol";
import {LivenessAction, PvpLiveness} from "../PvpLiveness.sol";
import {Cards} from "./Cards.sol";
import {IDeckVerifier} from "./IDeckVerifier.sol";
import {IPoseidon} from "./IPoseidon.sol";
import {PushFlipCodec} from "./PushFlipCodec.sol";
import {Entry, PushFlipEntries} from "./PushFlipEntries.sol";
import {Payouts, PushFlipPayouts} from "./PushFlipPayouts.sol";
import {PushFlipPlay} from "./PushFlipPlay.sol";
import {
    ActionKind,
    BURN_ADDRESS,
    NO_CARD,
    NO_SEAT,
    PushFlipConfig,
    PushFlipState,
    SeatStatus,
    Stage
} from "./PushFlipTypes.sol";

/// @notice Two to four seats push their luck for each other's stakes. A bonded dealer proves that its deck is the one
/// shuffle of its seed and the hub's randomness, and reveals it card by card along a chain of hashes.
contract PushFlip is IPvpGameV2, IPvpRules, PvpLiveness {
    using PushFlipCodec for PushFlipState;
    using PushFlipPayouts for Payouts;
    using PushFlipPlay for PushFlipState;

    uint256 private constant MIN_TURN_SECONDS = 5;
    uint256 private constant MIN_DEALER_SECONDS = 10;
    uint256 private constant MAX_UNIT = 1 << 224;
    uint256 private constant MAX_PAY_UNITS = 50;
    /// @dev At more, the least bond might not repay every stake and burn.
    uint256 private constant MAX_FEE_BPS = 1000;
    uint256 private constant START_TIMEOUT = 1 days;
    uint256 private constant RANDOMNESS_TIMEOUT = 1 hours;
    /// @dev The order of BN254's scalar field.
    uint256 private constant MODULUS = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;

    // solhint-disable immutable-vars-naming
    IDeckVerifier public immutable verifier;
    IPoseidon public immutable hasher;
    // solhint-enable immutable-vars-naming

    error NotAContract(address account);
    error InvalidDealer(address dealer);
    error UnitOutOfRange(uint256 unit, uint256 limit);
    error DealerPayTooHigh(uint256 dealerPay, uint256 limit);
    error SeatCountOutOfRange(uint256 seatCount);
    error TurnTooShort(uint256 turnSeconds, uint256 minimum);
    error DealerClockTooShort(uint256 dealerSeconds, uint256 minimum);
    error FeeTooHigh(uint256 feeBps, uint256 limit);
    error BondMissing(address dealer);
    error NotSeated(address actor);
    error AlreadyQuit(address player);
    error NotYourTurn(address actor, address player);
    error MalformedAction(uint256 size);
    error ActionOutOfStage(uint256 kind, Stage stage);
    error NotInField(uint256 value);
    error InvalidProof(uint256 link, uint256 seedHash, uint256 entropy, uint256 binding);
    error UnknownCard(uint256 card);
    error WrongReveal(uint256 card, uint256 nextLink, uint256 link);

    constructor(address verifier_, address hasher_) {
        require(verifier_.code.length > 0, NotAContract(verifier_));
        require(hasher_.code.length > 0, NotAContract(hasher_));
        (verifier, hasher) = (IDeckVerifier(verifier_), IPoseidon(hasher_));
    }

    function rules() external pure returns (string memory id, uint16 version) {
        return ("pushflip", 1);
    }

    /// @notice The key that this game's proofs are checked with. Whoever knows its setup's secrets can forge them.
    function verificationKey() external view returns (uint256[24] memory) {
        return verifier.verificationKey();
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        PushFlipConfig memory config = _config(ctx);
        require(config.dealer != address(0) && config.dealer != BURN_ADDRESS, InvalidDealer(config.dealer));
        require(config.unit > 0 && config.unit <= MAX_UNIT, UnitOutOfRange(config.unit, MAX_UNIT));
        uint256 maxPay = MAX_PAY_UNITS * config.unit;
        require(config.dealerPay <= maxPay, DealerPayTooHigh(config.dealerPay, maxPay));
        require(config.seatCount >= 2 && config.seatCount <= 4, SeatCountOutOfRange(config.seatCount));
        require(config.turnSeconds >= MIN_TURN_SECONDS, TurnTooShort(config.turnSeconds, MIN_TURN_SECONDS));
        require(
            config.dealerSeconds >= MIN_DEALER_SECONDS, DealerClockTooShort(config.dealerSeconds, MIN_DEALER_SECONDS)
        );
        require(ctx.protocolFeeBps <= MAX_FEE_BPS, FeeTooHigh(ctx.protocolFeeBps, MAX_FEE_BPS));
        PushFlipState memory state;
        (state.since, state.turn, state.next) = (uint64(block.timestamp), NO_SEAT, NO_CARD);
        return LobbyOpenResult(0, state.encode());
    }

    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata,
        address entrant,
        uint256 stake,
        bytes calldata entryData
    ) external view returns (EntryResult memory) {
        Entry memory entry = PushFlipEntries.decode(entrant, stake, entryData);
        PushFlipState memory state = _state(ctx);
        uint256 position = PushFlipEntries.admit(state, _config(ctx), entry);
        return EntryResult(bytes32(position), state.encode());
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        PushFlipState memory state = _state(ctx);
        require(state.bond > 0, BondMissing(_config(ctx).dealer));
        state.newDeal();
        return _step(ctx, state);
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory)
    {
        PushFlipState memory state = _state(ctx);
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(actionData);
        if (action == LivenessAction.RESIGN) return _resign(ctx, state, actor);
        PushFlipConfig memory config = _config(ctx);
        if (action == LivenessAction.NONE) {
            // A late move stands for as long as nobody has skipped or forfeited it.
            address expected = _actorOf(state, config);
            require(actor == expected, NotYourTurn(actor, expected));
            _playOwnMove(state, actionData, config.unit, ctx.lobbyId);
        } else {
            _requireDue(_waitsOf(state, config), action, subject);
            _endWait(state, action);
        }
        return _step(ctx, state);
    }

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory) {
        PushFlipState memory state = _state(ctx);
        (state.stage, state.entropy) = (Stage.DECK, uint256(randomness) % MODULUS);
        return _step(ctx, state);
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        PushFlipState memory state = _state(ctx);
        if (ctx.phase == LobbyPhase.WAITING_RANDOMNESS) return block.timestamp >= state.since + RANDOMNESS_TIMEOUT;
        if (ctx.phase != LobbyPhase.WAITING_FOR_PLAYERS) return false;
        PushFlipConfig memory config = _config(ctx);
        bool isBondOwed = state.seatsTaken == config.seatCount && state.bond == 0;
        uint256 timeout = isBondOwed ? config.dealerSeconds : START_TIMEOUT;
        return actor == ctx.opener || block.timestamp >= state.since + timeout;
    }

    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory quote)
    {
        address payee = address(uint160(uint256(claimId)));
        // An id with other high bytes would claim the same amount again.
        if (ctx.phase != LobbyPhase.RESOLVED || claimId != _subjectOf(payee)) return quote;
        uint256 amount = _settle(ctx, _state(ctx)).amountOf(payee);
        if (amount > 0) (quote.recipient, quote.amount, quote.valid) = (payee, amount, true);
    }

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_SKIP | SUPPORTS_FORFEIT | SUPPORTS_RESIGN;
    }

    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata gameState)
        internal
        pure
        override
        returns (Wait[] memory waits)
    {
        if (phase != LobbyPhase.WAITING_PLAYER_ACTION) return waits;
        return _waitsOf(PushFlipCodec.decodeState(gameState), PushFlipCodec.decodeConfig(config));
    }

    function _waitsOf(PushFlipState memory state, PushFlipConfig memory config)
        private
        pure
        returns (Wait[] memory waits)
    {
        waits = new Wait[](1);
        Wait memory wait = waits[0];
        if (state.isCardOwed()) wait.kind = WaitKind.PLAYER_REVEAL;
        wait.actor = _actorOf(state, config);
        wait.subject = _subjectOf(wait.actor);
        (uint256 since, uint256 turn) = (state.since, config.turnSeconds);
        if (state.stage == Stage.TURN) (wait.dueAt, wait.forfeitAt) = (uint64(since + turn), uint64(since + 3 * turn));
        else if (state.stage != Stage.BUST) wait.forfeitAt = uint64(since + config.dealerSeconds);
        else wait.dueAt = uint64(since + (turn / 2 < MIN_TURN_SECONDS ? MIN_TURN_SECONDS : turn / 2));
    }

    function _actorOf(PushFlipState memory state, PushFlipConfig memory config) private pure returns (address) {
        return state.stage == Stage.TURN || state.stage == Stage.BUST ? state.onTurn().player : config.dealer;
    }

    /// @dev The wait's deadlines have shown that a bust is being skipped, and a dealer forfeited.
    function _endWait(PushFlipState memory state, LivenessAction action) private pure {
        if (state.stage == Stage.BUST) state.goBust();
        else if (state.stage != Stage.TURN) state.end(Stage.DEALER_FORFEITED);
        else if (action == LivenessAction.SKIP) state.stay();
        else state.quit(state.turn);
    }

    function _resign(LobbyContext calldata ctx, PushFlipState memory state, address actor)
        private
        view
        returns (PvpStepResult memory)
    {
        uint256 seat = state.seatOf(actor);
        require(seat != NO_SEAT, NotSeated(actor));
        require(state.seats[seat].status != SeatStatus.QUIT, AlreadyQuit(actor));
        // Or a seat could resign to buy a stalling dealer more time.
        return state.quit(seat) ? _step(ctx, state) : _result(ctx, state);
    }

    function _playOwnMove(PushFlipState memory state, bytes calldata data, uint256 unit, uint256 lobbyId) private view {
        require(data.length >= 32, MalformedAction(data.length));
        uint256 kind = abi.decode(data, (uint256));
        Stage stage = state.stage;
        uint256 size = stage == Stage.DECK ? 320 : stage == Stage.TURN || stage == Stage.BUST ? 32 : 96;
        require(_isAllowed(state, kind), ActionOutOfStage(kind, stage));
        require(data.length == size, MalformedAction(data.length));

        if (kind == uint256(ActionKind.HIT)) state.hit(unit);
        else if (kind == uint256(ActionKind.STAY)) state.stay();
        else if (stage == Stage.BUST) state.goBust();
        else if (stage == Stage.SEED) _commitSeed(state, data);
        else if (stage == Stage.DECK) _commitDeck(state, data, lobbyId);
        else _reveal(state, data, unit);
    }

    function _isAllowed(PushFlipState memory state, uint256 kind) private pure returns (bool) {
        if (state.stage == Stage.TURN) return kind <= uint256(ActionKind.STAY);
        if (state.stage == Stage.BUST) return kind == uint256(ActionKind.DECLINE);
        if (state.stage == Stage.SEED) return kind == uint256(ActionKind.SEED);
        if (state.stage == Stage.DECK) return kind == uint256(ActionKind.DECK);
        return state.isCardOwed() && kind == uint256(ActionKind.REVEAL);
    }

    function _commitSeed(PushFlipState memory state, bytes calldata data) private pure {
        (, uint256 seedHash, uint256 salt) = abi.decode(data, (uint256, uint256, uint256));
        (state.stage, state.seedHash, state.salt) = (Stage.ENTROPY, _inField(seedHash), bytes32(salt));
    }

    function _commitDeck(PushFlipState memory state, bytes calldata data, uint256 lobbyId) private view {
        (, uint256 link) = abi.decode(data, (uint256, uint256));
        uint256 binding = uint256(keccak256(abi.encode(block.chainid, msg.sender, lobbyId, state.deal))) % MODULUS;
        (uint256[2] memory a, uint256[2][2] memory b, uint256[2] memory c) =
            abi.decode(data[64:], (uint256[2], uint256[2][2], uint256[2]));
        state.link = _inField(link);
        if (!verifier.verifyProof(a, b, c, [link, state.seedHash, state.entropy, binding])) {
            revert InvalidProof(link, state.seedHash, state.entropy, binding);
        }
        state.passTurn();
    }

    function _reveal(PushFlipState memory state, bytes calldata data, uint256 unit) private view {
        (, uint256 card, uint256 nextLink) = abi.decode(data, (uint256, uint256, uint256));
        require(card < Cards.DECK_SIZE, UnknownCard(card));
        require(hasher.hash([card, _inField(nextLink)]) == state.link, WrongReveal(card, nextLink, state.link));
        state.link = nextLink;
        state.reveal(card, unit);
    }

    /// @dev A link plus the modulus hashes as the link does, and would let the dealer choose what a Vampire takes.
    function _inField(uint256 value) private pure returns (uint256) {
        require(value < MODULUS, NotInField(value));
        return value;
    }

    function _step(LobbyContext calldata ctx, PushFlipState memory state) private view returns (PvpStepResult memory) {
        state.since = uint64(block.timestamp);
        return _result(ctx, state);
    }

    function _result(LobbyContext calldata ctx, PushFlipState memory state)
        private
        pure
        returns (PvpStepResult memory result)
    {
        result.newGameState = state.encode();
        result.requestRandomnessNow = state.stage == Stage.ENTROPY;
        if (result.requestRandomnessNow) result.nextPhase = LobbyPhase.WAITING_RANDOMNESS;
        else if (state.stage < Stage.WON) result.nextPhase = LobbyPhase.WAITING_PLAYER_ACTION;
        else (result.nextPhase, result.recipients) = (LobbyPhase.RESOLVED, _settle(ctx, state).recipients());
    }

    function _settle(LobbyContext calldata ctx, PushFlipState memory state) private pure returns (Payouts memory) {
        return PushFlipPayouts.settle(state, _config(ctx), ctx.pot, ctx.protocolFeeBps);
    }

    function _config(LobbyContext calldata ctx) private pure returns (PushFlipConfig memory) {
        return PushFlipCodec.decodeConfig(ctx.config);
    }

    function _state(LobbyContext calldata ctx) private pure returns (PushFlipState memory) {
        return PushFlipCodec.decodeState(ctx.gameState);
    }
}
