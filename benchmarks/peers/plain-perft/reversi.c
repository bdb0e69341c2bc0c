// Counts the move sequences of Reversi from the start, on a padded array. Usage: reversi DEPTH
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 10, EMPTY = 0, BLACK = 1, WHITE = 2, OFF = 3 };
#define AT(file, rank) (((rank) + 1) * WIDTH + (file) + 1)

typedef struct { char cells[WIDTH * WIDTH]; } Board;

static const int DIRECTIONS[] = {1, -1, WIDTH, -WIDTH, WIDTH + 1, WIDTH - 1, -WIDTH + 1, -WIDTH - 1};

// Whether a run of enemy discs leads from beside the square to one of the mover's.
static int encloses(const Board *board, int square, int direction, int me) {
    int foe = BLACK + WHITE - me, at = square + direction;
    if (board->cells[at] != foe) return 0;
    do at += direction; while (board->cells[at] == foe);
    return board->cells[at] == me;
}

static int list_moves(const Board *board, int me, int *moves) {
    int count = 0;
    for (int square = AT(0, 0); square <= AT(7, 7); square++) {
        if (board->cells[square] != EMPTY) continue;
        for (int i = 0; i < 8; i++) {
            if (encloses(board, square, DIRECTIONS[i], me)) {
                moves[count++] = square;
                break;
            }
        }
    }
    return count;
}

static void play(Board *board, int square, int me) {
    board->cells[square] = me;
    for (int i = 0; i < 8; i++)
        if (encloses(board, square, DIRECTIONS[i], me))
            for (int at = square + DIRECTIONS[i]; board->cells[at] != me; at += DIRECTIONS[i]) board->cells[at] = me;
}

static long long perft(const Board *board, int me, int depth) {
    int foe = BLACK + WHITE - me, moves[64], count = list_moves(board, me, moves);
    // A pass is a ply. As in the published counts, a game that ends early counts once.
    if (count == 0) return depth == 1 || !list_moves(board, foe, moves) ? 1 : perft(board, foe, depth - 1);
    if (depth == 1) return count;
    long long total = 0;
    for (int i = 0; i < count; i++) {
        Board next = *board;
        play(&next, moves[i], me);
        total += perft(&next, foe, depth - 1);
    }
    return total;
}

int main(int argc, char **argv) {
    int depth = argc == 2 ? atoi(argv[1]) : 0;
    if (depth < 1) {
        fputs("Usage: reversi DEPTH, which is 1 or more\n", stderr);
        return 2;
    }
    Board board;
    memset(board.cells, OFF, sizeof board.cells);
    for (int rank = 0; rank < 8; rank++) memset(&board.cells[AT(0, rank)], EMPTY, 8);
    board.cells[AT(4, 3)] = board.cells[AT(3, 4)] = BLACK;
    board.cells[AT(3, 3)] = board.cells[AT(4, 4)] = WHITE;
    printf("%lld\n", perft(&board, BLACK, depth));
}
