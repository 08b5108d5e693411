// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bounty, BountyKind, Gift, PushFlipConfig, PushFlipState, Seat, SeatStatus, Stage} from "./PushFlipTypes.sol";

/// @notice The state is a head, and then a packed record for each seat, gift and bounty that there is.
/// @dev Every card that is revealed pays for a decoding and an encoding. So fields are read as whole words, once the
/// length is known to be right: a checked slice of each would cost several times as much.
library PushFlipCodec {
    uint256 private constant CONFIG_BYTES = 192;
    uint256 private constant HEAD_BYTES = 192;
    uint256 private constant SEAT_BYTES = 69;
    uint256 private constant GIFT_BYTES = 52;
    uint256 private constant BOUNTY_BYTES = 57;
    uint256 private constant MAX_DISCARDS = 16;

    error MalformedConfig(uint256 size);
    error MalformedState(uint256 size);
    error TooManyDiscards(uint256 count, uint256 limit);

    function decodeConfig(bytes calldata config) internal pure returns (PushFlipConfig memory) {
        require(config.length == CONFIG_BYTES, MalformedConfig(config.length));
        return abi.decode(config, (PushFlipConfig));
    }

    function decodeState(bytes calldata data) internal pure returns (PushFlipState memory state) {
        uint256 start;
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            start := data.offset
        }
        // Offsets into calldata, and counts of one byte, cannot overflow.
        unchecked {
            _decodeHead(state, start);
            uint256 size = HEAD_BYTES + state.seatsTaken * SEAT_BYTES + state.giftCount * GIFT_BYTES + state.bountyCount
                * BOUNTY_BYTES;
            require(data.length == size, MalformedState(data.length));
            start += HEAD_BYTES;
            for (uint256 i; i < state.seatsTaken; ++i) {
                _decodeSeat(state.seats[i], start);
                start += SEAT_BYTES;
            }
            for (uint256 i; i < state.giftCount; ++i) {
                Gift memory gift = state.gifts[i];
                (gift.sponsor, gift.amount) = _decodeDeposit(start);
                start += GIFT_BYTES;
            }
            for (uint256 i; i < state.bountyCount; ++i) {
                Bounty memory bounty = state.bounties[i];
                (bounty.sponsor, bounty.amount) = _decodeDeposit(start);
                bytes32 terms = _word(start + 52);
                (bounty.kind, bounty.threshold) = (BountyKind(uint8(terms[0])), uint32(bytes4(terms << 8)));
                start += BOUNTY_BYTES;
            }
        }
    }

    function encode(PushFlipState memory state) internal pure returns (bytes memory data) {
        data = _encodeHead(state);
        for (uint256 i; i < state.seatsTaken; ++i) {
            data = _appendSeat(data, state.seats[i]);
        }
        for (uint256 i; i < state.giftCount; ++i) {
            data = abi.encodePacked(data, state.gifts[i].sponsor, state.gifts[i].amount);
        }
        for (uint256 i; i < state.bountyCount; ++i) {
            Bounty memory bounty = state.bounties[i];
            data = abi.encodePacked(data, bounty.sponsor, bounty.amount, bounty.kind, uint32(bounty.threshold));
        }
    }

    function _decodeHead(PushFlipState memory state, uint256 start) private pure {
        bytes32 first = _word(start);
        state.since = uint64(bytes8(first));
        state.stage = Stage(uint8(first[8]));
        (state.deal, state.turn, state.next) = (uint8(first[9]), uint8(first[10]), uint8(first[11]));
        (state.seatsTaken, state.giftCount, state.bountyCount) = (uint8(first[12]), uint8(first[13]), uint8(first[14]));
        (state.discards.count, state.discards.cards) = (uint8(first[15]), first << 128);
        unchecked {
            state.link = uint256(_word(start + 32));
            state.seedHash = uint256(_word(start + 64));
            state.salt = _word(start + 96);
            state.entropy = uint256(_word(start + 128));
            state.bond = uint256(_word(start + 160));
        }
    }

    function _decodeSeat(Seat memory seat, uint256 start) private pure {
        (seat.player, seat.stake) = _decodeDeposit(start);
        bytes32 play = _word(start + 52);
        (seat.status, seat.flags) = (SeatStatus(uint8(play[0])), uint8(play[1]));
        (seat.burned, seat.airdropped) = (uint16(bytes2(play << 16)), uint16(bytes2(play << 32)));
        (seat.hand.count, seat.hand.cards) = (uint8(play[6]), bytes10(play << 56));
    }

    /// @dev The 52 bytes with which every record begins.
    function _decodeDeposit(uint256 start) private pure returns (address account, uint256 amount) {
        unchecked {
            return (address(bytes20(_word(start))), uint256(_word(start + 20)));
        }
    }

    function _encodeHead(PushFlipState memory state) private pure returns (bytes memory) {
        // One deck gives fourteen at most. More would take a forged proof, which must not spoil the state.
        require(state.discards.count <= MAX_DISCARDS, TooManyDiscards(state.discards.count, MAX_DISCARDS));
        uint256 first = (uint256(state.since) << 8) | uint8(state.stage);
        first = (first << 24) | (state.deal << 16) | (state.turn << 8) | state.next;
        first = (first << 24) | (state.seatsTaken << 16) | (state.giftCount << 8) | state.bountyCount;
        first = (first << 136) | (state.discards.count << 128) | uint256(state.discards.cards >> 128);
        return abi.encode(first, state.link, state.seedHash, state.salt, state.entropy, state.bond);
    }

    function _appendSeat(bytes memory data, Seat memory seat) private pure returns (bytes memory) {
        uint256 play = (uint256(seat.status) << 8) | seat.flags;
        play = (play << 40) | (seat.burned << 24) | (seat.airdropped << 8) | seat.hand.count;
        return abi.encodePacked(data, seat.player, seat.stake, uint56(play), bytes10(seat.hand.cards));
    }

    function _word(uint256 offset) private pure returns (bytes32 word) {
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            word := calldataload(offset)
        }
    }
}
