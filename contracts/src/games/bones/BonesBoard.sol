// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice One player's nine cells. Cell `3 * column + row` is a face, or 0. A column fills from row 0, with no gaps.
library BonesBoard {
    error ColumnFull(uint256 column);

    function place(uint8[9] memory board, uint256 column, uint8 face) internal pure {
        require(isOpen(board, column), ColumnFull(column));
        uint256 cell = 3 * column;
        while (board[cell] != 0) ++cell;
        board[cell] = face;
    }

    /// @notice Takes every `face` out of the column. The other dice close up, in their order.
    function remove(uint8[9] memory board, uint256 column, uint8 face) internal pure {
        uint256 kept = 3 * column;
        for (uint256 cell = kept; cell < 3 * column + 3; ++cell) {
            uint8 die = board[cell];
            board[cell] = 0;
            if (die != face) board[kept++] = die;
        }
    }

    function isOpen(uint8[9] memory board, uint256 column) internal pure returns (bool) {
        return board[3 * column + 2] == 0;
    }

    /// @return column 3 if the board is full.
    function firstOpenColumn(uint8[9] memory board) internal pure returns (uint256 column) {
        while (column < 3 && !isOpen(board, column)) ++column;
    }

    function isFull(uint8[9] memory board) internal pure returns (bool) {
        return firstOpenColumn(board) == 3;
    }

    /// @dev Each die counts once for every die of its face in its column: face x count x count in all.
    function score(uint8[9] memory board) internal pure returns (uint256 total) {
        for (uint256 cell; cell < 9; ++cell) {
            uint256 first = cell - (cell % 3);
            for (uint256 other = first; other < first + 3; ++other) {
                if (board[other] == board[cell]) total += board[cell];
            }
        }
    }
}
