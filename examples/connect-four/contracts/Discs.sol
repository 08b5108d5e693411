// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice A set of discs on the board: bit `7 * column + row`, with row 0 at the bottom. Each column's seventh bit
/// stays empty, so that no line runs from the top of one column into the next.
library Discs {
    uint8 internal constant COLUMNS = 7;
    uint256 private constant SIX_ROWS = 0x3f;

    /// @return Zero if the column is full, or is not on the board.
    function landingCell(uint64 discs, uint256 column) internal pure returns (uint64) {
        if (column >= COLUMNS) return 0;
        uint256 stack = (discs >> (7 * column)) & SIX_ROWS;
        return uint64(((stack + 1) & SIX_ROWS) << (7 * column));
    }

    /// @return column `COLUMNS` if the board is full.
    function firstOpenColumn(uint64 discs) internal pure returns (uint8 column) {
        while (column < COLUMNS && landingCell(discs, column) == 0) ++column;
    }

    function hasFour(uint64 discs) internal pure returns (bool) {
        // Up, across, and the two diagonals.
        return _hasFour(discs, 1) || _hasFour(discs, 7) || _hasFour(discs, 6) || _hasFour(discs, 8);
    }

    function _hasFour(uint64 discs, uint256 stride) private pure returns (bool) {
        uint64 pairs = discs & (discs >> stride);
        return pairs & (pairs >> (2 * stride)) != 0;
    }
}
