#!/usr/bin/env python3
"""A UGI engine for Breakthrough. It wins if it can, else captures, else moves at random. Make `choose` better."""

import random
import sys

FILES = "abcdefgh"
# Each piece by its square, such as {"a1": "b"}. Black moves first, and up the board.
Board = dict[str, str]


def read_position(words: list[str]) -> tuple[Board, str]:
    """The board and the side to move, from what follows `position`."""
    ranks, turn = words[1:3] if words[0] == "fen" else ("wwwwwwww/wwwwwwww/8/8/8/8/bbbbbbbb/bbbbbbbb", "b")
    board: Board = {}
    for rank, text in zip("87654321", ranks.split("/"), strict=True):
        squares = "".join("." * int(char) if char.isdigit() else char for char in text)
        board |= {file + rank: piece for file, piece in zip(FILES, squares, strict=True) if piece != "."}
    for move in words[words.index("moves") + 1 :] if "moves" in words else []:
        board[move[2:]] = board.pop(move[:2])
        turn = "w" if turn == "b" else "b"
    return board, turn


def legal_moves(board: Board, turn: str) -> list[str]:
    moves = []
    for start in [square for square, piece in board.items() if piece == turn]:
        file, rank = FILES.index(start[0]), int(start[1]) + (1 if turn == "b" else -1)
        for end in [f"{letter}{rank}" for letter in FILES[max(file - 1, 0) : file + 2]]:
            if end not in board or (board[end] != turn and end[0] != start[0]):
                moves.append(start + end)
    return moves


def choose(board: Board, turn: str) -> str:
    return max(legal_moves(board, turn), key=lambda move: (move[3] in "18", move[2:] in board, random.random()))


def main() -> None:
    position = read_position(["startpos"])
    for line in sys.stdin:
        # Without `flush`, an answer would wait in a buffer.
        match line.split():
            case ["ugi"]:
                print("id name Example\nugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", *words]:
                position = read_position(words)
            case ["go", *_]:
                print(f"bestmove {choose(*position)}", flush=True)


if __name__ == "__main__":
    main()
